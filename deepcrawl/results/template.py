"""A form's record template: where its records are, and which part of one goes in which column."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any, cast

from deepcrawl.results.cutting.growth import grow
from deepcrawl.results.cutting.highlights import Terms, echoed_words
from deepcrawl.results.cutting.labels import Labels
from deepcrawl.results.cutting.naming import Namer, NewColumn
from deepcrawl.results.cutting.parts import CELL, parts_of
from deepcrawl.results.cutting.plans import Cells, Cutter, Key, Plan, icon_name
from deepcrawl.results.cutting.slots import Slot
from deepcrawl.results.cutting.volatility import IN_ORDER
from deepcrawl.results.document import Document
from deepcrawl.results.finding.intruders import is_remark, is_set_apart, is_sum
from deepcrawl.results.finding.locator import Locator
from deepcrawl.results.model import Row
from deepcrawl.results.record import Record, dress_of
from deepcrawl.results.text import hint_set, words_of

Found = list[tuple[Record, Row]]

_SAMPLE, _PAIRS = 30, 6


@dataclass(frozen=True)
class Page:
    document: Document
    terms: Terms
    namer: Namer


@dataclass(eq=False)
class Layout:
    """One way in which the form's pages show records."""

    locator: Locator
    slots: Slot = field(default_factory=lambda: Slot(split=True))
    labels: Labels = field(default_factory=Labels)
    core: list[str] = field(default_factory=list)  # columns that most records fill
    dress: str = ""  # the tag and class that say "record" on these pages, if any do
    learned_from: int = 0  # records
    adverts: bool = False  # its records are themselves called advertisements, as in classifieds
    _cutter: Cutter | None = None

    def to_data(self) -> dict[str, Any]:
        locator = {
            k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self.locator).items()
        }
        return {
            "locator": locator,
            "slots": self.slots.to_data(),
            "labels": sorted(self.labels.known),
            "core": list(self.core),
            "dress": self.dress,
            "learned_from": self.learned_from,
            "adverts": self.adverts,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Layout:
        fields: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in data["locator"].items()
        }
        slots, labels = Slot.from_data(data["slots"]), Labels(data["labels"])
        core = list(data["core"])
        return cls(
            Locator(**fields),
            slots,
            labels,
            core,
            data["dress"],
            data["learned_from"],
            data["adverts"],
        )

    def learn(self, records: list[Record], page: Page) -> None:
        """Learn from records that are known to be records."""
        sample = _sample(records)
        self._extend(sample, page)
        if self.is_tentative:
            filled = Counter(key for record in sample for key in self._cut(record, page)[0])
            usual = (key for key, count in filled.items() if count >= 0.6 * len(sample))
            self.core = [key for key in usual if isinstance(key, str)]
            self.dress = _telling_dress(sample)
        self.learned_from = max(self.learned_from, len(records))

    def match(self, records: list[Record], page: Page) -> tuple[Found, bool]:
        """The records that fit, cut into cells, and whether any holds more than has a column."""
        cut = [(record, *self._cut(record, page)) for record in records]
        fitting = [entry for entry in cut if self._fits(entry[0], entry[1])]
        if len(cut) < 2 * len(fitting) < 2 * len(cut):
            # Among records that fit, one in their dress is a record whatever is inside it.
            fitted = {entry[0] for entry in fitting}
            fitting = [e for e in cut if e[0] in fitted or self._is_dressed(e[0])]
        found = [(record, _named(cells, plan)) for record, cells, plan in fitting]
        return found, any(_is_novel(cells, plan) for _, cells, plan in fitting)

    def extended(self, records: list[Record], page: Page) -> Found:
        """The records cut into cells, with new columns for whatever is new in them."""
        before = None
        while True:
            cut = [(record, *self._cut(record, page)) for record in records]
            novel = [record for record, cells, plan in cut if _is_novel(cells, plan)]
            if not novel or before == (before := self.slots.to_data()):
                return _found(cut)
            self._extend(list(dict.fromkeys(novel[: 2 * _SAMPLE] + records[:_SAMPLE])), page)

    @property
    def is_tentative(self) -> bool:
        """Too few records were seen to be sure where one ends."""
        return self.learned_from < 3

    def _cut(self, record: Record, page: Page) -> tuple[Cells, Plan]:
        if self._cutter is None:
            self._cutter = Cutter(self.slots, self.labels)
        return self._cutter.cut(record, page.document)

    def _fits(self, record: Record, cells: Cells) -> bool:
        filled = len(cells.keys() & self.core)
        if filled == len(self.core) > 2:
            return not (record.headings and is_sum(cells))
        if not cells or (record.elements[0:1] and record.elements[0].tag == "tr" and is_sum(cells)):
            return False
        if record.headings:
            if len(cells) == 1 < len(self.core) and is_remark(record.text()):
                return False
            return filled * 2 >= len(self.core) or self._knows(record.headings)
        if filled * 3 < len(self.core) or (filled < 2 < len(self.core)):
            return False
        return filled > 3 or not is_remark(record.text())

    def _is_dressed(self, record: Record) -> bool:
        if not record.elements or record.headings or dress_of(record.elements[0]) != self.dress:
            return False
        text = record.text()
        return len(text) > 20 and not is_set_apart(record.elements[0]) and not is_remark(text)

    def _knows(self, headings: tuple[str, ...]) -> bool:
        """Whether these head the table that was learned, give or take some columns."""
        known = sum(f"{CELL} {heading}" in self.slots.children for heading in headings)
        return known * 2 > len(headings) or headings[0].startswith("#")

    def _extend(self, context: list[Record], page: Page) -> None:
        labels = self.labels
        # Later labels would move values that have a column already, unless headings hold them.
        if not self.learned_from or labels.known or context[0].headings:
            labels.learn([parts_of(record, lambda raw: [raw]) for record in context])
        parts = [labels.mark(parts_of(record, labels.cut)) for record in context]
        grow(self.slots, parts, page.terms | echoed_words(parts))
        self._cutter = None
        new: dict[tuple[Slot, str], NewColumn] = {}
        values: dict[Key, dict[int, str]] = defaultdict(dict)
        for number, record in enumerate(context):
            cells, plan = self._cut(record, page)
            for key, text in cells.items():
                values[key][number] = text
            for slot, role in _unnamed(cells):
                column = new.setdefault((slot, role), NewColumn(role, values[slot, role], []))
                column.places.append(next(place for place in plan.places if place.slot is slot))
        for (slot, role), column in list(new.items()):
            if role == "image" and _is_icon(column, len(context)):
                slot.fixed.append(icon_name(new.pop((slot, role)).texts[0]))
        filled = {key: set(rows) for key, rows in values.items() if isinstance(key, str)}
        page.namer.name(self.slots, new, filled, len(context))
        self._cutter = None


def _sample(records: list[Record]) -> list[Record]:
    """The first ones, then neighbours from all over: a stride alone may meet one stripe only."""
    rest = records[IN_ORDER:]
    starts = range(0, len(rest), max(2, len(rest) // _PAIRS))
    return records[:IN_ORDER] + [record for at in starts for record in rest[at : at + 2]]


def _telling_dress(records: list[Record]) -> str:
    dresses = Counter(dress_of(record.elements[0]) for record in records if record.elements)
    for dress, count in dresses.most_common(1):
        words = words_of(dress.partition(".")[2]) - {"row"}
        named = not words.isdisjoint(hint_set("item_hints") | hint_set("result_hints"))
        if named and count * 2 > len(records):
            return dress
    return ""


def _is_icon(column: NewColumn, rows: int) -> bool:
    headed = any(part.tag == CELL for part in (*column.places[0].above, *column.places[0].parts))
    return not headed and len(column.texts) > max(3, rows / 2) and len(set(column.texts)) == 1


def _is_novel(cells: Cells, plan: Plan) -> bool:
    return not plan.complete or (not plan.named and bool(_unnamed(cells)))


def _found(cut: list[tuple[Record, Cells, Plan]]) -> Found:
    return [(record, row) for record, cells, plan in cut if (row := _named(cells, plan))]


def _named(cells: Cells, plan: Plan) -> Row:
    if plan.named:
        return cast("Row", cells)
    return {key: text for key, text in cells.items() if isinstance(key, str)}


def _unnamed(cells: Cells) -> list[tuple[Slot, str]]:
    """The cells that need a new column. A second link to the same place needs none."""
    keys = [key for key in cells if not isinstance(key, str)]
    if not keys:
        return keys
    seen = {text for key, text in cells.items() if isinstance(key, str) and "_url" in f"_{key}"}

    def is_wordless(key: tuple[Slot, str]) -> bool:
        return key[0].columns.get("text", (key[0], "text")) not in cells

    unnamed = []
    for key in sorted(keys, key=is_wordless):  # the link with a text gives the better name
        if key[1] != "link" or cells[key] not in seen:
            unnamed.append(key)
        if key[1] == "link":
            seen.add(cells[key])
    return unnamed
