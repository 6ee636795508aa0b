"""What the store holds about a site's form, for a recipe file or a wrapper."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import Connection, func, select

from deepcrawl.navigation.site import Site
from deepcrawl.results.model import Row
from deepcrawl.store import tables
from deepcrawl.store.database import NoStoreError, reading
from deepcrawl.store.location import Location
from deepcrawl.store.reading import batches

_SAMPLE = 500


@dataclass(frozen=True, slots=True)
class Lesson:
    run: int
    form: str
    learned: dict[str, Any]  # the form's stored recipe
    arguments: dict[str, str]  # of its run
    other_forms: list[str]


def lesson_about(store: Location, site: Site, form_id: str = "") -> Lesson | None:
    """From the latest run on the site: the form at this address, else the most fruitful one."""
    forms, runs = tables.forms.c, tables.runs.c
    stored = select(forms.run, forms.id, forms.url, forms.recipe).where(forms.site == site.name)
    is_home = site.url.count("/") == 3 and site.url.endswith("/")
    with suppress(NoStoreError), reading(store) as connection:
        known = [f for f in connection.execute(stored) if f.recipe and f.recipe.get("template")]
        named = [form for form in known if form_id.lower() in ("", form.id)]
        if not named:
            return None
        named = [form for form in named if form.url == str(site) and not is_home] or named
        run = max(form.run for form in named)
        records = _records_by_form(connection, run)
        chosen = max((f for f in named if f.run == run), key=lambda f: records.get(f.id, 0))
        arguments = connection.execute(select(runs.arguments).where(runs.id == run)).scalar_one()
        others = sorted({form.id for form in known} - {chosen.id})
        return Lesson(run, chosen.id, chosen.recipe, arguments, others)
    return None


def sample_rows(store: Location, lesson: Lesson) -> list[Row]:
    with reading(store) as connection:
        own = (b for b in batches(connection, lesson.run) if b.source["form"] == lesson.form)
        return list(islice((record.cells for batch in own for record in batch.records), _SAMPLE))


def _records_by_form(connection: Connection, run: int) -> dict[str, int]:
    """Counted, since a run that was killed has no summary."""
    records, pages, queries = tables.records.c, tables.pages.c, tables.queries.c
    counts = (
        select(queries.form, func.count())
        .where(records.page == pages.number, pages.query == queries.number)
        .where(records.run == run, pages.run == run, queries.run == run)
        .group_by(queries.form)
    )
    return dict(connection.execute(counts).all())
