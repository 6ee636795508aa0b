"""One run of the `forms` spider, over all its sites."""

import asyncio
import logging
from collections.abc import Sequence

from deepcrawl.errors import DeepcrawlError
from deepcrawl.harvest.alerts import alerts
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.identity.ledger import Ledger
from deepcrawl.harvest.site import SiteHarvest
from deepcrawl.navigation.site import Site

logger = logging.getLogger(__name__)


async def crawl(context: Context, sites: Sequence[Site], at_once: int) -> None:
    report = context.report
    if context.run.resumed:
        report.resumed = True
        logger.warning("Carrying on from the interrupted run %s.", context.run.id)
        await context.dispatcher.run(sites[0].url, context.outlet.stored())
    by_name: dict[str, list[Site]] = {}
    for site in sites:
        by_name.setdefault(site.name, []).append(site)
    turns = asyncio.Semaphore(at_once)
    try:
        async with asyncio.TaskGroup() as group:
            for seeds in by_name.values():
                group.create_task(_crawl_site(context, seeds, turns))
    except* DeepcrawlError as errors:
        raise errors.exceptions[0] from None
    if context.job.only_changes:
        await context.dispatcher.run(sites[0].url, context.outlet.gone())
        report.exports.append("Only changes since the job's last finished run are exported.")
    if not context.job.plan:
        now, same_scope = [form.as_json() for form in report.forms], not context.job.since_last
        report.alerts += alerts(context.earlier.summaries(), now, same_scope=same_scope)


async def _crawl_site(context: Context, seeds: list[Site], turns: asyncio.Semaphore) -> None:
    """The seeds of one site take turns, so that a row that two of them reach is one record."""
    async with turns:
        ledger = Ledger(context.run, seeds[0].name)
        context.budget.records[seeds[0].url] += len(ledger)
        for site in seeds:
            try:
                await SiteHarvest(context, site, ledger).run()
            except DeepcrawlError:
                raise
            except Exception as error:  # a fault of ours on one site does not stop the others
                logger.exception("The crawl of %s broke off", site)
                context.report.fail_site(str(site), f"an internal error: {error!r}")
            context.budget.finish(site)
            await context.runtime.pool.release(site)
