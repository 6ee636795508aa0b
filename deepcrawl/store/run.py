"""Writing one run to the store."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import count
from typing import Any

import orjson
from sqlalchemy import Connection, Insert, Table, Update, func, select

from deepcrawl.items import NewRecord, now
from deepcrawl.results.model import Listing, Row
from deepcrawl.store import tables
from deepcrawl.store.database import bulk_insert, explained, job_lock, open_database
from deepcrawl.store.location import Location


@dataclass(frozen=True, slots=True)
class PageEntry:
    query: int
    position: int
    url: str
    at: str
    listing: Listing
    next: str | None
    payload: bool = False
    archive: str | None = None


@dataclass(frozen=True, slots=True)
class Resuming:
    """When an unfinished run is carried on."""

    within: timedelta  # of its last page
    slot: str | None = None  # a scheduled run carries on only one of its own slot


class Run:
    def __init__(
        self,
        location: Location,
        spider: str,
        job: str,
        arguments: Mapping[str, str],
        today: date,
        resuming: Resuming | None = None,
    ) -> None:
        """Lock the job, and start a run of it or take up its unfinished one."""
        self.job = job
        self._location = location
        self._engine = open_database(location)
        self._held = ExitStack()
        self._held.callback(self._engine.dispose)
        self._held.enter_context(job_lock(self._engine, location, job))
        self._connection = self._held.enter_context(self._engine.connect())
        self._inserts = {
            table: bulk_insert(self._engine, table)
            for table in (tables.pages, tables.records, tables.sightings)
        }
        row = {"job": job, "spider": spider, "arguments": arguments, "today": str(today)}
        runs = tables.runs
        with self.transaction() as connection:
            unfinished = _unfinished(connection, job, resuming) if resuming else None
            killed = runs.update().where(runs.c.job == job, runs.c.state == "running")
            connection.execute(killed.values(state="interrupted"))
            started: Insert | Update
            if unfinished is None:
                started = runs.insert().values(
                    **row, started=now(), slot=resuming and resuming.slot
                )
            else:
                started = runs.update().where(runs.c.id == unfinished).values(ended=None)
            taken = started.values(state="running").returning(runs.c.id, runs.c.today)
            number, day = connection.execute(taken).one()
        self.id: int = number
        self.today = date.fromisoformat(day)
        self.resumed = unfinished is not None
        self.record_numbers = self._numbers(tables.records)
        self._query_numbers = self._numbers(tables.queries)
        self._page_numbers = self._numbers(tables.pages)

    def write_survey(self, seed: str, survey: Any) -> None:
        self._put(tables.sites, {"url": seed}, survey=survey)

    def start_form(self, form: str, site: str, url: str, language: str) -> None:
        self._put(tables.forms, {"id": form}, site=site, url=url, language=language)

    def update_form(self, form: str, **columns: Any) -> None:
        self._update(tables.forms, {"id": form}, columns)

    def write_lookup(self, form: str, asked: str, offers: Any) -> None:
        self._put(tables.lookups, {"form": form, "asked": asked}, offers=offers)

    def start_query(
        self,
        form: str,
        values: Any,
        shown: Mapping[str, str],
        again: int = 0,
        marks: Any = ((), ()),
    ) -> int:
        number = next(self._query_numbers)
        asked = {"values": values, "shown": shown, "again": again, "marks": marks}
        self._add(tables.queries, number=number, form=form, at=now(), **asked)
        return number

    def end_query(self, number: int, ending: str, detail: str) -> None:
        self._update(tables.queries, {"number": number}, {"ending": ending, "detail": detail})

    def write_page(self, page: PageEntry, new: Sequence[NewRecord], shown: Sequence[int]) -> None:
        """One transaction: the page, its new records, every record on it, and its next step."""
        run, number, listing = self.id, next(self._page_numbers), page.listing
        total = (listing.total.count, listing.total.exact) if listing.total else (None, None)
        said = (listing.answer.value, listing.message, *total, listing.capped)
        place = (run, number, page.query, page.position, page.url, page.at)
        rows: dict[Table, list[tuple[Any, ...]]] = {
            tables.pages: [(*place, *said, page.next, page.payload, page.archive)],
            tables.records: [
                (run, record, name, content, number, _json(cells), raw and _json(raw))
                for record, name, content, cells, raw in new
            ],
            tables.sightings: [(run, number, *sighting) for sighting in enumerate(shown, 1)],
        }
        with self.transaction() as connection:
            for table, values in rows.items():
                if values:
                    connection.exec_driver_sql(self._inserts[table], values)

    def cells_of(self, record: int) -> Row:
        records = tables.records.c
        wanted = select(records.cells).where(records.run == self.id, records.number == record)
        with self.transaction() as connection:
            cells: Row = orjson.loads(connection.execute(wanted).scalar_one())
        return cells

    def end(self, state: str, summary: Any = None) -> None:
        ended = tables.runs.update().where(tables.runs.c.id == self.id)
        with self._held, self.transaction() as connection:
            connection.execute(ended.values(ended=now(), state=state, summary=summary))

    @contextmanager
    def second_connection(self) -> Iterator[Connection]:
        """For a long read that the run's own transactions come in between."""
        with explained(self._location), self._engine.connect() as connection:
            yield connection

    def _add(self, table: Table, **columns: Any) -> None:
        with self.transaction() as connection:
            connection.execute(table.insert(), {"run": self.id, **columns})

    def _update(self, table: Table, key: Mapping[str, Any], columns: Mapping[str, Any]) -> int:
        chosen = table.update().where(
            *(table.c[n] == v for n, v in {"run": self.id, **key}.items())
        )
        with self.transaction() as connection:
            return connection.execute(chosen, columns).rowcount

    def _put(self, table: Table, key: Mapping[str, Any], **columns: Any) -> None:
        if not self._update(table, key, columns):
            self._add(table, **key, **columns)

    def _numbers(self, table: Table) -> Iterator[int]:
        with self.transaction() as connection:
            last = connection.scalar(select(func.max(table.c.number)).where(table.c.run == self.id))
        return count((last or 0) + 1)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with explained(self._location), self._connection.begin():
            yield self._connection


def _unfinished(connection: Connection, job: str, resuming: Resuming) -> int | None:
    runs, pages = tables.runs.c, tables.pages.c
    latest = select(runs.id, runs.state, runs.slot).where(runs.job == job).order_by(runs.id.desc())
    run = connection.execute(latest.limit(1)).first()
    if run is None or run.state not in ("running", "interrupted"):
        return None
    active = connection.scalar(select(func.max(pages.at)).where(pages.run == run.id))
    recent = active and datetime.now(UTC) - datetime.fromisoformat(active) < resuming.within
    return int(run.id) if recent and resuming.slot in (None, run.slot) else None


def _json(data: Any) -> str:
    return orjson.dumps(data, default=str).decode()
