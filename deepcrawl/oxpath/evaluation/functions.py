"""The extension functions, as lxml calls them."""

from collections.abc import Callable
from contextvars import ContextVar
from html import escape
from typing import Any, Protocol
from urllib.parse import urljoin

from lxml import etree

from deepcrawl.navigation.urls import without_secrets
from deepcrawl.oxpath.evaluation.view import View, XNode, is_element, markup, string_value
from deepcrawl.oxpath.language.checks import JOINS, NOT_TEXT
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.oxpath.language.strings import ON_STRINGS
from deepcrawl.results.document import Element
from deepcrawl.results.text import BLOCKS, collapse, shown


class Host(Protocol):
    def keep(self, view: View, suffix: str) -> str: ...
    def now(self) -> str: ...


# lxml calls back with no argument of ours.
VIEW: ContextVar[View] = ContextVar("view")
HOST: ContextVar[Host] = ContextVar("host")


def _on_element(name: str, give: Callable[[Element], str]) -> Callable[[list[XNode]], str]:
    def of_first(nodes: list[XNode]) -> str:
        if nodes and not is_element(nodes[0]):
            raise WrapperError(f"{name}() takes an element, not a text or an attribute")
        return give(nodes[0]) if nodes else ""

    return of_first


def _inner(element: Element) -> str:
    text = element.text or ""
    if element.tag in ("script", "style"):
        return text
    children = (markup(child) + escape(child.tail or "", quote=False) for child in element)
    return escape(text, quote=False) + "".join(children)


def _owner(node: XNode) -> Element:
    """The element that shows the node."""
    is_text = isinstance(node, str)
    owner = node.getparent() if is_text else node
    inside = is_element(owner) and not getattr(node, "is_tail", False)
    parent = owner if inside else owner.getparent()
    return VIEW.get().document.root if parent is None else parent


def _is_visible(nodes: list[XNode]) -> bool:
    if not nodes:
        return False
    looks = VIEW.get().looks_of(_owner(nodes[0]))
    return looks.displayed and (looks.sized or not is_element(nodes[0]))


def _is_field(nodes: list[Element]) -> bool:
    return (nodes[0].get("type") or "").lower() != "hidden" and VIEW.get().displays(nodes[0])


def _style(nodes: list[XNode], name: str) -> list[Element]:
    """A node for each element's computed value. lxml lets a function make only elements."""
    values = etree.Element("style")
    for element in filter(is_element, nodes):
        if value := VIEW.get().looks_of(element).styles.get(name):
            etree.SubElement(values, name.lstrip("-")).text = NOT_TEXT.sub("", value)
    return list(values)


def _property(name: str, nodes: list[XNode]) -> str:
    value = VIEW.get().looks_of(_owner(nodes[0])).properties.get(name)
    if value is None:
        raise WrapperError(f"a <{_owner(nodes[0]).tag}> has no DOM property '{name}'")
    return value


def _selected_text(start: list[XNode], end: list[XNode] | None = None) -> str:
    if not start or end == []:
        return ""
    first, last = start[0], end[0] if end else start[-1]
    around = [_owner(first), *_owner(first).iterancestors()]
    top = next(e for e in (_owner(last), *_owner(last).iterancestors()) if e in around)
    begin, stop = _edge(first, "start"), _edge(last, "end")
    pieces, selecting = [], False
    for event, node in etree.iterwalk(top, events=("start", "end", "comment")):
        holder = node if event == "start" else node.getparent()
        selecting |= (event, node) == begin
        if (event, node) == stop and not isinstance(last, str):
            break
        text = node.text if event == "start" else node.tail
        if selecting and holder is not None and VIEW.get().displays(holder):
            pieces.append("\n" * (node.tag in BLOCKS) + (text or "").replace("\n", " "))
        if (event, node) == stop:
            break
    return "\n".join(filter(None, map(collapse, "".join(pieces).split("\n"))))


def _edge(node: XNode, event: str) -> tuple[str, Element]:
    """The event of a walk at which a node starts or ends; a text goes with the one before it."""
    if isinstance(node, str):
        text: XNode = node
        node, event = text.getparent(), "end" if text.is_tail else "start"
    return event if is_element(node) else "comment", node


def _join(nodes: list[XNode], separator: str, how: str = "") -> str:
    if how and how not in JOINS:
        raise WrapperError(f"string-join() joins by one of {', '.join(JOINS)}")
    of_texts: dict[str, Callable[[str], str]]
    of_texts = {"": str, "normalize-space": collapse, "qualify-url": _qualified}
    if convert := of_texts.get(how):
        return separator.join(convert(string_value(node, VIEW.get())) for node in nodes)
    return separator.join(_ON_PAGES[how]([n]) if is_element(n) else markup(n) for n in nodes)


def _qualified(reference: str) -> str:
    try:
        return urljoin(VIEW.get().document.base_url, reference.strip()) if reference else ""
    except ValueError:
        return reference


_ON_PAGES: dict[str, Callable[..., Any]] = {
    "current-url": lambda: VIEW.get().document.url,
    "qualify-url": _qualified,
    "public-url": lambda reference: without_secrets(_qualified(reference)),
    "page-content": lambda: VIEW.get().html,
    "innerhtml": _on_element("innerhtml", _inner),
    "outerhtml": _on_element("outerhtml", markup),
    "to-xml": lambda nodes: markup(nodes[0], "xml") if nodes else "",
    "shown-text": _on_element("shown-text", shown),
    "select-text": _selected_text,
    "dom-property": _property,
    "is-visible": _is_visible,
    "is-invisible": lambda nodes: not _is_visible(nodes),
    "string-join": _join,
    "screenshot": lambda: HOST.get().keep(VIEW.get(), ".png"),
    "save-page": lambda: HOST.get().keep(VIEW.get(), ".html"),
    "now": lambda: HOST.get().now(),
    # What the syntax is translated to.
    "field": _is_field,
    "style": _style,
    "has-word": lambda text, word: word in text.split(),
    "normalize-space": collapse,
}


def lxml_name(name: str) -> str:
    return f"oxpath-{name.replace(':', '-')}"


def _for_lxml(function: Callable[..., Any]) -> Callable[..., Any]:
    def called(_: object, *arguments: Any) -> Any:
        result = function(*arguments)
        return NOT_TEXT.sub("", result) if isinstance(result, str) else result

    return called


EXTENSION_TABLE = {(None, lxml_name(n)): _for_lxml(f) for n, f in (ON_STRINGS | _ON_PAGES).items()}
