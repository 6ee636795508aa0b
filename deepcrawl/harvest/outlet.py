"""Turns stored records into the pages that a run emits: all of them, or only the changes."""

from __future__ import annotations

from itertools import groupby

import orjson

from deepcrawl.harvest.dispatch import Work
from deepcrawl.items import NewRecord, RecordBatch, RecordPage
from deepcrawl.store.history import History
from deepcrawl.store.reading import batches
from deepcrawl.store.run import Run


class Outlet:
    def __init__(self, run: Run, only_changes: bool) -> None:
        self._run = run
        self._only_changes = only_changes
        if only_changes:
            with run.transaction() as connection:
                History(connection, run.job).catch_up()

    def page(self, batch: RecordBatch) -> RecordPage:
        rows, records = [record.cells for record in batch.records], batch.shaped()
        if self._only_changes:
            with self._run.transaction() as connection:
                changes = History(connection, self._run.job).changes(batch)
            pairs = zip(records, changes, strict=True)
            records = [record | {"_change": change} for record, change in pairs if change]
        return RecordPage(batch.source["form"], batch.language, rows, records)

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
            yield RecordPage(batch.source["form"], language, [r.cells for r in stored], records)
