"""Records with the same markup are cut the same way, so each cut is worked out only once.

A plan lists, for each column, the positions of its texts or elements in the record.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from string import ascii_letters, digits
from typing import Any, NamedTuple

from deepcrawl.results.cutting.labels import Labels, bare
from deepcrawl.results.cutting.parts import CELL, FIELD, LABEL, TEXT, Part, Source, parts_of
from deepcrawl.results.cutting.slots import EDGE_MARKS, Place, Slot, place, value_of
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.record import Record
from deepcrawl.results.text import collapse, is_hidden, stable_classes

Key = str | tuple[Slot, str]  # a column's name; or a slot and a role that have no column yet
Cells = dict[Key, str]

_IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_MARKING = frozenset({"class", "style", "hidden", "itemprop"})
_DATA = "\0"  # stands for any text that cannot change how a record is cut
_MOST_REMEMBERED = 2000
_WORDY = re.compile(r"[^\W_]")


class _Flat(NamedTuple):
    elements: list[Element]
    texts: list[Any]  # each element's text, then each one's tail, then the lead, then a space
    key: tuple[object, ...]


_Attributes = Sequence[tuple[Any, Any]]
_Step = Callable[[_Flat, Cells, Document], None]


@dataclass
class Plan:
    places: list[Place]
    complete: bool
    plain: list[tuple[Key, int]] = field(default_factory=list)  # columns that are just one text
    steps: list[_Step] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    named: bool = True  # all that it can give has a column


class Cutter:
    """Cuts records into cells. It must be replaced whenever its slots or labels change."""

    def __init__(self, slots: Slot, labels: Labels) -> None:
        self._slots, self._labels = slots, labels
        self._plans: dict[tuple[object, ...], Plan] = {}
        self._vocabulary: set[str] = set()
        self._plain_starts = set(ascii_letters + digits)  # no label or heading starts with these
        self._plain_ends = set(digits)  # or ends with these
        self._note_words(labels.known)
        self._signs: dict[str | None, str] = {}
        # Whole cells under headings are cut alike whatever their classes.
        self._reads_classes = any(
            child.split or not key.startswith(CELL) for key, child in slots.children.items()
        )

    def cut(self, record: Record, document: Document) -> tuple[Cells, Plan]:
        flat = self._flatten(record)
        plan = self._plans.get(flat.key)
        if plan is None:
            if not self._vocabulary.issuperset(record.headings):
                self._note_words(record.headings)
                flat = self._flatten(record)
            plan = self._plan(record, flat)
        texts = flat.texts
        cells: Cells = {key: " ".join(texts[at].split()) for key, at in plan.plain}
        for step in plan.steps:
            step(flat, cells, document)
        return cells, plan

    def _note_words(self, words: Collection[str]) -> None:
        self._vocabulary.update(words)
        self._plain_starts -= {word[:1] for word in words}
        self._plain_ends -= {word[-1:] for word in words}
        self._plans.clear()

    def _flatten(self, record: Record) -> _Flat:
        tops = record.elements
        if record.cells:
            tops = [*record.cells, *tops[1:]]
        elements = list(tops[0].iter()) if len(tops) == 1 else [e for t in tops for e in t.iter()]
        texts: list[Any] = [e.text for e in elements]
        texts += [e.tail for e in elements]
        texts.append(record.lead)
        cuts = self._labels.cut_all(texts)
        known, sign = self._signs.get, self._sign
        starts, ends = self._plain_starts, self._plain_ends
        signs = [
            t and (_DATA if t[0] in starts or t[-1] in ends else known(t) or sign(t)) for t in texts
        ]
        mark = _marks if self._reads_classes else _visibility
        markup = [(e.tag, len(e), mark(e, a) if (a := e.items()) else None) for e in elements]
        texts.append(" ")
        return _Flat(elements, texts, (record.headings, cuts, *markup, *signs))

    def _sign(self, text: str) -> str:
        """What about a text can change the cut: being blank, punctuation or a label."""
        if (text[0].isalnum() or _WORDY.search(text)) and bare(text) not in self._vocabulary:
            return _DATA
        if len(self._signs) > _MOST_REMEMBERED:
            self._signs.clear()
        sign = self._signs[text] = text.strip() or " "
        return sign

    def _plan(self, record: Record, flat: _Flat) -> Plan:
        root = self._labels.mark(parts_of(record, self._labels.cut))
        placement = place(self._slots, root)
        plan = Plan(placement.places, placement.complete)
        positions = _Positions(flat, record, self._labels)
        for found in placement.places:
            _add_text(plan, found, positions)
            _add_addresses(plan, found, positions)
        labels = (leaf for part in root.walk() if part.tag == LABEL for leaf in part.words())
        if not placement.by_value and all(self._sign(leaf.raw) != _DATA for leaf in labels):
            if len(self._plans) > _MOST_REMEMBERED:
                self._plans.clear()
            self._plans[flat.key] = plan
        return plan


def _visibility(element: Element, _: _Attributes) -> bool | None:
    return is_hidden(element) or None


def _marks(element: Element, attributes: _Attributes) -> object:
    if len(attributes) == 1:
        name, value = attributes[0]
        if name == "class":
            return stable_classes(value)
        if name not in _MARKING:
            return None
    elif _MARKING.isdisjoint(element.keys()):
        return None
    get = element.get
    coloured = "background" in get("style", "")
    return stable_classes(get("class", "")), get("itemprop"), is_hidden(element), coloured


class _Positions:
    """Where each part's text and element stand in the flattened record."""

    def __init__(self, flat: _Flat, record: Record, labels: Labels) -> None:
        self.flat = flat
        self.elements = {element: at for at, element in enumerate(flat.elements)}
        owners: list[tuple[Element | None, bool, str | None]] = [
            *((element, False, element.text) for element in flat.elements),
            *((element, True, element.tail) for element in flat.elements),
            (None, False, record.lead),
        ]
        sources: list[Source] = [
            (element, is_tail, piece)
            for element, is_tail, text in owners
            for piece in range(len(labels.cut(text or "")))
        ]
        self._texts = {source: at for at, source in enumerate(sources)}

    def texts(self, part: Part) -> list[int]:
        leaves = value_of(part).leaves()
        found = [
            -1 if leaf is None or leaf.source is None else self._texts[leaf.source]
            for leaf in leaves
        ]
        said = [index for index, at in enumerate(found) if self.flat.texts[at].strip()]
        return found[said[0] : said[-1] + 1] if said else []

    def tagged(self, found: Place, *tags: str) -> list[int]:
        inner = (
            found.parts if found.slot.split else (p for part in found.parts for p in part.walk())
        )
        return [self.elements[p.element] for p in inner if p.tag in tags and p.element is not None]


def _key(plan: Plan, slot: Slot, role: str) -> Key:
    name = slot.columns.get(role)
    # Slots that shared a column because they never met have met: the second needs its own.
    if name is None or name in plan.names:
        plan.named = False
        return slot, role
    plan.names.add(name)
    return name


def _add_text(plan: Plan, found: Place, positions: _Positions) -> None:
    slot, first = found.slot, found.parts[0]
    if not slot.whole:
        return
    groups = [group for part in found.parts if (group := positions.texts(part))]
    if len(groups) > 1 and first.tag == "span" and not first.classes:
        groups = [[at for group in groups for at in (*group, -1)]]  # words, and no list of values
    trimmed = first.tag in (TEXT, FIELD)
    if not groups:
        tags = ("meta", "img", "input", "i", "span") if first.tag == CELL else ("meta",)
        if silent := positions.tagged(found, *tags):
            plan.steps.append(_unwritten_step(_key(plan, slot, "text"), silent))
    elif len(groups) == len(groups[0]) == 1 and not (trimmed or slot.fixed or slot.pattern):
        plan.plain.append((_key(plan, slot, "text"), groups[0][0]))
    else:
        pattern = re.compile(slot.pattern) if slot.pattern else None
        keys = [_key(plan, slot, str(n + 1)) for n in range(pattern.groups if pattern else 0)]
        # A fragment of a line is of no use beside its own values.
        spared = first.tag == TEXT and any(
            p.slot.whole and p.parts[0] in found.above for p in plan.places
        )
        text = _Text(
            _key(plan, slot, "text"),
            groups,
            EDGE_MARKS if trimmed else " ",
            slot.fixed,
            pattern,
            keys,
            spared,
        )
        plan.steps.append(text.run)


@dataclass(slots=True)
class _Text:
    key: Key
    groups: list[list[int]]
    edges: str
    fixed: list[str]
    pattern: re.Pattern[str] | None
    group_keys: list[Key]
    spared: bool

    def run(self, flat: _Flat, cells: Cells, _: Document) -> None:
        texts = flat.texts
        values = [" ".join("".join([texts[at] for at in group]).split()) for group in self.groups]
        text = ", ".join(values).strip(self.edges)
        if not text or text in self.fixed:
            return
        match = self.pattern.fullmatch(text) if self.pattern and len(text) < 400 else None
        if match:
            cells.update(zip(self.group_keys, match.groups(), strict=True))
        if not (match and self.spared):
            cells[self.key] = text


def _unwritten_step(key: Key, positions: list[int]) -> _Step:
    """What a part with no text says by an icon, by microdata or by the value in a box."""

    def run(flat: _Flat, cells: Cells, _: Document) -> None:
        for element in (flat.elements[at] for at in positions):
            boxed = input_type(element) in ("text", "number") and element.get("value")
            names = ("content", "alt", "aria-label", "title") if element.tag != "input" else ()
            if said := collapse(next(filter(None, map(element.get, names)), boxed or "")):
                cells[key] = said
                return

    return run


def _add_addresses(plan: Plan, found: Place, positions: _Positions) -> None:
    slot = found.slot
    if links := positions.tagged(found, "a"):
        many = _key(plan, slot, "links") if len(links) > 1 else None
        plan.steps.append(_link_step(_key(plan, slot, "link"), many, links))
    if images := positions.tagged(found, "img"):
        plan.steps.append(_image_step(_key(plan, slot, "image"), images[0], slot.fixed))


def _link_step(key: Key, many: Key | None, positions: list[int]) -> _Step:
    def one(flat: _Flat, cells: Cells, document: Document) -> None:
        href = flat.elements[positions[0]].get("href")
        if href and href[0] != "#" and (url := document.absolute(href)):
            cells[key] = url

    def several(flat: _Flat, cells: Cells, document: Document) -> None:
        hrefs = (flat.elements[at].get("href") or "#" for at in positions)
        urls = list(
            dict.fromkeys(filter(None, (document.absolute(h) for h in hrefs if h[0] != "#")))
        )
        if urls:
            cells[key] = urls[0]
        if many and len(urls) > 1:
            cells[many] = " ".join(urls)

    return several if many else one


def _image_step(key: Key, position: int, icons: list[str]) -> _Step:
    def run(flat: _Flat, cells: Cells, document: Document) -> None:
        source = next(filter(None, map(flat.elements[position].get, _IMAGE_SOURCES)), "")
        if source and (url := document.absolute(source)) and icon_name(url) not in icons:
            cells[key] = url

    return run


def icon_name(url: str) -> str:
    return url.rpartition("/")[2]
