"""What the evaluator runs: a bound wrapper cut at its actions, stars and markers."""

from collections.abc import Callable
from dataclasses import dataclass

from deepcrawl.oxpath.evaluation.plain import Plain
from deepcrawl.oxpath.evaluation.view import View, XNode
from deepcrawl.oxpath.language import tree

Finder = Callable[[View, XNode], list[XNode]]


@dataclass(eq=False, slots=True)
class Select:
    path: tree.Path
    find: Finder
    optional: bool = False  # it is no news if it matches nothing
    following: Plan = ()
    leads_to_action: bool = False


@dataclass(eq=False, slots=True)
class Compound:
    """An XPath expression over the nodes that paths with actions or markers have reached."""

    plain: Plain
    paths: dict[str, Plan]  # by the variable that takes their nodes


@dataclass(eq=False, slots=True)
class Junction:
    """`and` or `or`, which stop at the first operand that decides."""

    decisive: bool
    operands: tuple[Condition, ...]


@dataclass(eq=False, slots=True)
class Mark:
    name: str
    value: Callable[[View, XNode], str] | Compound | None
    lasting: bool = True  # a predicate of a later step may give the record children


@dataclass(eq=False, slots=True)
class Test:
    condition: Condition
    optional: bool


@dataclass(eq=False, slots=True)
class Values:
    """`[path:<name=value>]`, the commonest predicate, which needs no walk of its own."""

    select: Select
    marks: tuple[tuple[str, Callable[[View, XNode], str]], ...]
    optional: bool


@dataclass(eq=False, slots=True)
class Ranked:
    """A positional predicate on a step that has acted or marked already."""

    step: Plan
    test: Test
    needs_all: bool
    reverse: bool
    limit: int | None  # no later position can pass
    kept: int | None  # how many of the last can pass


@dataclass(eq=False, slots=True)
class Act:
    step: tree.Action | tree.Doc
    following: Plan = ()  # all that is evaluated on its page, and beyond


@dataclass(eq=False, slots=True)
class Repeat:
    body: Plan
    least: int
    most: int | None


@dataclass(eq=False, slots=True)
class Branches:
    plans: tuple[Plan, ...]


Operator = Select | Mark | Test | Values | Ranked | Act | Repeat | Branches
Plan = tuple[Operator, ...]
Condition = Compound | Junction | Plan  # a plan holds if it reaches a node
