"""The control that leads to the next page of a list."""

import re
from dataclasses import replace
from itertools import islice

from lxml import etree

from deepcrawl.results.document import Document, Element, select
from deepcrawl.results.model import Step
from deepcrawl.results.paging.controls import (
    canonical_address,
    caption,
    hint_words,
    hints_around,
    is_control,
    is_disabled,
    is_unsafe,
    step_of,
    target,
    wrappers,
)
from deepcrawl.results.paging.cues import cue_weight, is_other_step
from deepcrawl.results.paging.numbered import PAGE_NUMBER, Pager, pagers
from deepcrawl.results.paging.placing import (
    counts_rows,
    follows_a_list,
    in_named_pager,
    is_at_end,
    is_bare,
    is_button,
    stated_position,
    steps_through_something_else,
)
from deepcrawl.results.paging.successor import next_in_menu, successors
from deepcrawl.results.text import hint_set, is_hidden, words_of

_ENOUGH = 3.0
_SCRIPTED = etree.XPath(
    "(/descendant::*/@onclick | /descendant::*/@role[. = 'button' or . = 'link'])"
    "/parent::*[not(self::a or self::button or self::input)]"
)
_PAGE_IN_PATH = re.compile(r"(?:page|pagina|seite|strona|/p|/pg|index)[/_=,:-]?\d+", re.I)
# Blog software puts this in the head of a front page whether or not that shows a list.
_FRONT_PAGE_ARCHIVE = re.compile(r"(?:https?://[^/]+)?/?(?:page/2/?|\?paged=2)")
_COMMAND = re.compile(r"[=/?]next(?:_?page)?(?:[&.]|$)", re.I)
_PARAMETER = re.compile(r"[?&;]([^=&;]+)=([^&;#]+)")
_VALUES = re.compile(r"=[^&]*|\d+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?(?:/|%2F|\.)\d\d?(?:/|%2F|\.)\d{4}", re.I)


def next_step(document: Document, last: Step | None = None) -> Step | None:
    """`last` is the step that led to a page in the middle of a list. It spares the search."""
    return (last and _repeated(last, document)) or _searched(document)


def _repeated(last: Step, document: Document) -> Step | None:
    """The same link in the same place, if nothing but its values have changed."""
    for link in select(last.xpath, document.root) if last.url else ():
        url = target(link, document)
        if (
            url
            and caption(link) == last.text
            and not PAGE_NUMBER.fullmatch(last.text)
            and _VALUES.sub("", url) == _VALUES.sub("", last.url or "")
            and canonical_address(url) != canonical_address(document.url)
            and not (_changes_date(url, document.url) or is_at_end(stated_position(link)))
            and not (is_disabled(link) or any(map(is_hidden, wrappers(link))) or is_unsafe(link))
        ):
            return replace(last, href=link.get("href"), url=url)
    return None


def _searched(document: Document) -> Step | None:
    worded, numbers = _candidates(document)
    numbered = pagers(numbers, document)
    scores = {element: _score(element, w, numbered, document) for element, w in worded.items()}
    for pager in numbered:
        if pager.following is not None:
            scores[pager.following] = _score_number(pager, pager.following, document)
    for link in successors(document):
        if not (is_other_step(link) or is_hidden(link) or is_at_end(stated_position(link))):
            scores[link] = max(scores.get(link, 0.0), _ENOUGH)
    ended = any(weight >= 2 and _ends_list(e, numbered) for e, weight in worded.items())
    passed = (target(e, document) or "" for p in numbered if p.marked for e in p.passed)
    here = set(map(canonical_address, (document.url, *passed)))
    for element in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[element] < _ENOUGH:
            break
        url = target(element, document)
        if url and canonical_address(url) in here and not _is_relative_step(element, url):
            continue
        if ended and element not in worded:
            continue
        if not is_disabled(element) and not is_unsafe(element):
            return step_of(element, document)
    return None if any(map(is_disabled, worded)) else next_in_menu(document)


def _is_relative_step(element: Element, url: str) -> bool:
    """Whether the same address leads on each time: a script or the session keeps the place."""
    return element.get("onclick") is not None or _COMMAND.search(url) is not None


def _ends_list(element: Element, numbered: list[Pager]) -> bool:
    return is_disabled(element) and _pager_around(element, numbered) is not None


def _candidates(document: Document) -> tuple[dict[Element, float], list[Element]]:
    """Controls that say "next" in some way, with the weight of that; and numbered ones."""
    worded: dict[Element, float] = {}
    numbers: list[Element] = []
    root = document.root
    for element in (*root.iter("a", "button", "input", "link"), *_SCRIPTED(root)):  # type: ignore[misc]
        if element.tag == "link":
            if "next" in (element.get("rel") or "").lower().split() and element.get("href"):
                worded[element] = (
                    0.0 if _FRONT_PAGE_ARCHIVE.fullmatch(element.get("href", "")) else 1.5
                )
            continue
        text = caption(element)
        if len(text) < 16 and PAGE_NUMBER.fullmatch(text):
            if is_control(element):
                numbers.append(element)
        elif (weight := cue_weight(element, text)) and is_control(element):
            worded[element] = weight
    return worded, numbers


def _score(element: Element, weight: float, numbered: list[Pager], document: Document) -> float:
    url = target(element, document)
    around = hints_around(element, 4)
    pager = _pager_around(element, numbered)
    paged = url is not None and _looks_paged(url)
    score = weight + 1.6 * paged + 0.65 * (paged and _only_pages_on(url or "", document.url))
    position = stated_position(element)
    if is_at_end(position):
        return 0.0
    if pager or position or in_named_pager(element, around):
        score += 2.0
    elif not paged and steps_through_something_else(element, url):
        return 0.0
    elif follows_a_list(element, around):
        score += 2.2 if is_button(element) and len(caption(element)) != 1 else 0.5
    elif url is None and is_bare(element) and not counts_rows(document):
        return 0.0
    elif is_button(element) and hint_set("aside_hints").isdisjoint(around):
        score += 0.5
    elif url is None and not _submits_or_calls(element):
        score -= 1.0
    if not paged and not hint_words("other_hints").isdisjoint(around):
        score -= 5.0
    if url and not pager and _changes_date(url, document.url):
        return 0.0
    followers = {target(p.following, document) for p in numbered if p.following is not None}
    if url and url in followers:
        score += 4.0
    elif pager and weight < 2:
        # An arrow that disagrees with the numbers jumps to the end, or to the next ten pages.
        score -= 1.0 if pager.following is None else 1.5
    if any(map(is_hidden, wrappers(element))):
        score -= 6.0 if url is None else 1.0
    return score


def _score_number(pager: Pager, following: Element, document: Document) -> float:
    url = target(following, document)
    named = in_named_pager(following, hints_around(following, 4))
    paged = _looks_paged(url or following.get("href") or following.get("name") or "")
    score = 1.0 + 1.2 * pager.marked + 1.0 * named + 1.0 * paged + 0.9 * (pager.size > 2)
    if url is None and not paged and not _submits_or_calls(following):
        score -= 1.0
    return score if pager.marked else min(score, 3.1) - 1.0 * (not named)


def _submits_or_calls(element: Element) -> bool:
    href = element.get("href") or ""
    calls = href.startswith("javascript:") and "void" not in href and "(" in href
    return element.tag != "a" or calls or element.get("onclick") is not None


def _pager_around(element: Element, numbered: list[Pager]) -> Pager | None:
    near = list(islice(element.iterancestors(), 3))
    return next((p for p in numbered if p.box in near or p.box.getparent() in near[:2]), None)


def _looks_paged(url: str) -> bool:
    if _PAGE_IN_PATH.search(url) or "Page$" in url:
        return True
    names = (words_of(name) for name, value in _PARAMETER.findall(url) if not _DATE.match(value))
    paging = hint_words("page_parameters")
    return any(not paging.isdisjoint(words) and words != {"page", "id"} for words in names)


def _only_pages_on(url: str, present: str) -> bool:
    """Whether all that the link adds to the present address is a place in the list."""
    if url.partition("?")[0] != present.partition("?")[0]:
        return False
    added = set(_PARAMETER.findall(url)) - set(_PARAMETER.findall(present))
    return all(not hint_words("page_parameters").isdisjoint(words_of(name)) for name, _ in added)


def _changes_date(url: str, present: str) -> bool:
    """Whether the link leads to another day's list, and not further down this one."""
    before, after = set(_DATE.findall(present)), set(_DATE.findall(url))
    if not after - before:
        return False
    kept = set(_PARAMETER.findall(present))
    changed = [name for name, value in _PARAMETER.findall(url) if (name, value) not in kept]
    if not before and any(value.isdecimal() for _, value in _PARAMETER.findall(url)):
        return False  # the search was posted, and its links spell it out
    return all(hint_words("page_parameters").isdisjoint(words_of(name)) for name in changed)
