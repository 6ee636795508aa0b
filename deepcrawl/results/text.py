"""The text that elements show, as far as markup alone can tell."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import islice

from lxml import etree

from deepcrawl.lexicon import fold, table
from deepcrawl.results.document import Element

BLOCKS = frozenset(table("results")["block_tags"])
SILENT = frozenset(table("results")["silent_tags"])
COLONS = (":", "：")
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDING_CLASSES = frozenset(table("results")["hiding_classes"])
# Classes that name a record's subject, or what an element has or lacks, not what it is.
_ABOUT_OTHERS = re.compile(
    r"(?<!\S)(?:category|tag|product_cat|product_tag|has|not|with|without)-\S+"
)
_STRIPE = re.compile(r"(?<=[-_])(?:odd|even)$")
_SERIAL = re.compile(r"\d{3,}")
_SHOWN_WHEN_WIDE = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?!hidden)")


def collapse(text: str) -> str:
    return " ".join(text.split())


def is_hidden(element: Element) -> bool:
    style = element.get("style")
    if style is not None and _HIDING_STYLE.search(style):
        return True
    return element.get("hidden") is not None


def seems_hidden(element: Element) -> bool:
    """Hidden for certain, or by a class that conventionally hides."""
    return is_hidden(element) or _class_hides(element.get("class") or "")


@lru_cache(maxsize=4096)
def _class_hides(classes: str) -> bool:
    return not (_HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWN_WHEN_WIDE.search(classes))


def shown(element: Element) -> str:
    """The element's text on one line."""
    if not len(element):
        return " ".join((element.text or "").split())
    return " ".join(text for text, _ in lines(element, by_class=False))


def shown_briefly(element: Element, most: int) -> str:
    """The element's text, or "" when that is longer than `most`, at a cost that `most` bounds."""
    if next(islice(element.iter(), most, None), None) is not None:
        return ""
    text = shown(element)
    return text if len(text) <= most else ""


def lines(
    top: Element, skipped: Container[Element] = (), by_class: bool = True
) -> Iterator[tuple[str, Element]]:
    """Each line of text, with the block that holds it; a skipped element gives an empty line."""
    run: list[str] = []
    blocks = [top]
    walk = etree.iterwalk(top, events=("start", "end"))
    hides = seems_hidden if by_class else is_hidden
    for event, element in walk:
        tag = element.tag
        is_block = tag in BLOCKS
        if is_block and run:
            if line := " ".join("".join(run).split()):
                yield line, blocks[-1]
            run = []
        if event == "start":
            if is_block:
                blocks.append(element)
            if element in skipped:
                walk.skip_subtree()
                yield "", element
            elif element is not top and (tag in SILENT or (element.keys() and hides(element))):
                walk.skip_subtree()
            elif text := element.text:
                run.append(text)
        else:
            if is_block:
                blocks.pop()
            if element is not top and (text := element.tail):
                run.append(text)
    if line := collapse("".join(run)):
        yield line, top


def hints(element: Element) -> frozenset[str]:
    """The words of the element's class, id and role."""
    get = element.get
    return words_of(f"{get('class', '')} {get('id', '')} {get('role', '')}")


@lru_cache(maxsize=8192)
def words_of(names: str) -> frozenset[str]:
    return frozenset(
        word.strip("0123456789") for word in fold(_ABOUT_OTHERS.sub("", names)).split()
    )


def xpath_of(element: Element) -> str:
    """A path by position. SVG's and prefixed names need name(), in a browser as here."""
    steps = []
    for node in (element, *element.iterancestors()):
        if node.tag.isalnum() and node.tag not in ("svg", "math"):
            before = sum(1 for _ in node.itersiblings(node.tag, preceding=True))
            steps.append(f"{node.tag}[{before + 1}]")
        else:
            steps.append(f"*[{sum(1 for _ in node.itersiblings('*', preceding=True)) + 1}]")
    return "/" + "/".join(reversed(steps))


@cache
def hint_set(name: str) -> frozenset[str]:
    return frozenset(table("results")[name])


@lru_cache(maxsize=8192)
def stable_classes(classes: str) -> tuple[str, ...]:
    """Class names without the serial numbers that make them one record's own."""
    return tuple(
        dict.fromkeys(_SERIAL.sub("#", _STRIPE.sub("#", name)) for name in classes.split())
    )
