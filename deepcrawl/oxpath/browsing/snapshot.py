"""The browser's live document as a tree for lxml, with what the wrapper asks about its looks."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import orjson
from lxml import etree
from playwright.async_api import Frame

from deepcrawl.oxpath.evaluation.comments import comment
from deepcrawl.oxpath.evaluation.view import Looks
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import NOT_TEXT
from deepcrawl.results.document import Document, Element

_NOTE = """xpath => {
  const found = document.evaluate(xpath, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE);
  const element = document[Symbol.for("oxpath.acted")] = found.singleNodeValue;
  if (!element) return null;
  // A new tab may open after the wait for it has ended, so its page is kept in this one.
  for (const opener of document.querySelectorAll("[target=_blank i], [target=_new i]")) {
    if (opener.localName === "base" || opener.contains(element)) opener.removeAttribute("target");
  }
  const boxes = element.getClientRects();
  return boxes.length > 0 && element.checkVisibility({ visibilityProperty: true });
}"""
_VISUAL = ("is-visible", "is-invisible", "select-text", "field()")


@dataclass(frozen=True, slots=True)
class Snapshot:
    document: Document
    looks: dict[Element, Looks]
    encoding: str
    known: bool  # it is still the document that was acted in
    acted: Element | None


def questions_of(expression: tree.Expression) -> dict[str, Any]:
    """What a snapshot has to say about each element."""
    styles, properties, visibility = set(), set(), False
    for node in tree.descendants(expression):
        match node:
            case tree.Axis("style", name):
                styles.add(name)
            case tree.Call("dom-property", (tree.Literal(name) | tree.Number(name),)):
                properties.add(name)
            case tree.Call(name) | tree.Axis(_, name):
                visibility |= name in _VISUAL
    return {"visibility": visibility, "styles": sorted(styles), "properties": sorted(properties)}


async def note_target(frame: Frame, xpath: str) -> bool | None:
    """Have the next snapshot point out this element. Whether it shows; None if it is gone."""
    shows: bool | None = await frame.evaluate(_NOTE, xpath)
    return shows


async def take_snapshot(frame: Frame, questions: dict[str, Any]) -> Snapshot:
    return read_snapshot(await frame.evaluate(snapshot_script(), questions))


def read_snapshot(text: str) -> Snapshot:
    taken = orjson.loads(text)
    nodes, looks = _built(taken["nodes"])
    document = Document(taken["url"], taken["base"], nodes[0].get("lang") or "", nodes[0])
    acted = None if taken["acted"] is None else nodes[taken["acted"]]
    return Snapshot(document, looks, taken["encoding"], taken["known"], acted)


@cache
def snapshot_script() -> str:
    return (files(__package__) / "snapshot.js").read_text(encoding="utf-8")


def _built(listed: list[Any]) -> tuple[list[Any], dict[Element, Looks]]:
    # In an HTML document lxml takes names such as "@click" and "o:p".
    root = etree.fromstring("<html></html>", etree.HTMLParser())
    nodes: list[Any] = []
    looks = {}
    for parent, name, content, *seen in listed:
        node = None
        if name == "#comment":
            node = comment(content)
            nodes[parent].append(node)
        elif name.startswith("#"):
            _add_text(nodes[parent], NOT_TEXT.sub("", content))
        else:
            node = _child(nodes[parent], name) if nodes else root
            for key, value in content:
                with suppress(ValueError):  # a name that only a typing error makes
                    node.set(key, NOT_TEXT.sub("", value))
            if seen[0]:
                looks[node] = Looks(*seen[0])
        nodes.append(node)
    return nodes, looks


def _child(parent: Element, name: str) -> Element:
    try:
        return etree.SubElement(parent, name)
    except ValueError:
        return etree.SubElement(parent, "unknown")


def _add_text(parent: Element, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text
