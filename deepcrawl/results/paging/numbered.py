"""Pagers that list page numbers: which page this is, and which control leads to the one after."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

from deepcrawl.results.document import Document, Element
from deepcrawl.results.paging.controls import (
    caption,
    hint_words,
    hints_around,
    is_control,
    is_disabled,
    target,
    wrappers,
)
from deepcrawl.results.text import SILENT, hints

PAGE_NUMBER = re.compile(
    r"(?:(?i:page|seite|página|p\.) ?)?[\[(|]? ?(\d{1,6})(?: ?[-–] ?(\d{1,6}))? ?[\]).,|]?"
)
_BARE_NUMBER = re.compile(r"(?<![\w.,/-])(\d{1,6})(?: ?[-–] ?(\d{1,6}))?(?![\w/-]|[.,]\d)")
_MOST_ELEMENTS = 600
_MOST_OTHER_LETTERS = 120


@dataclass(frozen=True)
class Pager:
    box: Element
    following: Element | None  # None on the last page
    passed: tuple[Element, ...]  # controls of this page and earlier ones
    marked: bool  # the present page is shown, not inferred from a gap
    size: int


@dataclass(frozen=True)
class _Entry:
    first: int
    last: int
    control: Element | None
    current: bool


def pagers(numbers: list[Element], document: Document) -> list[Pager]:
    """The pagers among the controls whose captions are numbers."""
    found: list[Pager] = []
    tried: dict[Element, bool] = {}
    for control in numbers:
        for box in islice(control.iterancestors(), 4):
            if box not in tried:
                # A numbered link in a row of data: the row's other cells are not a pager's.
                entries = _entries(box, document)
                pager = entries and _pager(box, entries)
                tried[box] = entries is None or bool(pager)
                if pager:
                    found.append(pager)
            if tried[box]:
                break
    return found


def _entries(box: Element, document: Document) -> list[_Entry] | None:
    """The numbers in the box, in order; None when it holds too much else to be a pager."""
    if box.tag in ("tbody", "table") and len(box) > 1:
        return None
    entries: list[_Entry] = []
    letters = 0
    pending: list[Element | str] = [box]
    for _ in range(_MOST_ELEMENTS):
        if not pending:
            return entries
        node = pending.pop()
        if isinstance(node, str):
            letters += sum(map(str.isalpha, node))
            if letters > _MOST_OTHER_LETTERS:
                return None
            entries += [_entry(match, None, True) for match in _BARE_NUMBER.finditer(node)]
        elif node is not box and is_control(node):
            text = caption(node)
            if match := PAGE_NUMBER.fullmatch(text) or _with_hidden_words(node, text):
                entries.append(_entry(match, node, _is_current(node, document)))
            else:
                letters += len(text) // 2
        elif node.tag not in SILENT:
            for child in reversed(node):
                pending += [child.tail, child] if child.tail else [child]
            pending.append(node.text or "")
    return None


def _with_hidden_words(control: Element, text: str) -> re.Match[str] | None:
    """The number of a caption such as "2 (current)", whose words are for screen readers."""
    numbers = list(_BARE_NUMBER.finditer(text))
    return numbers[0] if len(control) and len(numbers) == 1 and len(text) < 30 else None


def _entry(match: re.Match[str], control: Element | None, current: bool) -> _Entry:
    return _Entry(int(match[1]), int(match[2] or match[1]), control, current)


def _is_current(control: Element, document: Document) -> bool:
    return (
        any(
            node.get("aria-current", "false") != "false"
            or not hint_words("current_hints").isdisjoint(hints(node))
            for node in wrappers(control)
        )
        or is_disabled(control)
        or target(control, document) == document.url
    )


def _pager(box: Element, entries: list[_Entry]) -> Pager | None:
    links = [entry for entry in entries if entry.control is not None and not entry.current]
    if (
        not links
        or links[0].control is None
        or not hint_words("other_hints").isdisjoint(hints_around(links[0].control, 3))
    ):
        return None
    if box.tag == "tr" and _is_one_of_several_rows(box):
        return None
    here = _present(entries, links)
    if here is None:
        return None
    last, marked = here
    following = next((link.control for link in links if link.first == last + 1), None)
    if following is None and marked:
        following = _ellipsis_after(box, last, entries)
    passed = tuple(e.control for e in entries if e.control is not None and e.last <= last)
    return Pager(box, following, passed, marked, len(links) + 1)


def _ellipsis_after(box: Element, last: int, entries: list[_Entry]) -> Element | None:
    """At the end of a window of numbers, "..." leads to the first page of the next."""
    numbers = {entry.control for entry in entries if entry.first <= last}
    controls = [e for e in box.iter("a", "button", "input") if is_control(e)]
    start = max((at + 1 for at, control in enumerate(controls) if control in numbers), default=0)
    return next((c for c in controls[start : start + 1] if caption(c) in ("...", "…")), None)


def _is_one_of_several_rows(row: Element) -> bool:
    """A calendar's week, or a row of figures."""
    beside = (row.getprevious(), row.getnext())
    return any(other is not None and len(other) == len(row) > 1 for other in beside)


def _present(entries: list[_Entry], links: list[_Entry]) -> tuple[int, bool] | None:
    """The last number that this page covers, and whether the pager marks it."""
    linked = {link.first for link in links}
    fitting = []
    for before, entry, after in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if entry.current and entry.first not in linked:
            follows = before in links and before is not None and before.last + 1 == entry.first
            leads = after in links and after is not None and after.first == entry.last + 1
            if follows or (leads and (entry.first <= 1 or len(links) > 1)):
                fitting.append((entry.control is not None, follows + leads, entry.last))
    if fitting:
        return max(fitting)[2], True
    steps = [b.first - a.last for a, b in pairwise(links)]
    if steps.count(1) >= 1 and steps.count(2) == 1:
        return links[steps.index(2)].last + 1, False
    if steps[:1] == [1] and links[0].first <= 2:
        return 1, False
    return None
