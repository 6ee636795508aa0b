"""Applies the user's corrections to one form's pages, and notices pins that match nothing."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from deepcrawl.corrections.overrides import Overrides, with_records
from deepcrawl.corrections.pins import Pins
from deepcrawl.corrections.selectors import select, selector_of
from deepcrawl.errors import suggestion
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Answer, Column, Listing, Step, Total
from deepcrawl.results.paging.controls import is_control, is_disabled, is_unsafe, step_of
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.remarks.counts import count_in
from deepcrawl.results.text import shown

_NUMBER = re.compile(r"\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d{1,15}")
_MISSES_TO_STOP = 5


class Obeying:
    def __init__(self, pins: Pins, overrides: Overrides) -> None:
        self.pins = pins
        self.overrides = overrides
        self.own_columns: dict[str, Column] = {}  # of the records that a subclass gives
        self.learned_next = pins.next or ""  # as a selector
        self.matched: set[str] = set()
        self._misses: Counter[str] = Counter()  # pages on which there was something to match

    def amended(self, listing: Listing, document: Document) -> Listing:
        listing = self.overridden(listing, document)
        if self.pins.records:
            unread = listing.answer is Answer.UNREADABLE or bool(
                listing.total and listing.total.count
            )
            self._note("records", bool(listing.rows), unread and not listing.capped)
        if self.pins.total and listing.rows:
            totals = (_total_in(shown(element)) for element in select(self.pins.total, document))
            listing = replace(listing, total=next(filter(None, totals), None))
            self._note("total", listing.total is not None, due=True)
        return listing

    def overridden(self, listing: Listing, document: Document) -> Listing:
        own = self.overrides.records_on(document)
        return listing if own is None else with_records(listing, own, self.own_columns)

    def next_step(self, document: Document, last: Step | None) -> Step | None:
        if (own := self.overrides.next_on(document)) is not None:
            return _step_among(own, document)
        if not self.pins.next:
            step = next_step(document, last)
            self.learned_next = self.learned_next or (selector_of(step, document) if step else "")
            return step
        found = select(self.pins.next, document)
        self._note("next", bool(found), "next" not in self.matched and bool(next_step(document)))
        return _step_among(found, document)

    @property
    def hopeless(self) -> str:
        """Why the form need not be asked any more."""
        return self.broken(()) if self._misses["records"] >= _MISSES_TO_STOP else ""

    def broken(self, columns: Collection[str]) -> str:
        """The pin that matched nothing, if any. Without `columns`, theirs are not judged."""
        for name, misses in self._misses.items():
            if misses and name not in self.matched:
                return f"the recipe's pin {name} = '{getattr(self.pins, name)}' matches nothing"
        return missing_column("columns.", self.pins.columns, columns) if columns else ""

    def _note(self, name: str, matched: bool, due: bool) -> None:
        if matched:
            self.matched.add(name)
        self._misses[name] += due and not matched


def _step_among(found: Iterable[Element], document: Document) -> Step | None:
    controls = (next(filter(is_control, e.iter("*")), e) for e in found)
    usable = (c for c in controls if not is_disabled(c) and not is_unsafe(c))
    return next((step_of(c, document) for c in usable if shown(c) or len(c) or c.keys()), None)


def missing_column(pin: str, wanted: Collection[str], columns: Collection[str]) -> str:
    for name in wanted:
        if name not in columns:
            hint = suggestion(name, columns) or f" The columns are {', '.join(columns)}."
            return f"the recipe's pin {pin}{name} names no column.{hint.rstrip('.')}"
    return ""


def _total_in(text: str) -> Total | None:
    if count := count_in(text):
        return Total(count.total, count.exact)
    numbers = [int(re.sub(r"\D", "", number)) for number in _NUMBER.findall(text)]
    return Total(max(numbers)) if numbers else None
