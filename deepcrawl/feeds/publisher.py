"""Decides what becomes of a run's feeds, and says so."""

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from deepcrawl.errors import InputError
from deepcrawl.feeds.storage import PublishedFile
from deepcrawl.items import records_in
from deepcrawl.report.model import Report
from deepcrawl.wording import counted

_LOST = "An export could not be written. `deepcrawl export` gets the records from the store."


class Publisher:
    def __init__(self, crawler: Crawler, report: Report) -> None:
        self._crawler = crawler
        self._report = report
        self._closed: list[FeedSlot] = []
        crawler.signals.connect(self._slot_closed, signals.feed_slot_closed)

    @property
    def _slots(self) -> list[FeedSlot]:
        exporter = self._crawler.get_extension(FeedExporter)
        return exporter.slots if exporter else []

    def check(self) -> None:
        if len(self._slots) < len(self._crawler.settings.getdict("FEEDS")):
            raise InputError("An export cannot be opened; the log above says why.")
        for slot in self._slots:
            if isinstance(slot.storage, PublishedFile):
                slot.storage.check()

    def look_for_losses(self) -> None:
        """Scrapy only logs an item that an exporter failed to write, as on a full disk."""
        scraped = self._crawler.stats.get_value("item_scraped_count", 0)
        for slot in self._slots:
            options = slot.feed_options
            selective = options["batch_item_count"] or {"item_filter", "item_classes"} & {*options}
            if (
                options["item_processor"] is records_in
                and not selective
                and slot.itemcount < scraped
            ):
                self._report.errors.append(_LOST)
                return

    def withhold(self) -> None:
        """Leave every target as it was. To be called before the feeds close."""
        for slot in self._slots:
            slot.store_empty = False
            if isinstance(slot.storage, PublishedFile):
                slot.storage.withheld = True

    def account(self) -> None:
        """To be called after the feeds have closed."""
        stats, report = self._crawler.stats.get_stats(), self._report
        lost = any(name.startswith("feedexport/failed_count") for name in stats)
        unclosed = any(slot.itemcount and slot not in self._closed for slot in self._slots)
        if lost or unclosed:
            report.errors += [_LOST] * (_LOST not in report.errors)
            return
        for slot in self._closed:
            storage, count = slot.storage, counted(slot.itemcount, "record")
            if not isinstance(storage, PublishedFile):
                report.exports.append(f"Wrote {count} as {slot.format}.")
            elif storage.withheld and storage.partial.exists():
                kept = f"{storage.path} is as it was. The {count} so far are in {storage.partial}"
                report.exports.append(kept)
            else:
                report.exports.append(f"Wrote {count} to {storage.path}")
        if report.records and not self._slots:
            report.exports.append("No export was asked for. Add -O FILE.jsonl to write one.")

    def settle(self) -> None:
        """To be called once the store has the run as ended."""
        for slot in self._closed if self._report.publishable else ():
            if isinstance(slot.storage, PublishedFile):
                slot.storage.settle()

    def _slot_closed(self, slot: FeedSlot) -> None:
        self._closed.append(slot)
