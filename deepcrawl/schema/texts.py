"""Text tokens as a reader sees them: neighbouring text nodes of one line of markup, joined."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deepcrawl.schema.dom import Dom
from deepcrawl.schema.tokens import Box, Style, TextToken

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary"})
_WORD = re.compile(r"[^\W_]")
_WIDEST_SPACE = 24  # pixels between two pieces of one text


@dataclass(slots=True, eq=False)
class Text:
    text: str
    box: Box | None
    style: Style
    order: int  # its place among the page's tokens
    element: int
    label: int  # the <label> around it, or -1
    heading: str  # the heading tag around it, if any
    link: bool
    image: bool
    starred: bool = False  # an asterisk stands in it

    @property
    def has_words(self) -> bool:
        return _WORD.search(self.text) is not None


def join_texts(tokens: Iterable[tuple[int, TextToken]], dom: Dom) -> list[Text]:
    runs: list[list[tuple[int, TextToken]]] = []
    last: dict[bool, list[tuple[int, TextToken]]] = {}  # hidden text does not cut a visible run
    for order, token in tokens:
        if not token.text:
            continue
        run = last.get(token.box is None)
        if run and _continues(run[-1][1], token):
            run.append((order, token))
        else:
            last[token.box is None] = [(order, token)]
            runs.append(last[token.box is None])
    return [_text(run, dom) for run in runs]


def _continues(before: TextToken, token: TextToken) -> bool:
    if before.flow != token.flow or before.image or token.image or before.form != token.form:
        return False
    if before.label != token.label:
        return False
    if before.block != token.block and not _is_mark(before) and not _is_mark(token):
        return False
    if before.box is None or token.box is None:
        return before.block == token.block
    if token.label < 0 and before.style != token.style and before.text.endswith(":"):
        return False
    if before.box.shares_row(token.box):
        gap = max(token.box.left - before.box.right, before.box.left - token.box.right)
        return gap <= _WIDEST_SPACE
    return before.block == token.block and before.style == token.style and before.link == token.link


def _is_mark(token: TextToken) -> bool:
    return token.text in ("*", ":")


def _text(run: list[tuple[int, TextToken]], dom: Dom) -> Text:
    pieces = [token for _, token in run]
    worded = [piece for piece in pieces if _WORD.search(piece.text)] or pieces
    lead = worded[0]
    text = "".join(" " * piece.spaced + piece.text for piece in pieces).strip()
    heading = dom.closest(lead.element, HEADING_TAGS)
    return Text(
        text=text,
        box=lead.box and Box.around(piece.box for piece in pieces if piece.box),
        style=lead.style,
        order=run[0][0],
        element=lead.element,
        label=lead.label,
        heading=dom.elements[heading].tag if heading >= 0 else "",
        link=all(piece.link for piece in worded),
        image=lead.image,
        starred="*" in text,
    )
