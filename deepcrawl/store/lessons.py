"""What the store holds about a site's form, for a recipe file."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import Connection, select

from deepcrawl.navigation.site import Site
from deepcrawl.results.model import Row
from deepcrawl.store import tables
from deepcrawl.store.reading import batches

_SAMPLE = 500


@dataclass(frozen=True, slots=True)
class Lesson:
    learned: dict[str, Any]
    rows: list[Row]
    arguments: dict[str, str]  # of its run
    other_forms: list[str]


def lesson_about(connection: Connection, site: Site, form_id: str) -> Lesson | None:
    """From the latest run on the site: the form at this address, else the most fruitful one."""
    forms, runs = tables.forms.c, tables.runs.c
    stored = connection.execute(select(tables.forms).where(forms.site == site.name))
    known = [form for form in stored if form.recipe and form.recipe.get("template")]
    is_home = site.url.count("/") == 3 and site.url.endswith("/")

    def merit(form: Any) -> tuple[bool, int, int]:
        records = (form.summary or {}).get("records", 0)
        return form.url == str(site) and not is_home, form.run, records

    chosen = max((f for f in known if form_id.lower() in ("", f.id)), key=merit, default=None)
    if chosen is None:
        return None
    own = (b for b in batches(connection, chosen.run) if b.source["form"] == chosen.id)
    rows = list(islice((record.cells for batch in own for record in batch.records), _SAMPLE))
    arguments = connection.execute(select(runs.arguments).where(runs.id == chosen.run)).scalar_one()
    return Lesson(chosen.recipe, rows, arguments, sorted({f.id for f in known} - {chosen.id}))
