"""Paths that select the control for the next page, on each example page that has one."""

from collections.abc import Iterator, Sequence
from itertools import islice

from deepcrawl.oxpath.authoring.paths import (
    BY_PLACE,
    Candidate,
    anchors,
    is_one_step,
    named_steps,
    nth,
    paths_on_page,
    ranked,
    selected,
    steps_down,
    tag_of,
)
from deepcrawl.oxpath.browsing.deeds import is_disabled
from deepcrawl.oxpath.evaluation.view import View, string_value
from deepcrawl.results.document import Element
from deepcrawl.results.paging.controls import caption

Onward = Sequence[tuple[View, Element | None]]

_MARKS = (
    *("@aria-current", "*[@aria-current]", "*[@disabled]"),
    *(f'*[contains(@class, "{word}")]' for word in ("active", "current", "selected")),
)


def next_paths(pages: Onward) -> list[Candidate]:
    """The paths that are wrong least often."""
    shown = [(view, control) for view, control in pages if control is not None]
    candidates = ranked(path for view, control in shown[:4] for path in _paths(control, view))
    judged = [(sum(not _is_right(c.path, *page) for page in pages), c) for c in candidates]
    fewest = min((errors for errors, _ in judged), default=0)
    return [candidate for errors, candidate in judged if errors == fewest]


def action_for(control: Element, view: View) -> str:
    """`nextclick` ends where the address stays, so it is only for links that change it."""
    href = control.get("href", "#")
    url = "" if href.startswith("#") or control.get("onclick") else view.document.absolute(href)
    if control.tag == "link":
        return "movetohref"
    return "nextclick" if url and url != view.document.url else "click"


def _is_right(path: str, view: View, control: Element | None) -> bool:
    found = [element for element in selected(path, view) if not is_disabled(element)]
    if control is None or len(found) != 1:
        return control is None and not found
    (one,) = found
    alike = [(e.get("href"), e.get("onclick"), e.get("value")) for e in (one, control)]
    return one is control or (alike[0] == alike[1] and any(alike[0]))


def _paths(control: Element, view: View) -> Iterator[Candidate]:
    # A page's number, or its place among the numbers, is right on one page only.
    is_number = caption(control).isdecimal()
    for cost, path in paths_on_page(control, view):
        cost += 3 * BY_PLACE * is_number
        yield Candidate(cost, path)
        if is_one_step(path):
            yield Candidate(cost + 0.5, nth(path, 1))
    for cost, path in _after_current(control, view) if is_number else ():
        yield Candidate(cost, path)
        yield Candidate(cost + 0.5, f"({path})[1]")


def _after_current(control: Element, view: View) -> Iterator[Candidate]:
    """The number after the one that is marked as this page's."""
    for item in (control, *islice(control.iterancestors(), 2)):
        current = next(item.itersiblings("*", preceding=True), None)
        if current is None or not string_value(current, view).strip(" \n\t[]()").isdecimal():
            continue
        down = f"/{steps_down(item, control)}".rstrip("/")
        onward = f"following-sibling::{tag_of(item)}[1]{down}"
        tag = tag_of(current)
        unnamed = f"{tag}[number() > 0]" + f"[not({control.tag})]" * (item is not control)
        marked = [
            Candidate(0, f"{tag}[{test}]") for test in _MARKS if selected(test, view, current)
        ]
        for cost, step in (*marked, *named_steps(current), Candidate(3, unnamed)):
            yield Candidate(cost + 1, f"//{step}/{onward}")
            for _, (more, anchor) in anchors(current):
                yield Candidate(cost + more / 2, f"//{anchor}//{step}/{onward}")
