"""Where a form's records are on its pages: plain data, and the selection that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

from lxml import etree

from deepcrawl.results.document import Element
from deepcrawl.results.outline import Node
from deepcrawl.results.regions import Extent, Region
from deepcrawl.results.tables import Grid, cells_of, header_of, span
from deepcrawl.results.text import HEADINGS, hint_set, hints, shown, stable_classes

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_:-]*\d?[A-Za-z_-]*")


class Record(NamedTuple):
    pieces: list[Element | str]  # its elements, and any bare text between them
    headings: tuple[str, ...] = ()  # in a table, one for each of the first pieces


@dataclass(frozen=True)
class Locator:
    parents: str  # XPath of the elements whose children make up the records
    tag: str
    extent: Extent
    marker: str = ""
    width: int = 0
    followers: tuple[str, ...] = ()  # the kinds of sibling that continue a record
    longest: int = 1  # the most siblings seen in one record

    def containers(self, root: Element) -> list[Element]:
        return _select(self.parents, root)

    def records(self, root: Element) -> list[Record]:
        cut = {"element": self._elements, "run": self._runs, "between": self._between, "row": _rows}
        return [record for parent in self.containers(root) for record in cut[self.extent](parent)]

    def _starts(self, element: Element) -> bool:
        return (
            element.tag == self.tag
            and (not self.marker or self.marker in stable_classes(element.get("class") or ""))
            and (not self.width or len(element) == self.width)
        )

    def _elements(self, parent: Element) -> Iterator[Record]:
        return (Record([child]) for child in parent.iterchildren(self.tag) if self._starts(child))

    def _runs(self, parent: Element) -> Iterator[Record]:
        runs: list[list[Element]] = []
        for child in parent:
            if self._starts(child):
                runs.append([child])
            elif runs:
                runs[-1].append(child)
        for run in runs:
            pieces: list[Element | str] = []
            for index, element in enumerate(run):
                if index and self._ends_run(element, index, last=run is runs[-1]):
                    break
                pieces += [element, element.tail] if element.tail else [element]
            yield Record(pieces)

    def _ends_run(self, element: Element, index: int, last: bool) -> bool:
        known = _kind(element) in self.followers
        if not known and (element.tag in HEADINGS or _is_apart(element)):
            return True
        return last and (index >= self.longest or not (known or not shown(element)))

    def _between(self, parent: Element) -> Iterator[Record]:
        pieces: list[Element | str] = [parent.text or ""]
        in_a_row = 0
        for child in parent:
            in_a_row = in_a_row + 1 if child.tag == self.tag else 0
            if in_a_row >= self.width:
                yield Record(pieces)
                pieces = []
            elif child.tag not in HEADINGS or _kind(child) in self.followers:
                pieces.append(child)
            if child.tail:
                pieces.append(child.tail)
                in_a_row *= child.tail.isspace()
        yield Record(pieces)


def locate(region: Region) -> Locator:
    records = region.records
    skipped = 0 if region.extent == "between" else 1
    kinds = [{_kind(node.element) for node in record[skipped:]} for record in records]
    usual = {kind for found in kinds for kind in found}
    usual = {
        k for k in usual if not re.match(r"h\d", k) or sum(k in f for f in kinds) * 2 > len(kinds)
    }
    return Locator(
        _path(region.parents),
        region.tag,
        region.extent,
        region.marker,
        region.width,
        tuple(sorted(usual)),
        max(map(len, records)),
    )


def _kind(element: Element) -> str:
    return ".".join((element.tag, *stable_classes(element.get("class") or "")[:1]))


def _is_apart(element: Element) -> bool:
    """A group's heading, a pager or an advertisement among the records."""
    words = hints(element)
    named = hint_set("advert_hints") | hint_set("apart_hints")
    return not named.isdisjoint(words) or (len(element) > 0 and element[0].tag == "th")


def _rows(section: Element) -> Iterator[Record]:
    header = header_of(section)
    if header is None:
        return
    names = tuple(name or f"#{column}" for column, name in enumerate(header.names))
    width = len(names)
    spanned = _select("boolean(tr/*/@rowspan | tr/*/@colspan)", section)
    grid = Grid()
    open_record: Record | None = None
    for row in section.iterchildren("tr"):
        if row in header.rows:
            continue
        cells: list[Element | str] = list(row.iterchildren("td", "th"))
        if not spanned and len(cells) == width:
            record = Record(cells, names)
        else:
            placed = grid.place(row)
            if _is_wide(row, placed, width):
                if open_record and _continues(row):
                    open_record.pieces.extend(cells)
                continue
            headings = tuple(names[at] if at < width else f"#{at}" for at, _ in placed)
            record = Record([cell for _, cell in placed], headings)
        open_record = None
        if not _repeats_headings(record):
            open_record = record
            yield record


def _is_wide(row: Element, placed: list[tuple[int, Element]], width: int) -> bool:
    """Whether the row ignores the table's columns: a heading, a note or a pager."""
    if width == 1 or len(placed) >= width:
        return not placed
    filled = [cell for cell in cells_of(row) if shown(cell)]
    return len(placed) < 2 or (len(filled) < 2 and any(span(c, "colspan") > 1 for c in filled))


def _continues(row: Element) -> bool:
    """A wide row belongs to the record above, unless it heads the ones below."""
    cells = cells_of(row)
    if _is_apart(row) or any(map(_is_apart, cells)) or not shown(row):
        return False
    section = row.getparent()
    assert section is not None
    return not _opens_with_wide_row(section) and not _is_pager_row(row)


def _opens_with_wide_row(section: Element) -> bool:
    """Whether a row of one plain cell stands between the headings and the first record."""
    header = header_of(section)
    rows = (row for row in section.iterchildren("tr") if header and row not in header.rows)
    first = next(rows, None)
    return first is not None and len(first) == 1 and not _is_apart(first) and bool(shown(first))


def _is_pager_row(row: Element) -> bool:
    after = row.getnext()
    if after is not None and len(after) > 1:
        return False
    above = row.getprevious()
    earlier = None if above is None else above.getprevious()
    # The last rows continue a record only where the record before had such a row too.
    if earlier is not None and len(earlier) == len(row) and _kind(earlier) == _kind(row):
        return False
    return any(len(shown(control)) < 12 for control in row.iter("a", "input", "button")) or bool(
        re.search(r"\d", shown(row))
    )


def _repeats_headings(record: Record) -> bool:
    first, last = record.pieces[0], record.pieces[len(record.headings) - 1]
    assert not isinstance(first, str) and not isinstance(last, str)
    if first.tag == last.tag == "th" and len(record.headings) > 1:
        return True
    return first.text == record.headings[0] and last.text == record.headings[-1]


@lru_cache(maxsize=512)
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path)


def _select(path: str, element: Element) -> list[Element]:
    return cast("list[Element]", _compiled(path)(element))


def _path(parents: tuple[Node, ...]) -> str:
    """The tags down to the parents, with only the tests needed to leave other elements out."""
    levels = list(zip(*([*reversed(list(p.ancestors())), p] for p in parents), strict=True))
    levels = [tuple(dict.fromkeys(level)) for level in levels][-200:]
    root = parents[0].element
    start = "/" if levels[0][0].parent is None else "//"
    steps = [level[0].tag if level[0].tag.isalnum() else "*" for level in levels]

    def extra() -> int:
        return len(_select(start + "/".join(steps), root)) - len(parents)

    left = extra()
    for tests in (_name_tests, _place_tests):
        for index in reversed(range(len(levels))):
            for test in tests(levels[index]) if left else ():
                plain = steps[index]
                steps[index] += test
                if 0 <= (now := extra()) < left:
                    left = now
                else:
                    steps[index] = plain
    return start + "/".join(steps)


def _name_tests(level: tuple[Node, ...]) -> list[str]:
    first = level[0].element
    tests = [f"[@id='{name}']" for name in [first.get("id", "")] if _PLAIN_NAME.fullmatch(name)]
    return tests + [
        f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"
        for name in level[0].classes[:4]
        if _PLAIN_NAME.fullmatch(name)
    ]


def _place_tests(level: tuple[Node, ...]) -> list[str]:
    first = level[0].element
    tests = [f"[not(@{name})]" for name in ("class", "id") if first.get(name) is None]
    if len(level) == 1:
        tests.append(f"[{sum(1 for _ in first.itersiblings(first.tag, preceding=True)) + 1}]")
    return tests
