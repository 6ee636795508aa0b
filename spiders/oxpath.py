"""Runs an OXPath wrapper."""

from datetime import date
from typing import Any

from scrapy.settings import BaseSettings

from deepcrawl.browser.login import read_login
from deepcrawl.defaults import merge
from deepcrawl.harvest.dispatch import Dispatcher
from deepcrawl.navigation.handlers import trust_certificates
from deepcrawl.runtime import Runtime
from deepcrawl.spider import DeepcrawlSpider


class OXPathSpider(DeepcrawlSpider):
    name = "oxpath"

    def configure(self, arguments: dict[str, Any], settings: BaseSettings) -> None:
        from deepcrawl.oxpath.job import WrapperJob  # every crawl imports this module

        merge(settings, "FEED_EXPORTERS", {"xml": "deepcrawl.feeds.markers.MarkerXmlExporter"})
        job = self.job = WrapperJob.parse(arguments)
        self.summary_path, self.require_complete = job.summary, job.require_complete
        self._login = read_login(job.login, job.sites[0]) if job.login else None
        trust_certificates(settings, job.ca, job.sites)

    async def crawl(self, dispatcher: Dispatcher) -> None:
        from deepcrawl.oxpath.browsing.run import Journey
        from deepcrawl.oxpath.harvest import WrapperHarvest
        from deepcrawl.store.run import Run

        job, runtime = self.job, Runtime.of(self.crawler)
        runtime.pool.storage_state = self._login
        arguments = {"wrapper": job.wrapper.source.name, "sites": str(job.sites[0])}
        self.run = Run(self.store, self.name, job.id, arguments, date.today())
        journey = Journey(runtime, self.state_folder / "pages", job.browser, job.allowed)
        # A row keeps its tab while it waits for earlier ones. With a login, all share one session.
        at_once = 1 if self._login else self.settings.getint("DEEPCRAWL_BROWSER_TABS", 4)
        harvest = WrapperHarvest(job, journey, self.run, at_once)
        self.report.forms.append(harvest.report)
        await dispatcher.run(harvest.report.url, harvest.pages())
