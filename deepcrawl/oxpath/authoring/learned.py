"""What the store holds about a site's form."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site
from deepcrawl.probing.model import Ending, Values
from deepcrawl.recipe import Recipe
from deepcrawl.store import tables
from deepcrawl.store.database import reading
from deepcrawl.store.location import FILE_NAME, Location

_ACCESS = ("allow", "ca", "login")


@dataclass(slots=True)
class Asked:
    values: Values
    looped: bool  # its next link led back to rows that had been seen
    pages: int = 0
    rows: int = 0
    records: int = 0  # that it was the first to show
    columns: frozenset[str] = frozenset()  # that those fill


@dataclass(frozen=True, slots=True)
class Learned:
    recipe: Recipe
    picked: frozenset[str]  # the boxes that want one of their suggestions
    template: dict[str, Any]
    queries: list[Asked]
    access: dict[str, str]  # the arguments without which the site cannot be reached
    other_forms: list[str]


def learned_about(site: Site, store: Location, form_id: str = "") -> Learned | None:
    """From the latest run on the site: the form at this address, else the most fruitful one."""
    if isinstance(store, Path) and not (store / FILE_NAME).is_file():
        return None
    forms, runs = tables.forms.c, tables.runs.c
    with reading(store) as connection:
        wanted = select(forms.run, forms.id, forms.url, forms.recipe).where(forms.site == site.name)
        known = [f for f in connection.execute(wanted) if f.recipe and f.recipe.get("template")]
        chosen = [form for form in known if form_id in ("", form.id)]
        if known and not chosen:
            ids = ", ".join(sorted({form.id for form in known}))
            raise InputError(f"{site.name} has no form {form_id}. Its forms are {ids}.")
        chosen = [form for form in chosen if form.url == str(site) and not _is_home(site)] or chosen
        latest = max((form.run for form in chosen), default=None)
        asked = {f.id: (f, _queries(connection, f.run, f.id)) for f in chosen if f.run == latest}
        if not asked:
            return None
        form, queries = max(asked.values(), key=lambda pair: sum(q.records for q in pair[1]))
        arguments = connection.scalar(select(runs.arguments).where(runs.id == latest)) or {}
    return Learned(
        Recipe.from_json(form.recipe["recipe"]),
        frozenset(form.recipe["picked"]),
        form.recipe["template"],
        queries,
        {name: arguments[name] for name in _ACCESS if name in arguments},
        sorted({other.id for other in known} - {form.id}),
    )


def _is_home(site: Site) -> bool:
    return site.url.count("/") == 3 and site.url.endswith("/")


def _queries(connection: Connection, run: int, form: str) -> list[Asked]:
    queries, pages, records = tables.queries.c, tables.pages.c, tables.records.c
    listed = select(queries.number, queries["values"], queries.ending).where(
        queries.run == run, queries.form == form
    )
    asked = {
        number: Asked(
            tuple((key, tuple(chosen)) for key, chosen in values), ending == Ending.LOOPED
        )
        for number, values, ending in connection.execute(listed.order_by(queries.number))
    }
    sightings = tables.sightings.c
    rows = select(func.count()).where(sightings.run == run, sightings.page == pages.number)
    for number, count in connection.execute(
        select(pages.query, rows.scalar_subquery()).where(pages.run == run)
    ):
        if query := asked.get(number):
            query.pages += 1
            query.rows += count
    cells = select(pages.query, records.cells).where(
        pages.run == run, records.run == run, records.page == pages.number
    )
    for number, row in connection.execute(cells):
        if query := asked.get(number):
            query.records += 1
            query.columns |= {name for name, text in orjson.loads(row).items() if text}
    return [query for query in asked.values() if query.pages]
