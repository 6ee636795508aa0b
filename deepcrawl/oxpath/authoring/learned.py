"""A stored form with the queries that it was asked, to make a wrapper from."""

from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from deepcrawl.probing.model import Ending, Values
from deepcrawl.recipe import Recipe
from deepcrawl.store import tables
from deepcrawl.store.database import reading
from deepcrawl.store.lessons import Lesson
from deepcrawl.store.location import Location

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


def learned_from(store: Location, lesson: Lesson) -> Learned:
    with reading(store) as connection:
        queries = _queries(connection, lesson.run, lesson.form)
    return Learned(
        Recipe.from_json(lesson.learned["recipe"]),
        frozenset(lesson.learned["picked"]),
        lesson.learned["template"],
        queries,
        {name: lesson.arguments[name] for name in _ACCESS if name in lesson.arguments},
    )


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
