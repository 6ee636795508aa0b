"""An account of one run, read back from the store."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, func, select

from deepcrawl.probing.model import Ending
from deepcrawl.report.changes import Cells, Changes, changes_of
from deepcrawl.report.model import FormReport, Report
from deepcrawl.schema.model import Form
from deepcrawl.store import tables
from deepcrawl.store.reading import StoredRun

_pages, _queries, _records = tables.pages.c, tables.queries.c, tables.records.c
_FORM = TypeAdapter(Form)
_SAMPLES = 5
_LOSSES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class FormAccount:
    summary: dict[str, Any]  # as in the summary file
    form: Form | None  # a wrapper has none
    growth: list[int]  # the records so far, before the first result page and after each
    samples: list[Cells]
    losses: list[Row[Any, Any, Any, Any]]  # the first queries that were lost or could not be sent
    lost: int

    @property
    def columns(self) -> list[str]:
        return list({name: None for cells in self.samples for name in cells})


@dataclass(frozen=True, slots=True)
class RunAccount:
    run: StoredRun
    summary: dict[str, Any]
    forms: list[FormAccount]
    changes: Changes | None


def account_of(connection: Connection, run: StoredRun) -> RunAccount:
    stored = connection.scalar(select(tables.runs.c.summary).where(tables.runs.c.id == run.id))
    rows = connection.execute(select(tables.forms).where(tables.forms.c.run == run.id))
    forms = {row.id: row for row in rows}
    # A run that is going, or was killed, has only what each form wrote as it ended.
    if not stored or run.state == "running":
        stored = Report().as_json()
        stored["forms"] = [
            row.summary or FormReport(row.id, row.site, row.url, "").as_json()
            for row in forms.values()
        ]
    seen = _surveyed(connection, run.id)
    harvests, losses = _harvests(connection, run.id), _losses(connection, run.id)
    accounts = []
    for summary in stored["forms"]:
        name = summary["id"]
        recipe = (name in forms and forms[name].recipe) or {}
        form = recipe.get("recipe", {}).get("form") or seen.get(name)
        accounts.append(
            FormAccount(
                summary,
                _FORM.validate_python(form) if form else None,
                [0, *accumulate(count for count, _ in harvests[name])],
                _samples(connection, run.id, harvests[name]),
                losses[name][:_LOSSES_SHOWN],
                len(losses[name]),
            )
        )
    return RunAccount(run, stored, accounts, changes_of(connection, run))


def _surveyed(connection: Connection, run: int) -> dict[str, Any]:
    surveys = connection.scalars(select(tables.sites.c.survey).where(tables.sites.c.run == run))
    return {name: seen["form"] for each in surveys for name, seen in each["sightings"].items()}


def _harvests(connection: Connection, run: int) -> dict[str, list[tuple[int, int]]]:
    """For each page of each form: how many records it was the first to show, and from which."""
    firsts = select(_records.page, func.count(), func.min(_records.number))
    rows = connection.execute(firsts.where(_records.run == run).group_by(_records.page))
    new = {page: (count, first) for page, count, first in rows}
    pages = select(_queries.form, _pages.number).where(
        _pages.run == run, _queries.run == run, _queries.number == _pages.query
    )
    harvests = defaultdict(list)
    for form, page in connection.execute(pages.order_by(_pages.number)):
        harvests[form].append(new.get(page, (0, 0)))
    return harvests


def _samples(connection: Connection, run: int, harvest: list[tuple[int, int]]) -> list[Cells]:
    """From the whole harvest, since a column often goes wrong only on later pages."""
    numbers = [number for count, first in harvest for number in range(first, first + count)]
    chosen = numbers[:: max(len(numbers) // _SAMPLES, 1)][:_SAMPLES]
    wanted = select(_records.cells).where(_records.run == run, _records.number.in_(chosen))
    return list(map(orjson.loads, connection.scalars(wanted.order_by(_records.number))))


def _losses(connection: Connection, run: int) -> dict[str, list[Row[Any, Any, Any, Any]]]:
    lost = _queries.ending.in_((Ending.FAILED.value, Ending.UNFILLABLE.value))
    wanted = select(_queries.form, _queries.shown, _queries.ending, _queries.detail)
    losses = defaultdict(list)
    for row in connection.execute(
        wanted.where(_queries.run == run, lost).order_by(_queries.number)
    ):
        losses[row.form].append(row)
    return losses
