"""Finds the search forms of sites that nobody configured, and gets the records behind them."""

import asyncio
from datetime import timedelta
from importlib import import_module
from typing import Any

from scrapy.settings import BaseSettings

from deepcrawl.browser.login import read_login
from deepcrawl.corrections.overrides import Overrides
from deepcrawl.harvest.dispatch import Dispatcher
from deepcrawl.navigation.handlers import trust_certificates
from deepcrawl.navigation.site import Site
from deepcrawl.report.terminal import stderr
from deepcrawl.runtime import Runtime
from deepcrawl.spider import DeepcrawlSpider
from deepcrawl.store.location import is_new

_SAMPLES = (
    "No url or seeds was given, so this crawls the bundled sample sites. Their data is made up.\n"
    "To crawl a real site, add -a url=https://example.org/"
)


class FormsSpider(DeepcrawlSpider, Overrides):
    name = "forms"

    def configure(self, arguments: dict[str, Any], settings: BaseSettings) -> None:
        from deepcrawl.job import Job  # every Scrapy command imports this module

        job = self.job = Job.parse(arguments, self.name, self)
        self.summary_path, self.require_complete = job.summary, job.require_complete
        self._login = read_login(job.login, job.sites[0]) if job.login else None
        trust_certificates(settings, job.ca, job.sites)

    async def crawl(self, dispatcher: Dispatcher) -> None:
        job, runtime, settings = self.job, Runtime.of(self.crawler), self.settings
        runtime.pool.storage_state = self._login
        if is_new(self.store) and not job.ca:  # it has no recipe that spares the browser
            runtime.pool.warm_up()
        await asyncio.to_thread(import_module, "deepcrawl.harvest.crawl")  # while that starts
        from deepcrawl.harvest.context import Context
        from deepcrawl.harvest.crawl import crawl
        from deepcrawl.store.run import Resuming, Run

        sites = job.sites or self._samples()
        hours = 0 if job.fresh else settings.getfloat("DEEPCRAWL_RESUME_HOURS", 12)
        resuming = Resuming(timedelta(hours=hours), settings.get("DEEPCRAWL_SLOT"))
        self.run = Run(self.store, self.name, job.id, job.arguments, job.scope.today, resuming)
        self.report.resumable = True
        context = Context.of(job, sites, runtime, dispatcher, self.run, self.report)
        await crawl(context, sites, settings.getint("DEEPCRAWL_SITES", 100))

    def _samples(self) -> tuple[Site, ...]:
        from deepcrawl.demo.samples import serving_samples

        profile = self.job.profile
        sites = self.cleanup.enter_context(serving_samples(profile.name if profile else None))
        stderr().print(_SAMPLES, soft_wrap=True)
        return tuple(sites)
