"""Names for columns, from the best evidence that the page gives."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean
from typing import TYPE_CHECKING, Any

import orjson

from deepcrawl.lexicon import Phrases, fold
from deepcrawl.results.document import Element
from deepcrawl.results.kinds import kind_of
from deepcrawl.results.model import Column
from deepcrawl.results.parts import CELL, FIELD, LINE, TEXT, Part
from deepcrawl.results.slots import Value
from deepcrawl.results.text import HEADINGS, collapse, hint_set

if TYPE_CHECKING:
    from deepcrawl.domains.profile import Profile

_SUFFIXES = {"link": "url", "links": "urls", "image": "image"}
_SIGNS = {"#": "number", "№": "number", "%": "percent"}
_ELLIPSIS = re.compile(r"(?:\.\.\.|…)\s*\w")
_LONGEST = 60


class Namer:
    """Names the new columns of one page."""

    def __init__(self, taken: list[Column], root: Element, profile: Profile | None) -> None:
        self._taken = {column.name for column in taken}
        self._linked_data = dict(_linked_data(root))
        self._concepts = profile.concepts if profile else {}

    def column(self, values: list[Value], stem: str, is_title: bool, rows: int) -> Column:
        """`stem` is the name of the slot's text column, where it has one."""
        role = values[0].role
        if role == "text":
            name, labelled = self._text_name(values, is_title)
            return Column(self._unused(name), volatile=_is_volatile(name, labelled, values, rows))
        stem = stem or _labelled(values[0]) or _said_by_all(values) or ""
        name = "_".join(filter(None, (stem, _SUFFIXES[role])))
        if role == "image" and not _labelled(values[0]):
            name = "image"
        return Column(self._unused(name), link=role == "link", image=role == "image")

    def _text_name(self, values: list[Value], is_title: bool) -> tuple[str, bool]:
        first = values[0]
        if name := _own_label(first):
            return name, True
        texts = [value.text for value in values[:50]]
        carriers = list(_carriers(first))
        kind = _usual([kind_of(text) for text in texts])
        name = (
            _attribute(carriers, "itemprop", "data-label", "data-field")
            or _usual([self._linked_data.get(text, "") for text in texts])
            or ("title" if is_title else "")
            or _class_name(carriers, values)
            or self._concept(texts)
            or {"address": "link_text"}.get(kind, kind)
            or _unit(texts)
            or ("description" if fmean(map(len, texts)) > 80 else "text")
        )
        above = _labelled(first)
        return f"{above}_{name}" if above and not name.startswith(above) else name, False

    def _concept(self, texts: list[str]) -> str:
        for name, concept in self._concepts.items():
            known = Phrases(concept.values)
            if concept.type in ("text", "place") and fmean(map(known.equal, texts)) >= 0.5:
                return snake_case(name)
        return ""

    def _unused(self, name: str) -> str:
        number, free = 1, name
        while free in self._taken:
            number += 1
            free = f"{name}_{number}"
        self._taken.add(free)
        return free


def snake_case(text: str) -> str:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    if text.isascii() or all(ord(c) < 0x250 or not c.isalpha() for c in text):
        words = fold(text).split()
    else:  # other scripts need their marks
        kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower())
        words = "".join(kept).split()
    return "_".join(words)[:_LONGEST].strip("_")


def _label(part: Part) -> str:
    if part.tag not in (CELL, FIELD) or re.fullmatch(r"#\d+", part.label):
        return ""
    return snake_case(part.label)


def _own_label(value: Value) -> str:
    return _label(value.parts[0])


def _labelled(value: Value) -> str:
    return next(filter(None, map(_label, (value.parts[0], *reversed(value.above)))), "")


def _said_by_all(values: list[Value]) -> str:
    texts = {value.parts[0].text for value in values}
    return snake_case(texts.pop()) if len(texts) == 1 and len(values[0].parts[0].text) < 30 else ""


def _carriers(value: Value) -> Iterator[Part]:
    """The elements that hold this text and little else, innermost first."""
    part = value.parts[0]
    yield from reversed([p for p in part.walk() if p.element is not None and p.text == part.text])
    for parent in reversed(value.above[2:]):
        if len(parent.text) > 2 * len(value.text) + 12 and len(value.parts) == 1:
            return
        if parent.element is not None:
            yield parent


def _attribute(carriers: list[Part], *names: str) -> str:
    found = (p.element.get(name) for p in carriers if p.element is not None for name in names)
    return snake_case(next(filter(None, found), ""))


def _class_name(carriers: list[Part], values: list[Value]) -> str:
    """The class that says most, of those that all the column's values have."""
    others = [{name for p in _carriers(value) for name in p.classes} for value in values[1:20]]
    names = []
    for part in carriers:
        for name in part.classes:
            if (
                ":" in name
                or re.search(r"\d[a-zA-Z]", name)
                or sum(name in o for o in others) < 0.8 * len(others)
            ):
                continue
            words = fold(name.rpartition("__")[2].partition("--")[0]).split()
            words = [
                w for w in words if w.isalpha() and len(w) > 1 and w not in hint_set("style_hints")
            ]
            if words and (len("".join(words)) > 2 or words == ["id"]):
                names.append(words[-3:])
    known = [words for words in names if not hint_set("field_names").isdisjoint(words)]
    return "_".join((known or names or [[]])[0])


def _unit(texts: list[str]) -> str:
    """The word that follows the number in values such as "12 comments"."""
    matches = (re.fullmatch(r"[\d.,]+ ([^\W\d]{3,20})", text) for text in texts)
    return _usual([snake_case(match[1]) if match else "" for match in matches])


def _usual(found: list[str]) -> str:
    name, count = Counter(found).most_common(1)[0]
    return name if count * 2 > len(found) else ""


def title_score(values: list[Value], rows: int) -> float:
    """How much a text column looks like the records' titles."""
    first = values[0]
    if _labelled(first) or first.slot.split or kind_of(first.text):
        return 0.0
    tags = {part.tag for part in (*first.above, *first.parts[0].walk())} - {LINE, TEXT}
    weight = 3 * (not HEADINGS.isdisjoint(tags)) + ("a" in tags)
    distinct = len({value.text for value in values}) / rows
    return (
        weight * distinct * min(40, fmean(len(value.text) for value in values)) * (distinct > 0.6)
    )


def _is_volatile(name: str, labelled: bool, values: list[Value], rows: int) -> bool:
    texts = [value.text for value in values]
    if not hint_set("volatile_names").isdisjoint(name.split("_")):
        return True
    if fmean(kind_of(text) == "age" for text in texts[:50]) > 0.2:
        return True
    if fmean(len(text) > 50 and _ELLIPSIS.search(text) is not None for text in texts) > 0.3:
        return True
    if labelled and name not in ("number", "no", "nr", "row", "pos", "position", "s_no", "sr_no"):
        return False
    places = [text.strip("#.() ") for text in texts]
    return len(places) == rows and all(p == str(i) for i, p in enumerate(places, _first(places)))


def _first(places: list[str]) -> int:
    number = int(places[0]) if places[0].isdecimal() and len(places[0]) < 7 else 1
    return number if len(places) > 2 else 1


def _linked_data(root: Element) -> Iterator[tuple[str, str]]:
    """Each text of the page's JSON-LD, with the property that holds it."""
    pending: list[tuple[str, Any]] = []
    for script in root.iter("script"):
        if script.get("type") == "application/ld+json":
            with suppress(orjson.JSONDecodeError):
                pending.append(("", orjson.loads(script.text or "")))
    while pending:
        key, node = pending.pop()
        if isinstance(node, dict):
            owner = (
                key if key not in ("", "item", "itemListElement", "@graph", "mainEntity") else ""
            )
            pending += [(owner if k == "name" and owner else k, v) for k, v in node.items()]
        elif isinstance(node, list):
            pending += [(key, item) for item in node]
        elif not key.startswith("@"):
            yield collapse(str(node)), snake_case(key)
