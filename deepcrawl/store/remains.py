"""What an interrupted run had stored, as the run needs it to carry on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson
from sqlalchemy import select

from deepcrawl.probing.model import Ending, Query, Values
from deepcrawl.results.model import Answer, Column, Listing, Total
from deepcrawl.store import tables
from deepcrawl.store.run import Run

_pages, _records, _queries = tables.pages.c, tables.records.c, tables.queries.c
_WORTH_ASKING_AGAIN = (Answer.ERROR, Answer.LOGIN, Answer.BLOCKED)


@dataclass(frozen=True, slots=True)
class StoredPage:
    ids: list[str]
    listing: Listing
    next: str | None
    payload: bool


@dataclass(frozen=True, slots=True)
class StoredQuery:
    number: int
    ending: Ending | None
    detail: str
    pages: list[Any] = field(default_factory=list)


class Remains:
    """Of one form."""

    def __init__(self, run: Run, form: str) -> None:
        self._run = run
        self._queries: dict[tuple[Values, int], StoredQuery] = {}
        self.lookups: dict[str, Any] = {}
        if run.resumed:
            self._load(form)

    def take(self, query: Query) -> StoredQuery | None:
        return self._queries.pop((query.values, query.again), None)

    def pages(self, query: StoredQuery, columns: tuple[Column, ...]) -> Iterator[StoredPage]:
        sightings, run = tables.sightings.c, self._run.id
        shown = (
            select(_records.id, _records.cells)
            .join_from(tables.sightings, tables.records, _records.number == sightings.record)
            .where(sightings.run == run, _records.run == run)
            .order_by(sightings.position)
        )
        blank = dict.fromkeys((column.name for column in columns), "")
        for page in query.pages:
            with self._run.transaction() as connection:
                records = connection.execute(shown.where(sightings.page == page.number)).all()
            rows = [blank | orjson.loads(cells) for _, cells in records]
            total = None if page.total is None else Total(page.total, page.exact)
            listing = Listing(Answer(page.answer), rows, columns, total, page.capped, page.message)
            yield StoredPage([name for name, _ in records], listing, page.next, page.payload)

    def _load(self, form: str) -> None:
        run, lookups = self._run.id, tables.lookups.c
        own = _queries.run == run, _queries.form == form
        pages = select(tables.pages).join(tables.queries, _queries.number == _pages.query)
        by_number = {}
        with self._run.transaction() as connection:
            for row in connection.execute(select(tables.queries).where(*own)).mappings():
                ending = Ending(row["ending"]) if row["ending"] else None
                query = StoredQuery(row["number"], ending, row["detail"] or "")
                values = tuple((key, tuple(texts)) for key, texts in row["values"])
                self._queries[values, row["again"]] = by_number[query.number] = query
            pages = pages.where(_pages.run == run, *own).order_by(_pages.number)
            for page in connection.execute(pages):
                if page.answer not in _WORTH_ASKING_AGAIN:
                    by_number[page.query].pages.append(page)
            looked_up = select(lookups.asked, lookups.offers)
            looked_up = looked_up.where(lookups.run == run, lookups.form == form)
            self.lookups = dict(connection.execute(looked_up).all())


def records_of_site(run: Run, site: str) -> Iterator[tuple[int, str, str, str]]:
    """The number, id, content hash and form of each record that the site has given."""
    forms = tables.forms.c
    wanted = (
        select(_records.number, _records.id, _records.content, forms.id)
        .join_from(tables.records, tables.pages, _pages.number == _records.page)
        .join(tables.queries, _queries.number == _pages.query)
        .join(tables.forms, forms.id == _queries.form)
        .where(*(part.run == run.id for part in (_records, _pages, _queries, forms)))
    )
    with run.transaction() as connection:
        yield from connection.execute(wanted.where(forms.site == site)).tuples()
