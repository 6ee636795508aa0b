"""From a bound syntax tree to a plan."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, takewhile

from deepcrawl.oxpath.evaluation import plan as ops
from deepcrawl.oxpath.evaluation.linking import link
from deepcrawl.oxpath.evaluation.plain import Closure, Plain, Selection
from deepcrawl.oxpath.evaluation.view import View, XNode, string_value
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.signatures import NODES, NUMBER, is_positional, ranks_used, type_of

_HERE = tree.Path((tree.SELF,))
_POSITION = tree.Call("position")
_REVERSE = ("ancestor", "ancestor-or-self", "preceding", "preceding-sibling")
UNMARKED = "value"  # the name under which a wrapper with no marker gives its result


def planned(expression: tree.Expression) -> ops.Plan:
    plan: ops.Plan
    if type_of(expression) != NODES:
        plan = (ops.Mark(UNMARKED, _value(expression)),)
    else:
        plan = _plan(expression)
        if not tree.holds(expression, tree.Marker):
            plan += (ops.Mark(UNMARKED, _value(tree.Call("string"))),)
    link(plan)
    return plan


def _plan(expression: tree.Expression) -> ops.Plan:
    if isinstance(expression, tree.Path):
        return tuple(_operators(expression))
    if tree.is_plain(expression):
        return (_select([tree.Filter(expression, at=expression.at)], False),)
    assert isinstance(expression, tree.Operation)
    return (ops.Branches(tuple(map(_plan, expression.operands))),)


def _operators(path: tree.Path) -> Iterator[ops.Operator]:
    run: list[tree.Step] = []
    absolute = path.absolute
    for step in path.steps:
        early, late = _split(step)
        in_run = _stays_on_page(early)
        counted = any(map(is_positional, late))  # then it is taken from one node at a time
        if in_run and not counted:
            run.append(early)
            if not late:
                continue
        if run or absolute:
            yield _select(run, absolute)
        run, absolute = [], False
        own: ops.Plan = ()
        if counted or not in_run:
            own = (_select([early], False),) if in_run else _source(early)
        yield from _qualified(own, step, late)
    if run or absolute:
        yield _select(run, absolute)


def _split(step: tree.Step) -> tuple[tree.Step, tuple[tree.Qualifier, ...]]:
    """The step with the qualifiers that XPath can apply to it, and the others."""
    bare = replace(step, qualifiers=())

    def is_early(qualifier: tree.Qualifier) -> bool:
        counts_a_star = isinstance(step, tree.Star) and is_positional(qualifier)
        return tree.is_plain(qualifier) and not counts_a_star

    early = tuple(takewhile(is_early, step.qualifiers)) if _stays_on_page(bare) else ()
    return replace(step, qualifiers=early), step.qualifiers[len(early) :]


def _stays_on_page(step: tree.Step) -> bool:
    if not isinstance(step, tree.Star):
        return tree.is_plain(step)
    return all(
        isinstance(branch, tree.Path)
        and all(_stays_on_page(inner) and not _split(inner)[1] for inner in branch.steps)
        for branch in _branches(step.body)
    )


def _branches(body: tree.Expression) -> tuple[tree.Expression, ...]:
    return body.operands if isinstance(body, tree.Operation) else (body,)


def _source(step: tree.Step) -> ops.Plan:
    if isinstance(step, tree.Action | tree.Doc):
        return (ops.Act(step),)
    if isinstance(step, tree.Star):
        return (ops.Repeat(_plan(step.body), *_bounds(step)),)
    assert isinstance(step, tree.Filter)
    return _plan(step.source)


def _bounds(star: tree.Star) -> tuple[int, int | None]:
    return int(star.least), int(star.most) if star.most else None


def _select(steps: list[tree.Step], absolute: bool) -> ops.Select:
    path = tree.Path(tuple(steps), absolute, at=steps[0].at if steps else 0)
    return ops.Select(path, finder(path))


def finder(path: tree.Path) -> ops.Finder:
    """The paper writes `//field()[5]` for the page's fifth field. XPath's reading comes first."""
    selection, steps = _selection(path), list(path.steps)
    for place, step in enumerate(steps[1:], 1):
        is_field = isinstance(step, tree.Axis) and step.axis == "child" and "field(" in step.test
        counted = is_field and any(map(is_positional, step.qualifiers))
        if counted and steps[place - 1] == tree.ANY_DEPTH:
            steps[place - 1 : place + 1] = tree.SELF, replace(step, axis="descendant")  # type: ignore[call-arg]
    if tuple(steps) != path.steps:
        fallback = _selection(replace(path, steps=tuple(steps)))
        return lambda view, node: selection(view, node) or fallback(view, node)
    if path == _HERE:
        return lambda _, node: [node]
    (first, *others) = selection.stages
    return first if isinstance(first, Plain) and not others else selection


def _selection(path: tree.Path) -> Selection:
    stages: list[Plain | Closure] = []
    if path.absolute and (not path.steps or isinstance(path.steps[0], tree.Star)):
        stages.append(Plain(tree.Path((), True)))
    for is_star, steps in groupby(path.steps, lambda step: isinstance(step, tree.Star)):
        if not is_star:
            stages.append(Plain(tree.Path(tuple(steps), path.absolute and not stages, at=path.at)))
            continue
        for star in steps:
            assert isinstance(star, tree.Star)
            paths = (body for body in _branches(star.body) if isinstance(body, tree.Path))
            stages.append(Closure(tuple(map(_selection, paths)), *_bounds(star)))
            if star.qualifiers:
                stages.append(Plain(tree.Path((replace(tree.SELF, qualifiers=star.qualifiers),))))
    return Selection(tuple(stages))


def _qualified(own: ops.Plan, step: tree.Step, qualifiers: tuple[tree.Qualifier, ...]) -> ops.Plan:
    for qualifier in qualifiers:
        if isinstance(qualifier, tree.Marker):
            value = None if qualifier.value is None else _value(qualifier.value)
            own += (ops.Mark(qualifier.name, value),)
        elif isinstance(qualifier, tree.Selector):
            own += (_select([replace(tree.SELF, qualifiers=(qualifier,), at=qualifier.at)], False),)
        elif is_positional(qualifier):
            own = (_ranked(own, step, qualifier),)
        else:
            own += (_test(qualifier),)
    return own


def _ranked(own: ops.Plan, step: tree.Step, predicate: tree.Predicate) -> ops.Ranked:
    condition = predicate.condition
    if type_of(condition) == NUMBER:
        condition = tree.Operation((_POSITION, condition), ("=",), at=predicate.at)
    reverse = isinstance(step, tree.Axis) and step.axis in _REVERSE
    ends_star = isinstance(step, tree.Star) and not predicate.optional
    test = ops.Test(_condition(condition), predicate.optional)
    needs_all = reverse or "last" in ranks_used(condition)
    is_last = predicate.condition == tree.Call("last") and not (reverse or predicate.optional)
    limit = _limit(condition) if ends_star else None
    return ops.Ranked(own, test, needs_all, reverse, limit, 1 if is_last else None)


def _limit(condition: tree.Expression) -> int | None:
    match condition:
        case tree.Operation(operands, ("and", *_)):
            return min((n for n in map(_limit, operands) if n is not None), default=None)
        case tree.Operation((tree.Call("position"), tree.Number(n)), ("=" | "<=" | "<" as sign,)):
            bound = min(float(n), 1e18)
            return math.ceil(bound) - 1 if sign == "<" else math.floor(bound)
    return None


def _test(predicate: tree.Predicate) -> ops.Test | ops.Values:
    condition = _condition(predicate.condition)
    if isinstance(condition, tuple) and isinstance(select := condition[0], ops.Select):
        marks = [
            (m.name, m.value) for m in condition if isinstance(m, ops.Mark) and callable(m.value)
        ]
        if marks and len(marks) == len(condition) - 1:
            return ops.Values(select, tuple(marks), predicate.optional)
    return ops.Test(condition, predicate.optional)


def _condition(expression: tree.Expression) -> ops.Condition:
    if not tree.is_plain(expression):
        if type_of(expression) == NODES:
            return _plan(expression)
        if isinstance(expression, tree.Operation) and expression.operators[0] in ("and", "or"):
            operands = tuple(map(_condition, expression.operands))
            return ops.Junction(expression.operators[0] == "or", operands)
    return _compound(tree.Call("boolean", (expression,), at=expression.at), ranked=True)


def _compound(
    expression: tree.Expression, *, ranked: bool = False, folds_spaces: bool = False
) -> ops.Compound:
    paths: dict[str, ops.Plan] = {}

    def hoisted(part: tree.Expression) -> tree.Expression:
        match part:
            case tree.Call("position" | "last" as rank) if ranked:
                return tree.Variable(rank)
            case tree.Call(_, arguments):
                return replace(part, arguments=tuple(map(hoisted, arguments)))
            case tree.Negation(operand):
                return replace(part, operand=hoisted(operand))
            case tree.Operation(operands) if not tree.is_union(part):
                return replace(part, operands=tuple(map(hoisted, operands)))
        if tree.is_plain(part):
            return part
        paths[name := f"path{len(paths)}"] = _plan(part)
        return tree.Variable(name)

    return ops.Compound(Plain(hoisted(expression), folds_spaces=folds_spaces), paths)


def _value(expression: tree.Expression) -> Callable[[View, XNode], str] | ops.Compound:
    match expression:
        case tree.Call("string", arguments) if arguments in ((), (_HERE,)):
            return lambda view, node: string_value(node, view)
        case tree.Call("normalize-space", arguments) if arguments in ((), (_HERE,)):
            return lambda view, node: " ".join(string_value(node, view).split())
    if type_of(expression) == NODES:
        arguments = (expression, tree.Literal(""), tree.Literal("outerhtml"))
        text = tree.Call("string-join", arguments, at=expression.at)
    else:
        text = tree.Call("string", (expression,), at=expression.at)
    compound = _compound(text, folds_spaces=True)
    return compound if compound.paths else lambda view, node: str(compound.plain(view, node))
