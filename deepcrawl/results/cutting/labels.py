"""Inline labels, such as "Price:": finding them, and pairing each with its value."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from deepcrawl.results.cutting.parts import CELL, FIELD, LABEL, TEXT, Part
from deepcrawl.results.text import COLONS, HEADINGS, hint_set, words_of

_COLON = r"\s*[:：](?!//)"
_SEPARATOR = r"(?<!\S)[|·•](?!\S)"
_IN_TEXT = re.compile(
    r"(?:^|[|·•;,(]|\s[-–/]\s|\s\s|(?<=\d)\s)\s{0,40}"
    rf"([^\W\d_](?:[^\W\d]|[.#/'’&-]| (?=\S)){{0,30}}?){_COLON}"
)
_LABEL_TAGS = ("dt", "th", "label")
_MOST_WORDS, _LONGEST, _MOST_LABELS = 4, 40, 300


class _Candidate(NamedTuple):
    name: str
    apart: bool  # it has an element, or the end of a text, to itself
    colon: bool


class Labels:
    def __init__(self, known: Iterable[str] = ()) -> None:
        self.known: set[str] = set()
        self._cuts: re.Pattern[str] | None = None
        self._add(known)

    def learn(self, records: list[Part]) -> None:
        """A label is what recurs: a title with a colon in it does not."""
        found = [set(_candidates(record, in_title=False)) for record in records]
        counts = Counter(name for each in found for name in {c.name for c in each})
        total = len(records)
        labels = {name for name, count in counts.items() if count >= max(2, 0.4 * total)}
        labels |= {name for name in counts if name.lower() in hint_set("field_names")}
        for each in found:
            beside_labels = any(c.name in labels | self.known for c in each)
            several = total < 3 and len(each) > 1
            labels |= {c.name for c in each if c.apart and (several or (c.colon and total < 3))}
            if beside_labels:
                labels |= {c.name for c in each if counts[c.name] > 1 and (c.apart or c.colon)}
        rare = {c.name for each in found for c in each if c.apart} - labels
        if len(rare) <= len(labels):
            labels |= rare
        self._add(sorted(labels)[: max(0, _MOST_LABELS - len(self.known))])

    def _add(self, labels: Iterable[str]) -> None:
        self.known.update(labels)
        if self.known:
            names = "|".join(map(re.escape, sorted(self.known, key=len, reverse=True)))
            self._cuts = re.compile(rf"((?<!\w)(?:{names}){_COLON}|^\s*[:：]|{_SEPARATOR})")

    def cut(self, raw: str) -> list[str]:
        """The text in pieces, such that each label and each separator is one."""
        return self._cuts.split(raw) if self._cuts else [raw]

    def cut_all(self, texts: list[Any]) -> tuple[int, ...]:
        """Replace each text by its pieces. Gives the place and the number of those of each cut."""
        if self._cuts is None:
            return ()
        # Most texts hold nothing to cut at, which is far quicker to see than to search for.
        marked = [
            at for at, t in enumerate(texts) if t and (":" in t or "|" in t or not t.isascii())
        ]
        cuts: tuple[int, ...] = ()
        for at in reversed(marked):
            if len(pieces := self._cuts.split(texts[at])) > 1:
                texts[at : at + 1] = pieces
                cuts += (at, len(pieces))
        return cuts

    def mark(self, part: Part) -> Part:
        """The part with each label and its value wrapped in a FIELD."""
        if not self.known:
            return part
        if (
            part.tag != CELL
            and (name := bare(part.text)) in self.known
            and _is_marked_as_label(part)
        ):
            return Part(LABEL, [part], block=part.block, label=name)
        if part.tag in HEADINGS or not part.children:
            return part
        children: list[Part] = []
        for child in part.children:
            if child.raw.strip() not in COLONS or not children:
                children.append(self.mark(child))
            elif (name := children[-1].text) in self.known:
                children[-1] = Part(LABEL, [children[-1], child], label=name)
            else:
                children.append(child)
        part.children = _paired(children)
        return part


def bare(text: str) -> str:
    return text.strip().rstrip(" \xa0:：")


def _is_marked_as_label(part: Part) -> bool:
    if part.text.endswith(COLONS) or part.tag in _LABEL_TAGS:
        return True
    words = words_of(" ".join(part.classes))
    named = not hint_set("label_hints").isdisjoint(words)
    # "label" is also the class of a coloured badge, which is a value.
    badge = (
        not words.isdisjoint(hint_set("badge_hints")) or sum("label" in c for c in part.classes) > 1
    )
    field_name = part.text.lower() in hint_set("field_names")
    return (named and not badge) or (field_name and part.tag in ("b", "strong", "td", "small"))


def _candidates(part: Part, in_title: bool) -> Iterator[_Candidate]:
    for index, child in enumerate(part.children):
        after = next((p for p in part.children[index + 1 : index + 4] if p.text), None)
        if child.tag == TEXT:
            if not in_title and any(colon in child.raw for colon in COLONS):
                yield from _in_text(child.raw, followed=after is not None)
            continue
        name = bare(child.text)
        if child.tag != CELL and after is not None and _is_short(name) and not in_title:
            colon = name != child.text or after.raw.lstrip().startswith(COLONS)
            plain = len(child.words()) == 1 and all(p.tag != "a" for p in child.walk())
            if plain and (colon or _is_marked_as_label(child)):
                yield _Candidate(name, colon or child.tag in ("dt", "th"), colon)
                continue
        yield from _candidates(child, in_title or child.tag in HEADINGS or _is_title_link(child))


def _is_title_link(part: Part) -> bool:
    return part.tag == "a" and not part.block


def _in_text(raw: str, followed: bool) -> Iterator[_Candidate]:
    for match in _IN_TEXT.finditer(raw):
        if _is_short(name := match[1].strip()):
            alone = followed and not raw[match.end() :].strip() and not raw[: match.start()].strip()
            yield _Candidate(name, alone, True)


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
    if any(inner.tag == FIELD for inner in child.walk()) or re.fullmatch(_SEPARATOR, child.raw):
        return False
    values = [part for part in field.children[1:] if part.text]
    # "Price: <b>5</b> <span class=stock>" has ended; "Tags: <a>x</a>, <a>y</a>" has not.
    if not values or child.tag in (TEXT, values[0].tag) or not child.classes:
        return True
    return not hint_set("highlight_hints").isdisjoint(words_of(" ".join(child.classes)))
