"""Alignment: a tree of slots, into which the parts of every record fall the same way."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

from deepcrawl.lexicon import fold
from deepcrawl.results.kinds import is_single_value
from deepcrawl.results.outline import EMPHASIS
from deepcrawl.results.parts import CELL, FIELD, LABEL, LINE, TEXT, Part, image_of, link_of
from deepcrawl.results.text import HEADINGS, hint_set, words_of

_EDGE_MARKS = " |·•,;/–—»›"
_PROSE = 90  # characters of bare text from which a line is a sentence, not a row of values


@dataclass(eq=False)
class Slot:
    whole: bool = False  # its text is a column
    split: bool = False  # its children have slots of their own
    fixed: list[str] = field(default_factory=list)  # text that is the template's, not the record's
    emphasis: list[str] = field(default_factory=list)  # b, i and so on that mark a value here
    kinds: dict[str, str] = field(default_factory=dict)  # a child's tag and classes -> its kind
    lists: list[str] = field(default_factory=list)  # kinds whose occurrences share one slot
    children: dict[str, Slot] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # "text", "link", "image" -> name

    def to_data(self) -> dict[str, Any]:
        data = vars(self) | {"children": {k: c.to_data() for k, c in self.children.items()}}
        return {
            key: value.copy() if value is not True else value
            for key, value in data.items()
            if value
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Slot:
        children = {key: cls.from_data(child) for key, child in data.get("children", {}).items()}
        return cls(**data | {"children": children})

    def walk(self) -> Iterator[Slot]:
        yield self
        for child in self.children.values():
            yield from child.walk()


@dataclass(slots=True)
class Value:
    slot: Slot
    role: str
    text: str
    parts: list[Part]
    above: tuple[Part, ...]


class UnknownPartError(Exception):
    """A record has something for which there is no slot yet."""


def values_of(
    slot: Slot, parts: list[Part], above: tuple[Part, ...] = (), lenient: bool = False
) -> Iterator[Value]:
    """What the parts put in the slot and those below it."""
    if slot.whole:
        text = ", ".join(filter(None, map(_own_text, parts)))
        if text and text not in slot.fixed:
            yield Value(slot, "text", text, parts, above)
    inner = [p for part in parts for p in ((part,) if slot.split else part.walk())]
    links = list(dict.fromkeys(filter(None, map(link_of, inner))))
    if links:
        yield Value(slot, "link", links[0], parts, above)
    if len(links) > 1:
        yield Value(slot, "links", "\n".join(links), parts, above)
    if image := next(filter(None, map(image_of, inner)), ""):
        yield Value(slot, "image", image, parts, above)
    for part in parts if slot.split else ():
        for key, children in _arranged(slot, part).items():
            if child := slot.children.get(key):
                yield from values_of(child, children, (*above, part), lenient)
            elif not lenient and any(map(_has_content, children)):
                raise UnknownPartError


def _own_text(part: Part) -> str:
    if part.tag == FIELD:
        return Part(LINE, part.children[1:]).text.strip(_EDGE_MARKS)
    if part.tag == "meta" and part.element is not None:
        return " ".join(part.element.get("content", "").split())
    return part.text.strip(_EDGE_MARKS) if part.tag == TEXT else part.text


def _has_content(part: Part) -> bool:
    return bool(_own_text(part)) or any(link_of(p) or image_of(p) for p in part.walk())


def grow(slot: Slot, instances: list[Part], terms: frozenset[str]) -> None:
    """Give slots to all that the instances hold. What was decided before stays as it is."""
    if not slot.split:
        return
    _learn_kinds(slot, [_members(slot, part) for part in instances])
    grouped: dict[str, list[Part]] = defaultdict(list)
    for part in instances:
        for key, children in _arranged(slot, part).items():
            grouped[key] += filter(_has_content, children)
    for key, parts in grouped.items():
        if parts:
            if key not in slot.children:
                slot.children[key] = _new_slot(
                    parts, terms, listed=key in slot.lists, covered=slot.whole
                )
            grow(slot.children[key], parts, terms)


def _members(slot: Slot, part: Part) -> list[Part]:
    """The children that count: labelled values lifted out of their wrappers, text runs joined."""
    members: list[Part] = []
    for child in part.children:
        if child.tag == LABEL and part.tag == FIELD:
            continue
        if child.tag == TEXT or (_is_styling(child) and child.tag not in slot.emphasis):
            if members and members[-1].tag == TEXT:
                members[-1].children.append(child)
            else:
                members.append(Part(TEXT, [child]))
        else:
            members += _only_fields(child) or [child]
    return [member for member in members if member.tag != TEXT or _own_text(member).strip("-()[]:")]


def _is_styling(part: Part) -> bool:
    if part.block or part.tag == FIELD or any(p.tag in ("a", "img", FIELD) for p in part.walk()):
        return False
    if classes := part.classes:
        return not hint_set("highlight_hints").isdisjoint(words_of(" ".join(classes)))
    return part.tag in EMPHASIS or part.tag in ("font", "sub", "sup")


def _only_fields(part: Part) -> list[Part]:
    if part.tag == FIELD:
        return [part]
    fields: list[Part] = []
    for child in part.children if part.tag not in (CELL, "a") else ():
        if found := _only_fields(child):
            fields += found
        elif _has_content(child):
            return []
    return fields


def _variant(part: Part) -> str:
    if part.tag in (FIELD, CELL):
        return f"{part.tag} {part.label}"
    if part.tag in ("td", "th"):
        return "td"
    if part.tag == LINE:
        first = next((child for child in part.children if child.tag != TEXT or child.text), part)
        plain = first is part or first.tag in (TEXT, FIELD) or _is_styling(first)
        return LINE if plain else f"{LINE} {_variant(first)}"
    named = part.element is not None and part.element.get("itemprop")
    return " ".join((part.tag, *part.classes, *([f"@{named}"] if named else ())))


def _arranged(slot: Slot, part: Part) -> dict[str, list[Part]]:
    arranged: dict[str, list[Part]] = {}
    seen: dict[str, int] = {}
    for member in _members(slot, part):
        variant = _variant(member)
        kind = slot.kinds.get(variant) or _nearest(slot, variant)
        count = seen[kind] = seen.get(kind, 0) + 1
        key = kind if count == 1 or kind in slot.lists else f"{kind} /{count}"
        arranged.setdefault(key, []).append(member)
    return arranged


def _nearest(slot: Slot, variant: str) -> str:
    """For classes not met before, the one kind that has the same tag and first class."""
    if variant.startswith((FIELD, CELL)):
        return variant
    head = variant.split()[: 3 if variant.startswith(LINE) else 2]
    kinds = {kind for known, kind in slot.kinds.items() if known.split()[: len(head)] == head}
    return kinds.pop() if len(kinds) == 1 else variant


def _learn_kinds(slot: Slot, instances: list[list[Part]]) -> None:
    """Variants that never meet in one record, and are dressed or placed alike, are one kind."""
    sequences = Counter(tuple(map(_variant, members)) for members in instances)
    where: dict[str, set[int]] = defaultdict(set)
    places: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for number, sequence in enumerate(sequences):
        for index, variant in enumerate(sequence):
            where[variant].add(number)
            places[variant].add(("from start", index))
    met: dict[str, set[int]] = defaultdict(set)
    for variant in where.keys() & slot.kinds.keys():
        met[slot.kinds[variant]] |= where[variant]
    old = set(slot.kinds.values())
    for variant in sorted(where, key=lambda v: -len(where[v])):
        if variant not in slot.kinds and len(slot.kinds) < 500:
            free = [
                k for k in dict.fromkeys(slot.kinds.values()) if met[k].isdisjoint(where[variant])
            ]
            fits = {k: _affinity(variant, k, places[variant], places.get(k)) for k in free}
            best = max(fits, key=fits.__getitem__, default=variant)
            kind = slot.kinds[variant] = best if fits.get(best, 0) > 0 else variant
            met[kind] |= where[variant]
    for kind in dict.fromkeys(slot.kinds.values()):
        if kind not in old and _is_list(kind, slot, instances):
            slot.lists.append(kind)


def _affinity(variant: str, kind: str, places: set[Any], others: set[Any] | None) -> float:
    a, b = variant.split(), kind.split()
    if a[0] in (FIELD, CELL) or (a[0] != b[0] and not {a[0], b[0]} <= HEADINGS):
        return 0
    if any(word.startswith("@") for word in set(a) ^ set(b)):
        return 0
    same_place = others is None or not places.isdisjoint(others)
    meaning = [words_of(" ".join(v[1:])) & hint_set("field_names") for v in (a, b)]
    if all(meaning) and meaning[0].isdisjoint(meaning[1]):
        return 0
    return len(set(a[1:]) & set(b[1:])) / max(len(a), len(b)) + 0.2 * same_place


def _is_list(kind: str, slot: Slot, instances: list[list[Part]]) -> bool:
    """Tags, authors, paragraphs: any number of like things, which one column holds."""
    if kind == "td" or kind.startswith((CELL, FIELD, TEXT)):
        return False
    found = [[p for p in members if slot.kinds.get(_variant(p)) == kind] for members in instances]
    counts = Counter(len(parts) for parts in found if parts)
    most = max(counts, default=0)
    if most > 12:
        return True
    if most < 3 or max(counts.values()) > 0.7 * counts.total():
        return False
    return len(counts) > 2 or kind.split()[0] in ("a", "p")


def _new_slot(parts: list[Part], terms: frozenset[str], listed: bool, covered: bool) -> Slot:
    first = parts[0]
    sample = parts[:200]
    texts = [_own_text(part) for part in sample]
    if first.tag == TEXT:
        # Words that every record has, in a line that is kept whole, only join its values.
        glue = (
            covered and len(sample) > 1 and len(set(texts)) == 1 and not re.search(r"\d", texts[0])
        )
        return Slot(whole=True, fixed=texts[:1] if glue else [])
    if len(set(texts)) == 1 and first.tag != CELL and _is_action(first, texts[0]):
        return Slot(whole=True, fixed=texts[:1])
    slot = Slot(whole=True, emphasis=_structural_emphasis(sample, terms))
    if listed or not _is_composite(slot, sample, texts, terms):
        return Slot(whole=True)
    members = [_members(slot, part) for part in sample]
    bare = [sum(len(m.text) for m in found if m.tag == TEXT) for found in members]
    if median(bare) > _PROSE and not any(_leads_with_value(found) for found in members[:3]):
        return Slot(whole=True)
    several = fmean(len([m for m in found if m.text]) > 1 for found in members) > 0.3
    worded = fmean(size > 0 for size in bare) > 0.3
    headed = first.tag == FIELD or (first.tag == CELL and not first.label.startswith("#"))
    slot.split = True
    slot.whole = headed or (several and worded and not covered_by(first, covered))
    return slot


def covered_by(part: Part, covered: bool) -> bool:
    return covered and part.tag != LINE


def _leads_with_value(members: list[Part]) -> bool:
    return bool(members) and members[0].tag != TEXT


def _is_action(part: Part, text: str) -> bool:
    return fold(text) in _folded("actions") and any(p.tag in ("a", "button") for p in part.walk())


def _folded(name: str) -> set[str]:
    return {fold(phrase) for phrase in hint_set(name)}


def _is_composite(slot: Slot, parts: list[Part], texts: list[str], terms: frozenset[str]) -> bool:
    """Whether the parts hold several values, and not one with some markup in it."""
    said = [text for text in texts if text]
    if said and fmean(map(is_single_value, said[:20])) > 0.7 and len(parts[0].words()) < 5:
        return False
    pieces = [_pieces(part, terms) for part in parts]
    if parts[0].tag in (CELL, FIELD):
        # Lines of plain text under one heading are one value, as in an address.
        marked = [
            any(
                p.tag not in (CELL, FIELD, LINE, LABEL, TEXT) or (p.tag == FIELD and p is not part)
                for p in part.walk()
            )
            for part in parts
        ]
        return fmean(count > 1 and mark for count, mark in zip(pieces, marked, strict=True)) > 0.5
    if parts[0].tag in HEADINGS or parts[0].tag == "a":
        return fmean(count > 1 for count in pieces) > 0.3
    return fmean(count > 1 for count in pieces) > 0.1 or any(
        _only_fields(p) or any(i.tag in (FIELD, "meta") for i in p.walk()) for p in parts[:20]
    )


def _pieces(part: Part, terms: frozenset[str]) -> int:
    """How many separate values it shows, were styling taken away."""
    if part.tag in (TEXT, LABEL):
        return int(part.tag == TEXT and any(map(str.isalnum, part.raw)))
    count, in_text = 0, False
    for child in part.children:
        if child.tag == TEXT or (_is_styling(child) and _is_highlight(child, terms)):
            if not in_text and any(map(str.isalnum, child.text)):
                count, in_text = count + 1, True
        elif found := _pieces(child, terms):
            count, in_text = count + found, False
    return count


def _is_highlight(part: Part, terms: frozenset[str]) -> bool:
    if part.tag in ("mark", "wbr", "sub", "sup") or part.classes:
        return True
    words = fold(part.text).split()
    return bool(terms) and all(any(word[:4] == t[:4] or word in t for t in terms) for word in words)


def _structural_emphasis(parts: list[Part], terms: frozenset[str]) -> list[str]:
    """Emphasis that nearly every record has, and that does not merely repeat the query."""
    counts: Counter[str] = Counter()
    texts: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        styled = [c for c in part.children if _is_styling(c) and not _is_highlight(c, terms)]
        counts.update({child.tag for child in styled})
        for child in styled:
            texts[child.tag].add(child.text.lower())
    return sorted(tag for tag, count in counts.items() if count >= 0.6 * len(parts))
