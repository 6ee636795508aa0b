"""Tells each operator of a plan what comes after it."""

from collections.abc import Iterator
from itertools import dropwhile

from deepcrawl.oxpath.evaluation import plan as ops


def link(plan: ops.Plan, tail: ops.Plan = (), *, optional: bool = False) -> None:
    for place, operator in enumerate(plan, 1):
        following = plan[place:] + tail
        match operator:
            case ops.Select():
                operator.following, operator.optional = following, optional
                operator.leads_to_action = acts(following)
            case ops.Act():
                operator.following = following
            case ops.Mark():
                later = dropwhile(lambda o: isinstance(o, ops.Test | ops.Values), plan[place:])
                operator.lasting = _adopts((*later, *tail))
            case ops.Values():
                operator.select.optional = optional or operator.optional
            case ops.Repeat(body, _, most):
                link(body, (ops.Repeat(body, 0, most), *following), optional=True)
            case ops.Ranked(step):
                link(step, following, optional=optional)
            case ops.Branches(plans):
                for branch in plans:
                    link(branch, following, optional=True)
        is_optional = optional or getattr(operator, "optional", False)
        for trip in _side_trips(operator):
            link(trip, optional=is_optional or isinstance(operator, ops.Ranked))


def acts(plan: ops.Plan) -> bool:
    return any(isinstance(operator, ops.Act) for operator in _within(plan))


def _adopts(following: ops.Plan) -> bool:
    """Whether a predicate may put a marker under the last one, before another takes its place."""
    for operator in following:
        if isinstance(operator, ops.Values | ops.Test):
            if any(isinstance(inner, ops.Mark | ops.Values) for inner in _within((operator,))):
                return True
        elif isinstance(operator, ops.Mark):
            return False
        elif any(map(_adopts, _parts(operator))) or any(_side_trips(operator)):
            return True
    return False


def _within(plan: ops.Plan) -> Iterator[ops.Operator]:
    for operator in plan:
        yield operator
        for inner in (*_parts(operator), *_side_trips(operator)):
            yield from _within(inner)


def _parts(operator: ops.Operator) -> tuple[ops.Plan, ...]:
    match operator:
        case ops.Repeat(inner) | ops.Ranked(inner):
            return (inner,)
        case ops.Branches(plans):
            return plans
    return ()


def _side_trips(part: object) -> Iterator[ops.Plan]:
    """The plans of an operator's conditions and values, after which evaluation returns."""
    match part:
        case tuple():
            yield part
        case ops.Compound(_, paths):
            yield from paths.values()
        case ops.Junction(_, operands):
            for operand in operands:
                yield from _side_trips(operand)
        case ops.Test(inner) | ops.Mark(_, inner) | ops.Ranked(_, inner):
            yield from _side_trips(inner)
