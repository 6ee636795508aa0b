"""One record as a small tree of blocks, lines and text, free of what is not shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from deepcrawl.results.document import Element
from deepcrawl.results.record import Record
from deepcrawl.results.text import BLOCKS, SILENT, is_hidden, stable_classes

TEXT, LINE, LABEL, FIELD, CELL = "#text", "#line", "#label", "#field", "#cell"
RECORD = "#record"
_DEEPEST = 40

Cut = Callable[[str], list[str]]
Source = tuple[Element | None, bool, int]  # an element, whether its tail, and which piece of that


@dataclass(slots=True, eq=False)
class Part:
    tag: str
    children: list[Part] = field(default_factory=list)
    raw: str = ""  # of a TEXT
    source: Source | None = None  # of a TEXT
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
            raws = (" " if leaf is None else leaf.raw for leaf in self.leaves())
            self._text = " ".join("".join(raws).split())
        return self._text

    def leaves(self) -> list[Part | None]:
        """Its pieces of text in order, with None at the edges of blocks."""
        if self.source is not None:
            return [self]
        inner = [leaf for child in self.children for leaf in child.leaves()]
        return [None, *inner, None] if self.block else inner

    def walk(self) -> Iterator[Part]:
        pending = [self]
        while pending:
            yield (part := pending.pop())
            pending += reversed(part.children)

    def words(self) -> list[Part]:
        """The pieces of text that are more than punctuation."""
        return [part for part in self.walk() if any(map(str.isalnum, part.raw))]


def parts_of(record: Record, cut: Cut) -> Part:
    """`cut` divides a text at its labels."""
    children = _texts(record.lead, None, False, cut)
    rest = record.elements
    if record.headings:
        cells = record.cells or list(rest[0])
        children += [_cell(c, name, cut) for c, name in zip(cells, record.headings, strict=True)]
        rest = [row for row in rest[1:] if row[0] not in cells]
    for element in rest:
        if element.tag not in SILENT:
            children.append(_part(element, cut, 0))
        if record.loose:
            children += _texts(element.tail, element, True, cut)
    return Part(RECORD, _in_lines(children), block=True)


def _texts(raw: str | None, element: Element | None, is_tail: bool, cut: Cut) -> list[Part]:
    pieces = enumerate(cut(raw)) if raw else ()
    return [Part(TEXT, raw=piece, source=(element, is_tail, at)) for at, piece in pieces if piece]


def _cell(element: Element, heading: str, cut: Cut) -> Part:
    cell = _part(element, cut, 0)
    cell.tag, cell.label, cell.block = CELL, heading, True
    # Tables that fold on small screens repeat the heading in each cell, in an element of its own.
    words = cell.words()
    if len(words) > 1 and words[0].raw.strip(" \n\t:") == heading:
        holder = words[0].source and words[0].source[0]
        if holder is not None and holder is not element and holder.get("class"):
            words[0].raw, words[0].source = "", None
    return cell


def _part(element: Element, cut: Cut, depth: int) -> Part:
    tag = element.tag
    children = _texts(element.text, element, False, cut)
    for child in element if depth < _DEEPEST else element.iterdescendants():
        if child.tag in SILENT or is_hidden(child):
            pass
        elif depth < _DEEPEST:
            children.append(_part(child, cut, depth + 1))
        else:
            children.append(Part(LINE, _texts(child.text, child, False, cut), block=True))
        children += _texts(child.tail, child, True, cut)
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
