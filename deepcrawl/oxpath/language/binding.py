"""Giving variables and templates their values, in the tree: a value cannot become syntax."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast
from urllib.parse import quote

from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import LEAVE, NOT_TEXT, check
from deepcrawl.oxpath.language.errors import WrapperError

Value = str | int | float | bool

_TEMPLATE = re.compile(r"\$\{([\w.-]+)\}")
_NUMBER = re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
_NAME = re.compile(r"[^\W\d][\w.-]*(?::[^\W\d][\w.-]*)?")


def variables(expression: tree.Expression) -> tuple[str, ...]:
    """The names that need a value, in the order of their first use."""
    names: list[str] = []
    for node in tree.descendants(expression):
        if isinstance(node, tree.Variable | tree.Template):
            names.append(node.name)
        names += _templates(node)
    return tuple(dict.fromkeys(names))


def only_fills(expression: tree.Expression, name: str) -> bool:
    """Whether the variable is used only as `{$name}`."""
    nodes, variable = list(tree.descendants(expression)), tree.Variable(name)
    filled = sum(isinstance(node, tree.Action) and node.what == variable for node in nodes)
    templates = any(node == tree.Template(name) or name in _templates(node) for node in nodes)
    return filled == nodes.count(variable) and not templates


def _templates(node: tree.Node) -> list[str]:
    texts = (value for _, value in tree.parts(node) if isinstance(value, str))
    return [name for text in texts for name in _TEMPLATE.findall(text)]


def bind(expression: tree.Expression, values: Mapping[str, Value]) -> tree.Expression:
    for name in variables(expression):
        if name not in values:
            raise WrapperError(f"The variable '{name}' has no value.")
        if NOT_TEXT.search(str(values[name])):
            raise WrapperError(f"The value of '{name}' holds a control character.")
    bound = cast("tree.Expression", _bound(expression, values))
    check(bound, bound=True)
    return bound


def _bound(node: Any, values: Mapping[str, Value]) -> Any:
    match node:
        case tuple():
            return tuple(_bound(part, values) for part in node)
        case str():
            return _TEMPLATE.sub(lambda m: str(values[m[1]]), node)
        case tree.Variable(name):
            return _constant(values[name], node.at, numeric=not isinstance(values[name], str))
        case tree.Template(name):
            return _constant(values[name], node.at, numeric=True)
        case tree.Node():
            parts = {name: _bound(part, values) for name, part in tree.parts(node)}
            return replace(node, **parts | _special_parts(node, parts, values))
    return node


def _special_parts(
    node: tree.Node, parts: dict[str, Any], values: Mapping[str, Value]
) -> dict[str, Any]:
    match node:
        case tree.Doc(tree.Literal(url) as literal):
            address = _address(url, values)
            if is_file(address) and not is_file(url):
                raise WrapperError("only the wrapper itself can say file:, not a value", node.at)
            return {"url": replace(literal, text=address)}
        case tree.Doc(tree.Variable(name) | tree.Template(name)):
            return _special_parts(replace(node, url=tree.Literal(f"${{{name}}}")), parts, values)
        case tree.Action(tree.Variable(name)):
            text = str(values[name])
            return {"what": tree.Literal(text, at=node.at) if text else LEAVE}
        case tree.Action(tree.Template(name)) if not str(values[name]).isdecimal():
            return {"what": tree.Literal(str(values[name]), at=node.at)}
        case tree.Axis() | tree.Marker() if _templates(node):
            name = parts["test" if isinstance(node, tree.Axis) else "name"]
            if not _NAME.fullmatch(name):
                raise WrapperError(f"'{name}' is not a name", node.at)
        case tree.Star(_, least, most) if not parts["least"] or (most and not parts["most"]):
            raise WrapperError(f"the bound {most or least} has no value", node.at)
    return {}


def _constant(value: Value, at: int, *, numeric: bool) -> tree.Expression:
    if isinstance(value, bool):
        return tree.Call(str(value).lower(), at=at)
    text = f"{value:f}" if isinstance(value, float) and "e" in str(value) else str(value)
    if not (numeric and _NUMBER.fullmatch(text)):
        return tree.Literal(text, at=at)
    number = tree.Number(text.lstrip("-"), at=at)
    return tree.Negation(number, at=at) if text[0] == "-" else number


def is_file(url: str) -> bool:
    return url.lower().startswith("file:")


def _address(url: str, values: Mapping[str, Value]) -> str:
    """A parameter's value is encoded, so that it cannot add parameters."""

    def fill(template: re.Match[str]) -> str:
        query = url[: template.start()].partition("?")[2]
        text = str(values[template[1]])
        return quote(text, safe="") if "=" in query.rpartition("&")[2] else text

    return _TEMPLATE.sub(fill, url)
