"""What a form shows of its purpose, as named features."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from deepcrawl.discovery.kinds_buttons import button_cues, is_submit
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.slots import Slot
from deepcrawl.schema.tokens import ControlToken

_MOST_READ = 60  # fields, buttons, hidden inputs and texts of one form
_ZONES_WITH_WORDS = ("caption", "action", "names", "form", "labels", "hidden")


def evidence(schema: Schema, button: ControlToken | None) -> set[str]:
    slots = schema.own_slots[:_MOST_READ]
    buttons = _deciding_buttons(schema, button)
    lists = vocabulary("kinds")
    found = {"form", *_structure(schema, slots)}
    for zone, texts in _zones(schema, slots, buttons).items():
        for text in texts:
            found.update(f"{zone}: {cue}" for cue in lists.within(text))
            if zone in _ZONES_WITH_WORDS:
                found.update(f"{zone} word: {w}" for w in words(text)[:8] if w.isalpha())
    found.update(f"button: {cue}" for each in buttons for cue in button_cues(each))
    if not buttons:
        found.add("no button")
    return found


def _deciding_buttons(schema: Schema, button: ControlToken | None) -> list[ControlToken]:
    """The one that would be pressed; failing that, those that send the form."""
    if button:
        return [button]
    buttons = [each for _, each in schema.interface.buttons[:_MOST_READ]]
    return list(filter(is_submit, buttons)) or buttons


def _zones(
    schema: Schema, slots: list[Slot], buttons: list[ControlToken]
) -> dict[str, Iterable[str]]:
    interface = schema.interface
    form, elements = interface.form, interface.dom.elements
    own = elements[form.element if form else interface.container]
    around = list(interface.dom.lineage(own.parent))[:2]
    labels = {slot.label for slot in (*schema.slots, *schema.unseen)}
    texts = [text for text in interface.texts[:_MOST_READ] if text not in labels]
    hidden = interface.hidden[:_MOST_READ]
    return {
        "caption": [each.caption or each.get("aria-label", "title") for each in buttons],
        "action": [_path(form.written_action)] if form else [],
        "form": [own.names, own.role, own.tag * (own.tag == "search")]
        + ([form.name, form.title] if form else []),
        "around": [f"{elements[e].names} {elements[e].role}" for e in around],
        "names": [text for slot in slots for text in (slot.names, slot.first.get("id", "class"))],
        "labels": [
            text
            for slot in slots
            for text in (slot.label_text, slot.heading, slot.prompt, slot.first.get("title"))
        ],
        "hidden": [f"{c.name} {c.value if len(c.value) < 24 else ''}" for c in hidden],
        "text": [text.text for text in texts if not text.link],
        "links": [text.text for text in texts if text.link],
        "context": [text.text for text in interface.context[-2:]],
        "heading": [t.text for t in (*interface.context[-1:], *interface.texts[:1]) if t.heading],
        "page": [interface.page.title],
    }


def _path(action: str) -> str:
    """The action without its scheme and host, where a site's name would mislead."""
    rest = action.partition("//")[2].partition("/")[2] if "//" in action[:8] else action
    host = action.partition("//")[2].partition(".")[0] if "//" in action[:8] else ""
    return unquote(f"{rest} {host if 'search' in vocabulary('kinds').equal(host) else ''}")


def _structure(schema: Schema, slots: list[Slot]) -> Iterator[str]:
    form = schema.interface.form
    types = Counter(slot.first.type for slot in slots)
    typed = sum(slot.control is Control.TEXT for slot in slots)
    lists = vocabulary("fields")
    asked = frozenset().union(
        *(
            slot.cues() | lists.within(slot.heading * slot.lent)
            for slot in slots
            if not slot.is_tick_box
        )
    )
    yield f"method: {form.method if form else 'none'}"
    yield f"fields: {_few(len(slots))}"
    yield f"boxes: {_few(typed)}"
    yield f"passwords: {min(2, types['password'])}"
    yield from (f"input: {name}" for name in types)
    yield from (f"asks: {cue}" for cue in asked)
    yield from (f"role: {slot.role}" for slot in slots)
    yield from (f"type: {slot.data_type}" for slot in slots)
    if {Role.FILTER, Role.SORT} <= {slot.role for slot in slots}:
        yield "a filter and a sort"
    if types["select"] > 1 and not typed:
        yield "only lists"
    if {"low", "high"} <= {slot.bound for slot in slots}:
        yield "a range"
    dated = any(slot.data_type in (DataType.DATE, DataType.DAY) for slot in slots)
    if dated and asked & {"outward", "homeward", "destination", "duration"}:
        yield "a journey"
    if dated and {"origin", "destination"} <= asked:
        yield "a route"
    if any(slot.is_choice and "everything" in lists.within(slot.prompt) for slot in slots):
        yield "an option for all"


def _few(count: int) -> str:
    return str(count) if count < 4 else "4 to 7" if count < 8 else "many"
