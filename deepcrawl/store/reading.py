"""Reading runs and their records back from the store."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from deepcrawl.errors import InputError
from deepcrawl.results.model import Row
from deepcrawl.results.values import Typer
from deepcrawl.store import tables
from deepcrawl.store.database import FILE_NAME, explained, open_database


@dataclass(frozen=True, slots=True)
class StoredRun:
    id: int
    spider: str
    arguments: dict[str, str]
    started: str
    state: str
    records: int


@contextmanager
def reading(folder: Path) -> Iterator[Connection]:
    """The store as it is at one moment, even while a crawl writes to it."""
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"There is no store in {folder}. A crawl makes one; --dir names another.")
    engine = open_database(folder)
    try:
        with explained(folder), engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection
    finally:
        engine.dispose()


def stored_runs(connection: Connection) -> list[StoredRun]:
    runs, records = tables.runs.c, tables.records.c
    count = select(func.count()).where(records.run == runs.id).scalar_subquery()
    wanted = select(runs.id, runs.spider, runs.arguments, runs.started, runs.state, count)
    return [StoredRun(*row) for row in connection.execute(wanted.order_by(runs.id))]


def stored_records(connection: Connection, run: int) -> Iterator[dict[str, Any]]:
    """A run's records as its feeds had them, but typed with the evidence of all its pages."""
    forms = tables.forms.c
    languages = connection.execute(select(forms.id, forms.language).where(forms.run == run))
    typers = {form: Typer(language) for form, language in languages}
    for source, records in _pages(connection, run):
        typers[source["form"]].observe(cells for _, cells, _ in records)
    for source, records in _pages(connection, run):
        typer = typers[source["form"]]
        for name, cells, raw in records:
            record = {**cells, "_id": name, "_typed": typer.apply(cells), "_source": source}
            yield record if raw is None else record | {"_raw": orjson.loads(raw)}


def _pages(
    connection: Connection, run: int
) -> Iterator[tuple[dict[str, Any], list[tuple[str, Row, str | None]]]]:
    """Each page's `_source`, with the id, cells and JSON of the records that it showed first."""
    records, pages, queries = tables.records.c, tables.pages.c, tables.queries.c
    source = (
        select(
            pages.url,
            queries.form,
            queries.shown.label("query"),
            pages.position.label("page"),
            pages.at,
        )
        .join_from(tables.pages, tables.queries, queries.number == pages.query)
        .where(pages.run == run, queries.run == run)
    )
    wanted = select(records.page, records.id, records.cells, records.raw).where(records.run == run)
    rows = connection.execute(wanted.order_by(records.number))
    for page, group in groupby(rows, key=lambda row: row[0]):
        found = connection.execute(source.where(pages.number == page)).mappings().one()
        yield (
            {str(key): value for key, value in found.items()},
            [(name, orjson.loads(cells), raw) for _, name, cells, raw in group],
        )
