"""Writing one run to the store."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout
from sqlalchemy import Connection, Table, select

from deepcrawl.errors import StoreError
from deepcrawl.results.model import Listing, Row
from deepcrawl.store import tables
from deepcrawl.store.database import explained, open_database


@dataclass(frozen=True, slots=True)
class PageEntry:
    query: int
    position: int
    url: str
    at: str
    listing: Listing
    next: str | None


# A record's number, id, content hash, cells and JSON.
NewRecord = tuple[int, str, str, Row, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


class Run:
    def __init__(
        self, folder: Path, spider: str, job: str, arguments: Mapping[str, str], today: date
    ) -> None:
        """Start a run of the job, and lock the job."""
        self.record_numbers = count(1)
        self._folder = folder
        self._job = job
        self._query_numbers, self._page_numbers = count(1), count(1)
        self._engine = open_database(folder)
        self._lock = FileLock(folder / f"job-{job}.lock", timeout=0)
        try:
            self._lock.acquire()
        except Timeout:
            raise StoreError(f"The same crawl is running already, in the store {folder}.") from None
        self._connection = self._engine.connect()
        self._inserts = {
            table: str(table.insert().compile(self._engine))
            for table in (tables.pages, tables.records, tables.sightings)
        }
        row = {"job": job, "spider": spider, "arguments": arguments, "today": str(today)}
        with self._transaction() as connection:
            started = tables.runs.insert().values(**row, started=now(), state="running")
            self.id: int = connection.execute(started.returning(tables.runs.c.id)).scalar_one()

    def earlier_recipe(self, form: str) -> dict[str, Any]:
        """What the latest run that got records from the form learned about it."""
        forms = tables.forms.c
        latest = select(forms.recipe).where(forms.id == form, forms.recipe.is_not(None))
        with self._transaction() as connection:
            return connection.scalar(latest.order_by(forms.run.desc()).limit(1)) or {}

    def start_form(self, form: str, site: str, url: str, language: str) -> None:
        self._add(tables.forms, id=form, site=site, url=url, language=language)

    def update_form(self, form: str, **columns: Any) -> None:
        self._update(tables.forms, "id", form, columns)

    def start_query(self, form: str, values: Any, shown: Mapping[str, str]) -> int:
        number = next(self._query_numbers)
        self._add(tables.queries, number=number, form=form, values=values, shown=shown)
        return number

    def end_query(self, number: int, ending: str, detail: str) -> None:
        self._update(tables.queries, "number", number, {"ending": ending, "detail": detail})

    def write_page(self, page: PageEntry, new: Sequence[NewRecord], shown: Sequence[int]) -> None:
        """One transaction: the page, its new records, every record on it, and its next step."""
        run, number, listing = self.id, next(self._page_numbers), page.listing
        total = (listing.total.count, listing.total.exact) if listing.total else (None, None)
        said = (listing.answer.value, listing.message, *total, listing.capped, page.next)
        rows: dict[Table, list[tuple[Any, ...]]] = {
            tables.pages: [(run, number, page.query, page.position, page.url, page.at, *said)],
            tables.records: [
                (run, record, name, content, number, _json(cells), raw and _json(raw))
                for record, name, content, cells, raw in new
            ],
            tables.sightings: [(run, number, *sighting) for sighting in enumerate(shown, 1)],
        }
        with self._transaction() as connection:
            for table, values in rows.items():
                if values:
                    connection.exec_driver_sql(self._inserts[table], values)

    def cells_of(self, record: int) -> Row:
        records = tables.records.c
        wanted = select(records.cells).where(records.run == self.id, records.number == record)
        with self._transaction() as connection:
            cells: Row = orjson.loads(connection.execute(wanted).scalar_one())
        return cells

    def end(self, state: str) -> None:
        ended = tables.runs.update().where(tables.runs.c.id == self.id)
        try:
            with self._transaction() as connection:
                connection.execute(ended.values(ended=now(), state=state))
        finally:
            self._connection.close()
            self._engine.dispose()
            self._lock.release()

    def _add(self, table: Table, **columns: Any) -> None:
        with self._transaction() as connection:
            connection.execute(table.insert(), {"run": self.id, **columns})

    def _update(self, table: Table, key: str, value: Any, columns: Mapping[str, Any]) -> None:
        chosen = table.update().where(table.c.run == self.id, table.c[key] == value)
        with self._transaction() as connection:
            connection.execute(chosen, columns)

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with explained(self._folder), self._connection.begin():
            yield self._connection


def _json(data: Any) -> str:
    return orjson.dumps(data, default=str).decode()
