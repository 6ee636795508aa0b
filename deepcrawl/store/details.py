"""What records' own pages gave, and the documents that have been fetched."""

from collections.abc import Collection, Iterable, Mapping
from itertools import batched
from time import monotonic
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from deepcrawl.items import Detail, Identity
from deepcrawl.store import tables
from deepcrawl.store.database import bulk_insert
from deepcrawl.store.run import Run

_details, _records = tables.details.c, tables.records.c
_IDS_AT_ONCE = 2000
_AT_RISK = 0.5  # seconds of details that a kill may lose


class StoredDetails:
    def __init__(self, run: Run, of_earlier_runs: bool) -> None:
        self._run = run
        self._of_earlier_runs = of_earlier_runs
        self._waiting: dict[Identity, Detail] = {}
        self._written: set[Identity] = set()  # ahead of the page that is being opened
        self._last_write = monotonic()

    def reusable(self, rows: Collection[Identity]) -> dict[Identity, Detail]:
        """From before an interruption, or else the latest of the job's earlier runs."""
        self._written.clear()
        if not (self._run.resumed or self._of_earlier_runs):
            return {}
        runs = select(tables.runs.c.id).where(tables.runs.c.job == self._run.job)
        own = _details.run.in_(runs) if self._of_earlier_runs else _details.run == self._run.id
        found: dict[Identity, Detail] = {}
        with self._run.transaction() as connection:
            for ids in batched((row.id for row in rows), _IDS_AT_ONCE, strict=False):
                latest = select(_details.id, func.max(_details.run).label("run"))
                last = latest.where(own, _details.id.in_(ids)).group_by(_details.id).subquery()
                same = (_details.id == last.c.id) & (_details.run == last.c.run)
                wanted = select(tables.details).join(last, same).where(_details.missing == "")
                found |= _read(connection.execute(wanted))
        return found

    def add_soon(self, row: Identity, detail: Detail) -> None:
        """A detail that is missing waits for its page: until then it can be tried again."""
        if not detail.missing:
            self._waiting[row] = detail
            if monotonic() - self._last_write > _AT_RISK:
                self.add({})

    def add(self, details: Mapping[Identity, Detail]) -> None:
        rows = self._waiting | {row: d for row, d in details.items() if row not in self._written}
        self._written |= rows.keys()
        self._waiting, self._last_write, run = {}, monotonic(), self._run.id
        if not rows:
            return
        values = [
            (run, *row, _json(d.fields), _json(d.source), d.missing) for row, d in rows.items()
        ]
        with self._run.transaction() as connection:
            for ids in batched((row.id for row in rows), _IDS_AT_ONCE, strict=False):
                connection.execute(
                    tables.details.delete().where(_details.run == run, _details.id.in_(ids))
                )
            connection.exec_driver_sql(bulk_insert(connection.engine, tables.details), values)

    def losses(self, form: str) -> list[str]:
        """Why details are missing, for each such record from before an interruption."""
        pages, queries = tables.pages.c, tables.queries.c
        wanted = (
            select(_details.missing)
            .join(
                tables.records,
                (_records.id == _details.id) & (_records.content == _details.content),
            )
            .join(tables.pages, pages.number == _records.page)
            .join(tables.queries, queries.number == pages.query)
            .where(*(part.run == self._run.id for part in (_details, _records, pages, queries)))
            .where(queries.form == form, _details.missing != "")
        )
        with self._run.transaction() as connection:
            return list(connection.scalars(wanted))


class StoredFiles:
    def __init__(self, run: Run) -> None:
        self._run = run

    def find(self, origin: str) -> dict[str, Any] | None:
        files = tables.files.c
        wanted = select(files.path, files.url, files.size, files.sha256)
        with self._run.transaction() as connection:
            found = connection.execute(wanted.where(files.origin == origin)).first()
        return dict(zip(("path", "url", "size", "sha256"), found, strict=True)) if found else None

    def add(self, origin: str, entry: Mapping[str, Any]) -> None:
        with self._run.transaction() as connection:
            connection.execute(tables.files.delete().where(tables.files.c.origin == origin))
            connection.execute(tables.files.insert(), {"origin": origin, **entry})


def details_of(connection: Connection, run: int, ids: list[str]) -> dict[Identity, Detail]:
    found: dict[Identity, Detail] = {}
    for some in batched(ids, _IDS_AT_ONCE, strict=False):
        wanted = select(tables.details).where(_details.run == run, _details.id.in_(some))
        found |= _read(connection.execute(wanted))
    return found


def _read(rows: Iterable[Any]) -> dict[Identity, Detail]:
    return {
        Identity(row.id, row.content): Detail(
            orjson.loads(row.fields), orjson.loads(row.source), row.missing
        )
        for row in rows
    }


def _json(data: Any) -> str:
    return orjson.dumps(data).decode()
