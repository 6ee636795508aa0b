"""A page at one moment, and its nodes."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lxml import etree

from deepcrawl.results.document import Document, Element
from deepcrawl.results.text import is_hidden

# An element or comment; lxml's string for a text or an attribute; or ROOT.
XNode = Any
ROOT = None  # the document node, which lxml has no object for

_STYLED = etree.XPath(
    "boolean(//style | //link[contains(translate(@rel, 'S', 's'), 'stylesheet')])"
)
_FLEETING = re.compile(
    r"<(?:script\b.*?</script|meta\b[^>]*|input\b[^>]*hidden[^>]*|!--.*?--)>| nonce=\"[^\"]*\"",
    re.DOTALL,
)
STRING_VALUE = etree.XPath("string()", smart_strings=False, regexp=False)


class NeedsBrowserError(Exception):
    """Only a rendered page can answer."""


@dataclass(frozen=True, slots=True)
class Looks:
    """What a browser says about one element."""

    displayed: bool
    sized: bool
    styles: Mapping[str, str]
    properties: Mapping[str, str]


@dataclass(eq=False)
class View:
    """It never changes, so evaluation can return to it after the browser has moved on."""

    document: Document
    looks: Mapping[Element, Looks] | None = None  # None: it was not rendered

    @cached_property
    def html(self) -> str:
        return markup(self.document.root)

    @cached_property
    def mark(self) -> int:
        """Equal for two pages with the same content, whatever their address and tokens."""
        return hash(_FLEETING.sub("", self.html))

    def looks_of(self, element: Element) -> Looks:
        if self.looks is None:
            raise NeedsBrowserError
        return self.looks[element]

    def displays(self, element: Element) -> bool:
        if self.looks is not None or self._styled:
            return self.looks_of(element).displayed
        return not any(map(_hides, (element, *element.iterancestors())))

    def in_order(self, nodes: list[XNode]) -> list[XNode]:
        """Each node once, in document order."""
        return sorted({identity(node): node for node in nodes}.values(), key=self._rank)

    @cached_property
    def _styled(self) -> bool:
        return bool(_STYLED(self.document.root))

    @cached_property
    def _ranks(self) -> dict[tuple[str, Element], int]:
        walk = etree.iterwalk(self.document.root, events=("start", "end", "comment"))
        return {pair: rank for rank, pair in enumerate(walk)}

    def _rank(self, node: XNode) -> tuple[int, int]:
        if node is ROOT:
            return -2, 0
        is_text = isinstance(node, str)
        owner = node.getparent() if is_text else node
        event = "end" if is_text and node.is_tail else "start"
        rank = self._ranks.get((event if is_element(owner) else "comment", owner), -1)
        return rank, is_text + (is_text and not node.is_attribute)


def is_element(node: XNode) -> bool:
    return isinstance(getattr(node, "tag", None), str)


def identity(node: XNode) -> Hashable:
    if isinstance(node, str):
        text: XNode = node
        return text.getparent(), text.attrname, text.is_tail
    return (node,)


def place_of(element: Element) -> str:
    """A path by position alone, which holds in the browser's tree as in ours."""
    line = (*reversed([*element.iterancestors()]), element)
    return "".join(f"/*[{sum(1 for _ in e.itersiblings('*', preceding=True)) + 1}]" for e in line)


def string_value(node: XNode, view: View) -> str:
    if isinstance(node, str):
        return str(node)
    element = view.document.root if node is ROOT else node
    return str(STRING_VALUE(element)) if len(element) else element.text or ""


def markup(node: XNode, method: str = "html") -> str:
    if isinstance(node, str):
        return str(node)
    return etree.tostring(node, method=method, encoding="unicode", with_tail=False)


def _hides(element: Element) -> bool:
    parent = element.getparent()
    folded = parent is not None and parent.tag == "details" and parent.get("open") is None
    closed = element.tag == "dialog" and element.get("open") is None
    unseen = element.tag in ("head", "script", "style", "datalist")
    return is_hidden(element) or unseen or closed or (folded and element.tag != "summary")
