"""A recipe's selectors: XPath if they start with / or (, and else CSS."""

from functools import lru_cache
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Step


@lru_cache(maxsize=64)
def compiled(selector: str) -> etree.XPath:
    """Raises ValueError for one that cannot select elements."""
    is_xpath = selector.lstrip().startswith(("/", "("))
    try:
        path = etree.XPath(selector if is_xpath else HTMLTranslator().css_to_xpath(selector, "//"))
        is_set = isinstance(path(etree.Element("html")), list)
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"it is not valid {'XPath' if is_xpath else 'CSS'} ({error})") from None
    if not is_set:
        raise ValueError("it gives a value, and has to select elements")
    return path


def selector_of(step: Step, document: Document) -> str:
    """One that may hold on other pages too, where the control has another place."""
    element = next(iter(select(step.xpath, document)), None)
    if element is None or not element.tag.isalnum():
        return step.xpath
    said = {f"@{name}": element.get(name) for name in ("rel", "aria-label", "title", "value")}
    for part, text in (
        said | {"normalize-space()": step.text, "@class": element.get("class")}
    ).items():
        path = f"//{element.tag}[{part}='{text}']"
        if text and "'" not in text and not text.isdecimal() and element in select(path, document):
            return path
    return step.xpath


def select(selector: str, document: Document) -> list[Element]:
    """An attribute or a text stands for its element."""
    found = compiled(selector)(document.root)
    nodes = found if isinstance(found, list) else []
    return list(dict.fromkeys(e for e in map(_holder, nodes) if e is not None))


def _holder(node: Any) -> Element | None:
    if isinstance(node, Element):
        return node
    owner: Element | None = node.getparent() if hasattr(node, "getparent") else None
    # lxml gives a text that follows an element to that element, not to their parent.
    return owner.getparent() if owner is not None and node.is_tail else owner
