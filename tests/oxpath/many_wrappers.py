"""A spider that runs many wrappers in one process, which costs one start-up."""

import asyncio
import json
from pathlib import Path
from urllib.request import urlopen

from deepcrawl import spider
from deepcrawl.errors import DeepcrawlError
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.browsing.navigator import Browser
from deepcrawl.oxpath.browsing.run import Journey, WrapperRun
from deepcrawl.oxpath.verdict import verdict_of
from deepcrawl.runtime import Runtime


class ManyWrappers(spider.DeepcrawlSpider):
    name = "many"

    def configure(self, arguments, settings):
        self.cases = json.loads(Path("cases.json").read_text())

    async def crawl(self, dispatcher):
        self.outcomes = []
        for case in self.cases:
            (await asyncio.to_thread(urlopen, f"{self.url}next-case")).close()
            self.outcomes.append(await self.outcome(**case))

    def closed(self, reason):
        super().closed(reason)
        Path("outcomes.json").write_text(json.dumps(self.outcomes))

    async def outcome(self, text, values, browser):
        journey = Journey(Runtime.of(self.crawler), Path("pages"), Browser(browser))
        records, error, wrapper = [], "", Wrapper(text)

        async def deliver(batch):
            records.extend([record.name, record.cells()] for record in batch)

        try:
            with wrapper.source.pointing():
                await WrapperRun(journey, wrapper.bound(values), deliver).complete()
        except DeepcrawlError as fault:
            error = str(fault)
        verdict, notes = verdict_of(journey, wrapper.source, len(records), "")
        return {
            "names": [name for name, _ in records],
            "records": [cells for _, cells in records],
            "said": "\n".join([*notes, error]).strip(),
            "status": verdict.status.value,
            "pages": journey.pages,
            "pages_in_browser": journey.pages_in_browser,
        }
