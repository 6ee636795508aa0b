"""The parts of a page's HTML that another page of its site has too: menus, footers, scripts."""

import re
from collections.abc import Iterable, Iterator

_HOLDERS = "head|header|footer|nav|aside|section|div|ul|ol|form|select|table|svg"
_TAG = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?:(script|style)\b[^<>]*>)(.*?)(?:</\1\s*>|\Z)"
    rf"|(/?)({_HOLDERS})(?=[\s>])[^<>]*>)",
    re.I | re.S,
)
_SHORTEST = 500  # characters
_MOST_TRIED, _MOST_PARTS = 200, 24


def shared_parts(html: str, other: str) -> list[str]:
    """The contents of whole elements, longest first. None lies within another."""
    spans = sorted(_contents(html), key=lambda span: span.start - span.stop)
    shared: list[range] = []
    for span in spans[:_MOST_TRIED]:
        if not any(span.start in outer for outer in shared) and _text(html, span) in other:
            shared.append(span)
    return [_text(html, span) for span in shared[:_MOST_PARTS]]


def without(html: str, parts: Iterable[str]) -> str:
    """Their elements stay, empty, so a path to any other element holds."""
    for part in parts:
        html = html.replace(f">{part}</", "></", 1)
    return html


def _text(html: str, span: range) -> str:
    return html[span.start : span.stop]


def _contents(html: str) -> Iterator[range]:
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(html):
        span, name = range(*tag.span(2)), (tag[4] or "").lower()
        if name and not tag[3]:
            opened.setdefault(name, []).append(tag.end())
        elif opened.get(name):
            span = range(opened[name].pop(), tag.start())
        if len(span) >= _SHORTEST:
            yield span
