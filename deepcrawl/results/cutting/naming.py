"""Names for columns, from the best evidence that the page gives."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

import orjson

from deepcrawl.lexicon import Phrases, fold, phrases, table
from deepcrawl.results.cutting.kinds import kind_of
from deepcrawl.results.cutting.parts import CELL, FIELD, TEXT, Part
from deepcrawl.results.cutting.slots import Place, Slot
from deepcrawl.results.cutting.volatility import is_volatile
from deepcrawl.results.document import Element
from deepcrawl.results.model import Column, Row, unused
from deepcrawl.results.text import HEADINGS, collapse, hint_set

if TYPE_CHECKING:
    from deepcrawl.domains.profile import Profile

_SUFFIXES = {"link": "url", "links": "urls", "image": "image"}
_SIGNS = {"#": "number", "№": "number", "%": "percent"}
_VAGUE = re.compile(r"(?:text|number|url|urls)(?:_url)?|.*_\d+(?:_urls?)?")
_LONGEST = 60


@dataclass
class NewColumn:
    role: str  # "text", "link", "links", "image", or the number of a pattern's group
    by_row: dict[int, str]
    places: list[Place]

    @property
    def texts(self) -> list[str]:
        return list(self.by_row.values())


@dataclass
class Namer:
    """Adds to a form's columns, from one page."""

    columns: list[Column]
    root: Element
    profile: Profile | None
    earlier: list[Row] = field(default_factory=list)  # the page as another layout read it

    def name(
        self,
        slots: Slot,
        new: dict[tuple[Slot, str], NewColumn],
        filled: dict[str, set[int]],
        rows: int,
    ) -> None:
        """Name the new columns. `filled` has the rows in which each named one has a value."""
        used = {name for slot in slots.walk() for name in slot.columns.values()}
        known = {column.name for column in self.columns}
        titles = _titles({s: c for (s, role), c in new.items() if role == "text"}, filled, rows)
        headed = [(_label(c.places[0].parts[0]), set(c.by_row)) for c in new.values()]
        order = {slot: index for index, slot in enumerate(slots.walk())}
        for slot, role in sorted(new, key=lambda k: (order[k[0]], k[1] != "text", k[1])):
            column = new[slot, role]
            labelled = bool(_label(column.places[0].parts[0]))
            if role in _SUFFIXES:
                wanted = _address_name(column, slot.columns.get("text", ""))
            else:
                wanted = self._text_name(column, is_title=slot in titles and role == "text")
            # Slots share a column by their meaning or their values, never by chance.
            taken = {name for name in known | used if not labelled and _VAGUE.fullmatch(name)}
            if not labelled:  # a heading has the first claim to its own name
                taken |= {n for n, held in headed if not held.isdisjoint(column.by_row)}
            taken |= {name for name, held in filled.items() if not held.isdisjoint(column.by_row)}
            name = self._earlier_name(column, used) or unused(wanted, taken)
            slot.columns[role] = name
            filled.setdefault(name, set()).update(column.by_row)
            used.add(name)
            if name not in known:
                known.add(name)
                volatile = role == "links" or (  # several, so none of them names the row
                    role not in _SUFFIXES and is_volatile(wanted, labelled, column.texts, rows)
                )
                linked = role in ("link", "links")
                self.columns.append(Column(name, linked, role == "image", volatile))

    def _earlier_name(self, column: NewColumn, used: set[str]) -> str:
        texts = set(column.texts)
        for name in dict.fromkeys(name for row in self.earlier[:20] for name in row):
            if name not in used and texts.issuperset(
                filter(None, (r.get(name) for r in self.earlier[:20]))
            ):
                return name
        return ""

    def _text_name(self, column: NewColumn, is_title: bool) -> str:
        first, texts = column.places[0], column.texts[:50]
        whole = column.role == "text"
        if whole and (name := _label(first.parts[0])):
            return name
        carriers = list(_carriers(first)) if whole else []
        kind = _usual([kind_of(text) for text in texts])
        by_class = _class_name(carriers, column.places)
        name = (
            _attribute(carriers, "itemprop", "data-label", "data-field")
            or _usual([self._linked_data.get(text, "") for text in texts])
            or (by_class if by_class in hint_set("field_names") else "")
            or ("title" if is_title else "")
            or _after_joiner(column)
            or _caption(column)
            or by_class
            or self._concept(texts)
            or {"address": "link_text"}.get(kind, kind)
            or _unit(texts)
            or ("description" if fmean(map(len, texts)) > 80 else "text")
        )
        above = _labelled(first)
        if not whole and first.slot.pattern.startswith(".*"):  # "RRP £24.99" gives rrp_price
            above = first.slot.columns.get("text", "").replace("text", "").strip("_0123456789")
            name = "value" if name == above else name
        return f"{above}_{name}" if above and not name.startswith(above) else name

    def _concept(self, texts: list[str]) -> str:
        for name, concept in self.profile.concepts.items() if self.profile else ():
            known = Phrases(concept.values)
            if concept.type in ("text", "place") and fmean(map(known.equal, texts)) >= 0.5:
                return snake_case(name)
        return ""

    @cached_property
    def _linked_data(self) -> dict[str, str]:
        return dict(_linked_data(self.root))


def snake_case(text: str) -> str:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    if text.isascii() or all(ord(c) < 0x250 or not c.isalpha() for c in text):
        words = fold(text).split()
    else:  # other scripts need their marks
        kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower())
        words = "".join(kept).split()
    return "_".join(words)[:_LONGEST].strip("_")


def _address_name(column: NewColumn, text_name: str) -> str:
    first = column.places[0]
    stem = _labelled(first)
    if column.role != "image":
        captions = {place.parts[0].text for place in column.places}
        caption = first.parts[0].text if len(captions) == 1 and first.slot.fixed else ""
        stem = text_name or stem or snake_case(caption)
    return "_".join(filter(None, (stem, _SUFFIXES[column.role])))


def _label(part: Part) -> str:
    if part.tag not in (CELL, FIELD) or re.fullmatch(r"#\d+", part.label):
        return ""
    return snake_case(part.label)


def _labelled(place: Place) -> str:
    return next(filter(None, map(_label, (place.parts[0], *reversed(place.above)))), "")


def _carriers(place: Place) -> Iterator[Part]:
    """The elements that hold this text and little else, innermost first."""
    part = place.parts[0]
    yield from reversed([p for p in part.walk() if p.element is not None and p.text == part.text])
    for parent in reversed(place.above[2:]):
        if len(parent.text) > 1.5 * len(part.text) + 8 and len(place.parts) == 1:
            return
        if parent.element is not None:
            yield parent


def _attribute(carriers: list[Part], *names: str) -> str:
    found = (p.element.get(name) for p in carriers if p.element is not None for name in names)
    return snake_case(next((name for name in found if name and name != "url"), ""))


def _class_name(carriers: list[Part], places: list[Place]) -> str:
    """The class that says most, of those that nearly all the column's values have."""
    others = [{c for p in _carriers(place) for c in p.classes} for place in places[1:12]]
    names = []
    for name in (name for part in carriers for name in part.classes):
        generated = ":" in name or re.search(r"\d[a-zA-Z]|_[A-Z0-9]{2}", name)
        if not generated and sum(name in other for other in others) >= 0.8 * len(others):
            words = fold(name.rpartition("__")[2].partition("--")[0]).split()
            words = [w for w in words if w.isalpha() and len(w) > 1]
            words = [w for w in words if w not in hint_set("style_hints")]
            if len("".join(words)) > 2 or words in (["id"], ["to"]):
                names.append(words[-3:])
    known = [words for words in names if not hint_set("field_names").isdisjoint(words)]
    return "_".join((known or names or [[]])[0])


def _after_joiner(column: NewColumn) -> str:
    """The name that the word before the value gives: "by" makes an author."""
    first = column.places[0]
    part = first.parts[0]
    if column.role != "text":
        match = re.fullmatch(first.slot.pattern, part.text)
        before = part.text[: match.start(int(column.role))] if match else ""
    else:
        leaves = [leaf for leaf in first.above[-1].leaves() if leaf] if part.tag != TEXT else []
        own = next((leaf for leaf in part.leaves() if leaf), None)
        before = "".join(leaf.raw for leaf in leaves[: leaves.index(own)]) if own in leaves else ""
    last = fold(before).rpartition(" ")[2]
    return str(table("results")["names_after"].get(last, ""))


def _caption(column: NewColumn) -> str:
    """The words of a link that every record repeats."""
    texts = column.texts
    linked = any(part.tag == "a" for part in column.places[0].parts[0].walk())
    repeated = len(texts) > 2 and len(set(texts)) == 1 and len(texts[0]) < 25
    return snake_case(texts[0]) if linked and repeated and not kind_of(texts[0]) else ""


def _unit(texts: list[str]) -> str:
    """The word that follows the number in values such as "12 comments"."""
    matches = (re.fullmatch(r"[\d.,]+ ([^\W\d]{3,20})", text) for text in texts)
    return _usual([snake_case(match[1]) if match else "" for match in matches])


def _usual(found: list[str]) -> str:
    name, count = Counter(found).most_common(1)[0]
    return name if count * 2 > len(found) else ""


def _titles(new: dict[Slot, NewColumn], filled: dict[str, set[int]], rows: int) -> set[Slot]:
    """The likeliest title of each record that has none yet."""
    scores = {slot: _title_score(column, rows) for slot, column in new.items()}
    titled = set(filled.get("title", ()))
    titles = set()
    for slot in sorted(filter(scores.get, scores), key=scores.__getitem__, reverse=True):
        if titled.isdisjoint(new[slot].by_row):
            titled.update(new[slot].by_row)
            titles.add(slot)
    return titles


def _title_score(column: NewColumn, rows: int) -> float:
    """How much a text column looks like the records' titles."""
    first, texts = column.places[0], column.texts
    if _labelled(first) or kind_of(texts[0]) or phrases("results", "actions").equal(texts[0]):
        return 0.0
    whole = (part for part in first.parts[0].walk() if part.text == first.parts[0].text)
    tags = {part.tag for part in (*first.above, *whole)}
    weight = 3 * (not HEADINGS.isdisjoint(tags)) + ("a" in tags)
    varied = len(set(texts)) > 0.6 * len(texts)
    return weight * varied * len(set(texts)) / rows * min(40, fmean(map(len, texts)))


def _linked_data(root: Element) -> Iterator[tuple[str, str]]:
    """Each text of the page's JSON-LD, with the property that holds it."""
    pending: list[tuple[str, Any]] = []
    for script in root.iter("script"):
        if script.get("type") == "application/ld+json":
            with suppress(orjson.JSONDecodeError):
                pending.append(("", orjson.loads(script.text or "")))
    while pending:
        key, node = pending.pop()
        if isinstance(node, dict):
            owner = (
                key if key not in ("", "item", "itemListElement", "@graph", "mainEntity") else ""
            )
            pending += [(owner if k == "name" and owner else k, v) for k, v in node.items()]
        elif isinstance(node, list):
            pending += [(key, item) for item in node]
        elif not key.startswith("@"):
            yield collapse(str(node)), snake_case(key)
