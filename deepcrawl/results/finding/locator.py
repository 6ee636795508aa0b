"""Where a form's records are on its pages: plain data, and the selection that it makes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deepcrawl.results.document import Element, select
from deepcrawl.results.finding.intruders import is_set_apart
from deepcrawl.results.finding.outline import Node
from deepcrawl.results.finding.regions import Extent, Region
from deepcrawl.results.finding.rows import group_heading_dresses, rows_under
from deepcrawl.results.record import INNER, Record, dress_of, inner_dress
from deepcrawl.results.tables import Header, header_of
from deepcrawl.results.text import HEADINGS, lines, shown, stable_classes

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_:-]*\d?[A-Za-z_-]*")
_MOST_STEPS = 100


@dataclass(frozen=True)
class Locator:
    parents: str  # XPath of the elements whose children make up the records
    tag: str
    extent: Extent
    marker: str = ""
    width: int = 0
    opener: str = ""
    followers: tuple[str, ...] = ()  # the dresses of siblings that continue a record
    breaks: tuple[str, ...] = ()  # the dresses of table rows that head a group
    longest: int = 1  # the most siblings seen in one record

    def containers(self, root: Element) -> list[Element]:
        return select(self.parents, root)

    def records(self, root: Element) -> list[Record]:
        if self.extent == "row":
            return list(self._rows(self.containers(root)))
        cut = {"element": self._elements, "run": self._runs, "between": self._between}
        return [record for parent in self.containers(root) for record in cut[self.extent](parent)]

    def starts(self, element: Element) -> bool:
        return (
            element.tag == self.tag
            and (not self.marker or self._is_marked(element))
            and (self.extent != "run" or not self.width or len(element) == self.width)
            and (not self.opener or next(lines(element), ("",))[0] == self.opener)
        )

    def _is_marked(self, element: Element) -> bool:
        if self.marker.startswith(INNER):
            return inner_dress(element) == self.marker
        return self.marker in stable_classes(element.get("class") or "")

    def _rows(self, sections: list[Element]) -> Iterator[Record]:
        headers: dict[Element | None, Header | None] = {}
        for section in sections:
            owner = section.getparent() if section.tag == "tbody" else section
            if owner not in headers:
                headers[owner] = header_of(section)
            if header := headers[owner]:
                yield from rows_under(header, section, self.width, self.breaks)

    def _elements(self, parent: Element) -> Iterator[Record]:
        header = header_of(parent) if parent.tag != "tbody" else None
        for child in parent.iterchildren(self.tag):
            if (not self.marker or self.starts(child)) and not (header and child in header.rows):
                yield Record([child])

    def _runs(self, parent: Element) -> Iterator[Record]:
        runs: list[list[Element]] = []
        for child in parent:
            if self.starts(child):
                runs.append([child])
            elif runs:
                runs[-1].append(child)
        longest = max([self.longest, *map(len, runs[:-1])])
        for run in runs:
            last = run is runs[-1]
            kept = run[:longest]
            ends = (i for i, element in enumerate(kept) if i and self._ends_run(element, last))
            yield Record(kept[: next(ends, None)], loose=True)

    def _ends_run(self, element: Element, last: bool) -> bool:
        if dress_of(element) in self.followers:
            return False
        return element.tag in HEADINGS or is_set_apart(element) or (last and bool(shown(element)))

    def _between(self, parent: Element) -> Iterator[Record]:
        record = Record([], loose=True, lead=parent.text or "")
        in_a_row = 0
        for child in parent:
            in_a_row = in_a_row + 1 if child.tag == self.tag else 0
            heads_group = child.tag in HEADINGS and dress_of(child) not in self.followers
            if in_a_row >= self.width or heads_group:
                yield record
                record = Record([], loose=True, lead=child.tail or "")
            else:
                record.elements.append(child)
            if child.tail and not child.tail.isspace():
                in_a_row = 0
        yield record


def locate(region: Region) -> Locator:
    records = region.records
    own = 0 if region.extent == "between" else 1
    dresses = Counter(d for record in records for d in {dress_of(n.element) for n in record[own:]})
    followers = [
        dress
        for dress, count in dresses.items()
        if count * 2 > len(records) or dress.partition(".")[0] not in HEADINGS
    ]
    header, first = region.header, region.parents[0].element
    locator = Locator(
        "",
        region.tag,
        region.extent,
        region.marker,
        region.width,
        region.opener,
        tuple(sorted(followers)),
        tuple(group_heading_dresses(header, first)) if header else (),
        max(map(len, records)),
    )
    by_path = defaultdict(list)
    for parent in region.parents:
        by_path[parent.path].append(parent)
    return replace(locator, parents=" | ".join(_path(p, locator) for p in by_path.values()))


def _path(parents: list[Node], locator: Locator) -> str:
    """The tags down to the parents, with only the tests needed to leave other lists out."""
    chains = ([*reversed(list(parent.ancestors())), parent] for parent in parents)
    levels = [tuple(dict.fromkeys(level)) for level in zip(*chains, strict=True)][-_MOST_STEPS:]
    wanted = {parent.element for parent in parents}
    start = "/" if levels[0][0].parent is None else "//"
    steps = [level[0].tag if level[0].tag.isalnum() else "*" for level in levels]

    def strays() -> int:
        found = select(start + "/".join(steps), parents[0].element)
        if not wanted.issubset(found):
            return -1
        return sum(any(map(locator.starts, other)) for other in found if other not in wanted)

    left = strays()
    # Any body of a table with headings may hold records, on another page if not on this one.
    tested = len(levels) - (locator.extent == "row" and steps[-1] == "tbody")
    for tests in (_name_tests, _place_tests):
        for index in reversed(range(tested)):
            for test in tests(levels[index]) if left else ():
                plain = steps[index]
                steps[index] += test
                if 0 <= (now := strays()) < left:
                    left = now
                else:
                    steps[index] = plain
    return start + "/".join(steps)


def _name_tests(level: tuple[Node, ...]) -> list[str]:
    own_id = level[0].element.get("id", "")
    return [
        f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"
        for name in level[0].classes[:4]
        if _PLAIN_NAME.fullmatch(name)
    ] + [f"[@id='{own_id}']"] * bool(_PLAIN_NAME.fullmatch(own_id))


def _place_tests(level: tuple[Node, ...]) -> list[str]:
    first = level[0].element
    tests = [f"[not(@{name})]" for name in ("class", "id") if first.get(name) is None]
    if len(level) == 1:
        tests.append(f"[{sum(1 for _ in first.itersiblings(first.tag, preceding=True)) + 1}]")
    return tests
