"""Whether records may travel a page at a time."""

from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.extensions.feedexport import FeedExporter

from deepcrawl.items import records_in


def others_see_items(crawler: Crawler) -> bool:
    """Whether a user's component expects each record on Scrapy's own path for items."""
    scraper, settings = crawler.engine.scraper, crawler.settings
    components = (scraper.itemproc, *scraper.spidermw.middlewares, crawler.logformatter)
    listeners = (
        getattr(listener, "__self__", listener)
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error)
        for listener in liveReceivers(getAllReceivers(crawler, signal))
    )
    pipelines = getattr(scraper.itemproc, "middlewares", ())
    feeds = settings.getdict("FEEDS").values()
    return (
        not all(map(is_ours_or_scrapys, components))
        or (scraper.concurrent_items > 1 and not all(map(is_ours_or_scrapys, pipelines)))
        or any(type(listener) not in (CoreStats, FeedExporter) for listener in listeners)
        or any(feed.get("item_processor") is not records_in for feed in feeds)
        or any("item_filter" in feed or "item_classes" in feed for feed in feeds)
        or bool(settings["FEED_URI"])
    )


def is_ours_or_scrapys(component: Any) -> bool:
    module = type(component).__module__
    return module.startswith(("deepcrawl.", "scrapy.spidermiddlewares.", "scrapy.logformatter"))
