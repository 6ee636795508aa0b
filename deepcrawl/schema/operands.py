"""Which neighbour each operator serves."""

from __future__ import annotations

from deepcrawl.schema.dom import Dom
from deepcrawl.schema.field_tree import direction
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.units import Unit, join_runs


def attach_operators(units: list[Unit], dom: Dom) -> list[Unit]:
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
    return join_runs(units, lambda _, unit: unit.span.start in joining)


def _may_serve(operator: Unit, units: list[Unit], place: int, step: int, joined: bool) -> bool:
    other = units[place + step]
    if other.has(Role.OPERATOR):
        beyond = units[place + 1 : place + 4]
        return joined if step < 0 else any(_is_operand(operator, each) for each in beyond)
    own, lead = operator.slots[0], other.slots[0]
    if step > 0 and lead.label and "keyword" not in other.cues and not own.compares:
        # A labelled box on a later row starts a condition of its own.
        return _is_operand(operator, other) and direction(own, lead) == "horizontal"
    return _is_operand(operator, other)


def _is_operand(operator: Unit, unit: Unit) -> bool:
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


def _closeness(operator: Unit, other: Unit, step: int, dom: Dom) -> tuple[bool, int, bool, bool]:
    own, near = operator.slots[0], other.slots[-1 if step < 0 else 0]
    # A label starts a new condition, so the later of the two should have none.
    later = operator if step < 0 else other
    unlabelled = not later.span.label and (not later.slots[0].label or later.slots[0].is_tick_box)
    depth = sum(1 for _ in dom.lineage(dom.common(own.element, near.element)))
    return direction(own, near) == "horizontal", depth, unlabelled, step < 0
