"""Every run of like elements that could be a page's list of records."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Literal

from deepcrawl.results.cutting.kinds import kind_of
from deepcrawl.results.finding.outline import ASIDE, EMPHASIS, FURNITURE, HIDDEN, Node
from deepcrawl.results.finding.sheets import property_labels
from deepcrawl.results.record import inner_dress
from deepcrawl.results.tables import Header, cells_of, header_of
from deepcrawl.results.text import HEADINGS, SILENT, shown

# How a record relates to the element that marks it: it is that element, it begins with it,
# it is what lies between two of them, or it is a row under a table's headings.
Extent = Literal["element", "run", "between", "row"]

_NO_RECORD = SILENT | {"html", "body", "thead", "tfoot", "option", "label", "button", "input"}
_LONGEST_RUN = 40
_LONGEST_CELL = 100


@dataclass(frozen=True)
class Region:
    parents: tuple[Node, ...]
    tag: str
    extent: Extent
    records: list[list[Node]]  # each record's siblings
    marker: str = ""  # a class or inner dress that tells records from their like
    width: int = 0  # cells of the row that starts a run; separators in a row; rows to a record
    opener: str = ""  # the label with which each record begins
    sheet: bool = False  # the one record is a list of labels and values
    header: Header | None = None


_Family = tuple[set[str], list[Region]]  # the shape that its members share, and the members


def regions(nodes: list[Node]) -> list[Region]:
    found: list[Region] = []
    for node in nodes:
        if node.size and node.children and node.tag not in SILENT:
            found += _within(node)
    return found + list(_merged(found))


def shape_of(record: list[Node]) -> set[str]:
    if len(record) == 1:
        return record[0].shape
    texts = {f"text {n}" for n in range(min(4, sum(node.tail > 0 for node in record)))}
    return {node.tag for node in record if node.size}.union(texts, *(node.shape for node in record))


def core_of(shapes: list[set[str]]) -> set[str]:
    """The features that most of the shapes have."""
    counts = Counter(feature for shape in shapes[:200] for feature in shape)
    return {feature for feature, count in counts.items() if count * 2 > min(len(shapes), 200)}


def likeness(a: set[str], b: set[str]) -> float:
    shared = len(a & b)
    return (shared + 0.5) / (len(a) + len(b) - shared + 0.5)


def _within(parent: Node) -> Iterator[Region]:
    if (headed := _headed(parent)) is not None:
        yield headed
        return
    if labels := property_labels(parent):
        yield from _properties(parent, labels)
        return
    seen: set[tuple[int, ...]] = set()
    for (tag, marker, width), group in _groups(parent).items():
        members = _alike(group)
        if not members or (identity := tuple(map(id, members))) in seen:
            continue
        seen.add(identity)
        yield Region((parent,), tag, "element", [[node] for node in members], marker)
        runs = _runs(parent, members)
        if runs and not (_swallow_their_like(runs) if marker else _hold_a_start(runs, group)):
            yield Region((parent,), tag, "run", runs, marker, width)
    if len(parent.children) > 3:
        yield from _alternating(parent)
    if len(parent.children) > 2:
        yield from _separated(parent)


def _alternating(parent: Node) -> Iterator[Region]:
    """Records of several rows that look alike from outside, the first of which has a link."""
    rows = [node for node in parent.children if node.size]
    first = next((row for row in rows[:4] if row.links), None)
    if first is None or first.tag not in ("tr", "div", "p"):
        return
    if sum((row.tag, row.classes) == (first.tag, first.classes) for row in rows) < 0.8 * len(rows):
        return
    marker = inner_dress(first.element)
    places = [at for at, row in enumerate(rows) if inner_dress(row.element) == marker]
    gaps = {b - a for a, b in pairwise(places)}
    starts = [rows[at] for at in places]
    if len(gaps) != 1 or not 1 < min(gaps) < 7:
        return
    second = rows[places[0] + 1]
    is_peer = second.links and likeness(first.shape, second.shape) > 0.4
    if not is_peer and (runs := _runs(parent, starts)):
        yield Region((parent,), first.tag, "run", runs, marker)


def _headed(parent: Node) -> Region | None:
    if parent.tag in ("table", "thead", "tr") or not any(n.children for n in parent.children[:3]):
        return None
    if (header := header_of(parent.element)) is None:
        return None
    width = len(header.names)
    rows = [n for n in parent.children if n.size and n.element not in header.rows]
    if parent.tag == "tbody":
        rows = [row for row in rows if len(row.children) >= min(width, 2)]
        if all(cell.tag == "th" for row in rows for cell in row.children):
            return None
    else:
        full = [row for row in rows if len(cells_of(row.element)) == width]
        dresses = {(row.tag, row.classes[:1]) for row in full}
        if len(full) < sum((row.tag, row.classes[:1]) in dresses for row in rows):
            return None
        rows = full
        # Columns of a page's layout have headings too, but hold far more than a cell does.
        if not rows or median(row.size for row in rows) > _LONGEST_CELL * width:
            return None
    if not rows:
        return None
    tiers = len(header.tiers) if _alternate(rows, len(header.tiers)) else 1
    return Region((parent,), rows[0].tag, "row", [[r] for r in rows], width=tiers, header=header)


def _alternate(rows: list[Node], period: int) -> bool:
    """Whether the rows differ from their neighbours and resemble those a period away."""
    if period < 2 or len(rows) % period:
        return False
    looks = [
        [(len(cell.children), kind_of(shown(cell.element))) for cell in row.children]
        for row in rows[:24]
    ]
    unlike = sum(a != b for a, b in pairwise(looks))
    alike = sum(a == b for a, b in zip(looks, looks[period:], strict=False))
    return unlike == len(looks) - 1 and alike >= 0.6 * (len(looks) - period)


def _properties(parent: Node, labels: dict[Node, str]) -> Iterator[Region]:
    """Labels and values are one record, or one for each time that the first label comes round."""
    first, opener = next(iter(labels.items()))
    starts = [node for node, label in labels.items() if label == opener]
    if len(starts) > 1 and (runs := _runs(parent, starts)):
        yield Region((parent,), first.tag, "run", runs, opener=opener)
    elif parent.parent is not None and len(labels) > 2:
        yield Region((parent.parent,), parent.tag, "element", [[parent]], sheet=True)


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
    if len(starts) == 1:
        return _lone_run(siblings, starts[0])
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


def _hold_a_start(runs: list[list[Node]], group: list[Node]) -> bool:
    """Whether most runs go on with a sibling that their tag alone would take for a new record."""
    starts = set(group)
    return sum(not starts.isdisjoint(run[1:]) for run in runs) * 2 > len(runs)


def _swallow_their_like(runs: list[list[Node]]) -> bool:
    """Whether what follows each start is another such record, as in striped rows."""
    pairs = [(run[0], other) for run in runs[:20] for other in run[1:] if other.size]
    twins = sum(
        a.tag == b.tag and a.runs <= 2 * b.runs <= 4 * a.runs and likeness(a.shape, b.shape) > 0.7
        for a, b in pairs
    )
    return twins > 0.6 * len(pairs) and len(runs[0][0].shape) > 1


def _lone_run(siblings: list[Node], start: Node) -> list[list[Node]] | None:
    """A single result that is a term and its description, or a title and what follows."""
    opens = start.tag == "dt" or (start.tag in HEADINGS and start.links)
    run = siblings[siblings.index(start) :]
    return [run] if opens and 1 < len(run) < 8 else None


def _separated(parent: Node) -> Iterator[Region]:
    """Run-on text. Each record's first node is the separator before it, where there is one."""
    siblings = parent.children
    for tag, width in (("hr", 1), ("br", 2), ("br", 1)):
        if sum(node.tag == tag for node in siblings) < width + (tag == "br"):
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
        if (
            len(records) > 1 + 3 * (tag == "br" and width == 1)
            and max(map(len, records)) <= _LONGEST_RUN
        ):
            yield Region((parent,), tag, "between", records, width=width)


def _merged(found: list[Region]) -> Iterator[Region]:
    """Lists of one shape in several parents: the rows of a grid, the groups of a list."""
    families: dict[object, list[_Family]] = defaultdict(list)
    for region in found:
        if region.sheet or (region.tag in EMPHASIS | HEADINGS and region.extent == "element"):
            continue
        parent, first = region.parents[0], region.records[0][0]
        core = core_of([shape_of(record) for record in region.records[:50]])
        cut = (region.tag, region.extent, region.marker, region.width, region.opener)
        names = region.header and region.header.names
        _join(families[parent.path, cut, names], region, core, 0.0 if names else 0.5)
        if first.classes and len(core) > 2 and not names:  # well marked: wherever they are
            zone = first.zone & (FURNITURE | ASIDE | HIDDEN)
            _join(families[first.classes[0], cut, zone], region, core, 0.4)
    seen = set()
    for family in families.values():
        for _, members in family:
            records = [record for member in members for record in member.records]
            parents = tuple(member.parents[0] for member in members)
            identity = (members[0].extent, *(record[0] for record in records))
            if len(members) > 1 and _adds_a_reading(members, records) and identity not in seen:
                seen.add(identity)
                yield replace(members[0], parents=parents, records=records)


def _join(families: list[_Family], region: Region, core: set[str], needed: float) -> None:
    for known, members in families[-8:]:
        if likeness(known, core) >= needed and (region.header or _same_dress(members[0], region)):
            members.append(region)
            return
    families.append((core, [region]))


def _same_dress(a: Region, b: Region) -> bool:
    if not a.records[0][0].classes:  # nothing says so, so they must also hold as much
        few, many = sorted(median(sum(n.size for n in r) for r in x.records[:9]) for x in (a, b))
        if many > 3 * few + 10:
            return False
    mine, theirs = ({node.classes for node, *_ in region.records[:3]} for region in (a, b))
    return not mine.isdisjoint(theirs) or not set().union(*mine).isdisjoint(set().union(*theirs))


def _adds_a_reading(members: list[Region], records: list[list[Node]]) -> bool:
    """Lone children of siblings are better read as those siblings."""
    parents = {member.parents[0] for member in members}
    if any(not parents.isdisjoint(member.parents[0].ancestors()) for member in members[:50]):
        return False
    return len(records) > len(members) or members[0].extent == "row"
