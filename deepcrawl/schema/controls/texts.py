"""Text tokens as a reader sees them: neighbouring text nodes of one line of markup, joined."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.tokens import Box, Style, TextToken

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary"})
_WORD = re.compile(r"[^\W_]")
_COUNT = re.compile(r"\([\d\s.,]+\)")
_WIDEST_SPACE = 12  # pixels between two pieces of one text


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

    @classmethod
    def unseen(cls, text: str, order: int, element: int) -> Text:
        """Words that only markup gives."""
        return cls(text, None, Style(0, 0, "", "", "", ""), order, element, -1, "", False, False)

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
        if run and _continues(run[-1][1], token, dom):
            run.append((order, token))
        else:
            last[token.box is None] = [(order, token)]
            runs.append(last[token.box is None])
    return [part for run in runs for part in _split_opener(_text(run, dom))]


def _split_opener(text: Text) -> list[Text]:
    """'Price: from' is two texts, the name of a range and the label of its first end."""
    name, colon, rest = text.text.partition(": ")
    if not colon or not vocabulary("fields").equal(rest) & {"opener", "between"}:
        return [text]
    first, second = replace(text, text=f"{name}:"), replace(text, text=rest)
    if box := text.box:
        cut = box.left + box.width * (len(name) + 1) // len(text.text)
        first.box, second.box = box._replace(right=cut), box._replace(left=cut)
    return [first, second]


def _continues(before: TextToken, token: TextToken, dom: Dom) -> bool:
    if before.flow != token.flow or before.image or token.image or before.form != token.form:
        return False
    if before.label != token.label:
        return False
    if before.block != token.block and not _is_mark(before) and not _is_mark(token):
        return False
    if before.box is None or token.box is None:
        return before.block == token.block
    if before.element != token.element and _starts_afresh(before, token, dom):
        return False
    if before.box.shares_row(token.box):
        return _gap(before, token) <= 2 * _WIDEST_SPACE
    return before.block == token.block and before.style == token.style and before.link == token.link


def _starts_afresh(before: TextToken, token: TextToken, dom: Dom) -> bool:
    """Whether a piece in another element is a remark or a second text."""
    if _is_mark(token) or _is_mark(before):
        return False
    lists, restyled = vocabulary("fields"), before.style != token.style
    nested = dom.contains(before.element, token.element)
    if nested and "aside" in lists.within(dom.elements[token.element].names):
        return True
    if token.label < 0 and _gap(before, token) > _WIDEST_SPACE:
        return True
    if token.link and not before.link:
        return not _WORD.search(token.text) or "remark" in lists.equal(token.text)
    if token.text.startswith((",", "(")):
        return restyled or "remark" in lists.equal(token.text) or bool(_COUNT.fullmatch(token.text))
    if token.style.size < before.style.size and token.spaced:
        return True
    return token.label < 0 and before.text.endswith(":")


def _gap(before: TextToken, token: TextToken) -> int:
    if not before.box or not token.box or not before.box.shares_row(token.box):
        return 0
    return max(token.box.left - before.box.right, before.box.left - token.box.right)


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
        link=2 * sum(len(piece.text) for piece in worded if piece.link) > len(text),
        image=lead.image,
    )
