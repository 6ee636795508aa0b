"""Reads a piece of HTML that a script puts into its page, by putting it there too."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from deepcrawl.payloads.decoder import Decoded, as_json
from deepcrawl.results.document import Document, Element, parse
from deepcrawl.results.model import Answer, Listing
from deepcrawl.submission.pointers import Pointer, at, leaves

_GAP = "deepcrawl-gap"
_FIRST_TAG = re.compile(r"<([a-z][a-z0-9]*)", re.IGNORECASE)
_IN_TABLE = frozenset({"tr", "tbody", "thead"})
_TAG = re.compile(r"<[^>]*>")

Read = Callable[[Document], Listing]


class Fragments:
    def __init__(
        self, pointer: Pointer | None, shell: tuple[str, str], url: str, read: Read
    ) -> None:
        self.proven = False
        self.notes: list[str] = []
        self._pointer = pointer  # of the HTML, if it comes inside JSON
        self._shell = shell
        self._url = url
        self._read = read
        self._matches = 0

    @classmethod
    def find(cls, payload: str, page: Document, read: Read) -> Fragments | None:
        pointer, html = None, payload
        if (data := as_json(payload)) is not None:
            texts = [(p, v) for p, v in leaves(data) if isinstance(v, str) and "</" in v]
            if not texts:
                return None
            pointer, html = max(texts, key=lambda leaf: len(leaf[1]))
        shell = _shell_around(html, page)
        return cls(pointer, shell, page.url, read) if shell else None

    def count(self, payload: str) -> int:
        return len(self.decode(payload).listing.rows)

    def learn(self, payload: str, shown: Listing, *, excerpt: bool = False) -> Decoded | None:
        steady = [column.name for column in shown.columns if not column.volatile]
        made, seen = self.decode(payload).listing.rows, shown.rows
        if [[row.get(n) for n in steady] for row in made] != [[r[n] for n in steady] for r in seen]:
            return None
        self._matches += bool(seen)
        self.proven = self._matches > 1
        return Decoded(shown)

    def decode(self, payload: str) -> Decoded:
        html = payload if self._pointer is None else at(as_json(payload), self._pointer)
        if not isinstance(html, str):
            return Decoded(Listing(Answer.UNREADABLE))
        text = _TAG.sub(" ", html)
        if not text.strip():
            return Decoded(Listing(Answer.NONE))
        listing = self._read(parse(html.join(self._shell), self._url))
        # What the shell says is about the query that it was taken from.
        if listing.total and str(listing.total.count) not in re.sub(r"[,.\s\xa0]", "", text):
            listing = replace(listing, total=None)
        return Decoded(listing)


def _shell_around(html: str, page: Document) -> tuple[str, str] | None:
    """The page's HTML before and after the place where the fragment shows."""
    if (first := _FIRST_TAG.search(html)) is None:
        return None
    if first[1].lower() in ("html", "head", "body"):
        return "", ""
    in_table = first[1].lower() in _IN_TABLE
    holder = parse(f"<table>{html}" if in_table else f"<body>{html}", page.url).root.find("body")
    if holder is not None and in_table:
        holder = holder.find("table/tbody" if first[1].lower() == "tr" else "table")
    if holder is None or not len(holder):
        return None
    largest = max(holder, key=lambda piece: len(_text(piece)))
    root = deepcopy(page.root)
    shown = [e for e in root.iter(largest.tag) if _text(e) == _text(largest)]
    if not shown or (container := shown[-1].getparent()) is None:
        return None
    kinds = {_kind(piece) for piece in holder}
    replaced = [child for child in container if _kind(child) in kinds]
    replaced[0].addprevious(etree.Element(_GAP))
    for child in replaced:
        container.remove(child)
    before, _, after = etree.tostring(root, method="html", encoding=str).partition(f"<{_GAP}>")
    return before, after.removeprefix(f"</{_GAP}>")


def _kind(element: Element) -> tuple[str, bool]:
    return element.tag, element.tag == "tr" and element.find("td") is None


def _text(element: Element) -> str:
    return "".join("".join(map(str, element.itertext())).split())
