"""One record's stretch of a page, before it is cut into cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from deepcrawl.results.document import Element
from deepcrawl.results.text import collapse, shown, stable_classes

INNER = ">"  # starts a marker that is an `inner_dress`, and no class


@dataclass(slots=True, eq=False)
class Record:
    elements: list[Element]
    loose: bool = False  # the text after each element is the record's too
    lead: str = ""  # text before the first element
    headings: tuple[str, ...] = ()  # when the first element is a row under headings
    cells: Sequence[Element] = ()  # one for each heading, unless they are just the row's children

    def text(self) -> str:
        pieces = (f"{shown(e)} {(self.loose and e.tail) or ''}" for e in self.elements)
        return collapse(" ".join((self.lead, *pieces)))


def dress_of(element: Element) -> str:
    """Its tag and first class: enough to tell the siblings of one record apart."""
    return ".".join((element.tag, *stable_classes(element.get("class") or "")[:1]))


def inner_dress(element: Element) -> str:
    """What tells a row that has no class from the next: its cells, and whether it has a link."""
    linked = next(element.iter("a"), None) is not None
    return INNER + " ".join(map(dress_of, islice(element, 8))) + " a" * linked
