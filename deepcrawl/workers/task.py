"""What a worker does with an order. Any order may arrive twice, even while it is being crawled."""

import logging
import signal
import time
from collections.abc import Callable, Mapping
from typing import Any

from celery import Celery, Task
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from sqlalchemy import Engine, Row, select

from deepcrawl.errors import InputError, StoreError
from deepcrawl.job import Job
from deepcrawl.navigation.site import Site
from deepcrawl.report.model import problems_in
from deepcrawl.store import tables
from deepcrawl.store.database import explained, open_database, try_lock
from deepcrawl.store.earlier import ENDED
from deepcrawl.store.location import Server
from deepcrawl.workers.orders import Order, Receipt
from deepcrawl.workers.queue import TASK

logger = logging.getLogger(__name__)

_PAUSE = 2  # seconds, before an order goes to the back of the queue
_STARTS = 5  # of one order, so that a site which kills its worker does not go round for ever


def register(app: Celery, store: Server, settings: Settings) -> None:
    def crawl_site(task: Task, order: Order) -> Receipt:
        def count_start() -> int:
            key = app.backend.get_key_for_task(task.request.id, "-starts")
            starts = int(app.backend.incr(key))
            app.backend.expire(key, app.backend.expires)
            return starts

        try:
            receipt = _fulfil(order, store, settings, count_start)
        except StoreError as error:
            logger.error("%s The site goes back to the queue.", error)
            receipt = None
        if receipt is None:
            time.sleep(_PAUSE)
            raise task.retry(countdown=0, argsrepr="(order)")
        return receipt

    app.task(crawl_site, name=TASK, bind=True, max_retries=None)


def _fulfil(
    order: Order, store: Server, settings: Settings, count_start: Callable[[], int]
) -> Receipt | None:
    """None if it is to be tried again."""
    arguments, slot = dict(order["arguments"]), order["slot"]
    try:
        job = Job.parse(arguments)
    except InputError as error:  # a file that it names is not on this machine
        return _refusal(str(Site.parse(arguments["url"])), str(error))
    site, engine = job.sites[0], open_database(store)
    try:
        with explained(store), try_lock(engine, store, f"site-{site.name}") as held:
            if not held:
                return None
            run = _run_of(engine, job, slot)
            if run is None or run.state not in ENDED:
                if count_start() > _STARTS:
                    last = run.summary["errors"] if run and run.summary else []
                    return _refusal(str(site), f"its crawl broke off {_STARTS} times", *last)
                if run:
                    arguments.pop("fresh", None)  # it has started afresh already
                _crawl(arguments, settings, slot)
                run = _run_of(engine, job, slot)
    finally:
        engine.dispose()
    if run is None or run.state not in ENDED:
        return None
    problems = problems_in(run.summary, failed=run.state == "failed")
    return Receipt(state=run.state, records=run.summary["records"], problems=problems)


def _refusal(site: str, *problems: str) -> Receipt:
    logger.error("%s is given up: %s", site, "; ".join(problems))
    return Receipt(state="failed", records=0, problems=list(problems))


def _run_of(engine: Engine, job: Job, slot: str) -> Row[Any, Any] | None:
    runs = tables.runs.c
    wanted = select(runs.state, runs.summary).where(runs.job == job.id, runs.slot == slot)
    with engine.connect() as connection:
        return connection.execute(wanted.order_by(runs.id.desc()).limit(1)).first()


def _crawl(arguments: Mapping[str, str], settings: Settings, slot: str) -> None:
    """In this process, which was forked with everything imported and ends with the site."""
    logging.root.handlers.clear()  # Scrapy adds its own
    settings.set("DEEPCRAWL_SLOT", slot, "cmdline")
    process = AsyncCrawlerProcess(settings)
    process.crawl("forms", **arguments)
    celerys = signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the store needs no orderly end
    process.start(install_signal_handlers=False)
    signal.signal(signal.SIGTERM, celerys)
