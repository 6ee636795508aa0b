"""Reading runs and their records back from the store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from deepcrawl.corrections.columns import renamed, typer_for
from deepcrawl.corrections.pins import ColumnPin, Pins
from deepcrawl.errors import InputError
from deepcrawl.items import Identity, NewRecord, RecordBatch, steady_names
from deepcrawl.results.model import Column
from deepcrawl.results.values.typer import Typer
from deepcrawl.store import tables
from deepcrawl.store.details import details_of

_RECORDS_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class StoredRun:
    id: int
    job: str
    spider: str
    arguments: dict[str, str]
    started: str
    state: str
    records: int


def stored_runs(connection: Connection) -> list[StoredRun]:
    runs, records = tables.runs.c, tables.records.c
    count = select(func.count()).where(records.run == runs.id).scalar_subquery()
    wanted = select(runs.id, runs.job, runs.spider, runs.arguments, runs.started, runs.state, count)
    return [StoredRun(*row) for row in connection.execute(wanted.order_by(runs.id))]


def run_numbered(runs: Iterable[StoredRun], number: int) -> StoredRun:
    for run in runs:
        if run.id == number:
            return run
    raise InputError(f"The store has no run {number}. `deepcrawl export --list` shows its runs.")


def stored_records(connection: Connection, run: int) -> Iterator[dict[str, Any]]:
    """A run's records as its feeds had them, but typed with the evidence of all its pages."""
    typers: dict[str, Typer] = {}
    pins = column_pins(connection, run)
    for batch in batches(connection, run):
        own = pins.get(form := batch.source["form"], {})
        if form not in typers:
            typers[form] = typer_for(batch.language, own if own or batch.details else None)
        typers[form].observe(renamed(batch.cells(record), own) for record in batch.records)
    for batch in batches(connection, run):
        typer, own = typers[batch.source["form"]], pins.get(batch.source["form"], {})
        for stored, record in zip(batch.records, batch.shaped(), strict=True):
            yield renamed(record, own) | {"_typed": typer.apply(renamed(batch.cells(stored), own))}


def column_pins(connection: Connection, run: int) -> dict[str, dict[str, ColumnPin]]:
    """Those that the run obeyed, by form."""
    forms = tables.forms.c
    recipes = connection.execute(select(forms.id, forms.recipe).where(forms.run == run))
    return {form: Pins(**(recipe or {}).get("pins", {})).columns for form, recipe in recipes}


def query_key(values: Any) -> str:
    return orjson.dumps(values).decode()


def batches(connection: Connection, run: int) -> Iterator[RecordBatch]:
    """A batch for each page that showed records first. Nothing is held open in between."""
    forms, records, pages = tables.forms.c, tables.records.c, tables.pages.c
    queries = tables.queries.c
    of_run = select(tables.forms).where(forms.run == run)
    known = {form.id: form for form in connection.execute(of_run)}
    sources = (
        select(pages.number, pages.url, queries.form, queries.shown, pages.position, pages.at)
        .add_columns(pages.archive, queries["values"])
        .join_from(tables.pages, tables.queries, queries.number == pages.query)
        .where(pages.run == run, queries.run == run)
    )
    stored = select(records.page, *(records[name] for name in NewRecord._fields))
    stored = stored.where(records.run == run).order_by(records.number).limit(_RECORDS_AT_ONCE)
    details = tables.details.c
    last, has_details = 0, connection.scalar(select(details.id).where(details.run == run).limit(1))
    while rows := connection.execute(stored.where(records.number > last)).all():
        last, numbers = rows[-1].number, {row.page for row in rows}
        found = {p[0]: p[1:] for p in connection.execute(sources.where(pages.number.in_(numbers)))}
        opened = details_of(connection, run, [row.id for row in rows]) if has_details else {}
        for page, same_page in groupby(rows, key=lambda row: row[0]):
            group = list(same_page)
            *source, archive, values = found[page]
            own = (Identity(row.id, row.content) for row in group if opened)
            form = known[source[1]]
            columns = (Column(**column) for column in (form.recipe or {}).get("columns", ()))
            yield RecordBatch(
                [
                    NewRecord(number, name, content, orjson.loads(cells), raw and orjson.loads(raw))
                    for _, number, name, content, cells, raw in group
                ],
                dict(zip(("url", "form", "query", "page", "at"), source, strict=True))
                | ({"archive": archive} if archive else {}),
                form.language,
                steady_names(columns),
                query_key(values),
                (form.summary or {}).get("covered", ""),
                {row.id: opened[row] for row in own if row in opened},
            )
