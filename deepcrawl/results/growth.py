"""Learning the slots: which parts of the records are one value, and which are the same column."""

from __future__ import annotations

from collections import Counter, defaultdict
from statistics import fmean, median

from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.kinds import is_single_value
from deepcrawl.results.parts import CELL, FIELD, LABEL, LINE, TEXT, Part
from deepcrawl.results.phrasing import pattern_of
from deepcrawl.results.slots import (
    Slot,
    arranged,
    has_content,
    is_styling,
    members,
    own_text,
    sort_of,
    value_of,
    variant,
)
from deepcrawl.results.text import HEADINGS, hint_set, words_of

_PROSE = 70  # characters of bare text from which a line is a sentence, not a row of values
_MOST_KINDS, _LONGEST_SERIES = 300, 10
_INTERCHANGEABLE = ({"a", "span"}, {"td", "th"}, HEADINGS)

Terms = frozenset[str]


def grow(slot: Slot, instances: list[Part], terms: Terms, covered: bool = False) -> None:
    """Give slots to all that the instances hold. What was decided before stays as it is."""
    if not slot.split:
        return
    covered = covered or slot.whole
    _learn_kinds(slot, [members(slot, part) for part in instances])
    grouped: dict[str, list[Part]] = defaultdict(list)
    for part in instances:
        for key, children in arranged(slot, part).items():
            grouped[key] += filter(has_content, children)
    for key, parts in grouped.items():
        if parts and key not in slot.children:
            listed = key in slot.lists
            slot.children[key] = Slot(whole=True) if listed else _new_slot(parts, terms, covered)
        if parts:
            grow(slot.children[key], parts, terms, covered)


def _learn_kinds(slot: Slot, instances: list[list[Part]]) -> None:
    """Variants that never meet in one record, and are dressed or placed alike, are one kind."""
    where: dict[str, set[int]] = defaultdict(set)
    places: dict[str, set[int]] = defaultdict(set)
    for number, found in enumerate(instances):
        for index, name in enumerate(map(variant, found)):
            where[name].add(number)
            places[name].add(index)
    met: dict[str, set[int]] = defaultdict(set)
    for name in where.keys() & slot.kinds.keys():
        met[slot.kinds[name]] |= where[name]
    old = set(slot.kinds.values())
    for name in sorted(where, key=lambda name: -len(where[name])):
        if name in slot.kinds or len(slot.kinds) > _MOST_KINDS:
            continue
        free = (k for k in dict.fromkeys(slot.kinds.values()) if met[k].isdisjoint(where[name]))
        fits = {kind: _affinity(name, kind, places[name], places.get(kind)) for kind in free}
        best = max(fits, key=fits.__getitem__, default=name)
        kind = slot.kinds[name] = best if fits.get(best, 0) > 0 else name
        met[kind] |= where[name]
    by_kind: dict[str, dict[int, list[Part]]] = defaultdict(lambda: defaultdict(list))
    for number, found in enumerate(instances):
        for part in found:
            by_kind[slot.kinds.get(variant(part), "")][number].append(part)
    for kind, occurrences in by_kind.items():
        if kind and kind not in old and kind != "td" and not kind.startswith((CELL, FIELD)):
            _learn_repeats(slot, kind, list(occurrences.values()))


def _affinity(name: str, kind: str, places: set[int], others: set[int] | None) -> float:
    a, b = name.split(), kind.split()
    tags = {a[0], b[0]}
    if not tags.isdisjoint((FIELD, CELL)) or any(w.startswith("@") for w in set(a) ^ set(b)):
        return 0
    if len(tags) > 1 and not any(tags <= group for group in _INTERCHANGEABLE):
        return 0
    mine, theirs = (words_of(" ".join(v[1:])) & hint_set("field_names") for v in (a, b))
    if mine and theirs and mine.isdisjoint(theirs):
        return 0
    same_place = others is not None and not places.isdisjoint(others)
    return len(set(a[1:]) & set(b[1:])) / max(len(a), len(b)) + 0.2 * (same_place or others is None)


def _learn_repeats(slot: Slot, kind: str, found: list[list[Part]]) -> None:
    """Look-alike siblings are a series of different values, or a list of any length: tags, say."""
    counts = Counter(map(len, found))
    most = max(counts)
    if most < 2:
        return
    full = [parts for parts in found if len(parts) == most]
    sorts = [Counter(map(sort_of, seat)).most_common(1)[0][0] for seat in zip(*full, strict=True)]
    varied = max(counts.values()) <= 0.7 * len(found)
    tag = kind.split()[0]
    if tag != TEXT and not any(part.text for parts in full for part in parts):
        slot.lists.append(kind)  # stars, icons
    elif tag != TEXT and most > _LONGEST_SERIES:
        slot.lists.append(kind)
    elif (
        len(set(sorts) - {"long"}) > 1
        and most <= _LONGEST_SERIES
        and not (varied and "long" in sorts and most > 4)
    ):
        slot.series[kind] = sorts
    elif tag != TEXT and varied and (len(counts) > 2 or _are_peers(found, tag)):
        slot.lists.append(kind)


def _are_peers(found: list[list[Part]], tag: str) -> bool:
    firsts = {parts[0].text for parts in found}
    recur = any(part.text in firsts for parts in found for part in parts[1:])
    return recur or (tag in ("a", "p", "li") and max(map(len, found)) > 2)


def _new_slot(parts: list[Part], terms: Terms, covered: bool) -> Slot:
    first = parts[0]
    texts = [own_text(part) for part in parts]
    if (
        first.tag != CELL
        and len(set(texts)) < 4
        and all(_is_wording(parts, t, covered) for t in set(texts))
    ):
        return Slot(whole=True, fixed=sorted(set(texts)))
    headed = first.tag == FIELD or (first.tag == CELL and not first.label.startswith("#"))
    slot = Slot(whole=True, emphasis=_structural_emphasis(parts, terms))
    if first.tag == TEXT or not _is_composite(parts, texts, terms):
        titled = headed or any(p.tag in HEADINGS or p.tag == "a" for p in first.walk())
        return Slot(whole=True, pattern="" if titled else pattern_of(texts, covered))
    inner = [members(slot, part) for part in parts]
    several = fmean(sum(bool(member.text) for member in found) > 1 for found in inner) > 0.3
    worded = fmean(any(member.tag == TEXT for member in found) for found in inner) > 0.3
    slot.split = True
    slot.whole = headed or first.tag in HEADINGS or (several and worded and not covered)
    return slot


def _is_wording(parts: list[Part], text: str, covered: bool) -> bool:
    """Whether a text that all the records have is the template's: a button, or joining words."""
    first = parts[0]
    if first.tag == TEXT:
        constant = len(parts) > 2 and all(own_text(part) == text for part in parts)
        wordy = not any(map(str.isdigit, text))
        return covered and ((constant and wordy) or phrases("results", "joiners").equal(text))
    if any(part.tag in ("a", "button") for part in first.walk()):
        return phrases("results", "actions").equal(text)
    return len(parts) > 2 and len(text) < 30 and phrases("results", "joiners").equal(text)


def _is_composite(parts: list[Part], texts: list[str], terms: Terms) -> bool:
    """Whether the parts hold several values, and not one with some markup in it."""
    first = parts[0]
    said = [text for text in texts[:20] if text]
    if said and fmean(map(is_single_value, said)) > 0.7 and len(first.words()) < 5:
        return False
    values = [value_of(part) for part in parts]
    if any(p.tag in (FIELD, "meta") for value in values[:20] for p in value.walk()):
        return first.tag not in (CELL, FIELD) or fmean(len(v.words()) > 2 for v in values) > 0.5
    stable = (not first.block and first.tag != FIELD) or first.tag == LINE
    if (stable or first.tag == "p") and _is_prose(values):
        return False
    several = fmean(_count_values(value, terms) > 1 for value in values)
    if first.tag in (CELL, FIELD):
        return several > 0.5 and not _is_uniform(values)
    one_line = sum(part.tag == LINE for part in first.walk()) < 2
    linked = all(any(p.tag == "a" and p.text == v.text for p in v.walk()) for v in values)
    if (first.tag in HEADINGS or linked) and one_line and _is_uniform(values, ignored="a"):
        return False
    if not any(texts):
        return fmean(sum(p.tag in ("a", "img") for p in v.walk()) > 2 for v in values) > 0.5
    return several > (0.3 if first.tag in HEADINGS or first.tag == "a" else 0.1)


def _is_uniform(values: list[Part], ignored: str = "") -> bool:
    """Plain lines, as in an address, or a list of any length: one value under one heading."""
    holders = [
        [
            variant(p)
            for p in value.walk()
            if p.element is not None and p is not value and p.text and p.tag != ignored
        ]
        for value in values
    ]
    names = {name for found in holders for name in found}
    return not names or (len(names) == 1 and len(set(map(len, holders))) > 1)


def _is_prose(values: list[Part]) -> bool:
    """Sentences with links or emphasis here and there."""
    lines = [
        value.children[0] if value.tag == "p" and len(value.children) == 1 else value
        for value in values
    ]
    if any(child.block for line in lines[:5] for child in line.children):
        return False
    sizes = [
        sum(len(c.text) for c in line.children if c.tag == TEXT or is_styling(c)) for line in lines
    ]
    marked = [[c for c in line.children if c.text] for line in lines]
    leads = Counter(variant(found[0]) for found in marked if found and not is_styling(found[0]))
    led = any(name != TEXT and count > 0.7 * len(lines) for name, count in leads.items())
    bold = [found[0].text for found in marked if found and found[0].tag in ("b", "strong")]
    return median(sizes) > _PROSE and not led and len(set(bold)) < 0.8 * len(lines)


def _count_values(part: Part, terms: Terms) -> int:
    """How many separate values it shows, were highlighting taken away."""
    if part.tag in (TEXT, LABEL):
        return int(any(map(str.isalnum, part.raw)))
    count, in_text = 0, False
    for child in part.children:
        if child.tag == TEXT or (_may_be_highlight(child) and _is_highlight(child, terms, part)):
            if not in_text and any(map(str.isalnum, child.text)):
                count, in_text = count + 1, True
        elif found := _count_values(child, terms):
            count, in_text = count + found, False
    return count


def _is_highlight(part: Part, terms: Terms, line: Part) -> bool:
    if is_styling(part):
        if part.tag in ("mark", "wbr", "sub", "sup", "span") or part.classes:
            return True
    elif not any(child.tag == TEXT and child.words() for child in line.children):
        return False
    words = fold(part.text).split()
    return bool(terms) and all(any(_same_stem(word, term) for term in terms) for word in words)


def _same_stem(word: str, term: str) -> bool:
    return word[:4] == term[:4] or (len(term) > 1 and word.startswith(term)) or word in term


def _structural_emphasis(parts: list[Part], terms: Terms) -> list[str]:
    """Emphasis that most records have equally often, and that does not merely repeat the query."""
    counts: Counter[tuple[str, int]] = Counter()
    for part in parts:
        styled = (
            c.tag for c in part.children if is_styling(c) and not _is_highlight(c, terms, part)
        )
        counts.update(Counter(styled).items())
    return sorted({tag for (tag, _), count in counts.items() if count >= 0.6 * len(parts)})


def echoed_words(records: list[Part]) -> Terms:
    """Words set off within sentences of many records: the query's, though we were not told."""
    holders: dict[str, set[int]] = defaultdict(set)
    wandering: set[str] = set()
    first_seen: dict[str, tuple[int, bool]] = {}
    for number, record in enumerate(records):
        for part in record.walk():
            said = [child for child in part.children if child.text] if part.tag != FIELD else []
            if len(said) < 2 or not any(child.tag == TEXT and child.words() for child in said):
                continue
            for index, child in enumerate(said):
                if _may_be_highlight(child):
                    seat = (index, child is said[-1])
                    for word in filter(str.isalpha, fold(child.text).split()):
                        holders[word].add(number)
                        if first_seen.setdefault(word, seat) != seat or is_styling(child):
                            wandering.add(word)
    return frozenset(w for w in wandering if len(holders[w]) >= max(3, 0.4 * len(records)))


def _may_be_highlight(part: Part) -> bool:
    inline = is_styling(part) or (
        part.tag in ("span", "b", "strong", "em") and len(part.children) == 1
    )
    return inline and not part.block and not part.text.endswith(":")
