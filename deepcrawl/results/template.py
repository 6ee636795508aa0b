"""A form's record template: where its records are, and which part of one goes in which column."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from deepcrawl.lexicon import phrases
from deepcrawl.results.document import Document
from deepcrawl.results.labels import Labels
from deepcrawl.results.locator import Locator, Record
from deepcrawl.results.model import Column, Row
from deepcrawl.results.naming import Namer, title_score
from deepcrawl.results.parts import Part, parts_of
from deepcrawl.results.slots import Slot, UnknownPartError, Value, grow, values_of

if TYPE_CHECKING:
    from deepcrawl.domains.profile import Profile

_SAMPLE = 200


@dataclass
class Layout:
    """One way in which the form's pages show records."""

    locator: Locator
    slots: Slot = field(default_factory=lambda: Slot(split=True))
    labels: Labels = field(default_factory=Labels)
    core: list[str] = field(default_factory=list)  # columns that most records fill
    learned_from: int = 0  # records

    def to_data(self) -> dict[str, Any]:
        return {
            "locator": asdict(self.locator) | {"followers": list(self.locator.followers)},
            "slots": self.slots.to_data(),
            "labels": sorted(self.labels.known),
            "core": list(self.core),
            "learned_from": self.learned_from,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Layout:
        locator = Locator(**data["locator"] | {"followers": tuple(data["locator"]["followers"])})
        slots = Slot.from_data(data["slots"])
        return cls(locator, slots, Labels(data["labels"]), data["core"], data["learned_from"])


@dataclass
class Extractor:
    """Reads one page's records into rows, adding columns for whatever is new."""

    layout: Layout
    columns: list[Column]
    document: Document
    terms: frozenset[str]
    profile: Profile | None

    def learn(self, records: list[Record]) -> None:
        layout = self.layout
        sample = records[:_SAMPLE]
        self._extend(sample)
        filled = Counter(name for r in sample for name in self._row(self._values(r)))
        if not layout.core or layout.learned_from < 3:
            layout.core = [name for name, count in filled.items() if count >= 0.6 * len(sample)]
        layout.learned_from = max(layout.learned_from, len(records))

    def rows(self, records: list[Record]) -> list[tuple[Record, Row]]:
        read = [(record, self._known_row(record)) for record in records]
        novel = [r for r, row in read if row is None and self._fits(r, self._partial_row(r))]
        while novel:
            self._extend(novel[:_SAMPLE])
            novel = [record for record in novel[_SAMPLE:] if self._known_row(record) is None]
        found = [(r, self._partial_row(r) if row is None else row) for r, row in read]
        return [(record, row) for record, row in found if self._fits(record, row)]

    def _parts(self, record: Record) -> Part:
        return self.layout.labels.mark(parts_of(record))

    def _values(self, record: Record, lenient: bool = True) -> list[Value]:
        return self._resolved(self._parts(record), lenient)

    def _resolved(self, part: Part, lenient: bool) -> list[Value]:
        values = list(values_of(self.layout.slots, [part], lenient=lenient))
        for value in values:
            if value.role != "text":
                urls = map(
                    self.document.absolute,
                    value.text.split("\n") if value.role == "links" else [value.text],
                )
                value.text = " ".join(filter(None, urls))
        return [value for value in values if value.text]

    def _row(self, values: list[Value]) -> Row:
        return {v.slot.columns[v.role]: v.text for v in values if v.role in v.slot.columns}

    def _partial_row(self, record: Record) -> Row:
        return self._row(self._values(record))

    def _known_row(self, record: Record) -> Row | None:
        try:
            values = self._values(record, lenient=False)
        except UnknownPartError:
            return None
        return None if _unnamed(values) else self._row(values)

    def _fits(self, record: Record, row: Row) -> bool:
        core = self.layout.core
        first = record.pieces[0] if record.pieces else ""
        if record.headings:
            return _is_data_row(row)
        return (
            bool(row)
            and sum(name in row for name in core) * 3 >= len(core)
            and (first == "" or isinstance(first, str) or first.tag != "tr" or _is_data_row(row))
        )

    def _extend(self, records: list[Record]) -> None:
        layout = self.layout
        parts = [parts_of(record) for record in records]
        if not layout.learned_from or layout.labels.known:
            layout.labels.learn(parts)
        parts = [layout.labels.mark(part) for part in parts]
        grow(layout.slots, parts, self.terms)
        every: dict[tuple[Slot, str], list[Value]] = defaultdict(list)
        wanted = set()
        for part in parts:
            values = self._resolved(part, lenient=True)
            wanted |= {(value.slot, value.role) for value in _unnamed(values)}
            for value in values:
                every[value.slot, value.role].append(value)
        self._name({key: every[key] for key in wanted}, len(parts))

    def _name(self, new: dict[tuple[Slot, str], list[Value]], rows: int) -> None:
        used = {name for slot in self.layout.slots.walk() for name in slot.columns.values()}
        namer = Namer([c for c in self.columns if c.name in used], self.document.root, self.profile)
        scores = {slot: title_score(v, rows) for (slot, role), v in new.items() if role == "text"}
        slots = list(self.layout.slots.walk())
        title = max((s for s in slots if scores.get(s)), key=scores.__getitem__, default=None)
        known = {column.name for column in self.columns}
        for slot in slots:
            for role in ("text", "link", "links", "image"):
                if values := new.get((slot, role)):
                    is_title = slot is title and "title" not in used
                    column = namer.column(values, slot.columns.get("text", ""), is_title, rows)
                    slot.columns[role] = column.name
                    if column.name not in known:
                        self.columns.append(column)


def _unnamed(values: list[Value]) -> list[Value]:
    """The values that need a new column. A second link to the same place needs none."""
    seen = {v.text for v in values if v.role == "link" and v.role in v.slot.columns}
    unnamed = []
    # Of links to one place, the one with a text gives the better name.
    for value in sorted(values, key=lambda v: "text" not in v.slot.columns and not v.parts[0].text):
        if value.role not in value.slot.columns and (
            value.role == "text" or value.text not in seen
        ):
            unnamed.append(value)
        if value.role == "link":
            seen.add(value.text)
    return unnamed


def _is_data_row(row: Row) -> bool:
    """Not an empty row, nor one of sums."""
    cells = iter(row.values())
    first = next(cells, "")
    if len(first) < 16 and phrases("results", "sums").equal(first):
        return any(sum(map(str.isalpha, cell)) > 3 for cell in cells)
    return bool(first)
