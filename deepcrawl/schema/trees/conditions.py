"""Neighbouring fields that make one condition: a date in parts, a range, an operator's operand."""

from collections.abc import Sequence

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.datatypes import DATE_PARTS
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.trees.field_tree import direction
from deepcrawl.schema.trees.operands import attach_operators
from deepcrawl.schema.trees.ranges import join_ranges, set_lone_bound
from deepcrawl.schema.trees.spans import Span
from deepcrawl.schema.trees.units import PLACES, Unit, join_runs, units_of

_TOPICS = frozenset({"make", "model", "origin", "destination", "party", "rooms", "year"})
_NEAR = 80  # pixels between two fields of one condition


def find_conditions(slots: Sequence[Slot], dom: Dom) -> list[Span]:
    """Inner spans come first. A label that names a whole span is moved from its field (Rule 2)."""
    units = units_of(slots)
    units = join_runs(units, _is_next_part)
    units = join_ranges(units)
    units = attach_operators(units, dom)
    units = join_runs(units, _is_radius)
    units = join_runs(units, _is_opened_by_a_choice)
    units = join_runs(units, lambda run, unit: _is_unlabelled_tail(run, unit, slots, dom), _is_one)
    for unit in units:
        if len(unit.slots) == 1:
            set_lone_bound(unit)
    return [span for unit in units for span in (*unit.inner, unit.span) if len(span) > 1]


def _is_next_part(run: list[Unit], unit: Unit) -> bool:
    """Day, month and year; hour and minute."""
    slot, before = unit.slots[0], [each.slots[0] for each in run]
    types = [each.data_type for each in before]
    lists = vocabulary("fields")
    if slot.label and not lists.equal(slot.label.text) & {"day", "month", "year", "time"}:
        return False
    if slot.data_type is DataType.TIME:
        dated = all(each in DATE_PARTS or each is DataType.TIME for each in types)
        same_row = direction(before[-1], slot) == "horizontal"
        return same_row and (dated or (types == [DataType.DATE] and not slot.label))
    return slot.data_type in DATE_PARTS and slot.data_type not in types and set(types) <= DATE_PARTS


def _is_unlabelled_tail(run: list[Unit], unit: Unit, slots: Sequence[Slot], dom: Dom) -> bool:
    """A field with no label of its own, under the label of the one before: a phone in parts."""
    lead, last, slot = run[0].slots[0], run[-1].slots[-1], unit.slots[0]
    label = run[0].span.label or lead.label
    if not label or slot.label_text or unit.span.label or slot.is_tick_box:
        return False
    if lead.is_tick_box:
        # A tick box that switches on the rest of its row.
        return lead.role is Role.FILTER and _fills_a_row([*run, unit], slots, dom)
    if Role.SORT in (lead.role, slot.role):
        return lead.role is slot.role
    if lead.role in (Role.PAGE_SIZE, Role.LAYOUT) or slot.role in (Role.PAGE_SIZE, Role.LAYOUT):
        return False
    if len(unit.slots) > 1 and not unit.has(Role.FILTER):
        return False
    if last.stem and last.stem == slot.stem and last.control is slot.control:
        return True
    cell = dom.around([label.element, lead.element, slot.element])
    block = dom.common(lead.element, slot.element)
    outside = [
        *slots[max(0, run[0].span.start - 1) : run[0].span.start],
        *slots[unit.span.end : unit.span.end + 1],
    ]
    if (label.heading and not lead.marked) or not dom.contains(block, label.element):
        return not any(dom.contains(block, each.element) for each in outside if each.label)
    if any(dom.contains(cell, each.element) and each.label for each in outside):
        return False
    if (
        lead.data_type is not slot.data_type or lead.first.readonly != slot.first.readonly
    ) and not outside:
        return False
    return slot.control is last.control and direction(last, slot) == "horizontal"


def _is_one(run: list[Unit]) -> bool:
    """Make and model under one label are a group, but two conditions; so are a sort's two lists."""
    lead, lists = run[0].slots[0], vocabulary("fields")
    slots = [unit.slots[0] for unit in run]
    if lead.role is Role.SORT:
        return False
    topics = {lists.within(f"{slot.names} {slot.prompt}") & _TOPICS for slot in slots}
    if len(topics - {frozenset()}) > 1:
        return False
    return all(slot.stem == lead.stem or direction(lead, slot) == "horizontal" for slot in slots)


def _fills_a_row(run: list[Unit], slots: Sequence[Slot], dom: Dom) -> bool:
    start, end = run[0].span.start, run[-1].span.end
    holder = dom.common(slots[start].element, slots[end - 1].element)
    beside = start > 0 and dom.contains(holder, slots[start - 1].element)
    return not beside and direction(slots[start], slots[end - 1]) == "horizontal"


def _is_opened_by_a_choice(run: list[Unit], unit: Unit) -> bool:
    """Radio buttons with fields among them, or a 'custom range' choice before its range."""
    lead, slot = run[0].slots[0], unit.slots[0]
    if not lead.is_choice or len(run[0].slots) > 1 or lead.role is not Role.FILTER:
        return False
    if lead.control is Control.RADIO and lead.order < slot.order < lead.last_order:
        return True
    last = lead.options[-1].text if lead.options else ""
    return (
        bool(slot.bound) and not unit.span.label and "custom" in vocabulary("fields").within(last)
    )


def _offers_distances(slot: Slot) -> bool:
    units = vocabulary("fields").within(
        slot.unit or (slot.options[-1].text if slot.options else "")
    )
    return (
        slot.is_choice
        and not slot.label
        and "distance_unit" in units
        and "number" not in slot.cues()
    )


def _is_radius(run: list[Unit], unit: Unit) -> bool:
    if len(run) > 1 or any(each.slots[-1].role is not Role.FILTER for each in (run[0], unit)):
        return False
    above, below = run[0].slots[-1].box, unit.slots[0].box
    if above and below and below.top - above.bottom > _NEAR:
        return False
    return any(
        ("radius" in radius.cues or _offers_distances(radius.slots[0]))
        and not radius.slots[0].is_tick_box
        and place.slots[-1].cues() & PLACES
        and place.slots[-1].control is Control.TEXT
        and "radius" not in vocabulary("fields").within(place.slots[-1].names)
        for radius, place in ((run[0], unit), (unit, run[0]))
    )
