"""The ways to name one element, from the most telling to the most brittle."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from deepcrawl.oxpath.evaluation.plan import Finder
from deepcrawl.oxpath.evaluation.planning import finder
from deepcrawl.oxpath.evaluation.view import ROOT, NeedsBrowserError, View, XNode, string_value
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import NOT_TEXT
from deepcrawl.oxpath.language.parser import parse
from deepcrawl.oxpath.language.printer import quoted
from deepcrawl.results.document import Element
from deepcrawl.results.text import shown

FIELDS = ("input", "select", "textarea", "button")
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_GENERATED = re.compile(r"\d{3}|\d[A-Za-z]+\d|^(?:css-|sc-|jsx?-|ng-|svelte-|_r_)|__\w{5}$")
_TELLING = ("name", "rel", "itemprop", "data-testid", "aria-current", "data-label", "headers")
_DESCRIBING = ("aria-label", "placeholder", "title", "alt", "role", "type", "action")
_LABELS = ("label", "dt", "th", "b", "strong")
_LEADING_LABEL = re.compile(r"[ \t\r\n]*([^\s\d:]{1,20}(?: [^\s\d:]{1,20}){0,3} ?:)")
_LONGEST_TEXT = 40
_MOST_ANCHORS = 4
BY_PLACE = 4.0  # what it costs to count elements


class Candidate(NamedTuple):
    cost: float
    path: str


def selected(path: str, view: View, node: XNode = ROOT) -> list[XNode]:
    """Nothing if only a browser could tell."""
    try:
        return _finder(path)(view, node)
    except NeedsBrowserError:
        return []


@lru_cache(maxsize=4096)
def _finder(path: str) -> Finder:
    parsed = parse(path)
    return finder(parsed if isinstance(parsed, tree.Path) else tree.Path((tree.Filter(parsed),)))


def is_quotable(text: str) -> bool:
    """Whether it can stand in a wrapper as one string, and be no template."""
    return not (("'" in text and '"' in text) or "${" in text or NOT_TEXT.search(text))


def ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    cheapest: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda c: (c.cost, len(c.path), c.path)):
        cheapest.setdefault(candidate.path, candidate)
    return list(cheapest.values())


def tag_of(element: Element) -> str:
    return element.tag if PLAIN_NAME.fullmatch(element.tag) else "*"


def named_steps(element: Element) -> list[Candidate]:
    """Steps that know the element by its attributes."""
    tag, steps = tag_of(element), []
    if _is_lasting(name := element.get("id", "")):
        steps.append(Candidate(1, f"{tag}#{name}"))
    classes = filter(_is_lasting, element.get("class", "").split()[:6])
    steps += [Candidate(1.5 + n / 10, f"{tag}.{name}") for n, name in enumerate(classes)]
    for cost, attributes in ((0.9, _TELLING), (2.2, _DESCRIBING)):
        steps += [Candidate(cost, tag + t) for a in attributes if (t := _having(element, a))]
    if element.get("type") in ("radio", "checkbox", "submit") and (
        value := _having(element, "value")
    ):
        steps.append(Candidate(1.2, f"{tag}{_having(element, 'name')}{value}"))
    return ranked(steps)


def paths_on_page(element: Element, view: View) -> list[Candidate]:
    """Paths from the root that reach the element, and perhaps others."""
    own = [*named_steps(element), *_worded(element, view, 1.3), Candidate(3, tag_of(element))]
    paths = [Candidate(cost, f"//{step}") for cost, step in own]
    for ancestor, (cost, anchor) in anchors(element):
        paths += [Candidate(c + cost / 2, f"//{anchor}//{step}") for c, step in own]
        paths.append(Candidate(cost + BY_PLACE, f"//{anchor}/{steps_down(ancestor, element)}"))
    paths += [Candidate(cost, f"//{path}") for cost, path in _after_label(element, view)]
    if element.tag in FIELDS and element in (fields := selected("//field()", view)):
        paths.append(Candidate(BY_PLACE, f"/descendant::field()[{fields.index(element) + 1}]"))
    root = view.document.root
    paths.append(Candidate(3 * BY_PLACE, f"/html/{steps_down(root, element)}".rstrip("/")))
    return ranked(paths)


def unique_paths(element: Element, view: View) -> list[Candidate]:
    """Paths that reach the element alone."""
    paths = []
    for cost, path in paths_on_page(element, view):
        found = selected(path, view)
        if found == [element]:
            paths.append(Candidate(cost, path))
        elif element in found[:3] and is_one_step(path):
            paths.append(Candidate(cost + BY_PLACE, nth(path, found.index(element) + 1)))
    return ranked(paths)


def is_one_step(path: str) -> bool:
    parsed = parse(path)
    return isinstance(parsed, tree.Path) and len(parsed.steps) == 2 and path.startswith("//")


def nth(path: str, position: int) -> str:
    """`//a[2]` would be each parent's second."""
    return f"/descendant::{path.removeprefix('//')}[{position}]"


def paths_in_record(element: Element, record: Element, view: View) -> list[Candidate]:
    """The element may also be in a later sibling, where a record has no element of its own."""
    line = [element, *element.iterancestors()]
    if record not in line:
        top = next((e for e in line if e.getparent() is record.getparent()), None)
        later = list(record.itersiblings(top.tag)) if top is not None else []
        if top is None or top not in later:
            return []
        sibling = f"following-sibling::{tag_of(top)}[{later.index(top) + 1}]"
        inner = paths_in_record(element, top, view)
        return [Candidate(c + 1, _joined(sibling, path)) for c, path in inner]
    if element is record:
        return [Candidate(0, ".")]
    start = "" if element.getparent() is record else ".//"
    paths = [Candidate(cost, start + step) for cost, step in named_steps(element)]
    paths.append(Candidate(3, start + tag_of(element)))
    paths.append(Candidate(BY_PLACE, steps_down(record, element, counted=True)))
    labelled = (*_after_label(element, view), *_by_own_label(element, view))
    paths += [Candidate(cost, f".//{path}") for cost, path in labelled]
    for above in takewhile(lambda e: e is not record, line):
        below = f"/{steps_down(above, element, counted=True)}".rstrip("/")
        steps = [*named_steps(above), *_under_heading(above, view)]
        start = "" if above.getparent() is record else ".//"
        paths += [Candidate(cost + 1, f"{start}{step}{below}") for cost, step in steps]
    return ranked(paths)


def anchors(element: Element) -> Iterator[tuple[Element, Candidate]]:
    """The nearest ancestors that have a name, with each of their names."""
    named = ((a, steps) for a in element.iterancestors() if (steps := named_steps(a)))
    for distance, (ancestor, steps) in enumerate(islice(named, _MOST_ANCHORS)):
        for cost, step in steps[:3]:
            yield ancestor, Candidate(cost + distance / 2, step)


def steps_down(top: Element, element: Element, *, counted: bool = False) -> str:
    """By child steps. Unless all are `counted`, one with no rival needs no position."""
    steps = []
    for node in takewhile(lambda e: e is not top, (element, *element.iterancestors())):
        tag = tag_of(node)
        before = sum(1 for _ in node.itersiblings(tag, preceding=True))
        alone = not before and next(node.itersiblings(tag), None) is None
        is_cell = counted and tag in ("td", "th")
        steps.append(tag if alone and not is_cell else f"{tag}[{before + 1}]")
    return "/".join(reversed(steps))


def _joined(step: str, relative: str) -> str:
    return step + relative[1:] if relative.startswith(".") else f"{step}/{relative}"


def _is_lasting(name: str) -> bool:
    return bool(PLAIN_NAME.fullmatch(name)) and not _GENERATED.search(name)


def _having(element: Element, attribute: str) -> str:
    value = element.get(attribute, "")
    usable = 0 < len(value) <= 2 * _LONGEST_TEXT and is_quotable(value) and "?" not in value
    return f"[@{attribute}={quoted(value)}]" if usable else ""


def _worded(element: Element, view: View, cost: float) -> list[Candidate]:
    text = re.sub(r"[ \t\r\n]+", " ", string_value(element, view)).strip(" ")
    if not 0 < len(text) <= _LONGEST_TEXT or not is_quotable(text) or element.tag == "select":
        return []
    test = f"normalize-space()={quoted(text)}"
    steps = [Candidate(cost + 2 * any(map(str.isdigit, text)), f"{tag_of(element)}[{test}]")]
    if words := re.match(r"([^\W\d]+(?: [^\W\d]+)*)\W*\d", text):  # "Next 20 of 93"
        test = f"starts-with(normalize-space(), {quoted(words[1])})"
        steps.append(Candidate(cost + 0.5, f"{tag_of(element)}[{test}]"))
    return steps


def _after_label(element: Element, view: View) -> Iterator[Candidate]:
    before, tag = next(element.itersiblings("*", preceding=True), None), tag_of(element)
    if before is not None and (before.tag in _LABELS or shown(before).endswith(":")):
        for cost, step in _worded(before, view, 2):
            yield Candidate(cost, f"{step}/following-sibling::{tag}[1]")


def _by_own_label(element: Element, view: View) -> Iterator[Candidate]:
    label = _LEADING_LABEL.match(string_value(element, view))
    if label and is_quotable(label[1]):
        test = f"starts-with(normalize-space(), {quoted(label[1])})"
        yield Candidate(2, f"{tag_of(element)}[{test}]")


def _under_heading(cell: Element, view: View) -> Iterator[Candidate]:
    """A table's cell by the heading of its column, wherever that column moves."""
    if cell.tag != "td":
        return
    column = sum(1 for _ in cell.itersiblings("*", preceding=True))
    for heading in selected(f"ancestor::table[1]/*/tr[th][1]/*[{column + 1}]", view, cell)[:1]:
        for _, step in _worded(heading, view, 0)[:1]:
            found = f"ancestor::table[1]/*/tr[th][1]/{step}"
            yield Candidate(BY_PLACE, f"*[count({found}/preceding-sibling::* | {found})]")
