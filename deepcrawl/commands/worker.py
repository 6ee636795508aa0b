"""deepcrawl worker: crawl sites from a queue into PostgreSQL."""

import argparse
import gc
import logging
import os
import warnings
from importlib import import_module

from scrapy.settings import Settings, default_settings
from scrapy.utils.misc import load_object

from deepcrawl.commands.options import add_pairs
from deepcrawl.errors import InputError
from deepcrawl.store.database import open_database
from deepcrawl.store.location import DATABASE, Server
from deepcrawl.workers.queue import DEFAULT_TAKEOVER, add_queue_option, opened_queue

logger = logging.getLogger(__name__)

_USED_BY_EVERY_CRAWL = (
    "deepcrawl.spiders.forms",
    "deepcrawl.harvest.crawl",
    "twisted.internet.asyncioreactor",
)
_COMPONENTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_queue_option(parser)
    add("--database", metavar="URL", help=f"postgresql://USER@HOST/NAME; default: ${DATABASE}")
    add("--sites", type=int, default=4, metavar="N", help="crawled at once; default: %(default)s")
    add(
        "--takeover",
        type=float,
        default=DEFAULT_TAKEOVER,
        metavar="SECONDS",
        help="after which a dead worker's site goes to another; default: %(default)s",
    )
    add_pairs(parser, "-s", "a setting for every crawl")


def run(args: argparse.Namespace) -> int:
    if not hasattr(os, "fork"):
        raise InputError("A worker forks a process for each site, so it needs Linux or macOS.")
    if args.sites < 1 or not args.takeover >= 1:
        raise InputError("--sites and --takeover take a number from 1 up.")
    settings = Settings()
    settings.setmodule(os.environ.get("SCRAPY_SETTINGS_MODULE", "deepcrawl.settings"), "project")
    settings.setdict(dict(args.settings), "cmdline")
    if not (address := args.database or settings[DATABASE] or os.environ.get(DATABASE)):
        raise InputError(f"Name the store with --database postgresql://…, or in ${DATABASE}.")
    store = Server.parse(address)
    settings.set(DATABASE, address, "cmdline")
    with opened_queue(args.queue, args.takeover) as app:
        from billiard import set_start_method  # type: ignore[import-untyped]
        from celery.signals import setup_logging

        from deepcrawl.workers.task import register

        open_database(store).dispose()
        register(app, store, settings)
        set_start_method("fork", force=True)  # on macOS it is spawn, which would lose the task
        _import_ahead()
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("deepcrawl").setLevel(logging.INFO)
        setup_logging.connect(lambda **_: None, weak=False)  # Celery then leaves logging alone
        logger.info("Taking %s sites at a time, into %s", args.sites, store)
        warnings.filterwarnings("ignore", "You're running the worker")  # it names no option of ours
        worker = app.Worker(
            concurrency=args.sites,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
    return int(worker.exitcode or 0)


def _import_ahead() -> None:
    """Each site's process is forked from this one, and so starts with all of it loaded."""
    for module in _USED_BY_EVERY_CRAWL:
        import_module(module)
    for name in _COMPONENTS:
        for path in getattr(default_settings, f"{name}_BASE"):
            load_object(path)
    gc.freeze()
