"""What our spiders have in common: their settings, their feeds, and how a run ends."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rich.console import Console
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from deepcrawl.defaults import apply_defaults, is_set
from deepcrawl.errors import DeepcrawlError, InterruptError
from deepcrawl.feeds.packing import others_see_items
from deepcrawl.feeds.publisher import Publisher
from deepcrawl.files import check_writable
from deepcrawl.harvest.dispatch import TICKET, Dispatcher
from deepcrawl.items import records_in
from deepcrawl.report.model import Report
from deepcrawl.report.terminal import print_closing, show_progress, stderr
from deepcrawl.runtime import Runtime
from deepcrawl.store.location import DATABASE, locate, state_folder

if TYPE_CHECKING:
    from deepcrawl.store.run import Run


class DeepcrawlSpider(Spider):
    summary_path: Path | None = None
    require_complete = False

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        super().__init__(name)
        self.report = Report()
        self.run: Run | None = None
        self.cleanup = ExitStack()
        self._arguments = {k: v for k, v in arguments.items() if not k.startswith("_")}
        for key, value in arguments.items():  # for feeds' addresses, and Scrapyd's _job
            if not hasattr(self, key):
                setattr(self, key, value)
        self._unpacked = True

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._prepare(crawler)
        return spider

    def configure(self, arguments: dict[str, Any], settings: BaseSettings) -> None:
        """Check the arguments. The settings can still be changed."""
        raise NotImplementedError

    async def crawl(self, dispatcher: Dispatcher) -> None:
        """Do the run's work. Records come only from what the dispatcher runs."""
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        if self.report.errors:
            return
        policy = Runtime.of(self.crawler).policy
        self._unpacked = others_see_items(self.crawler)
        progress = asyncio.create_task(
            show_progress(self.report, policy.requests.total, self._live)
        )
        try:
            self._publisher.check()
            if self.summary_path:
                check_writable(self.summary_path, "summary")
            await self.crawl(self._dispatcher)
        except InterruptError:
            pass  # the reason for closing tells the rest
        except DeepcrawlError as error:
            self.report.errors.append(str(error))
        finally:
            policy.closing.set()
            progress.cancel()
        return
        yield

    async def redeem(self, response: Response) -> AsyncIterator[Any]:
        async for page in self._dispatcher.redeem(response.meta[TICKET]):
            if self._unpacked:
                for record in page.unpacked():
                    yield record
            else:
                yield page

    def closed(self, reason: str) -> None:
        report, stats = self.report, self.crawler.stats
        by_budget = reason.startswith("closespider_") and reason != "closespider_errorcount"
        report.interrupted = reason != "finished" and not by_budget
        for form in report.forms:
            form.conclude(f"it was stopped by {reason}" if by_budget else "it was interrupted")
            stats.inc_value(f"deepcrawl/forms/{form.verdict.status}")
            stats.set_value(f"deepcrawl/form/{form.id}/status", form.verdict.status.value)
            stats.set_value(f"deepcrawl/form/{form.id}/records", form.records)
        self._publisher.look_for_losses()
        if not report.publishable:
            self._publisher.withhold()

    def _prepare(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.state_folder = state_folder(settings.get("DEEPCRAWL_DIR"))
        self._dispatcher = Dispatcher(crawler, self.redeem)
        self._publisher = Publisher(crawler, self.report)
        crawler.signals.connect(self._finish, signals.engine_stopped)
        self._live = sys.stderr.isatty() and not is_set(settings, "LOG_LEVEL")
        if self._live and not settings["LOG_FILE"]:
            settings.set("LOG_LEVEL", "WARNING", "addon")
        feeds = settings.getdict("FEEDS")
        unpacking = {uri: {"item_processor": records_in, **feed} for uri, feed in feeds.items()}
        settings.set("FEEDS", unpacking, max(settings.getpriority("FEEDS") or 0, 30))
        try:
            self.store = locate(settings.get(DATABASE), settings.get("DEEPCRAWL_DIR"))
            self.configure(self._arguments, settings)
        except DeepcrawlError as error:
            self.report.errors.append(str(error))

    def _finish(self) -> None:
        report, stats = self.report, self.crawler.stats
        self._publisher.account()
        try:
            self.cleanup.close()
            if self.run:
                self.run.end(report.state, report.as_json())
                self._publisher.settle()
            if self.summary_path and self.run:
                self.summary_path.parent.mkdir(parents=True, exist_ok=True)
                text = json.dumps(
                    report.as_json() | {"run": self.run.id}, indent=2, ensure_ascii=False
                )
                self.summary_path.write_text(f"{text}\n", encoding="utf-8")
        except (DeepcrawlError, OSError) as error:
            report.errors.append(str(error))
        if self.require_complete and not report.complete:
            report.errors.append("Not every form is complete, as -a require=complete demands.")
        if report.failed:
            stats.set_value("finish_reason_error", True)
        if self.settings.get(DATABASE) and not self.settings.getdict("FEEDS"):
            report.exports.clear()  # a worker's records are where they were meant to go
        print_closing(report, stderr())
        if log := self.settings["LOG_FILE"]:  # under Scrapyd, the only place where anyone looks
            with Path(log).open("a", encoding=self.settings["LOG_ENCODING"]) as file:
                print_closing(report, Console(file=file, width=160, highlight=False))
