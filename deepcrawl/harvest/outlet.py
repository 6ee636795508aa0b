"""Turns stored records into the pages that a run emits: all of them, or only the changes."""

from itertools import groupby
from typing import Any

import orjson

from deepcrawl.corrections.columns import renamed
from deepcrawl.harvest.dispatch import Work
from deepcrawl.items import NewRecord, RecordBatch, RecordPage
from deepcrawl.job import Job
from deepcrawl.store.history import History
from deepcrawl.store.reading import batches
from deepcrawl.store.run import Run


class Outlet:
    def __init__(self, run: Run, job: Job) -> None:
        self._run = run
        self._only_changes = job.only_changes
        self._pins = job.pins.columns if job.pins.columns or job.details or job.files else None
        if job.only_changes:
            with run.transaction() as connection:
                History(connection, run.job).catch_up()

    def page(self, batch: RecordBatch) -> RecordPage:
        records = batch.shaped()
        if self._only_changes:
            with self._run.transaction() as connection:
                changes = History(connection, self._run.job).changes(batch)
            pairs = zip(records, changes, strict=True)
            records = [record | {"_change": change} for record, change in pairs if change]
        return self._page(batch, records)

    async def stored(self) -> Work:
        """What the run had got before it was interrupted."""
        with self._run.second_connection() as connection:
            for batch in batches(connection, self._run.id):
                if (page := self.page(batch)).records:
                    yield page

    async def gone(self) -> Work:
        with self._run.transaction() as connection:
            gone = History(connection, self._run.job).gone(self._run.id)
        for (source, language), versions in groupby(gone, lambda v: (v.source, v.language)):
            stored = [NewRecord(0, v.id, v.content, orjson.loads(v.cells), None) for v in versions]
            batch = RecordBatch(stored, orjson.loads(source), language, [])
            records = [record | {"_change": {"kind": "gone"}} for record in batch.shaped()]
            yield self._page(batch, records)

    def _page(self, batch: RecordBatch, records: list[dict[str, Any]]) -> RecordPage:
        rows = (
            [r.cells for r in batch.records]
            if self._pins is None
            else [*map(batch.cells, batch.records)]
        )
        if pins := self._pins:
            rows, records = ([renamed(one, pins) for one in each] for each in (rows, records))
        return RecordPage(batch.source["form"], batch.language, rows, records, self._pins)
