"""One run of the `forms` spider, over all its sites."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

from deepcrawl.errors import BrowserMissingError, DeepcrawlError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.ledger import Ledger
from deepcrawl.harvest.site import SiteHarvest
from deepcrawl.navigation.site import Site

logger = logging.getLogger(__name__)


async def crawl(context: Context, sites: Sequence[Site], at_once: int) -> None:
    by_name: dict[str, list[Site]] = {}
    for site in sites:
        by_name.setdefault(site.name, []).append(site)
    turns = asyncio.Semaphore(at_once)
    try:
        async with asyncio.TaskGroup() as group:
            if not context.job.ca:  # else Chromium has first to be told which key to trust
                group.create_task(_warm_up(context))
            for seeds in by_name.values():
                group.create_task(_crawl_site(context, seeds, turns))
    except* DeepcrawlError as errors:
        raise errors.exceptions[0] from None


async def _warm_up(context: Context) -> None:
    with suppress(BrowserMissingError):  # said at the first page that needs it
        await context.runtime.pool.start()


async def _crawl_site(context: Context, seeds: list[Site], turns: asyncio.Semaphore) -> None:
    """The seeds of one site take turns, so that a row that two of them reach is one record."""
    async with turns:
        ledger = Ledger(context.run, seeds[0].name)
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
