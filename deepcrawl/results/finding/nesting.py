"""A tag that a site forgets to close puts each record inside the one before."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

from deepcrawl.results.document import Document, Element
from deepcrawl.results.record import dress_of

_LONG_CHAIN = 4  # links, from which they need not be exactly alike


def unclosed_dresses(root: Element) -> set[str]:
    """The tags, with their first class, that make chains of records."""
    lengths: dict[Element, int] = {}
    dresses = set()
    for element in root.iter():
        if (inner := _swallowed(element)) is not None:
            lengths[inner] = lengths.get(element, 1) + 1
            if lengths[inner] >= _LONG_CHAIN or _are_twins(element, inner):
                dresses.add(dress_of(element))
    return dresses


def _are_twins(outer: Element, inner: Element) -> bool:
    own = [dress_of(child) for child in outer if child is not inner]
    return len(own) > 2 and own == [dress_of(child) for child in inner]


def closed(document: Document, dresses: Collection[str]) -> Document:
    """A copy in which the links of such chains are siblings."""
    root = deepcopy(document.root)
    named = root.iter(*{dress.partition(".")[0] for dress in dresses})
    chains: dict[Element, list[Element]] = {}  # by their innermost link so far
    for element in named:
        if dress_of(element) in dresses and (inner := _swallowed(element)) is not None:
            chains[inner] = chains.pop(element, [element])
            chains[inner].append(inner)
    for first, *links in chains.values():
        for link in reversed(links):  # from the inside, so that each moves only its own content
            first.addnext(link)
    return replace(document, root=root)


def _swallowed(element: Element) -> Element | None:
    """Its last child, if that is another of its kind and begins the same way."""
    if len(element) < 2:
        return None
    inner = element[-1]
    if inner.tag != element.tag or not len(inner) or (inner.tail or "").strip():
        return None
    same = dress_of(inner) == dress_of(element) and dress_of(inner[0]) == dress_of(element[0])
    return inner if same and element[0].tag != element.tag else None
