"""Alignment: a tree of slots, into which the parts of every record fall the same way."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from deepcrawl.results.cutting.kinds import kind_of
from deepcrawl.results.cutting.parts import CELL, FIELD, LABEL, LINE, RECORD, TEXT, Part
from deepcrawl.results.finding.intruders import is_set_apart
from deepcrawl.results.finding.outline import EMPHASIS
from deepcrawl.results.text import hint_set, words_of

EDGE_MARKS = " |·•,;»›"
_MANY_VARIANTS = 8
_PUNCTUATION = EDGE_MARKS + "-–—/()[]:.~"


@dataclass(eq=False)
class Slot:
    whole: bool = False  # its text is a column
    split: bool = False  # its children have slots of their own
    fixed: list[str] = field(default_factory=list)  # texts and icons that are the template's
    pattern: str = ""  # a regular expression whose groups are further columns
    emphasis: list[str] = field(default_factory=list)  # b, i and so on that mark a value here
    kinds: dict[str, str] = field(default_factory=dict)  # a child's tag and classes -> its kind
    lists: list[str] = field(default_factory=list)  # kinds whose occurrences share one slot
    series: dict[str, list[str]] = field(default_factory=dict)  # kind -> sorts of value, in order
    children: dict[str, Slot] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # "text", "link" and so on -> name

    def to_data(self) -> dict[str, Any]:
        data = vars(self) | {"children": {k: c.to_data() for k, c in self.children.items()}}
        return {key: copy(value) for key, value in data.items() if value}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Slot:
        slot = cls(**{key: copy(value) for key, value in data.items()})
        slot.children = {k: cls.from_data(child) for k, child in data.get("children", {}).items()}
        return slot

    def walk(self) -> Iterator[Slot]:
        yield self
        for child in self.children.values():
            yield from child.walk()


@dataclass(slots=True)
class Place:
    """The parts of one record that fall in one slot."""

    slot: Slot
    parts: list[Part]
    above: tuple[Part, ...]


@dataclass
class Placement:
    places: list[Place] = field(default_factory=list)
    complete: bool = True  # every part found a slot
    by_value: bool = False  # it hung on what the text says, not on the markup alone


def place(root: Slot, record: Part) -> Placement:
    placement = Placement()

    def visit(slot: Slot, parts: list[Part], above: tuple[Part, ...]) -> None:
        placement.places.append(Place(slot, parts, above))
        for part in parts if slot.split else ():
            for key, children in arranged(slot, part, placement).items():
                if child := slot.children.get(key):
                    visit(child, children, (*above, part))
                elif any(map(has_content, children)):
                    placement.complete = False

    visit(root, [record], ())
    return placement


def value_of(part: Part) -> Part:
    """The part without its label."""
    return Part(LINE, part.children[1:]) if part.tag == FIELD else part


def own_text(part: Part) -> str:
    return value_of(part).text.strip(EDGE_MARKS) if part.tag in (FIELD, TEXT) else part.text


def has_content(part: Part) -> bool:
    if own_text(part):
        return True
    wordless = ("a", "img", "meta", *(("input", "i", "span") if part.tag == CELL else ()))
    return any(inner.tag in wordless for inner in part.walk())


def members(slot: Slot, part: Part) -> list[Part]:
    """The children that count: labelled values lifted out of their wrappers, text runs joined."""
    found: list[Part] = []
    for child in value_of(part).children:
        if child.tag == TEXT or (is_styling(child) and child.tag not in slot.emphasis):
            if not found or found[-1].tag != TEXT:
                found.append(Part(TEXT))
            found[-1].children.append(child)
        else:
            found += only_fields(child) or [child]
    return [member for member in found if member.tag != TEXT or member.text.strip(_PUNCTUATION)]


def is_styling(part: Part) -> bool:
    if part.block or part.tag in (TEXT, FIELD):
        return False
    if classes := part.classes:
        styled = part.tag == "mark" or not hint_set("highlight_hints").isdisjoint(
            words_of(" ".join(classes))
        )
    else:
        coloured = part.element is not None and "background" in part.element.get("style", "")
        styled = part.tag in EMPHASIS or part.tag in ("font", "sub", "sup") or coloured
    return styled and all(inner.tag not in ("a", "img", FIELD) for inner in part.walk())


def only_fields(part: Part) -> list[Part]:
    if part.tag == FIELD:
        return [part]
    fields: list[Part] = []
    for child in part.children if part.tag not in (CELL, LABEL, "a") else ():
        if found := only_fields(child):
            fields += found
        elif has_content(child) and (child.tag != TEXT or child.text.strip(_PUNCTUATION)):
            return []
    return fields


def variant(part: Part) -> str:
    """What the markup calls the part."""
    if part.tag in (FIELD, CELL):
        return f"{part.tag} {part.label}"
    if part.tag in ("td", "th"):
        return "td"
    if part.tag == LINE:
        first = next((child for child in part.children if child.tag != TEXT or child.text), part)
        plain = first is part or first.tag in (TEXT, FIELD) or is_styling(first)
        return LINE if plain else f"{LINE} {variant(first)}"
    named = part.element is not None and part.element.get("itemprop")
    return " ".join((part.tag, *part.classes, *([f"@{named}"] if named else ())))


def arranged(slot: Slot, part: Part, placement: Placement | None = None) -> dict[str, list[Part]]:
    """The part's members, by the keys of their slots."""
    by_kind: dict[str, list[tuple[int, Part]]] = {}
    inside = members(slot, part)
    for position, member in enumerate(inside):
        name = variant(member)
        kind = slot.kinds.get(name) or _nearest(slot, name)
        if part.tag == RECORD and len(inside) == 1 and kind not in slot.children:
            kind = _same_inside(slot, member) or kind
        by_kind.setdefault(kind, []).append((position, member))
    keyed: list[tuple[int, str, list[Part]]] = []
    for kind, found in by_kind.items():
        parts = [member for _, member in found]
        if kind in slot.lists:
            keyed.append((found[0][0], kind, parts))
            continue
        seats: Any = range(len(parts))
        if len(parts) < len(series := slot.series.get(kind, ())):
            seats = _seats(parts, list(series))
            if placement is not None:
                placement.by_value = True
        for seat, (position, member) in zip(seats, found, strict=True):
            keyed.append((position, f"{kind} /{seat + 1}" if seat else kind, [member]))
    return {key: parts for _, key, parts in sorted(keyed, key=lambda entry: entry[0])}


def _seats(parts: list[Part], series: list[str]) -> tuple[int, ...]:
    """Which of a series of look-alike slots are filled, judged by the sorts of their values."""
    sorts = [sort_of(part) for part in parts]
    choices = combinations(range(len(series)), len(parts))
    return max(
        choices,
        key=lambda seats: sum(series[s] == sort for s, sort in zip(seats, sorts, strict=True)),
    )


def sort_of(part: Part) -> str:
    text = own_text(part)
    unit = text.rpartition(" ")[2].rstrip("s") if text[:1].isdigit() and len(text) < 24 else ""
    return kind_of(text) or (unit if unit.isalpha() else "long" if len(text) > 80 else "")


def _same_inside(slot: Slot, record: Part) -> str:
    """A record's own classes tell its stripe or its state, and may be new on any page."""
    if record.element is None or is_set_apart(record.element):
        return ""
    for kind, known in slot.children.items():
        if kind.split()[0] == record.tag:
            names = [variant(member) for member in members(known, record)]
            met = sum(name in known.kinds for name in names)
            if not known.split or met >= 0.7 * len(names):
                return kind
    return ""


def _nearest(slot: Slot, name: str) -> str:
    """For classes not met before, the one kind that has the same tag and first class."""
    if name.startswith((FIELD, CELL)) or "@" in name:
        return name
    head = name.split()[: 3 if name.startswith(LINE) else 2]
    if len(head) < 2:
        return name
    kinds = {kind for known, kind in slot.kinds.items() if known.split()[: len(head)] == head}
    if not kinds:  # where the classes differ from record to record, the tag alone tells
        met = Counter(
            k for known, k in slot.kinds.items() if known.split()[: len(head) - 1] == head[:-1]
        )
        kinds = {kind for kind, count in met.items() if count > _MANY_VARIANTS}
    return kinds.pop() if len(kinds) == 1 else name
