"""Tells which JSON items are unlike any that the browser has been seen to display."""

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import Any

from deepcrawl.payloads.cells import Item
from deepcrawl.submission.pointers import Pointer

_FEW = 8

Trait = tuple[Hashable, Hashable]


class Novelty:
    def __init__(self, items: Sequence[Item], displayed: Set[Pointer]) -> None:
        """`displayed` are the places whose values show in some cell."""
        values: dict[Pointer, set[str]] = {}
        for item in items:
            for pointer, value in item.items():
                values.setdefault(pointer, set()).add(repr(value))
        # A code with few values may choose a word or a sign, such as a currency's.
        self._codes = {
            pointer
            for pointer, seen in values.items()
            if len(seen) <= min(_FEW, len(items) / 2)
            and (pointer not in displayed or len(seen) < 2)
        }
        self._displayed = displayed
        self._known = {trait for item in items for trait in self._traits(item)}

    def among(self, items: Iterable[Item]) -> list[int]:
        """The positions of a few items that between them show everything new."""
        known, chosen = self._known, []
        for position, item in enumerate(items):
            if not known.issuperset(traits := self._traits(item)):
                known = known.union(traits)
                chosen.append(position)
        return chosen

    def _traits(self, item: Item) -> list[Trait]:
        codes, displayed = self._codes, self._displayed
        traits: list[Trait] = [
            (p, repr(value) if p in codes else _shape(value) if p in displayed else None)
            for p, value in item.items()
            if p in displayed or p in codes or not value
        ]
        return [("places", frozenset(item)), *traits]


def _shape(value: Any) -> Hashable:
    """What a page might treat specially: nothing, one, a negative number, a text it cuts short."""
    if isinstance(value, (str, list)):
        return bool(value) and max(len(value), 32).bit_length()
    if isinstance(value, int | float):
        return ("number", value if value in (0, 1) else -2 if value < 0 else 2)
    return None
