"""Fields while they are being understood: controls merged into fields, with their geometry."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from deepcrawl.schema.controls.interfaces import Interface, Placed
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.model import Control, DataType, Option, Role
from deepcrawl.schema.tokens import Box, ControlToken

_TICKED = {"radio": Control.RADIO, "checkbox": Control.CHECKBOX}
_NAME_PATH = re.compile(r".*[$:](?=.)")  # server controls are named by their containers


@dataclass(slots=True, eq=False)
class Slot:
    controls: list[ControlToken]
    control: Control
    order: int  # of its first control among the page's tokens
    last_order: int
    element: int  # the element around its controls
    box: Box | None  # around its controls and their own texts
    key: str = ""
    options: list[Option] = field(default_factory=list)
    option_texts: list[Text] = field(default_factory=list)
    marked: list[Text] = field(default_factory=list)  # the texts that markup calls its label
    label: Text | None = None
    side: str = ""  # of the field, where its label is
    lent: bool = False  # its label went to its group
    before: str = ""  # the text that leads up to it and labels nothing
    after: str = ""  # likewise, after it on its row: a unit, a dash
    caption: Text | None = None  # a heading over this field alone
    heading: str = ""  # a text that names it beyond its label, such as its group's
    role: Role = Role.FILTER
    apart: bool = False  # it belongs to another button of the same <form>
    widest: str | None = None
    compares: bool = False  # an operator on quantities: before, at least, between
    picks_attribute: bool = False  # an operator that says where to match
    data_type: DataType = DataType.TEXT
    unit: str | None = None
    bound: Literal["low", "high"] | None = None

    @property
    def first(self) -> ControlToken:
        return self.controls[0]

    @property
    def is_tick_box(self) -> bool:
        return self.control in (Control.CHECKBOX, Control.RADIO) and len(self.controls) == 1

    @property
    def is_choice(self) -> bool:
        return self.control is not Control.TEXT and not self.is_tick_box

    @property
    def label_text(self) -> str:
        """What a person reads as its name; markup's word for it where the page shows none."""
        return self.label.text if self.label else self.markup_label

    @property
    def markup_label(self) -> str:
        own = self.first.caption if self.is_tick_box else self.first.get("placeholder")
        if self.lent and (not own or words(own) == words(self.heading)):
            return ""
        if own:
            return own
        if len(self.controls) > 1:
            return self.first.group_label
        return next((t.text for t in self.marked if not t.box), self.first.get("aria-label"))

    @property
    def names(self) -> str:
        """What the page's programmer called it."""
        name = self.first.name or self.first.get("id")
        return _NAME_PATH.sub("", name)

    @property
    def stem(self) -> tuple[str, ...]:
        return stem(self.names)

    @property
    def prompt(self) -> str:
        """The text that it shows before it is touched, which often says what it is for."""
        if self.control is Control.SELECT:
            return self.options[0].text if self.options else ""
        return self.first.value if self.control is Control.TEXT else ""

    def cues(self, topic: str = "fields") -> Cues:
        """The word lists that its label, name and other markup draw on."""
        lists = vocabulary(topic)
        markup = self.first.get("placeholder", "aria-label", "autocomplete")
        return lists.within(self.label_text) | lists.within(self.names) | lists.within(markup)


@lru_cache(maxsize=4096)
def stem(text: str) -> tuple[str, ...]:
    """The words that two ends of a range, or the numbered parts of one value, have in common."""
    lists = vocabulary("fields")
    kept = (word for word in words(text) if len(word) > 1 and not word.isdigit() and word != "sub")
    return tuple(word for word in kept if not lists.equal(word) & {"low", "high", "connector"})


def slots_of(interface: Interface) -> list[Slot]:
    """One slot for each control, radio set, or set of checkboxes with one name."""
    sets: dict[object, list[Placed]] = defaultdict(list)
    for order, control in interface.fields:
        shared = control.name or (control.type == "radio" and control.group >= 0 and control.group)
        key = (control.type, shared) if control.type in _TICKED and shared else order
        sets[key].append((order, control))
    marked = _marked_texts(interface)
    neighbours = _Neighbours(interface)
    slots = [_slot(members, interface, marked, neighbours) for members in sets.values()]
    seen: Counter[str] = Counter()
    for slot in slots:
        stable_id = slot.first.get("stable-id")
        base = slot.first.name or (f"#{stable_id}" if stable_id else f"({slot.first.type})")
        seen[base] += 1
        slot.key = base if seen[base] == 1 else f"{base} #{seen[base]}"
    return slots


def _marked_texts(interface: Interface) -> dict[int, list[Text]]:
    """The texts in each element that some control names as its label."""
    found: dict[int, list[Text]] = {n: [] for _, c in interface.fields for n in c.labels}
    if found:
        for text in interface.texts:
            for element in interface.dom.lineage(text.element):
                if element in found and _may_be_value(text):
                    found[element].append(text)
    return found


def _may_be_value(text: Text) -> bool:
    return text.has_words or text.text[0] in "<=>≤≥≠"


class _Neighbours:
    """The text that comes right before or after a control, with no other field between."""

    def __init__(self, interface: Interface) -> None:
        self.before: dict[int, Text] = {}
        self.after: dict[int, Text] = {}
        for visible in (True, False):
            stream: list[tuple[int, Text | None]] = [
                (t.order, t) for t in interface.texts if bool(t.box) == visible and _may_be_value(t)
            ]
            stream += [(n, None) for n, c in interface.fields if bool(c.box) == visible]
            stream.sort(key=lambda entry: entry[0])
            for (order, text), (next_order, next_text) in pairwise(stream):
                if text and not next_text:
                    self.before[next_order] = text
                elif next_text and not text:
                    self.after[order] = next_text

    def of_set(self, members: list[Placed]) -> dict[int, Text]:
        """The side on which more of the buttons have a text on their row; after, on a tie."""

        def beside(texts: dict[int, Text]) -> dict[int, Text]:
            return {
                order: text
                for order, control in members
                if (text := texts.get(order))
                and not (text.link and text.text.startswith("("))
                and (not text.box or not control.box or text.box.shares_row(control.box))
            }

        return max(beside(self.after), beside(self.before), key=len)


def _slot(
    members: list[Placed],
    interface: Interface,
    marked: dict[int, list[Text]],
    neighbours: _Neighbours,
) -> Slot:
    controls = [control for _, control in members]
    first = controls[0]
    kind = _TICKED.get(first.type, Control.SELECT if first.type == "select" else Control.TEXT)
    element = interface.dom.around(control.element for control in controls)
    shown = [member for member in members if member[1].box] or members
    slot = Slot(controls, kind, shown[0][0], shown[-1][0], element, first.box)
    if len(members) == 1:
        slot.marked = [text for label in first.labels for text in marked[label]]
        slot.options = [Option(value, text, off) for value, text, off, _ in first.options]
        return slot
    beside = neighbours.of_set(members)
    for order, control in members:
        texts = [text for label in control.labels for text in marked[label]]
        near = beside.get(order)
        if len(control.labels) > 1 and near in texts:
            # The set's own label is often tied to its first button too.
            slot.marked += [text for text in texts if text.label != near.label]
            texts = [text for text in texts if text.label == near.label]
        elif near and texts and near not in texts and near.label < 0:
            slot.marked += texts
            texts = [near]
        texts = texts or ([near] if near and not control.caption else [])
        slot.option_texts += texts
        caption = " ".join(t.text for t in texts) or control.caption or control.get("aria-label")
        slot.options.append(Option(control.value, caption, control.disabled, control.xpath))
    if boxes := [control.box for control in controls if control.box]:
        slot.box = Box.around(boxes + [text.box for text in slot.option_texts if text.box])
    return slot
