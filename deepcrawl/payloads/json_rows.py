"""Turns a JSON payload into the rows that its page would display."""

import json
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from deepcrawl.payloads.cells import Cell, Examples, Item
from deepcrawl.payloads.decoder import Decoded, UnfamiliarError, as_json
from deepcrawl.payloads.novelty import Novelty
from deepcrawl.results.model import Answer, Column, Listing, Row, Total
from deepcrawl.submission.pointers import Pointer, at, leaves

_FIRST_EXAMPLES = 40
_MAX_EXAMPLES = 600


class JsonRows:
    def __init__(self, pointer: Pointer, language: str) -> None:
        self.proven = False
        self.notes: list[str] = []
        self._pointer = pointer  # of the list of items
        self._language = language
        self._examples: list[tuple[Item, Row]] = []
        self._columns: tuple[Column, ...] = ()
        self._cells: dict[str, Cell] = {}
        self._novelty = Novelty([], set())
        self._totals: list[Pointer] | None = None
        self._exact = True
        self._envelopes: dict[Hashable, Listing] = {}
        self._page_size = 1

    @classmethod
    def find(cls, payload: str, shown: Listing, language: str) -> JsonRows | None:
        for pointer, items in _lists(as_json(payload)):
            if _aligned(_flat(items), shown.rows[-len(items) :]):
                return cls(pointer, language)
        return None

    def count(self, payload: str) -> int:
        return len(self._items(as_json(payload)))

    def learn(self, payload: str, shown: Listing, *, excerpt: bool = False) -> Decoded | None:
        data = as_json(payload)
        raw = self._items(data)
        items = _flat(raw)
        order = _aligned(items, shown.rows) if shown.rows else []
        if data is None or order is None or (raw and not order):
            return None
        if not excerpt:
            self._learn_envelope(data, shown)
        pairs = [(items[i], row) for i, row in zip(order, shown.rows, strict=True)]
        self._page_size = max(self._page_size, len(pairs))
        if pairs and not self._learn_cells(pairs, shown.columns, excerpt):
            return None
        return Decoded(shown, [raw[i] for i in order])

    def decode(self, payload: str) -> Decoded:
        data = as_json(payload)
        if (known := self._envelopes.get(self._envelope(data))) is None:
            raise UnfamiliarError(payload)
        raw = self._items(data)
        items = _flat(raw)
        rows = self._rows(items)
        strange = {*self._novelty.among(items), *(i for i, row in enumerate(rows) if row is None)}
        if strange:
            raise UnfamiliarError(self._excerpt(data, sorted(strange)[: self._page_size]))
        total = self._total(data)
        capped = known.capped and (total is None or total.count > len(rows))
        listing = replace(
            known, rows=[r for r in rows if r], columns=self._columns, total=total, capped=capped
        )
        return Decoded(listing, raw)

    def _items(self, data: Any) -> list[Any]:
        items = at(data, self._pointer)
        return items if isinstance(items, list) else []

    def _rows(self, items: Sequence[Item]) -> list[Row | None]:
        if not self._cells:
            return [{} for _ in items]
        columns: list[list[Any]] = [cell.write(items) for cell in self._cells.values()]
        return [
            None if None in texts else dict(zip(self._cells, texts, strict=True))
            for texts in zip(*columns, strict=True)
        ]

    def _learn_cells(
        self, pairs: list[tuple[Item, Row]], columns: tuple[Column, ...], excerpt: bool
    ) -> bool:
        steady = [column.name for column in columns if not column.volatile]
        made = self._rows([item for item, _ in pairs])
        wrong = [
            position
            for position, (own, (_, row)) in enumerate(zip(made, pairs, strict=True))
            if own is None or any(own.get(n) != row[n] for n in steady)
        ]
        if self._examples and len(wrong) < len(pairs) and not excerpt:
            # No answer only costs a look in the browser; a wrong one is not to be trusted.
            self.proven = all(made[position] is None for position in wrong)
        fresh = sorted({*wrong, *self._novelty.among(item for item, _ in pairs)})
        if not fresh and columns == self._columns:
            return True
        if not self._examples:
            fresh = sorted(
                {*fresh[:_FIRST_EXAMPLES], *Novelty([], set()).among(i for i, _ in pairs)}
            )
        self._examples += [pairs[position] for position in fresh]
        self._columns = columns
        return len(self._examples) < _MAX_EXAMPLES and self._explain()

    def _explain(self) -> bool:
        items = [item for item, _ in self._examples]
        examples = Examples(items, self._language)
        cells = {
            column.name: examples.explain([row.get(column.name, "") for _, row in self._examples])
            for column in self._columns
            if not column.volatile
        }
        used = {pointer for cell in cells.values() if cell for pointer in cell.pointers}
        self.notes = []
        for column in (column for column in self._columns if column.volatile):
            shown = [row.get(column.name, "") for _, row in self._examples]
            cell = examples.explain(shown)
            if cell is None or cell.classes:  # "2 days ago" moves with the clock
                cell = _unused_date(examples, items, used)
                self.notes.append(f"the column {column.name} holds the JSON's own value")
            cells[column.name] = cell
        if None in cells.values():
            self.proven = False
            return False
        self._cells = {c.name: cell for c in self._columns if (cell := cells[c.name])}
        self._novelty = Novelty(items, {p for cell in self._cells.values() for p in cell.pointers})
        return True

    def _outside(self, data: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, Any]]:
        if isinstance(data, dict):
            for key, value in data.items():
                yield from self._outside(value, (*pointer, key))
        elif pointer != self._pointer:
            yield pointer, data

    def _envelope(self, data: Any) -> Hashable:
        """The flags and messages around the items: one may say "too many" or "bad date"."""
        marks = [
            (pointer, value if isinstance(value, bool) else bool(value))
            for pointer, value in self._outside(data)
            if not isinstance(value, int | float | list) or isinstance(value, bool)
            if not _is_paging(pointer)
        ]
        return data is None, bool(self._items(data)), frozenset(marks)

    def _learn_envelope(self, data: Any, shown: Listing) -> None:
        # An empty list needs no words: a page that adds nothing to its list says none.
        empty = shown.answer is Answer.UNREADABLE and at(data, self._pointer) == []
        answer = Answer.NONE if empty else shown.answer
        self._envelopes[self._envelope(data)] = replace(shown, answer=answer, rows=[])
        if shown.total and shown.rows:
            holding = [
                p for p, value in self._outside(data) if str(value) == str(shown.total.count)
            ]
            self._totals = [p for p in holding if self._totals is None or p in self._totals]
            self._exact &= shown.total.exact

    def _total(self, data: Any) -> Total | None:
        named = [p for p in self._totals or () if "total" in str(p).lower()] or self._totals or []
        counts = {str(at(data, pointer)) for pointer in named}
        count = counts.pop() if len(counts) == 1 else ""
        return Total(int(count), self._exact) if count.isdecimal() else None

    def _excerpt(self, data: Any, positions: Sequence[int]) -> str:
        data = deepcopy(data)
        items = self._items(data)
        items[:] = [items[position] for position in positions]
        return json.dumps(data)


def _is_paging(pointer: Pointer) -> bool:
    name = str(pointer[-1]).lower() if pointer else ""
    return any(word in name for word in ("next", "prev", "cursor", "more"))


def _unused_date(examples: Examples, items: Sequence[Item], used: set[Pointer]) -> Cell | None:
    dates = [
        pointer
        for pointer, value in items[0].items()
        if pointer not in used and str(value)[:4].isdecimal() and len(str(value)) >= 10
    ]
    return examples.explain([str(i.get(dates[0], "")) for i in items]) if len(dates) == 1 else None


def _flat(items: Sequence[Any]) -> list[Item]:
    return [dict(leaves(dict(enumerate(i)) if isinstance(i, list) else i)) for i in items]


def _lists(data: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, list[Any]]]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _lists(value, (*pointer, key))
    elif isinstance(data, list) and data and all(isinstance(i, dict | list) for i in data):
        yield pointer, data
        if len(data) < 4:  # a batch of answers
            for index, item in enumerate(data):
                yield from _lists(item, (*pointer, index))


def _aligned(items: Sequence[Item], rows: Sequence[Row]) -> list[int] | None:
    """The position of the item behind each row; None unless every row has its own."""
    texts = [" ".join(row.values()).casefold() for row in rows]
    values = [
        {" ".join(str(v).split()).casefold() for v in item.values() if isinstance(v, str | int)}
        - {""}
        for item in items
    ]
    frequency = Counter(value for held in values for value in held)

    def likeness(position: int, text: str) -> float:
        return sum(len(v) / frequency[v] for v in values[position] if v in text)

    if not items:
        return None
    first = max(range(len(items)), key=lambda position: likeness(position, texts[0]))
    runs = [range(s, s + len(rows)) for s in {0, first} if s + len(rows) <= len(items)]
    if runs:
        order = list(
            max(runs, key=lambda run: (sum(map(likeness, run, texts, strict=True)), -run.start))
        )
        if all(
            likeness(p, text) >= max(likeness(order[0], text), likeness(order[-1], text), 1e-9)
            for p, text in zip(order, texts, strict=True)
        ):
            return order
    if len(items) != len(rows) or len(items) > 500:
        return None
    # The page sorts the items itself.
    order = [max(range(len(items)), key=lambda p: likeness(p, text)) for text in texts]
    each_its_own = len(set(order)) == len(rows)
    return order if each_its_own and all(map(likeness, order, texts, strict=True)) else None
