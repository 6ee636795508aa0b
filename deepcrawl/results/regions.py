"""Every run of like elements that could be a page's list of records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from deepcrawl.results.outline import EMPHASIS, Node
from deepcrawl.results.tables import Header, header_of
from deepcrawl.results.text import HEADINGS, SILENT

# How a record relates to the element that marks it: it is that element, it begins with it,
# it is what lies between two of them, or it is a row under a table's headings.
Extent = Literal["element", "run", "between", "row"]

_NO_RECORD = SILENT | {"html", "body", "thead", "tfoot", "option", "label", "button", "input"}
_SEPARATORS = ("hr", "br")
_LONGEST_RUN = 40


@dataclass(frozen=True)
class Region:
    parents: tuple[Node, ...]
    tag: str
    extent: Extent
    records: list[list[Node]]  # each record's siblings
    marker: str = ""  # a class that tells records from other siblings with their tag
    width: int = 0  # of a table row that starts a record; for "between", separators in a row
    header: Header | None = None


def regions(nodes: list[Node]) -> list[Region]:
    found: list[Region] = []
    for node in nodes:
        if node.size and node.children and node.tag not in SILENT:
            found += _within(node)
    return found + list(_merged(found))


def shape_of(record: list[Node]) -> set[str]:
    if len(record) == 1:
        return record[0].shape
    return {node.tag for node in record if node.size}.union(*(node.shape for node in record))


def core_of(shapes: list[set[str]]) -> set[str]:
    """The features that most of the shapes have."""
    counts = Counter(feature for shape in shapes[:200] for feature in shape)
    return {feature for feature, count in counts.items() if count * 2 > min(len(shapes), 200)}


def likeness(a: set[str], b: set[str]) -> float:
    shared = len(a & b)
    return (shared + 0.5) / (len(a) + len(b) - shared + 0.5)


def _within(parent: Node) -> Iterator[Region]:
    if parent.tag == "tbody" and (header := header_of(parent.element)):
        width = len(header.names)
        rows = [n for n in parent.children if n.tag == "tr" and n.element not in header.rows]
        records = [[row] for row in rows if row.size and len(row.children) * 2 >= min(width, 4)]
        if records:
            yield Region((parent,), "tr", "row", records, header=header)
            return
    seen: set[tuple[int, ...]] = set()
    for (tag, marker, width), group in _groups(parent).items():
        members = _alike(group)
        if not members or (identity := tuple(map(id, members))) in seen:
            continue
        seen.add(identity)
        yield Region((parent,), tag, "element", [[node] for node in members], marker, width)
        if len(members) > 1 and (runs := _runs(parent, members)):
            yield Region((parent,), tag, "run", runs, marker, width)
    if len(parent.children) > 2:
        yield from _separated(parent)


def _groups(parent: Node) -> dict[tuple[str, str, int], list[Node]]:
    """Children by tag, and by tag and class. Of equal groups the first is kept."""
    by_tag: dict[tuple[str, str, int], list[Node]] = defaultdict(list)
    by_class: dict[tuple[str, str, int], list[Node]] = defaultdict(list)
    for child in parent.children:
        if (child.size or child.images) and child.tag not in _NO_RECORD:
            width = len(child.children) if child.tag == "tr" else 0
            by_tag[child.tag, "", width].append(child)
            for name in child.classes[:6]:
                by_class[child.tag, name, width].append(child)
    whole = {key: group for key, group in by_tag.items() if len(_alike(group)) == len(group)}
    return whole | {k: g for k, g in by_class.items() if len(g) > 1 or len(by_class) < 12} | by_tag


def _alike(group: list[Node]) -> list[Node]:
    if len(group) < 3:
        return group
    core = core_of([node.shape for node in group])
    return [node for node in group if len(node.shape & core) >= 0.4 * len(core)]


def _runs(parent: Node, starts: list[Node]) -> list[list[Node]] | None:
    """Records of several siblings, when most of the starts have something after them."""
    siblings = parent.children
    if len(siblings) == len(starts) and not any(node.tail for node in starts):
        return None
    marked = set(starts)
    places = [index for index, node in enumerate(siblings) if node in marked]
    runs = [siblings[a:b] for a, b in pairwise(places)]
    filled = sum(any(node.size for node in run[1:]) or any(n.tail > 2 for n in run) for run in runs)
    longest = max(map(len, runs))
    if filled < 0.4 * len(runs) or longest > _LONGEST_RUN:
        return None
    kinds = {(node.tag, node.classes[:1]) for run in runs for node in run[1:]}
    last = [siblings[places[-1]]]
    for node in siblings[places[-1] + 1 : places[-1] + longest]:
        if node.size and (node.tag, node.classes[:1]) not in kinds:
            break
        last.append(node)
    return [*runs, last]


def _separated(parent: Node) -> Iterator[Region]:
    """Run-on text. Each record's first node is the separator before it, where there is one."""
    siblings = parent.children
    for tag, width in (("hr", 1), ("br", 2), ("br", 1)):
        if sum(node.tag == tag for node in siblings) < 2 * width:
            continue
        records: list[list[Node]] = [[]]
        in_a_row = 0
        for node in siblings:
            in_a_row = in_a_row + 1 if node.tag == tag else 0
            if in_a_row >= width:
                records.append([])
            records[-1].append(node)
            if node.tail:
                in_a_row = 0
        records = [record for record in records if any(n.size or n.tail for n in record)]
        if len(records) > 2 and max(map(len, records)) <= _LONGEST_RUN:
            yield Region((parent,), tag, "between", records, width=width)


def _merged(found: list[Region]) -> Iterable[Region]:
    """Lists of one shape in several parents: the rows of a grid, the groups of a list."""
    families: dict[object, list[tuple[set[str], list[Region]]]] = defaultdict(list)
    for region in found:
        parent = region.parents[0]
        if region.tag in EMPHASIS or (region.tag in HEADINGS and region.extent == "element"):
            continue
        names = region.header and region.header.names
        family = families[
            parent.path, region.tag, region.extent, region.marker, region.width, names
        ]
        core = core_of([shape_of(record) for record in region.records])
        for known, members in family[-8:]:
            if names or (likeness(known, core) >= 0.5 and _same_dress(members[0], region)):
                members.append(region)
                break
        else:
            family.append((core, [region]))
    for family in families.values():
        for _, members in family:
            records = [record for member in members for record in member.records]
            if len(members) > 1 and (len(records) > len(members) or _are_apart(members)):
                parents = tuple(member.parents[0] for member in members)
                yield replace(members[0], parents=parents, records=records)


def _same_dress(a: Region, b: Region) -> bool:
    def agree(x: Node, y: Node) -> bool:
        return x.classes == y.classes or not set(x.classes).isdisjoint(y.classes)

    first, second = a.records[0][0], b.records[0][0]
    return agree(first, second) or agree(a.records[-1][0], second)


def _are_apart(members: list[Region]) -> bool:
    """Lone children of siblings are better read as those siblings, unless these differ."""
    return len({member.parents[0].parent for member in members}) > 1 and members[0].extent == "row"
