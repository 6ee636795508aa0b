"""Where a control leads, when that can be read without running its script."""

import re
from urllib.parse import urljoin

from deepcrawl.results.document import Document, Element

_GOES_TO = re.compile(
    r"""(?:javascript:)?\s*(?:(?:window|document|top)\.)?"""
    r"""(?:location(?:\.href)?\s*=|location\.assign\(|open\()\s*(['"])([^'"]+)\1\s*(?:[,;)]|$)"""
)
_ROUTE = re.compile(r"#[/!].")


def address_of(element: Element, document: Document) -> str:
    """ "" when a script or a form decides."""
    href = (element.get("href") or "").strip()
    if _ROUTE.match(href):
        return urljoin(document.url, href)
    if href and not href.startswith("#") and (url := document.absolute(href)):
        return url
    if found := _GOES_TO.match(element.get("onclick") or href):
        return document.absolute(found[2])
    named = element.get("data-href") or element.get("data-url")
    return document.absolute(named) if named else ""


def is_route(url: str) -> bool:
    """Whether only the page's script knows what the address stands for."""
    return _ROUTE.search(url) is not None


def tokens(url: str) -> set[str]:
    return set(re.split(r"[/?&=#;]", url))
