"""Inline labels, such as "Price:": finding them, and pairing each with its value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from deepcrawl.results.parts import CELL, FIELD, LABEL, TEXT, Part
from deepcrawl.results.text import HEADINGS, hint_set, words_of

_COLON = r"\s*[:：](?!//)"
_IN_TEXT = re.compile(
    rf"(?:^|[|·•;,(]|\s[-–/]\s|\s\s)\s*([^\W\d_](?:[\w.#/'’&-]| (?=\S)){{0,30}}?){_COLON}(?!\d\d\b(?<!: \d\d))"
)
_LABEL_TAGS = ("dt", "th", "label")
_MOST_WORDS, _LONGEST = 4, 40


class Labels:
    def __init__(self, known: Iterable[str] = ()) -> None:
        self.known: set[str] = set()
        self.pattern: re.Pattern[str] | None = None
        self._add(known)

    def learn(self, records: list[Part]) -> None:
        """A label is what recurs: a title with a colon in it does not."""
        found = [set(_candidates(record, in_title=False)) for record in records]
        counts = Counter(label for labels in found for label, _ in labels)
        total = len(records)
        usual = {label for label, count in counts.items() if count >= max(2, 0.4 * total)}
        apart = {label for labels in found for label, is_apart in labels if is_apart}
        recurring = sum(counts[label] for label in apart if counts[label] > 1)
        if total > 2 and recurring < 0.7 * sum(counts[label] for label in apart):
            apart = {label for label in apart if counts[label] >= 0.4 * total}
        familiar = {label for label in counts if label.lower() in hint_set("field_names")}
        self._add(usual | apart | familiar)

    def _add(self, labels: Iterable[str]) -> None:
        self.known.update(labels)
        if self.known:
            names = "|".join(map(re.escape, sorted(self.known, key=len, reverse=True)))
            self.pattern = re.compile(rf"(?<!\w)({names}){_COLON}")

    def mark(self, part: Part) -> Part:
        """The part with each label and its value wrapped in a FIELD."""
        if not self.known or not part.children:
            return part
        if part.tag != CELL and (name := _bare(part.text)) in self.known and _is_set_apart(part):
            return Part(LABEL, [part], block=part.block, label=name)
        children: list[Part] = []
        for child, after in zip(part.children, [*part.children[1:], None], strict=True):
            if child.tag == TEXT:
                children += self._split(child, children)
            elif _colon_follows(after) and child.text in self.known:
                children.append(Part(LABEL, [child], label=child.text))
            else:
                children.append(
                    child
                    if child.tag in HEADINGS and not child.text.endswith(":")
                    else self.mark(child)
                )
        part.children = _paired(children)
        return part

    def _split(self, text: Part, before: list[Part]) -> Iterator[Part]:
        raw, done = text.raw, 0
        if before and before[-1].tag == LABEL and (colon := re.match(_COLON, raw)):
            before[-1].children.append(Part(TEXT, raw=colon[0]))
            done = colon.end()
        for match in self.pattern.finditer(raw, done) if self.pattern else ():
            if _opens_clause(raw[done : match.start()], after_label=done > 0):
                yield Part(TEXT, raw=raw[done : match.start()])
                yield Part(LABEL, [Part(TEXT, raw=match[0])], label=match[1])
                done = match.end()
        yield Part(TEXT, raw=raw[done:]) if done else text


def _opens_clause(before: str, after_label: bool) -> bool:
    return after_label or not before.strip() or not before.rstrip()[-1].isalpha()


def _bare(text: str) -> str:
    return text.rstrip(" :：")


def _colon_follows(part: Part | None) -> bool:
    return part is not None and part.raw.lstrip().startswith((":", "："))


def _is_set_apart(part: Part) -> bool:
    if part.text.endswith((":", "：")) or part.tag in _LABEL_TAGS:
        return True
    words = words_of(" ".join(part.classes))
    named = not hint_set("label_hints").isdisjoint(words)
    # "label" is also the class of a coloured badge, which is a value.
    badge = not words.isdisjoint(hint_set("badge_hints"))
    field_name = part.text.lower() in hint_set("field_names")
    return (named and not badge) or (field_name and part.tag in ("b", "strong"))


def _candidates(part: Part, in_title: bool) -> Iterator[tuple[str, bool]]:
    """Possible labels, each with whether it has an element to itself."""
    for index, child in enumerate(part.children):
        after = next((p for p in part.children[index + 1 : index + 4] if p.text), None)
        if child.tag == TEXT:
            for match in (
                ()
                if in_title or (":" not in child.raw and "：" not in child.raw)
                else _IN_TEXT.finditer(child.raw)
            ):
                if _is_short(match[1]):
                    yield match[1].strip(), False
            continue
        name = _bare(child.text)
        if child.tag != CELL and _is_short(name) and not in_title and len(child.words()) == 1:
            colon = name != child.text or _colon_follows(after)
            linked = any(inner.tag == "a" for inner in child.walk())
            if (colon or _is_set_apart(child)) and after is not None and not linked:
                yield name, colon or child.tag in ("dt", "th")
                continue
        yield from _candidates(child, in_title or child.tag in HEADINGS or child.tag == "a")


def _is_short(name: str) -> bool:
    return 0 < len(name) <= _LONGEST and name.count(" ") < _MOST_WORDS and name[0].isalpha()


def _paired(children: list[Part]) -> list[Part]:
    """In a line a value runs to the next label; among blocks it is the next block."""
    paired: list[Part] = []
    field: Part | None = None
    for child in children:
        if child.tag == LABEL:
            field = Part(FIELD, [child], block=child.block, label=child.label)
            paired.append(field)
        elif field is not None and _extends(field, child):
            field.children.append(child)
        else:
            field = None
            paired.append(child)
    return paired


def _extends(field: Part, child: Part) -> bool:
    if child.block:
        return len(field.children) == 1 or child.tag == field.children[-1].tag == "dd"
    if any(inner.tag == FIELD for inner in child.walk()):
        return False
    values = [part for part in field.children[1:] if part.text]
    # "Price: <b>5</b> <span class=stock>" has ended; "Tags: <a>x</a>, <a>y</a>" has not.
    return not values or child.tag in (TEXT, values[0].tag) or not child.classes
