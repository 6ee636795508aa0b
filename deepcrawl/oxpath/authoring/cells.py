"""The path and function that give a column's cells, found from examples of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from deepcrawl.navigation.urls import without_secrets
from deepcrawl.oxpath.authoring.paths import (
    BY_PLACE,
    PLAIN_NAME,
    is_quotable,
    paths_in_record,
    selected,
)
from deepcrawl.oxpath.evaluation.plain import Plain
from deepcrawl.oxpath.evaluation.view import View, is_element, string_value
from deepcrawl.oxpath.language.parser import parse
from deepcrawl.oxpath.language.printer import quoted
from deepcrawl.results.document import Element
from deepcrawl.results.text import collapse, shown

TEXT = "normalize-space(.)"
_SHOWN = "shown-text(.)"
_TEACHERS = 4  # the examples that propose rules; all of them judge
_LONGEST_DELIMITER = 30


@dataclass(frozen=True, slots=True)
class Example:
    view: View
    elements: Sequence[Element]  # of the record; its paths start at the first
    text: str


@dataclass(frozen=True, slots=True, order=True)
class Rule:
    cost: float
    path: str
    value: str

    def predicate(self, name: str) -> str:
        return f"[? {self.path}:<{name}={self.value}>]"

    def gives(self, view: View, record: Element) -> list[str]:
        values = (_compiled(self.value)(view, node) for node in selected(self.path, view, record))
        return list(map(str, values))

    def reproduces(self, example: Example) -> bool:
        text = without_secrets(example.text) if "public-url" in self.value else example.text
        return (self.gives(example.view, example.elements[0]) or [""]) == [text]


def best_rule(examples: Sequence[Example]) -> tuple[Rule | None, int]:
    """The rule, and how many examples it gets wrong."""
    best, wrong = None, [example for example in examples if example.text]
    asked: list[Example] = []
    while len(asked) < _TEACHERS:
        teacher = next((e for e in wrong if e.text and not any(e is a for a in asked)), None)
        if teacher is None:
            break
        asked.append(teacher)
        for rule in sorted(set(_rules(teacher))):
            if not rule.reproduces(teacher):
                continue
            failures = _failures(rule, examples, len(wrong))
            if len(failures) < len(wrong):
                best, wrong = rule, failures
    return best, len(wrong)


def _failures(rule: Rule, examples: Sequence[Example], enough: int) -> list[Example]:
    failures: list[Example] = []
    for example in examples:
        if len(failures) >= enough:
            break
        if not rule.reproduces(example):
            failures.append(example)
    return failures


@lru_cache(maxsize=1024)
def _compiled(value: str) -> Plain:
    return Plain(parse(f"string({value})"), folds_spaces=True)


def _rules(example: Example) -> Iterator[Rule]:
    record, view, text = example.elements[0], example.view, example.text
    for element in (inner for top in example.elements for inner in top.iter("*")):
        ways = [*_in_element(element, view, text)]
        is_item = text.startswith(f"{shown(element)}, ") and shown(element)
        for cost, path in paths_in_record(element, record, view) if ways or is_item else ():
            for more, below, value in ways:
                yield Rule(cost + more, f"{path}/{below}".removesuffix("/"), value)
            if is_item:
                items = re.sub(r"\[1\]$", "", path)
                yield Rule(cost + 1, ".", f'string-join({items}, ", ", "normalize-space")')


def _in_element(element: Element, view: View, text: str) -> Iterator[tuple[float, str, str]]:
    """Each way to get the text from the element: its cost, a further step and the value."""
    for name, value in ((str(n), str(v)) for n, v in element.attrib.items()):
        if PLAIN_NAME.fullmatch(name) and "://" in text and view.document.absolute(value) == text:
            yield 0, "", f"{'qualify' if without_secrets(text) == text else 'public'}-url(@{name})"
        elif PLAIN_NAME.fullmatch(name) and collapse(value) == text:
            yield 2 * BY_PLACE, "", f"normalize-space(@{name})"
    if text.count("://") > 1 and " " in text:  # the addresses of several links
        links = './/a/@href[not(starts-with(., "#"))]'
        yield 0, f"self::*[({links})[2]]", f'string-join({links}, " ", "qualify-url")'
    sources = [(0.0, "", TEXT, string_value(element, view)), (0.1, "", _SHOWN, shown(element))]
    own = [f"text()[normalize-space()][{place}]" for place in range(1, min(len(element) + 2, 9))]
    for step in ("following-sibling::node()[1]", *own):
        found = [node for node in selected(step, view, element) if not is_element(node)]
        sources += [(2, step, TEXT, string_value(node, view)) for node in found]
    has_lines = element.find("br") is not None  # which run together in its text
    for cost, step, value, whole in sources:
        whole, cost = (
            collapse(whole),
            cost + 3 * (has_lines and not step and text != collapse(whole)),
        )
        if whole == text:
            yield cost, step, value
        elif text in whole and not any(text in shown(c) for c in element.iterchildren("*")):
            yield from (
                (cost + BY_PLACE + len(cut) / 100, step, cut) for cut in _cuts(value, whole, text)
            )


def _cuts(source: str, whole: str, text: str) -> Iterator[str]:
    """The text as what stands between two delimiters."""
    before, _, after = whole.partition(text)
    starts = [source] * (not before)
    for left in _delimiters(before, r"\S+\s*$", r"\W+$", r"\W$", r"^.*$"):
        count = before.count(left)
        starts.append(f"substring-after({source}, {quoted(left)}{f', {count}' * (count > 1)})")
        starts.append(f"substring-after-reverse({source}, {quoted(left)})")
    ends = ["{0}"] * (not after)
    for right in _delimiters(after, r"^\s*\S+", r"^\W+", r"^\W"):
        mark = quoted(right).replace("{", "{{").replace("}", "}}")
        ends.append(f"substring-before(concat({{0}}, {mark}), {mark})")
        ends.append(f"substring-before-reverse({{0}}, {mark})")
    for start, end in product(starts, ends):
        yield f"normalize-space({end.format(start)})"


def _delimiters(text: str, *patterns: str) -> set[str]:
    found = (re.search(pattern, text[-200:] if "$" in pattern else text) for pattern in patterns)
    texts = {match[0] for match in found if match}
    return {t for t in texts if 0 < len(t) <= _LONGEST_DELIMITER and is_quotable(t)}
