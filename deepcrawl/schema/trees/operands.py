"""Which neighbour each operator serves."""

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.trees.field_tree import direction
from deepcrawl.schema.trees.units import Unit, join_runs


def attach_operators(units: list[Unit], dom: Dom) -> list[Unit]:
    """Each run of operators goes to the operand beside it that is nearer in markup and layout."""
    steps: dict[int, int] = {}  # by an operator's place: -1 if it serves what comes before, else 1
    for place, unit in enumerate(units):
        if unit.has(Role.OPERATOR):
            sides = {
                step: _closeness(unit, units[place + step], step, dom)
                for step in (-1, 1)
                if 0 <= place + step < len(units) and _may_serve(units, place, step, steps)
            }
            if steps.get(place - 1) == 1 and 1 in sides:
                steps[place] = 1
            elif sides:
                steps[place] = max(sides, key=sides.__getitem__)
    joining = {units[place + (step > 0)].span.start for place, step in steps.items()}
    return join_runs(units, lambda _, unit: unit.span.start in joining)


def _may_serve(units: list[Unit], place: int, step: int, steps: dict[int, int]) -> bool:
    operator, other = units[place], units[place + step]
    if other.has(Role.OPERATOR):
        if step < 0:
            return steps.get(place - 1) == -1
        return any(_is_operand(operator, each) for each in units[place + 2 : place + 4])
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
