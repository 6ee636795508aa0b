"""The scope of a field: the four sectors around it, and the candidate labels in them (Rule 6)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.tokens import Box

# How far each sector is searched, in pixels. Unstyled tables put labels far to the left.
_REACH = {"left": 900, "above": 130, "right": 250, "below": 50}
_CANDIDATES_A_SECTOR = 3
_CELL_WIDTH, _CELL_HEIGHT, _MOST_CELLS = 400, 64, 40
_MOST_IN_A_CELL = 60  # more boxes than this in a cell lie on top of each other


@dataclass(frozen=True, slots=True)
class Candidate:
    text: Text
    side: str  # left, above, right, below, inside, or "blind" for a corner
    gap: int
    rank: int  # 0 for the nearest text of its sector, -1 for one outside the field's scope


class Grid[T]:
    """Finds the boxes near a place without looking at all of them."""

    def __init__(self, entries: Iterable[tuple[Box, T]]) -> None:
        self._cells: dict[tuple[int, int], list[tuple[Box, T]]] = defaultdict(list)
        for entry in entries:
            for cell in _cells(entry[0]):
                if len(self._cells[cell]) < _MOST_IN_A_CELL:
                    self._cells[cell].append(entry)

    def near(self, area: Box) -> dict[T, Box]:
        return {item: box for cell in _cells(area) for box, item in self._cells.get(cell, ())}


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for x in range(box.left // _CELL_WIDTH, box.right // _CELL_WIDTH + 1)[:_MOST_CELLS]:
        for y in range(box.top // _CELL_HEIGHT, box.bottom // _CELL_HEIGHT + 1)[:_MOST_CELLS]:
            yield x, y


def sector(field: Box, other: Box) -> tuple[str, int]:
    """On which side of the field the other box lies, and how far away."""
    if field.shares_row(other):
        if other.right <= field.left + 4:
            return "left", max(0, field.left - other.right)
        if other.left >= field.right - 4:
            return "right", max(0, other.left - field.right)
        if other.top < field.top - 8 and other.left < field.left:
            return "left", 0  # a wrapped text that ends beside the field
        if other.bottom > field.bottom + 8 and other.left <= field.left:
            return "right", 0
        return "inside", 0
    above = other.top + other.bottom < field.top + field.bottom
    gap = max(0, field.top - other.bottom if above else other.top - field.bottom)
    if field.shares_column(other):
        return "above" if above else "below", gap
    return "blind", gap + max(field.left - other.right, other.left - field.right)


class FieldScopes:
    def __init__(self, slots: Iterable[Slot], texts: Iterable[Text]) -> None:
        self._texts = Grid((text.box, text) for text in texts if text.box)
        self._slots = Grid((slot.box, slot) for slot in slots if slot.box)

    def candidates(self, slot: Slot, box: Box) -> dict[Text, Candidate]:
        """Each sector stretches from the field until another field is met."""
        area = Box(
            box.left - _REACH["left"],
            box.top - _REACH["above"],
            box.right + _REACH["right"],
            box.bottom + _REACH["below"],
        )
        reach = _REACH | {"inside": 0}
        for other, other_box in self._slots.near(area).items():
            side, gap = sector(box, other_box)
            if other is not slot and side in _REACH:
                reach[side] = min(reach[side], gap)
        sectors: dict[str, list[tuple[int, int, int, Text]]] = defaultdict(list)
        for text, text_box in self._texts.near(area).items():
            side, gap = sector(box, text_box)
            if gap <= reach.get(side, -1):
                sectors[side].append((gap, text.order, len(sectors[side]), text))
        return {
            text: Candidate(text, side, gap, rank)
            for side, found in sectors.items()
            for rank, (gap, *_, text) in enumerate(sorted(found)[:_CANDIDATES_A_SECTOR])
        }
