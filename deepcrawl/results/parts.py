"""One record as a small tree of blocks, lines and text, free of what is not shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from deepcrawl.results.document import Element
from deepcrawl.results.locator import Record
from deepcrawl.results.text import BLOCKS, SILENT, is_hidden, shown, stable_classes

TEXT, LINE, LABEL, FIELD, CELL = "#text", "#line", "#label", "#field", "#cell"
IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_DEEPEST = 40


@dataclass(slots=True, eq=False)
class Part:
    tag: str
    children: list[Part] = field(default_factory=list)
    raw: str = ""  # of a TEXT
    element: Element | None = None
    block: bool = False
    label: str = ""  # of a LABEL, a FIELD or a CELL
    _text: str | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return () if self.element is None else stable_classes(self.element.get("class") or "")

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = " ".join("".join(self._raws()).split())
        return self._text

    def _raws(self) -> Iterator[str]:
        if self.block:
            yield " "
        yield self.raw
        for child in self.children:
            yield from child._raws()
        if self.block:
            yield " "

    def walk(self) -> Iterator[Part]:
        yield self
        for child in self.children:
            yield from child.walk()

    def words(self) -> list[Part]:
        """The pieces of text that are more than punctuation."""
        return [p for p in self.walk() if p.tag == TEXT and any(map(str.isalnum, p.raw))]


def parts_of(record: Record) -> Part:
    children = []
    for index, piece in enumerate(record.pieces):
        if isinstance(piece, str):
            children.append(Part(TEXT, raw=piece))
        elif index < len(record.headings):
            children.append(_cell(piece, record.headings[index]))
        elif piece.tag not in SILENT:
            children.append(_part(piece, 0))
    return Part("#record", _in_lines(children), block=True)


def _cell(element: Element, heading: str) -> Part:
    cell = _part(element, 0)
    cell.tag, cell.label = CELL, heading
    if not cell.text and (said := unwritten_text(element)):
        cell.children.append(Part(LINE, [Part(TEXT, raw=said)], block=True))
        cell._text = None
    return cell


def unwritten_text(cell: Element) -> str:
    """What a cell with no text says by an icon or by the value in a box."""
    for element in cell.iter("img", "input"):
        if element.tag == "img" and (said := element.get("alt") or element.get("title")):
            return said
        if element.tag == "input" and element.get("type", "text") in ("text", "number"):
            return element.get("value") or ""
    return ""


def _part(element: Element, depth: int) -> Part:
    tag = element.tag
    if depth > _DEEPEST:
        return Part(tag, [Part(TEXT, raw=f" {shown(element)} ")], element=element)
    children = [Part(TEXT, raw=element.text)] if element.text else []
    if tag == "meta" and element.get("itemprop"):
        return Part(tag, element=element)
    for child in element:
        if child.tag not in SILENT and not is_hidden(child):
            children.append(_part(child, depth + 1))
        if child.tail:
            children.append(Part(TEXT, raw=child.tail))
    block = tag in BLOCKS or any(child.block for child in children)
    return Part(tag, _in_lines(children) if block else children, element=element, block=block)


def _in_lines(children: list[Part]) -> list[Part]:
    """Blocks as they are, and each run of inline parts as a LINE."""
    arranged: list[Part] = []
    run: list[Part] = []
    for child in (*children, None):
        if child is not None and not child.block:
            run.append(child)
            continue
        if any(part.tag != TEXT or not part.raw.isspace() for part in run):
            arranged.append(Part(LINE, run, block=True))
        run = []
        if child is not None and child.tag not in ("br", "hr"):
            arranged.append(child)
    return arranged


def link_of(part: Part) -> str:
    href = part.element.get("href") if part.tag == "a" and part.element is not None else None
    return href if href and not href.startswith("#") else ""


def image_of(part: Part) -> str:
    if part.tag != "img" or part.element is None:
        return ""
    return next(filter(None, map(part.element.get, IMAGE_SOURCES)), "")
