"""The syntax tree. Until it is bound, any of its strings may hold `${name}` templates."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True, slots=True)
class Node:
    at: int = field(default=0, compare=False, repr=False, kw_only=True)  # offset in the source


@dataclass(frozen=True, slots=True)
class Literal(Node):
    text: str


@dataclass(frozen=True, slots=True)
class Number(Node):
    digits: str


@dataclass(frozen=True, slots=True)
class Variable(Node):
    name: str


@dataclass(frozen=True, slots=True)
class Template(Node):
    """`${name}` outside a string: a number if its value reads as one, else a string."""

    name: str


@dataclass(frozen=True, slots=True)
class Call(Node):
    name: str
    arguments: tuple[Expression, ...] = ()


@dataclass(frozen=True, slots=True)
class Operation(Node):
    """Operands joined from the left by operators of one precedence."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Negation(Node):
    operand: Expression
    signs: int = 1


@dataclass(frozen=True, slots=True)
class Predicate(Node):
    condition: Expression
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Selector(Node):
    sign: str  # "." for a class, "#" for an id
    name: str


@dataclass(frozen=True, slots=True)
class Marker(Node):
    name: str
    value: Expression | None = None  # None marks a record
    types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Options(Node):
    wait: str = ""  # seconds
    noback: bool = False
    pick: bool = False
    blur: bool = False


@dataclass(frozen=True, slots=True)
class Step(Node):
    qualifiers: tuple[Qualifier, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True, slots=True)
class Axis(Step):
    axis: str
    test: str  # a name, "*", or a kind such as "text()" and "field()"


@dataclass(frozen=True, slots=True)
class Doc(Step):
    url: Expression
    options: Options = Options()


@dataclass(frozen=True, slots=True)
class Action(Step):
    what: str | Expression  # an event's keyword, or the value to fill in
    absolute: bool = False
    options: Options = Options()


@dataclass(frozen=True, slots=True)
class Star(Step):
    body: Expression
    least: str = "0"
    most: str = ""


@dataclass(frozen=True, slots=True)
class Filter(Step):
    """An expression as a path's first step."""

    source: Expression


@dataclass(frozen=True, slots=True)
class Path(Node):
    steps: tuple[Step, ...]
    absolute: bool = False


Qualifier = Predicate | Selector | Marker
Expression = Literal | Number | Variable | Template | Call | Operation | Negation | Path

ANY_DEPTH = Axis("descendant-or-self", "node()")  # what `//` stands for
SELF = Axis("self", "node()")
# From the loosest binding to the tightest; a minus sign stands between the last two.
PRECEDENCE = (
    ("or",),
    ("and",),
    ("=", "!=", "~=", "#="),
    ("<", "<=", ">", ">="),
    ("+", "-"),
    ("*", "div", "mod"),
    ("|",),
)


def parts(node: Node) -> Iterator[tuple[str, Any]]:
    return ((part.name, getattr(node, part.name)) for part in fields(node))


def children(node: Node) -> Iterator[Node]:
    for _, value in parts(node):
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield child


def descendants(node: Node) -> Iterator[Node]:
    """The node and everything in it."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed([*children(node)])


def holds(node: Node, *kinds: type[Node]) -> bool:
    return any(isinstance(inner, kinds) for inner in descendants(node))


def is_plain(node: Node) -> bool:
    """Whether one XPath evaluation on one page says all about it."""
    return not holds(node, Doc, Action, Star, Marker)


def is_union(node: Node) -> bool:
    return isinstance(node, Operation) and node.operators[0] == "|"
