"""Two neighbours that are the ends of one range."""

from collections.abc import Sequence
from itertools import pairwise

from deepcrawl.schema.controls.slots import Slot, stem
from deepcrawl.schema.cues import Cues, vocabulary
from deepcrawl.schema.datatypes import type_by_words, type_of_moment
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.trees.field_tree import direction
from deepcrawl.schema.trees.units import PLACES, Unit, join, units_of

_TRAVEL = frozenset({"outward", "homeward"})
_QUANTITIES = frozenset({"money", "year", "number", "date", "event"})
_DASHES = ("-", "–", "—", "~", "～", "..", "...", "…")


def mark_bounds(slots: Sequence[Slot]) -> None:
    """For fields that are in no tree, as those of a closed panel."""
    units = units_of(slots)
    for low, high in pairwise(units):
        if not low.slots[0].bound and _is_range(low, high):
            _mark_range(low, high)
    for unit in units:
        set_lone_bound(unit)


def join_ranges(units: list[Unit]) -> list[Unit]:
    joined: list[Unit] = []
    place = 0
    while place < len(units):
        width = 1
        for between in (0, 1):  # an operator may stand between the ends
            run = units[place : place + between + 2]
            spaced = all(unit.has(Role.OPERATOR) for unit in run[1:-1])
            if len(run) == between + 2 and spaced and _is_range(run[0], run[-1]):
                _mark_range(run[0], run[-1])
                width = len(run)
                break
        joined.append(join(units[place : place + width]))
        place += width
    return joined


def _is_range(low: Unit, high: Unit) -> bool:
    a, b = low.slots[0], high.slots[0]
    if not (low.has(Role.FILTER) and high.has(Role.FILTER)) or a.is_tick_box:
        return False
    if a.control is not b.control or len(low.slots) != len(high.slots):
        return False
    types, cues = {a.data_type, b.data_type}, low.cues | high.cues
    if len(types - {DataType.TEXT, DataType.NUMBER}) > 1 or cues & _TRAVEL:
        return False
    measured = types != {DataType.TEXT} or bool(_quantity(low))
    connected = "connector" in vocabulary("fields").equal(high.label)
    if not measured and _is_route(low, high, connected):
        return False
    if "low" in low.cues and "high" in high.cues and _same_quantity(low, high):
        return True
    if measured and _are_named_as_ends(a, b):
        return True
    same_row = direction(low.slots[-1], b) == "horizontal"
    if connected and (same_row or measured):
        return measured or "high" in high.cues or "between" in low.cues
    if not measured or b.label or high.span.label or DataType.TIME in types:
        return False
    if cues & {"party", "phone", "postcode"} or (len(types) > 1 and a.control is not Control.TEXT):
        return False
    if low.slots[-1].after in ("/", ".", ":"):
        return False
    twins = a.stem == b.stem and (same_row or bool(a.stem and len(types) == 1))
    return twins or low.slots[-1].after in _DASHES


def _are_named_as_ends(low: Slot, high: Slot) -> bool:
    """Names that differ only in words run into them: minbeds and maxbeds, pfrom and pto."""
    lists, one, other = vocabulary("fields"), low.names.lower(), high.names.lower()
    return any(
        "low" in lists.equal(cut(one, shared)) and "high" in lists.equal(cut(other, shared))
        for size in range(3, min(6, len(one)))
        for cut, shared in ((str.removesuffix, one[size:]), (str.removeprefix, one[:-size]))
    )


def _quantity(low: Unit) -> Cues:
    """What a bare 'From' measures, by the text that leads up to it."""
    lists, first = vocabulary("fields"), low.slots[0]
    bare = not low.label or "opener" in lists.equal(low.label)
    return (
        lists.within(first.before) & _QUANTITIES if bare and len(first.before) < 40 else frozenset()
    )


def _is_route(low: Unit, high: Unit, connected: bool) -> bool:
    """'From' and 'To' over plain text are places, unless something names a quantity."""
    cues = low.cues | high.cues
    if cues & PLACES:
        return True
    if connected and low.label and "origin" not in vocabulary("fields").within(low.label):
        return False
    return "origin" in low.cues and "destination" in high.cues and not cues & _QUANTITIES


def _same_quantity(low: Unit, high: Unit) -> bool:
    """'Min price' and 'Max price' are a range; 'Min year' and 'Max mileage' are not."""
    a, b = low.slots[0], high.slots[0]
    if a.stem == b.stem:
        return True
    said = [stem(unit.label or unit.slots[0].prompt) for unit in (low, high)]
    if said[0] and said[1]:
        return said[0] == said[1]
    return bool(high.label) or (a.data_type is b.data_type and a.data_type is not DataType.NUMBER)


def _mark_range(low: Unit, high: Unit) -> None:
    slots = low.slots + high.slots
    known = [s.data_type for s in slots if s.data_type not in (DataType.TEXT, DataType.NUMBER)]
    cues = low.cues | high.cues | _quantity(low)
    shared = known[0] if known else type_by_words(cues)
    if shared is DataType.TEXT and "event" in cues:
        shared = type_of_moment(slots[0])
    for slot in slots:
        slot.bound = "low" if slot in low.slots else "high"
        slot.unit = slot.unit or low.slots[0].unit or high.slots[0].unit
        if slot.data_type in (DataType.TEXT, DataType.NUMBER) and slot.control is Control.TEXT:
            slot.data_type = DataType.NUMBER if shared is DataType.TEXT else shared


def set_lone_bound(unit: Unit) -> None:
    slot, ends = unit.slots[0], unit.cues & {"low", "high"}
    measured = slot.data_type not in (DataType.TEXT, DataType.BOOLEAN)
    if (
        measured
        and not slot.bound
        and len(ends) == 1
        and slot.role is Role.FILTER
        and not unit.cues & _TRAVEL
    ):
        slot.bound = "low" if "low" in ends else "high"
