"""Evaluating what takes no action and extracts nothing, from any kind of node."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lxml import etree

from deepcrawl.oxpath.evaluation.functions import EXTENSION_TABLE, VIEW
from deepcrawl.oxpath.evaluation.translation import Translator
from deepcrawl.oxpath.evaluation.view import ROOT, View, XNode, identity, is_element
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.results.document import Element

_UPWARD = ("self", "parent", "ancestor", "ancestor-or-self", "descendant-or-self")


class Plain:
    def __init__(self, expression: tree.Expression, *, folds_spaces: bool = False) -> None:
        self.expression = expression
        self._folds_spaces = folds_spaces
        self._by_origin: dict[str, etree.XPath] = {}
        self._gives_root = Plain(_finds_root(expression)) if _may_give_root(expression) else None
        self._from_element = self._compiled(".")

    def __call__(self, view: View, node: XNode, **variables: Any) -> Any:
        VIEW.set(view)
        try:
            if type(node) is Element:
                result: Any = self._from_element(node, **variables)
            else:
                element, origin, place = _addressed(node, view)
                result = self._compiled(origin)(element, place=place, **variables)
        except etree.XPathError as error:
            raise WrapperError(f"this cannot be evaluated: {error}", self.expression.at) from None
        except WrapperError as error:
            raise WrapperError(str(error), self.expression.at) from None
        if self._gives_root and self._gives_root(view, node, **variables):
            return [ROOT, *result]
        return result

    def _compiled(self, origin: str) -> etree.XPath:
        if origin not in self._by_origin:
            text = Translator(origin, self._folds_spaces).text(self.expression)
            try:
                self._by_origin[origin] = _compile(text)
            except etree.XPathError:
                raise WrapperError("this is more than XPath can take", self.expression.at) from None
        return self._by_origin[origin]


@lru_cache(maxsize=1024)
def _compile(text: str) -> etree.XPath:
    extensions = EXTENSION_TABLE if "oxpath-" in text else None
    return etree.XPath(text, extensions=extensions, regexp=False)


def _addressed(node: XNode, view: View) -> tuple[Element, str, Any]:
    """An element, and the path from it to the node, with that path's `$place`."""
    if node is ROOT:
        return view.document.root, "/", 0
    if is_element(node):
        return node, ".", 0
    if not isinstance(node, str):  # a comment
        before = sum(not is_element(other) for other in node.itersiblings(preceding=True))
        if (parent := node.getparent()) is None:
            return view.document.root, "/comment()[$place]", before + 1
        return parent, "comment()[$place]", before + 1
    text: XNode = node
    if text.is_attribute:
        return text.getparent(), "@*[name() = $place]", text.attrname
    element, origin, place = _addressed(text.getparent(), view)
    axis = "following-sibling" if text.is_tail else "child"
    return element, f"{origin}/{axis}::node()[1]", place


def _may_give_root(expression: tree.Expression) -> bool:
    match expression:
        case tree.Operation(operands, ("|", *_)):
            return any(map(_may_give_root, operands))
        case tree.Path((*_, tree.Filter(source))):
            return _may_give_root(source)
        case tree.Path((*_, tree.Axis(axis, test))):
            return test == "node()" and axis in _UPWARD
    return isinstance(expression, tree.Path)


def _finds_root(expression: tree.Expression) -> tree.Expression:
    orphan = tree.Call("not", (tree.Path((tree.Axis("parent", "node()"),)),))
    roots = tree.Filter(expression, qualifiers=(tree.Predicate(orphan),))
    return tree.Call("boolean", (tree.Path((roots,)),), at=expression.at)


@dataclass(frozen=True, slots=True)
class Closure:
    """A star whose path stays inside one page."""

    branches: tuple[Selection, ...]
    least: int
    most: int | None

    def __call__(self, view: View, nodes: list[XNode]) -> list[XNode]:
        reached: dict[Any, XNode] = {}
        count = 0
        while nodes:
            if count >= self.least:
                nodes = [node for node in nodes if identity(node) not in reached]
                reached |= {identity(node): node for node in nodes}
            if count == self.most:
                break
            further = (found for b in self.branches for node in nodes for found in b(view, node))
            nodes, count = list({identity(node): node for node in further}.values()), count + 1
        return view.in_order(list(reached.values()))


@dataclass(frozen=True, slots=True)
class Selection:
    """Steps that are evaluated a set at a time, so that no node comes twice."""

    stages: tuple[Plain | Closure, ...]

    def __call__(self, view: View, node: XNode) -> list[XNode]:
        nodes = [node]
        for stage in self.stages:
            if isinstance(stage, Closure):
                nodes = stage(view, nodes)
            elif len(nodes) == 1:
                nodes = stage(view, nodes[0])
            else:
                nodes = view.in_order([found for node in nodes for found in stage(view, node)])
        return nodes
