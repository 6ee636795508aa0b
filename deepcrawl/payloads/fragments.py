"""Reads a piece of HTML that a script puts into its page, by putting it there too."""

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
    def __init__(self, pointer: Pointer | None, url: str, read: Read) -> None:
        self.proven = False
        self.notes: list[str] = []
        self._pointer = pointer  # of the HTML, if it comes inside JSON
        # By the fragment's first tag: a search may bring a table, and "load more" only its rows.
        self._shells: dict[str, tuple[str, str]] = {}
        self._url = url
        self._read = read
        self._matches = 0

    @classmethod
    def find(cls, payload: str, page: Document, read: Read) -> Fragments | None:
        pointer = None
        if (data := as_json(payload)) is not None:
            texts = [(p, v) for p, v in leaves(data) if isinstance(v, str) and "</" in v]
            if not texts:
                return None
            pointer = max(texts, key=lambda leaf: len(leaf[1]))[0]
        fragments = cls(pointer, page.url, read)
        fragments.place(payload, page)
        return fragments if fragments._shells else None

    def place(self, payload: str, page: Document) -> None:
        """Note where the page shows a fragment of this kind."""
        html = self._html(payload) or ""
        if (tag := _first_tag(html)) not in self._shells and (shell := _shell_around(html, page)):
            self._shells[tag] = shell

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
        if (html := self._html(payload)) is None:
            return Decoded(Listing(Answer.UNREADABLE))
        text = _TAG.sub(" ", html)
        if not text.strip():
            return Decoded(Listing(Answer.NONE))
        shell = self._shells.get(_first_tag(html)) or next(iter(self._shells.values()))
        listing = self._read(parse(html.join(shell), self._url))
        # What the shell says is about the query that it was taken from.
        if listing.total and str(listing.total.count) not in re.sub(r"[,.\s\xa0]", "", text):
            listing = replace(listing, total=None)
        return Decoded(listing)

    def _html(self, payload: str) -> str | None:
        html = payload if self._pointer is None else at(as_json(payload), self._pointer)
        return html if isinstance(html, str) else None


def _first_tag(html: str) -> str:
    return found[1].lower() if (found := _FIRST_TAG.search(html)) else ""


def _shell_around(html: str, page: Document) -> tuple[str, str] | None:
    """The page's HTML before and after the place where the fragment shows."""
    if not (first := _first_tag(html)):
        return None
    if first in ("html", "head", "body"):
        return "", ""
    in_table = first in _IN_TABLE
    holder = parse(f"<table>{html}" if in_table else f"<body>{html}", page.url).root.find("body")
    if holder is not None and in_table:
        holder = holder.find("table/tbody" if first == "tr" else "table")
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
