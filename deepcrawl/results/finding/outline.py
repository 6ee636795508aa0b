"""A page's elements with the measures that record finding needs, gathered in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from deepcrawl.results.document import Element, input_type
from deepcrawl.results.text import HEADINGS, SILENT, hint_set, hints, seems_hidden, stable_classes

EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "wbr"})
_MOST_FEATURES = 300
# What the markup calls a part of the page, as bits.
FURNITURE, ASIDE, HIDDEN, RESULTS, MAIN, PAGER, CAROUSEL = 1, 2, 4, 8, 16, 32, 64
_ZONE_TAGS = {
    "nav": FURNITURE,
    "footer": FURNITURE,
    "header": FURNITURE,
    "aside": ASIDE,
    "main": MAIN,
}
_ZONE_HINTS = (
    (FURNITURE, "furniture_hints"),
    (ASIDE, "aside_hints"),
    (ASIDE, "advert_hints"),
    (RESULTS, "result_hints"),
    (MAIN, "main_hints"),
    (CAROUSEL, "carousel_hints"),
    (PAGER, "pager_hints"),
)


@dataclass(slots=True, eq=False)
class Node:
    element: Element
    tag: str
    classes: tuple[str, ...]
    parent: Node | None
    path: int  # equal for nodes with the same tags above them
    children: list[Node] = field(default_factory=list)
    offset: int = 0  # characters of the page's text before it
    size: int = 0  # characters of text
    tail: int = 0  # characters between it and the next element
    linked: int = 0  # characters inside links
    runs: int = 0  # separate pieces of text
    links: int = 0
    images: int = 0
    fields: int = 0  # form controls that take input
    headings: int = 0
    shape: set[str] = field(default_factory=set)  # the tags and classes inside it
    zone: int = 0

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent


def outline(root: Element) -> list[Node]:
    """The nodes in document order, the root first."""
    nodes: list[Node] = []
    open_nodes: list[Node] = []
    paths: dict[tuple[int, str], int] = {}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            _close(open_nodes.pop())
            continue
        parent = open_nodes[-1] if open_nodes else None
        path = paths.setdefault((parent.path if parent else -1, element.tag), len(paths))
        node = Node(element, element.tag, stable_classes(element.get("class") or ""), parent, path)
        node.offset = parent.offset + parent.size if parent else 0
        nodes.append(node)
        open_nodes.append(node)
        if node.tag in SILENT:
            walk.skip_subtree()
        else:
            node.size = _length(element.text)
            node.runs = node.size > 1
    _mark_zones(nodes)
    return nodes


def _length(text: str | None) -> int:
    return len(" ".join(text.split())) if text else 0


def _close(node: Node) -> None:
    tag, element, parent = node.tag, node.element, node.parent
    if tag == "a" and element.get("href") is not None:
        node.links += 1
        node.linked = node.size
    elif tag == "img":
        node.images += 1
    elif tag in HEADINGS:
        node.headings += node.size > 0
    elif tag in ("select", "textarea", "input"):
        node.fields += input_type(element) not in ("hidden", "submit", "button", "image")
    if parent is None:
        return
    node.tail = _length(element.tail)
    parent.children.append(node)
    parent.size += node.tail
    parent.runs += node.tail > 1
    parent.size += node.size
    parent.linked += node.linked
    parent.runs += min(node.runs, 1) if tag in HEADINGS else node.runs
    parent.links += node.links
    parent.images += node.images
    parent.fields += node.fields
    parent.headings += node.headings
    if len(parent.shape) < _MOST_FEATURES and (node.size or node.images or tag in ("td", "br")):
        parent.shape |= node.shape
        if tag not in EMPHASIS:
            parent.shape.add(f"{parent.tag if parent.tag not in EMPHASIS else ''}>{tag}")
            if node.classes:
                parent.shape.add(f"{tag}.{node.classes[0]}")


def _mark_zones(nodes: list[Node]) -> None:
    whole = nodes[0].size or 1
    for node in nodes[1:]:
        assert node.parent is not None
        zone = node.parent.zone
        if node.tag != "body" and (node.size or node.images):
            own = _own_zone(node)
            # "has-sidebar" and the like name wrappers of the whole page.
            if node.size > 0.7 * whole and node.tag not in ("nav", "footer", "ul"):
                own &= ~(FURNITURE | ASIDE | PAGER | CAROUSEL)
            wordy = node.size > 0.12 * whole and node.linked < 0.4 * node.size
            if wordy and not _is_footer(node):
                own &= ~FURNITURE  # menus are links
            if node.tag == "main":
                zone &= HIDDEN
            if node.tag in ("table", "article") or own & RESULTS:
                zone &= ~PAGER
            zone |= own
        node.zone = zone


def _is_footer(node: Node) -> bool:
    return "footer" in (node.tag, node.element.get("id"), *node.classes)


def _own_zone(node: Node) -> int:
    zone = _ZONE_TAGS.get(node.tag, 0)
    if node.element.keys():
        words = hints(node.element)
        for flag, name in _ZONE_HINTS:
            if not words.isdisjoint(hint_set(name)):
                zone |= flag
        if seems_hidden(node.element):
            zone |= HIDDEN
    return zone
