"""Neighbouring fields that make one condition: a date in parts, a range, an operator's operand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.datatypes import DATE_PARTS, type_by_words
from deepcrawl.schema.dom import Dom
from deepcrawl.schema.field_tree import direction
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.slots import Slot, stem
from deepcrawl.schema.spans import Span

_PLACES = frozenset({"city", "place", "postcode", "region", "street"})
_TRAVEL = frozenset({"outward", "homeward"})
_TOPICS = frozenset({"make", "model", "origin", "destination", "party", "rooms", "year"})
_MOST_PARTS = 8
_NEAR = 80  # pixels between two fields of one condition


@dataclass(slots=True)
class _Unit:
    """A field, or several that already act as one."""

    span: Span
    slots: list[Slot]
    inner: list[Span] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.span.label.text if self.span.label else self.slots[0].label_text

    @property
    def cues(self) -> Cues:
        lists, lead = vocabulary("fields"), self.slots[0]
        return lead.cues() | lists.within(self.label) | lists.within(lead.prompt)

    def has(self, role: Role) -> bool:
        return all(slot.role is role for slot in self.slots)


def find_conditions(slots: Sequence[Slot], dom: Dom) -> list[Span]:
    """Inner spans come first. A label that names a whole span is moved from its field (Rule 2)."""
    units = [_Unit(Span(place, place + 1), [slot]) for place, slot in enumerate(slots)]
    units = _join_runs(units, _is_next_part)
    units = _join_ranges(units)
    units = _attach_operators(units, dom)
    units = _join_runs(units, _is_radius)
    units = _join_runs(units, _is_opened_by_a_choice)
    units = _join_runs(units, lambda run, unit: _is_unlabelled_tail(run, unit, slots, dom), _is_one)
    for unit in units:
        if len(unit.slots) == 1:
            _set_lone_bound(unit)
    return [span for unit in units for span in (*unit.inner, unit.span) if len(span) > 1]


def _join_runs(
    units: list[_Unit],
    joins: Callable[[list[_Unit], _Unit], bool],
    is_condition: Callable[[list[_Unit]], bool] = bool,
) -> list[_Unit]:
    runs: list[list[_Unit]] = []
    for unit in units:
        if runs and len(runs[-1]) < _MOST_PARTS and joins(runs[-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return [_join(run, is_condition(run)) for run in runs]


def _join(run: list[_Unit], condition: bool = True) -> _Unit:
    if len(run) == 1:
        return run[0]
    slots = [slot for unit in run for slot in unit.slots]
    span = Span(run[0].span.start, run[-1].span.end, condition=condition)
    lead = run[0]
    if _names_the_whole(lead, run[1:]):
        if lead.span.label:
            span.label, lead.span.label = lead.span.label, None
        else:
            span.label, lead.slots[0].label = lead.slots[0].label, None
            lead.slots[0].lent = True
    for slot in slots:
        slot.heading = slot.heading or (span.label.text if span.label else "")
    # An operator and its operand make no group of their own inside a larger condition.
    kept = [u.span for u in run if u.span.label or not condition or u.has(Role.FILTER)]
    return _Unit(span, slots, [each for unit in run for each in unit.inner] + kept)


def _names_the_whole(lead: _Unit, rest: list[_Unit]) -> bool:
    lists, first = vocabulary("fields"), lead.slots[0]
    if not lead.span.label and (not first.label or first.is_tick_box or len(lead.slots) > 1):
        return False
    if first.side in ("below", "right", "inside") and not lead.span.label:
        return False
    if not words(lead.label) or lists.equal(lead.label) & {"opener", "day", "month", "unit"}:
        return False
    if (
        first.bound
        and "low" in lists.within(lead.label)
        and "between" not in lists.within(lead.label)
    ):
        return False
    return all(
        not (unit.span.label or unit.slots[0].label)
        or "connector" in lists.equal(unit.label)
        or (first.bound and "high" in lists.equal(unit.label))
        or (unit.has(Role.OPERATOR) and unit.slots[0].is_tick_box)
        for unit in rest
    )


def _is_next_part(run: list[_Unit], unit: _Unit) -> bool:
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


def _join_ranges(units: list[_Unit]) -> list[_Unit]:
    joined: list[_Unit] = []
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
        joined.append(_join(units[place : place + width]))
        place += width
    return joined


def _is_range(low: _Unit, high: _Unit) -> bool:
    a, b = low.slots[0], high.slots[0]
    if not (low.has(Role.FILTER) and high.has(Role.FILTER)) or a.is_tick_box:
        return False
    if a.control is not b.control or len(low.slots) != len(high.slots):
        return False
    lists = vocabulary("fields")
    types = {a.data_type, b.data_type}
    measured = types != {DataType.TEXT}
    if len(types - {DataType.TEXT, DataType.NUMBER}) > 1 or (low.cues | high.cues) & _TRAVEL:
        return False
    connected = "connector" in lists.equal(high.label)
    if not measured and _is_route(low, high, connected):
        return False
    if "low" in low.cues and "high" in high.cues and _same_quantity(low, high):
        return True
    same_row = direction(low.slots[-1], b) == "horizontal"
    if connected and (same_row or measured):
        return "high" in high.cues or ("between" in low.cues) or (measured and len(types) == 1)
    twins = a.stem == b.stem and len(types) == 1 and not low.cues & {"party", "phone"}
    return (
        measured
        and twins
        and not b.label
        and not high.span.label
        and a.data_type is not DataType.TIME
    )


def _is_route(low: _Unit, high: _Unit, connected: bool) -> bool:
    """'From' and 'To' over plain text are places, unless the markup says minimum or a quantity."""
    cues = low.cues | high.cues
    if cues & _PLACES:
        return True
    if connected and low.label and "origin" not in vocabulary("fields").within(low.label):
        return False
    return "origin" in low.cues and "destination" in high.cues and not cues & {"money", "number"}


def _same_quantity(low: _Unit, high: _Unit) -> bool:
    """'Min price' and 'Max price' are a range; 'Min year' and 'Max mileage' are not."""
    a, b = low.slots[0], high.slots[0]
    if a.stem == b.stem:
        return True
    said = [stem(unit.label or unit.slots[0].prompt) for unit in (low, high)]
    if said[0] and said[1]:
        return said[0] == said[1]
    return bool(high.label) or (a.data_type is b.data_type and a.data_type is not DataType.NUMBER)


def _mark_range(low: _Unit, high: _Unit) -> None:
    slots = low.slots + high.slots
    known = [s.data_type for s in slots if s.data_type not in (DataType.TEXT, DataType.NUMBER)]
    shared = known[0] if known else type_by_words(low.cues | high.cues)
    for slot in slots:
        slot.bound = "low" if slot in low.slots else "high"
        slot.unit = slot.unit or low.slots[0].unit or high.slots[0].unit
        if slot.data_type is DataType.TEXT and slot.control is Control.TEXT:
            slot.data_type = DataType.NUMBER if shared is DataType.TEXT else shared


def _set_lone_bound(unit: _Unit) -> None:
    slot, ends = unit.slots[0], unit.cues & {"low", "high"}
    measured = slot.data_type not in (DataType.TEXT, DataType.BOOLEAN)
    if measured and len(ends) == 1 and slot.role is Role.FILTER and not unit.cues & _TRAVEL:
        slot.bound = "low" if "low" in ends else "high"


def _attach_operators(units: list[_Unit], dom: Dom) -> list[_Unit]:
    """Each run of operators goes to the operand beside it that is nearer in markup and layout."""
    joins_previous = [False] * len(units)
    for place, unit in enumerate(units):
        if not unit.has(Role.OPERATOR):
            continue
        sides = {
            step: _closeness(unit, units[place + step], step, dom)
            for step in (-1, 1)
            if 0 <= place + step < len(units)
            and _may_serve(unit, units, place, step, joins_previous[place + step])
        }
        if joins_previous[place] and 1 in sides:
            joins_previous[place + 1] = True
        elif sides:
            step = max(sides, key=sides.__getitem__)
            joins_previous[place + (step > 0)] = True
    joining = {unit.span.start for unit, joins in zip(units, joins_previous, strict=True) if joins}
    return _join_runs(units, lambda _, unit: unit.span.start in joining)


def _may_serve(operator: _Unit, units: list[_Unit], place: int, step: int, joined: bool) -> bool:
    other = units[place + step]
    if other.has(Role.OPERATOR):
        beyond = units[place + 1 : place + 4]
        return joined if step < 0 else any(_is_operand(operator, each) for each in beyond)
    own, lead = operator.slots[0], other.slots[0]
    if step > 0 and lead.label and "keyword" not in other.cues and not own.compares:
        # A labelled box on a later row starts a condition of its own.
        return _is_operand(operator, other) and direction(own, lead) == "horizontal"
    return _is_operand(operator, other)


def _is_operand(operator: _Unit, unit: _Unit) -> bool:
    lead = next((slot for slot in unit.slots if slot.role is Role.FILTER), None)
    if not lead or lead.is_tick_box:
        return False
    if operator.slots[0].compares:
        return (
            lead.control is Control.TEXT
            or lead.data_type is not DataType.TEXT
            or not (lead.label and operator.label)
        )
    return lead.control is Control.TEXT and lead.data_type is DataType.TEXT


def _closeness(operator: _Unit, other: _Unit, step: int, dom: Dom) -> tuple[bool, int, bool, bool]:
    own, near = operator.slots[0], other.slots[-1 if step < 0 else 0]
    # A label starts a new condition, so the later of the two should have none.
    later = operator if step < 0 else other
    unlabelled = not later.span.label and (not later.slots[0].label or later.slots[0].is_tick_box)
    depth = sum(1 for _ in dom.lineage(dom.common(own.element, near.element)))
    return direction(own, near) == "horizontal", depth, unlabelled, step < 0


def _is_unlabelled_tail(run: list[_Unit], unit: _Unit, slots: Sequence[Slot], dom: Dom) -> bool:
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
    if last.stem == slot.stem and last.control is slot.control:
        return True
    cell = dom.around([label.element, lead.element, slot.element])
    block = dom.common(lead.element, slot.element)
    outside = [
        *slots[max(0, run[0].span.start - 1) : run[0].span.start],
        *slots[unit.span.end :][:1],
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


def _is_one(run: list[_Unit]) -> bool:
    """Make and model under one label are a group, but two conditions; so are a sort's two lists."""
    lead, lists = run[0].slots[0], vocabulary("fields")
    slots = [unit.slots[0] for unit in run]
    if lead.role is Role.SORT:
        return False
    topics = {lists.within(f"{slot.names} {slot.prompt}") & _TOPICS for slot in slots}
    if len(topics - {frozenset()}) > 1:
        return False
    return all(slot.stem == lead.stem or direction(lead, slot) == "horizontal" for slot in slots)


def _fills_a_row(run: list[_Unit], slots: Sequence[Slot], dom: Dom) -> bool:
    start, end = run[0].span.start, run[-1].span.end
    holder = dom.common(slots[start].element, slots[end - 1].element)
    beside = start > 0 and dom.contains(holder, slots[start - 1].element)
    return not beside and direction(slots[start], slots[end - 1]) == "horizontal"


def _is_opened_by_a_choice(run: list[_Unit], unit: _Unit) -> bool:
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


def _is_radius(run: list[_Unit], unit: _Unit) -> bool:
    if len(run) > 1 or any(each.slots[-1].role is not Role.FILTER for each in (run[0], unit)):
        return False
    above, below = run[0].slots[-1].box, unit.slots[0].box
    if above and below and below.top - above.bottom > _NEAR:
        return False
    return any(
        "radius" in radius.cues
        and not radius.slots[0].is_tick_box
        and place.slots[-1].cues() & _PLACES
        and place.slots[-1].control is Control.TEXT
        and "radius" not in place.cues
        for radius, place in ((run[0], unit), (unit, run[0]))
    )
