"""A wrapper's crawl: its rows of values run side by side, and their records leave in order."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from itertools import islice

from deepcrawl.errors import FetchError
from deepcrawl.harvest.dispatch import Work
from deepcrawl.oxpath.browsing.run import Journey, WrapperRun
from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.oxpath.files import Row
from deepcrawl.oxpath.job import WrapperJob, public
from deepcrawl.oxpath.records import RowRecords
from deepcrawl.oxpath.verdict import verdict_of
from deepcrawl.probing.model import Ending, Verdict
from deepcrawl.report.model import FormReport
from deepcrawl.store.run import Run
from deepcrawl.wording import counted

_BATCHES_AHEAD = 32  # that a row may hold while an earlier one is still running


@dataclass
class _Running:
    row: Row
    batches: asyncio.Queue[list[Extraction] | None]
    task: asyncio.Task[bool] = field(init=False)

    async def extractions(self) -> AsyncIterator[list[Extraction]]:
        while (batch := await self.batches.get()) is not None:
            yield batch


class WrapperHarvest:
    def __init__(self, job: WrapperJob, journey: Journey, run: Run, at_once: int) -> None:
        site = job.sites[0]
        self.report = FormReport(job.wrapper_id, site.name, str(site), job.wrapper.source.name)
        self.report.judge = self._verdict
        self._job = job
        self._journey = journey
        self._run = run
        self._at_once = at_once
        self._stopped = ""

    async def pages(self) -> Work:
        report, most = self.report, self._job.max_records
        self._run.start_form(report.id, report.site, report.url, "")
        starting = map(self._start, self._job.rows)
        running = deque(islice(starting, self._at_once))
        try:
            while running and not self._stopped:
                records = RowRecords(self._run, report.id, public(running[0].row))
                report.queries += 1
                async for batch in running[0].extractions():
                    for page in records.pages(batch[: most and most - report.records]):
                        report.records += len(page.records)
                        report.pages = self._journey.pages
                        yield page
                    if report.records == most:
                        self._stopped = f"the budget of {counted(most, 'record')} was spent"
                        break
                self._run.end_query(records.number, await self._ending(running[0]), "")
                running.popleft().task.cancel()
                running.extend(islice(starting, not self._stopped))
        finally:
            for each in running:
                each.task.cancel()
            await asyncio.gather(*(each.task for each in running), return_exceptions=True)
        report.conclude(self._stopped)
        self._run.update_form(report.id, summary=report.as_json())

    def _start(self, row: Row) -> _Running:
        running = _Running(row, asyncio.Queue(_BATCHES_AHEAD))
        running.task = asyncio.create_task(self._evaluate(running))
        return running

    async def _evaluate(self, running: _Running) -> bool:
        async def deliver(batch: list[Extraction]) -> None:
            if batch:
                await running.batches.put(batch)

        wrapper = self._job.wrapper
        try:
            with wrapper.source.pointing():
                evaluation = WrapperRun(self._journey, wrapper.bound(running.row), deliver)
                await evaluation.complete()
        except Exception:
            await running.batches.put(None)
            raise
        await running.batches.put(None)
        return evaluation.is_whole

    async def _ending(self, running: _Running) -> Ending:
        if self._stopped:
            return Ending.STOPPED
        try:
            return Ending.LAST_PAGE if await running.task else Ending.FAILED
        except FetchError as error:
            self._stopped = str(error)
            return Ending.FAILED

    def _verdict(self, stopped: str) -> Verdict:
        report, journey = self.report, self._journey
        report.pages, report.pages_in_browser = journey.pages, journey.pages_in_browser
        verdict, report.notes = verdict_of(
            journey, self._job.wrapper.source, report.records, stopped
        )
        return verdict
