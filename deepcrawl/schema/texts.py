"""Text tokens as a reader sees them: neighbouring text nodes of one line of markup, joined."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deepcrawl.schema.cues import vocabulary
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

    @property
    def has_words(self) -> bool:
        return _WORD.search(self.text) is not None


def tidy(label: str) -> str | None:
    return label.strip(" *:：") or None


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
    if before.element != token.element and _starts_afresh(before, token):
        return False
    if before.box.shares_row(token.box):
        gap = max(token.box.left - before.box.right, before.box.left - token.box.right)
        return gap <= _WIDEST_SPACE
    return before.block == token.block and before.style == token.style and before.link == token.link


def _starts_afresh(before: TextToken, token: TextToken) -> bool:
    """Whether a piece in another element is a remark or a second text, and not more of the first."""
    if _is_mark(token) or _is_mark(before):
        return False
    restyled = before.style != token.style
    if token.style.size < before.style.size and token.spaced:
        return True
    if token.text.startswith((",", "(")) and vocabulary("fields").equal(token.text) & {"remark"}:
        return True
    if token.label >= 0:
        return restyled and token.text.startswith("(")
    return before.text.endswith(":") or (restyled and token.text.startswith("("))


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
    )
