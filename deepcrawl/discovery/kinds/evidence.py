"""What a form shows of its purpose, as named features."""

from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from deepcrawl.discovery.kinds.buttons import POSITIONAL, button_cues, is_submit, opening
from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.tokens import ControlToken
from deepcrawl.schema.trees.integration import Schema

_MOST_READ = 60  # fields, buttons, hidden inputs and texts of one form
_TOKENS_TO_A_TABLE = 12
_ZONES_WITH_WORDS = ("caption", "action", "names", "form", "labels", "hidden")


def evidence(schema: Schema, button: ControlToken | None) -> set[str]:
    slots = schema.own_slots[:_MOST_READ]
    buttons = _deciding_buttons(schema, button)
    lists = vocabulary("kinds")
    found = {"form", *_structure(slots, schema.interface.dom)}
    for zone, texts in _zones(schema, slots, buttons).items():
        for text in texts:
            found.update(f"{zone}: {cue}" for cue in lists.within(text) - POSITIONAL)
            if zone in _ZONES_WITH_WORDS:
                found.update(f"{zone} word: {w}" for w in words(text)[:8] if w.isalpha())
    found.update(f"button: {cue}" for each in buttons for cue in button_cues(each))
    if not buttons:
        found.add("no button")
    elif button and words(button.caption) and not button_cues(button):
        found.add("an unknown caption")
    found.update(_method(schema, button))
    if any("item_key" in lists.equal(each.name) for each in schema.interface.hidden[:_MOST_READ]):
        found.add("about one item")
    if form := schema.interface.form:
        address, _, query = _path(form.written_action).partition("?")
        if "search" in lists.within(f"{address.rstrip('/ ').rpartition('/')[2]} {query}"):
            found.add("sent to a search")
    if _a_table_follows(schema):
        found.add("a table follows")
    return found


def _method(schema: Schema, button: ControlToken | None) -> Iterator[str]:
    """A form that states neither method nor action may be a script's, which can send anything."""
    form = schema.interface.form
    declared = (button and button.get("method")) or (form and form.declared_method)
    if not form:
        yield "method: none"
    elif declared and declared != "GET":
        yield "method: POST"
    else:
        yield "method: GET"
        if declared or form.written_action.partition("#")[0].partition("javascript:")[0]:
            yield "plainly GET"


def _a_table_follows(schema: Schema) -> bool:
    interface = schema.interface
    last = max((order for order, _ in interface.fields + interface.buttons), default=0)
    after = interface.page.tokens[last + 1 : last + _TOKENS_TO_A_TABLE]
    cells = {interface.dom.closest(token.element, {"th"}) for token in after if token.box}
    return len(cells - {-1}) > 1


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


def _structure(slots: list[Slot], dom: Dom) -> Iterator[str]:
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
    yield f"fields: {_few(len(slots))}"
    yield f"boxes: {_few(typed)}"
    yield f"passwords: {min(2, types['password'])}"
    yield from (f"input: {name}" for name in types)
    yield from (f"asks: {cue}" for cue in asked)
    yield from (f"role: {slot.role}" for slot in slots)
    yield from (f"type: {slot.data_type}" for slot in slots)
    if {Role.FILTER, Role.SORT} <= {slot.role for slot in slots}:
        yield "a filter and a sort"
    if typed == len(slots) == 1 and any(map(_says_find, (slots[0].label_text, slots[0].names))):
        yield "a box to search in"
    filters = [slot for slot in slots if slot.role is Role.FILTER]
    if filters and all(_heads_a_column(slot, dom) for slot in filters):
        yield "filters over columns"
    phrases = (s.label_text for s in slots if not s.is_tick_box and len(words(s.label_text)) > 2)
    if any("shows" in opening(phrase) for phrase in phrases):
        yield "a label that shows"
    if any(slot.first.required for slot in slots):
        yield "something required"
    if not filters and any(slot.role is Role.SORT and slot.first.name for slot in slots):
        yield "only an order"
    if types["select"] > 1 and not typed:
        yield "only lists"
    if {"low", "high"} <= {slot.bound for slot in slots}:
        yield "a range"
    dated = any(slot.data_type in (DataType.DATE, DataType.DAY) for slot in slots)
    # The "To" of a range of dates is no destination.
    goes_to = any("destination" in s.cues() and s.data_type is DataType.TEXT for s in slots)
    pays = any(s.data_type is DataType.MONEY and not s.bound and not s.is_choice for s in slots)
    dated &= len(slots) > 1 and not pays
    if dated and (goes_to or asked & {"outward", "homeward", "duration"}):
        yield "a journey"
    if dated and goes_to and "origin" in asked:
        yield "a route"
    if any(slot.is_choice and "everything" in lists.within(slot.prompt) for slot in slots):
        yield "an option for all"
    if any(
        "lookups" in vocabulary("kinds").equal(" ".join(words(s.names)[1:][-1:])) for s in slots
    ):
        yield "a comparison in a name"


def _heads_a_column(slot: Slot, dom: Dom) -> bool:
    around = (dom.elements[number] for number in dom.lineage(slot.element))
    return any(each.tag == "thead" or each.role == "columnheader" for each in around)


def _says_find(label: str) -> bool:
    return "finds" in opening(label) | opening(" ".join(words(label)[-1:]))


def _few(count: int) -> str:
    return str(count) if count < 4 else "4 to 7" if count < 8 else "many"
