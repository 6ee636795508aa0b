"""The tree of fields (FT): semantic order, and the groups between inflection points."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.model import Control, Role
from deepcrawl.schema.tokens import Box

_ALIGNED = 8  # pixels by which the fields of a column may differ


def semantic_order(slots: Sequence[Slot]) -> list[Slot]:
    """The visible fields by tabindex if all have one, else by source; a row reads left to right."""
    ordered = sorted((slot for slot in slots if slot.box), key=lambda slot: slot.order)
    stops = [slot.first.get("tabindex") for slot in ordered]
    if all(stop.isdecimal() and int(stop) > 0 for stop in stops):
        return sorted(ordered, key=lambda slot: int(slot.first.get("tabindex")))
    for start, end in list(_runs(ordered, "horizontal")):
        # Floats and flex order show a row differently from how it is written.
        row = sorted(ordered[start:end], key=lambda slot: _box(slot).left)
        if all(_box(one).right <= _box(other).left + _ALIGNED for one, other in pairwise(row)):
            ordered[start:end] = row
    return ordered


def gather_operators(slots: list[Slot]) -> None:
    """Move an operator up to the text box that it stands under, past the rest of that box's row."""
    for place, slot in enumerate(slots):
        if slot.role is not Role.OPERATOR:
            continue
        for above in range(place - 2, max(-1, place - 5), -1):
            box, between = slots[above], slots[above + 1 : place]
            if box.control is Control.TEXT and direction(box, slot) == "vertical":
                beside = all(direction(box, each) == "horizontal" for each in between)
                if beside and not any(
                    each.role is Role.OPERATOR or each.label is None for each in between
                ):
                    slots[above + 1 : place + 1] = [slot, *between]
                break


def field_groups(slots: Sequence[Slot]) -> list[tuple[int, int]]:
    """The straight stretches of the curve through the fields, as ranges of their places.

    An inflection point that joins a row with a column goes to the row.
    """
    rows = list(_runs(slots, "horizontal"))
    in_a_row = {place for start, end in rows for place in range(start, end)}
    columns = [
        (start + (start in in_a_row), end - (end - 1 in in_a_row))
        for start, end in _runs(slots, "vertical")
    ]
    return sorted(rows + [(start, end) for start, end in columns if end - start > 1])


def like_stretches(slots: Sequence[Slot]) -> Iterator[tuple[int, int]]:
    """The groups of the tree of fields, cut where tick boxes give way to other fields."""
    for start, end in field_groups(slots):
        for _, run in groupby(range(start, end), key=lambda place: slots[place].is_tick_box):
            places = list(run)
            if len(places) > 1:
                yield places[0], places[-1] + 1


def stands_apart(slots: Sequence[Slot], start: int, end: int, dom: Dom) -> bool:
    """Whether a stretch is a short row of like fields, in an element that holds no other field."""
    row, beside = slots[start:end], [*slots[max(0, start - 1) : start], *slots[end : end + 1]]
    holder = dom.around(slot.element for slot in row)
    if not beside or any(dom.contains(holder, slot.element) for slot in beside):
        return False
    return all(slot.is_tick_box and len(slot.label_text.split()) <= 3 for slot in row)


def direction(one: Slot, other: Slot) -> str:
    """Of the line segment between two consecutive fields."""
    if not (a := one.box) or not (b := other.box):
        return "diagonal"
    if a.shares_row(b):
        return "horizontal"
    return "vertical" if abs(a.left - b.left) <= _ALIGNED else "diagonal"


def _runs(slots: Sequence[Slot], wanted: str) -> Iterator[tuple[int, int]]:
    start = 0
    for place, (one, other) in enumerate(pairwise(slots), 1):
        if direction(one, other) != wanted:
            if place - start > 1:
                yield start, place
            start = place
    if len(slots) - start > 1:
        yield start, len(slots)


def _box(slot: Slot) -> Box:
    assert slot.box
    return slot.box
