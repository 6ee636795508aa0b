"""The controls that show more of a record: its tabs, and the pagers of its tables."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import islice

from deepcrawl.details.dossiers import caution
from deepcrawl.details.dossiers.addresses import address_of
from deepcrawl.details.dossiers.attachments import ending_of
from deepcrawl.lexicon import phrases, table
from deepcrawl.results.document import Document, Element, select
from deepcrawl.results.paging.controls import canonical_address, is_control, is_disabled, wrappers
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.text import HEADINGS, hints, shown

_TAB_HINTS = frozenset(table("details")["tab_hints"])
_CURRENT_HINTS = frozenset(table("details")["current_hints"])
_MOST_TABS = 20
_LONGEST_CAPTION = 40


def mark_of(control: Element) -> tuple[str, str]:
    """Equal for one control on two pages, such as an entry of the site's menu."""
    return caution.words_on(control), control.get("href") or control.get("name") or ""


def tabs(document: Document, of_site: Container[tuple[str, str]]) -> dict[str, Element]:
    """By caption. `of_site` are the marks of the controls that the result list has too."""
    found: dict[str, Element] = {}
    for control in document.root.iter("a", "button", "input", "li", "div", "span"):
        role = control.get("role")
        if role != "tab" and not (control.tag in ("a", "button", "input") and is_control(control)):
            continue
        words, _ = mark = mark_of(control)
        if not 0 < len(words) <= _LONGEST_CAPTION or words in found or mark in of_site:
            continue
        if (role == "tab" or _is_tab(control, words, document)) and _only_shows(control, document):
            found[words] = control
    return dict(islice(found.items(), _MOST_TABS))


def is_current(tab: Element, document: Document) -> bool:
    if tab.get("aria-selected") == "true" or tab.get("aria-current") or is_disabled(tab):
        return True
    if canonical_address(address_of(tab, document)) == canonical_address(document.url):
        return "#" not in document.url or address_of(tab, document) == document.url
    return any(not _CURRENT_HINTS.isdisjoint(hints(node)) for node in wrappers(tab))


def is_loaded(tab: Element, document: Document) -> bool:
    """Whether it only uncovers a panel that the page holds already."""
    targets = (tab.get(name) or "" for name in ("href", "data-bs-target", "data-target"))
    name = tab.get("aria-controls") or next((t[1:] for t in targets if t[:1] == "#"), "")
    panel = (
        next((e for e in document.root.iter("*") if e.get("id") == name), None) if name else None
    )
    return panel is not None and bool(shown(panel).strip(" .…").lower().removeprefix("loading"))


def pager_of(grid: Element, document: Document) -> Element | None:
    """The control for the table's next page, in it or just after it."""
    for scope in _around(grid):
        if next(scope.iter("a", "button", "input"), None) is None:
            continue
        step = next_step(replace(document, root=scope))
        for control in select(step.xpath, document.root) if step else ():
            if scope in (control, *control.iterancestors()):
                return control
    return None


def _around(grid: Element) -> Iterator[Element]:
    yield grid
    for sibling in islice(wrappers(grid)[-1].itersiblings(), 2):
        if next(sibling.iter("th", *HEADINGS), None) is not None:
            return
        yield sibling


def _is_tab(control: Element, words: str, document: Document) -> bool:
    holders = list(islice(control.iterancestors(), 3))
    if any(_is_strip(node) for node in (control, *holders)):
        return True
    if not phrases("details", "sections").equal(words.rstrip("(0123456789) ")):
        return False
    if _is_in_data_cell(holders):
        return False
    url, here = address_of(control, document), document.url
    # Without markup to say so, only an address that goes on from the record's own is a tab.
    return not url or (url.startswith(here.partition("?")[0]) and here.partition("?")[2] in url)


def _is_in_data_cell(holders: list[Element]) -> bool:
    """`holders` are a control's nearest ancestors: perhaps a cell, its row and the table's body."""
    if len(holders) < 2 or holders[0].tag != "td" or len(holders[1]) < 2:
        return False
    return next(holders[-1].iter("th"), None) is not None


def _is_strip(node: Element) -> bool:
    said = hints(node) if node.keys() else frozenset()
    holds_panels = not said.isdisjoint(("pane", "panel", "content", "body", "tabpanel"))
    if holds_panels or said.isdisjoint(_TAB_HINTS):
        return False
    return next(node.iter("th", "dl", "p"), None) is None


def _only_shows(control: Element, document: Document) -> bool:
    words, url = caution.words_on(control), address_of(control, document)
    if caution.names_a_write(words) or caution.is_command(words) or caution.markup_writes(control):
        return False
    if phrases("details", "things").equal(words.partition(" ")[0]) and not url:
        return False
    own = caution.path_words(document.url + "/")
    return not url or not (ending_of(url) or caution.address_writes(url, own, titled=True))
