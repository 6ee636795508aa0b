"""A recipe file from what a run learned. Each guess is a comment, ready to become a pin."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from deepcrawl.domains.profile import Profile
from deepcrawl.probing.fields.words import title
from deepcrawl.recipe import Recipe
from deepcrawl.results.model import Row
from deepcrawl.results.values.readings import reading
from deepcrawl.results.values.typer import Typer
from deepcrawl.schema.meaning import concepts_of

_LONGEST_EXAMPLE = 30


def draft(
    url: str, learned: Mapping[str, Any], rows: Sequence[Row], profile: Profile | None
) -> str:
    """`learned` is the form's stored recipe, and `rows` are some of its records."""
    return "\n".join(_lines(url, learned, rows, profile)) + "\n"


def _lines(
    url: str, learned: Mapping[str, Any], rows: Sequence[Row], profile: Profile | None
) -> Iterator[str]:
    recipe = Recipe.from_json(learned["recipe"])
    form, key = recipe.form, learned["key"]["columns"]
    yield "# A recipe, for: deepcrawl crawl forms -a recipe=FILE -O out.jsonl"
    yield "# The settings behind one # were learned. To pin one, remove its # and edit it."
    yield f"url = {_quoted(url)}"
    yield f"form = {_quoted(recipe.id)}  # {_quoted(form.title)}"
    yield "\n## Selectors are CSS, or XPath if they start with / or (."
    yield f"# records = {_quoted(_records(learned['template']))}"
    step = learned.get("next")
    yield f"# next = {_quoted(step)}" if step else '## next = "a.next"  # none was seen'
    yield '## total = "p.count"  # an example: unless it is pinned, it is found by its words'
    yield f"# key = {_quoted(key)}" if key else '## key = ["id"]  # rows are now known by all cells'
    yield "\n## role: filter, operator, sort, page_size, layout, or unrelated (left alone)."
    yield "[fields]"
    concepts = concepts_of(form, profile) if profile else {}
    for field in form.fields:
        if field.visible:
            facts = {"role": field.role.value, "type": field.data_type.value}
            facts |= {"concept": concepts.get(field.key, ""), "date_format": field.date_format}
            yield f"# {_key(field.key)} = {_inline(facts)}  # {_quoted(title(field))}"
    yield "\n## type: text, number, money, quantity, date, time, duration. date_order: dmy, mdy."
    yield "[columns]"
    typer = Typer(form.language)
    typer.observe(rows)
    opened = [name for name in (learned.get("details") or {}).get("names", ()) if name != "_files"]
    for name in (*(column["name"] for column in learned["columns"]), *opened):
        texts = [text for row in rows if (text := row.get(name))]
        facts = {"name": name} | (_type_of(name, texts, typer, form.language) if texts else {})
        example = f"  # {_quoted(texts[0][:_LONGEST_EXAMPLE])}" if texts else ""
        yield f"# {_key(name)} = {_inline(facts)}{example}"


def _records(template: Mapping[str, Any]) -> str:
    locator = template["layouts"][0]["locator"]
    marker = locator["marker"] if re.fullmatch(r"[\w-]+", locator["marker"]) else ""
    test = f"[contains(concat(' ', @class, ' '), ' {marker} ')]" if marker else ""
    parents = f"({locator['parents']})" if " | " in locator["parents"] else locator["parents"]
    return str(template.get("selector") or f"{parents}/{locator['tag']}{test}")


def _type_of(name: str, texts: list[str], typer: Typer, language: str) -> dict[str, str]:
    facts = {"type": "text"}
    for text in texts:
        value, found = typer.apply({name: text}).get(name), reading(text, language)
        if found and value is not None:
            facts["type"] = found.kind
            if orders := [o for o in ("dm", "md") if found.values.get(o) == value]:
                return {"type": "date", "date_order": f"{orders[0]}y"}
        elif found and found.kind == "date":
            facts["type"] = "date"
    return facts


def _inline(facts: Mapping[str, str]) -> str:
    return f"{{ {', '.join(f'{name} = {_quoted(text)}' for name, text in facts.items() if text)} }}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def _quoted(value: object) -> str:
    """As TOML, on one line, whatever a site put in it."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)
