"""The faults of a wrapper that its grammar lets through."""

import re

from deepcrawl.errors import suggestion
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.oxpath.language.signatures import FUNCTIONS, NODES, type_of
from deepcrawl.oxpath.language.strings import java_pattern

MOST_STEPS = 150  # with actions, stars or markers, on one way through a wrapper
MOST_WAIT = 600
MOST_LOWER_BOUND = 10_000
NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

CLICKS = ("click", "nextclick", "clkwithchange")
HOVERS = ("mouseover", "mouseenter", "mousemove", "wheel")
MOUSE_EVENTS = (*HOVERS, "dblclick", "rightclick", "mousedown", "mouseup", "mouseout")
KEY_EVENTS = ("keydown", "keypress", "keyup")
KEYWORDS = (
    *CLICKS,
    *MOUSE_EVENTS,
    *KEY_EVENTS,
    *("pressenter", "submit", "focus", "check", "uncheck"),
    *("enterframe", "movetoframe", "movetohref"),
)
LEAVE = "leave"  # what a variable with no text does: the field stays as it is
AXES = (
    *("ancestor", "ancestor-or-self", "attribute", "child", "descendant", "descendant-or-self"),
    *("following", "following-sibling", "namespace", "parent", "preceding", "preceding-sibling"),
    *("self", "style"),
)
JOINS = ("normalize-space", "innerhtml", "outerhtml", "to-xml", "qualify-url")


def check(expression: tree.Expression, *, bound: bool = False) -> None:
    """Raise WrapperError at the first fault. What a template hides is checked once it is bound."""
    nodes = list(tree.descendants(expression))
    for node in nodes:
        if isinstance(node, tree.Call) and node.name not in FUNCTIONS:
            raise WrapperError(_unknown("function", node.name, tuple(FUNCTIONS)), node.at)
    for node in nodes:
        if (bound or not _has_template(node)) and (fault := _fault(node, bound)):
            raise WrapperError(fault, node.at)
    if _depth(expression) > MOST_STEPS:
        raise WrapperError(f"a path may have {MOST_STEPS} steps that act, repeat or mark", 0)


def _unknown(kind: str, name: str, known: tuple[str, ...]) -> str:
    return f"there is no {kind} '{name}'.{suggestion(name, known)}".rstrip(".")


def _has_template(node: tree.Node) -> bool:
    match node:
        case tree.Star(_, least, most):
            return "$" in least + most
        case tree.Options(wait):
            return "$" in wait
    return False


def _fault(node: tree.Node, bound: bool) -> str | None:
    match node:
        case tree.Axis(axis) if axis not in AXES:
            return _unknown("axis", axis, AXES)
        case tree.Axis("style", test) if test.endswith(("*", ")")):
            return "expected the name of a CSS property after style::"
        case tree.Action(str(word)) if word not in KEYWORDS and not (bound and word == LEAVE):
            return _unknown("action", word, KEYWORDS)
        case tree.Action(tree.Number(digits)) if not digits.isdecimal():
            return "an option's index is a whole number"
        case tree.Doc(tree.Number()):
            return "expected an address in quotes"
        case tree.Options(wait) if wait:
            if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", wait) or float(wait) > MOST_WAIT:
                return f"wait takes up to {MOST_WAIT} seconds, not '{wait}'"
        case tree.Star():
            return _fault_of_star(node)
        case tree.Filter(source, qualifiers=qualifiers) if type_of(source) != NODES:
            return f"only nodes can take {'a predicate or marker' if qualifiers else 'a step'}"
        case tree.Operation(operands, ("|", *_)) if any(type_of(o) != NODES for o in operands):
            return "'|' joins only nodes"
        case tree.Call():
            return _fault_of_call(node)
        case tree.Path(steps):
            _refuse_markers_in_values(steps)
    return None


def _fault_of_star(star: tree.Star) -> str | None:
    bounds = [bound for bound in (star.least, star.most) if bound]
    if wrong := [bound for bound in bounds if not re.fullmatch("[0-9]{1,12}", bound)]:
        return f"a star's bound is a whole number, not '{wrong[0]}'"
    if int(star.least) > MOST_LOWER_BOUND:
        return f"a star's lower bound may be {MOST_LOWER_BOUND:,} at most"
    if len(bounds) == 2 and int(star.least) > int(star.most):
        return "the star's lower bound is above its upper one"
    return None if type_of(star.body) == NODES else "a star repeats a path"


def _fault_of_call(call: tree.Call) -> str | None:
    signature, count = FUNCTIONS[call.name], len(call.arguments)
    least, most = len(signature.required), len(signature.parameters)
    if not least <= count <= most:
        wanted = f"{least} to {most}" if least < most else least
        return f"{call.name}() takes {wanted} argument{'s' * (most != 1)}, not {count}"
    for argument, parameter in zip(call.arguments, signature.parameters, strict=False):
        if parameter == NODES != type_of(argument):
            return f"{call.name}() takes nodes, not a {type_of(argument)}"
    match call.name, call.arguments:
        case "replace" | "matches", (_, tree.Literal(pattern), *_) if "${" not in pattern:
            try:
                java_pattern(pattern)
            except WrapperError as error:
                return str(error)
        case "string-join", (_, _, tree.Literal(how)) if how not in JOINS and "${" not in how:
            return f"string-join() joins by one of {', '.join(JOINS)}"
        case "id", (argument,) if not tree.is_plain(argument):
            return "id() takes no path with an action, a star or a marker"
        case "dom-property", (tree.Path() | tree.Call() | tree.Operation(),):
            return "dom-property() takes a property's name in quotes"
    return None


def _refuse_markers_in_values(steps: tuple[tree.Step, ...]) -> None:
    """A marker in a predicate is a child of the last one before it, which a value cannot be."""
    last = None
    for step in steps:
        for qualifier in step.qualifiers:
            if isinstance(qualifier, tree.Marker):
                last = qualifier
            elif last and last.value is not None and tree.holds(qualifier, tree.Marker):
                raise WrapperError(f"the value '{last.name}' cannot hold markers", qualifier.at)


def _depth(node: tree.Node) -> int:
    below = max(map(_depth, tree.children(node)), default=0)
    own = sum(not tree.is_plain(s) for s in node.steps) if isinstance(node, tree.Path) else 0
    return own + below
