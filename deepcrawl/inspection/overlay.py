"""One self-contained HTML file: each page's screenshot, with fields, labels and groups drawn on."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment

from deepcrawl.inspection.as_json import name_of
from deepcrawl.inspection.inspector import Inspection
from deepcrawl.inspection.terminal import describe, form_heading, verdict
from deepcrawl.schema.model import Group
from deepcrawl.schema.tokens import Box

_MARGIN = 3  # pixels between a group's outline and what it holds


@dataclass(frozen=True, slots=True)
class Outline:
    kind: str  # field, label or group
    box: Box
    title: str


def overlay_html(inspections: Sequence[Inspection]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    template = (files("deepcrawl.inspection") / "overlay.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        inspections=inspections,
        outlines=outlines,
        describe=describe,
        form_heading=form_heading,
        name_of=name_of,
        verdict=verdict,
    )


def outlines(group: Group) -> Iterator[Outline]:
    """Outer ones first, so that the inner ones are drawn over them."""
    for child in group.children:
        if isinstance(child, Group):
            inner = list(outlines(child))
            left, top, right, bottom = Box.around(each.box for each in inner)
            box = Box(left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN)
            yield Outline("group", box, child.label or "group")
            yield from inner
        elif child.box:
            title = f"{child.label or 'no label'} ({name_of(child)})"
            yield Outline("field", Box(*child.box), title)
            if child.label_box:
                yield Outline("label", Box(*child.label_box), title)
    if group.label_box:
        yield Outline("label", Box(*group.label_box), group.label or "")
