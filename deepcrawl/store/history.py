"""A job's records over time: what is new, changed or gone, and every version of each.

Runs are taken into the history only when it is needed, so a crawl that never asks pays nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import orjson
from sqlalchemy import Connection, Row, bindparam, select

from deepcrawl.details.dossiers.changes import steady_part
from deepcrawl.items import NewRecord, RecordBatch
from deepcrawl.results.model import Row as Cells
from deepcrawl.store import tables
from deepcrawl.store.coverage import Coverage
from deepcrawl.store.earlier import ENDED
from deepcrawl.store.reading import batches

_versions, _runs = tables.versions.c, tables.runs.c
_IDS_AT_ONCE = 5000
# Built once: a statement costs more to build than to run.
_CURRENT = _versions.job == bindparam("of_job"), _versions.state == "current"
_KNOWN = select(_versions.id, _versions.content, _versions.cells, _versions.source).where(
    *_CURRENT, _versions.id.in_(bindparam("names", expanding=True))
)
_UPDATE = tables.versions.update().where(*_CURRENT, _versions.id == bindparam("name"))

Change = dict[str, Any]  # as under _change


@dataclass(frozen=True, slots=True)
class History:
    connection: Connection
    job: str

    def catch_up(self) -> None:
        waiting = select(_runs.id).where(
            _runs.job == self.job, _runs.state.in_(ENDED), ~_runs.in_history
        )
        for run in self.connection.scalars(waiting.order_by(_runs.id)).all():
            taken = tables.runs.update().where(_runs.id == run, ~_runs.in_history)
            if self.connection.execute(taken.values(in_history=True)).rowcount:
                self._take_in(run)

    def changes(self, batch: RecordBatch) -> list[Change | None]:
        """How each record differs from its current version; None if it does not."""
        known = self._known([record.id for record in batch.records])
        changes: list[Change | None] = []
        for record in batch.records:
            if (version := known.get(record.id)) is None:
                changes.append({"kind": "new"})
                continue
            old = (
                _old_values(version, record.cells, batch)
                if version.content != record.content
                else {}
            )
            if old := old | _old_details(version, record, batch):
                changes.append({"kind": "changed", "old": old})
            else:
                changes.append(None)
        return changes

    def gone(self, run: int) -> list[Row[Any]]:
        """The current versions that the run would have seen if they were still there."""
        records = tables.records.c
        seen = select(records.id).where(records.run == run)
        unseen = select(_versions.id).where(*_CURRENT).except_(seen)
        wanted = select(tables.versions).where(*_CURRENT, _versions.id.in_(unseen))
        coverage = Coverage(self.connection, run)
        return [
            version
            for version in self.connection.execute(
                wanted.order_by(_versions.id), {"of_job": self.job}
            )
            if coverage.includes(
                orjson.loads(version.source)["form"], version.query, version.covered
            )
        ]

    def records(self) -> Iterator[dict[str, Any]]:
        """Every version of each record, oldest first."""
        self.catch_up()
        self.connection.commit()
        wanted = select(tables.versions).where(_versions.job == self.job)
        for version in self.connection.execute(wanted.order_by(_versions.id, _versions.first_run)):
            yield orjson.loads(version.cells) | {
                "_id": version.id,
                "_state": version.state,
                "_first_seen": version.first_seen,
                "_last_seen": version.last_seen,
                "_source": orjson.loads(version.source),
            }

    def _known(self, ids: list[str]) -> dict[str, Row[Any]]:
        known: dict[str, Row[Any]] = {}
        for some in batched(ids, _IDS_AT_ONCE, strict=False):
            wanted = {"of_job": self.job, "names": some}
            known |= {row[0]: row for row in self.connection.execute(_KNOWN, wanted).all()}
        return known

    def _take_in(self, run: int) -> None:
        self._update([{"name": version.id, "state": "gone"} for version in self.gone(run)], run)
        witnesses = Coverage(self.connection, run).witnesses()
        for batch in batches(self.connection, run):
            seen = {
                "last_seen": batch.source["at"],
                "source": orjson.dumps(batch.source).decode(),
                "covered": batch.covered,
            }
            first = {"job": self.job, "first_run": run, "first_seen": batch.source["at"]}
            lacking = self._known([name for name, d in batch.details.items() if d.missing])
            same, replaced, added = [], [], []
            for record, change in zip(batch.records, self.changes(batch), strict=True):
                cells = batch.cells(record)
                if record.id in lacking:  # details that could not be had stand as they were
                    cells = cells | orjson.loads(lacking[record.id].cells) | record.cells
                held = {"content": record.content, "cells": orjson.dumps(cells).decode()}
                held["query"] = witnesses.get((batch.source["form"], record.number), batch.query)
                if change is None:
                    same.append({"name": record.id, **held, **seen})
                    continue
                replaced += [{"name": record.id, "state": "replaced"}] * ("old" in change)
                own = {"id": record.id, "state": "current", "language": batch.language}
                added.append({**first, **own, **held, **seen})
            self._update(same)
            self._update(replaced, run)
            if added:
                self.connection.execute(tables.versions.insert(), added)

    def _update(self, rows: Sequence[dict[str, str]], ended_by: int | None = None) -> None:
        if rows:
            shared = {"of_job": self.job, "ended_by": ended_by}
            self.connection.execute(_UPDATE, [row | shared for row in rows])


def _old_details(version: Row[Any], record: NewRecord, batch: RecordBatch) -> dict[str, Any]:
    detail = batch.details.get(record.id)
    if not detail or detail.missing or orjson.loads(version.source)["form"] != batch.source["form"]:
        return {}
    old = {n: value for n, value in orjson.loads(version.cells).items() if n not in record.cells}
    return {
        name: old.get(name, "")
        for name in old | detail.fields
        if old.get(name) != (value := detail.fields.get(name))
        and steady_part(name, old.get(name)) != steady_part(name, value)
    }


def _old_values(version: Row[Any], cells: Cells, batch: RecordBatch) -> Cells:
    old: Cells = orjson.loads(version.cells)
    # Another form shows other columns, and a redesign may show an old value under a new name.
    same_form = orjson.loads(version.source)["form"] == batch.source["form"]
    return {
        name: old.get(name, "")
        for name in batch.steady
        if old.get(name, "") != (text := cells.get(name, ""))
        and (name in old or (same_form and text not in old.values()))
    }
