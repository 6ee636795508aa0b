"""What a form's buttons do, and which one searches."""

from __future__ import annotations

from deepcrawl.schema.cues import Cues, vocabulary
from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Role
from deepcrawl.schema.tokens import ControlToken

WRITING = frozenset({"login", "registration", "recovery", "mailing_list", "order", "write"})
_NEVER_SEARCHES = WRITING | {"export", "helper", "code"}


def button_cues(button: ControlToken) -> Cues:
    """By what a person reads on it; by its markup only where that says nothing."""
    lists = vocabulary("kinds")
    read = lists.within(button.caption or button.get("aria-label", "title"))
    if read - {"go"}:
        return read
    source = button.get("src").rpartition("/")[2]
    markup = f"{button.name.rpartition('$')[2]} {button.get('id', 'class', 'icon')} {source}"
    return read | lists.within(f"{markup} {button.value} {button.get('formaction')}")


def is_submit(button: ControlToken) -> bool:
    return button.type in ("submit", "image")


def search_button(schema: Schema) -> ControlToken | None:
    """The likeliest button to run the search, and never one that may do something else."""
    filters = [slot for slot in schema.slots if slot.role is Role.FILTER] or schema.slots
    dom = schema.interface.dom
    near = {e: 0 for slot in filters for e in dom.lineage(slot.element)}
    for slot in filters:
        for element in dom.lineage(slot.element):
            near[element] += 1
    ranked = []
    for order, button in schema.interface.buttons:
        cues = button_cues(button)
        if button.type == "reset" or (button.disabled and not cues & {"search", "go"}):
            continue
        if cues & _NEVER_SEARCHES or not (is_submit(button) or cues & {"search", "go"}):
            continue
        if not is_submit(button) and len(button.caption) > 30:
            continue
        served = next(filter(None, map(near.get, dom.lineage(button.element))), 0)
        follows = bool(filters) and order > filters[0].order
        rank = (bool(button.box), is_submit(button) or "search" in cues, "search" in cues)
        ranked.append(((*rank, is_submit(button), "go" in cues, served, follows, -order), button))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None
