"""Learning the slots: which parts of different records are the same column."""

from collections import Counter, defaultdict

from deepcrawl.results.cutting.granularity import new_slot
from deepcrawl.results.cutting.highlights import Terms
from deepcrawl.results.cutting.parts import CELL, FIELD, TEXT, Part
from deepcrawl.results.cutting.slots import Slot, arranged, has_content, members, sort_of, variant
from deepcrawl.results.text import HEADINGS, hint_set, words_of

_MOST_KINDS, _LONGEST_SERIES = 300, 10
_INTERCHANGEABLE = ({"a", "span"}, {"td", "th"}, HEADINGS)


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
            slot.children[key] = Slot(whole=True) if listed else new_slot(parts, terms, covered)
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
    wordless = not any(part.text for parts in full for part in parts)  # stars, icons
    if tag != TEXT and (wordless or most > _LONGEST_SERIES):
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
