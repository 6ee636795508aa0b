"""Tables as grids: which heading each cell stands under."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from deepcrawl.results.document import Element
from deepcrawl.results.text import SILENT, hint_set, hints, shown

_MOST_SPAN = 1000
_BLOCK_CELLS = ("div", "span", "li", "p", "a", "b", "strong", "button")
_SORT_MARKS = re.compile(r"^[\s▲▼△▽↑↓⇅↕⬆⬇▴▾^]+|[\s▲▼△▽↑↓⇅↕⬆⬇▴▾^:]+$")
_SORT_WORDS = re.compile(
    r"\s*[(,:]?\s*\b(?:activate to sort.*|sort(?:ed)? (?:by .*|(?:in )?(?:a|de)scending.*)"
    r"|(?:a|de)scending\)?$)",
    re.I,
)

Placed = list[tuple[int, Element]]  # cells with the first grid column of each


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # one for each grid column, distinct; "" where there is no heading
    rows: tuple[Element, ...]
    tiers: tuple[tuple[str, ...], ...] = ()  # each row's own names, if each could head its own row


class Grid:
    """Places the cells of consecutive rows, carrying those that span several down."""

    def __init__(self) -> None:
        self._carried: dict[int, tuple[Element, int]] = {}

    def place(self, row: Element) -> Placed:
        carried, self._carried = self._carried, {}
        placed: Placed = []
        column = 0
        for cell in cells_of(row):
            while column in carried:
                column += span(carried[column][0], "colspan")
            placed.append((column, cell))
            if (rows := span(cell, "rowspan")) > 1:
                self._carried[column] = (cell, rows - 1)
            column += span(cell, "colspan")
        for column, (cell, rows) in carried.items():
            placed.append((column, cell))
            if rows > 1:
                self._carried[column] = (cell, rows - 1)
        return sorted(placed, key=lambda pair: pair[0]) if carried else placed


def cells_of(row: Element) -> list[Element]:
    if row.tag == "tr":
        return list(row.iterchildren("td", "th"))
    while len(row) == 1:
        row = row[0]
    return [child for child in row if child.tag not in SILENT]


def span(cell: Element, name: str) -> int:
    value = cell.get(name)
    if value is None or not (value := value.strip()[:6]).isdecimal():
        return 1
    return min(int(value) or (_MOST_SPAN if name == "rowspan" else 1), _MOST_SPAN)


def header_of(section: Element) -> Header | None:
    """The column headings over the section's children: a table's rows, or blocks set like them."""
    table = section.getparent()
    if table is None or table.tag != "table":
        return _header_of_blocks(section)
    first = list(islice((r for part in table for r in part.iterchildren("tr")), 12))
    rows = _heading_rows(first) or (_detached_heading_rows(table, first) if first else [])
    if not rows:
        return None
    plain = all(span(cell, "rowspan") == 1 for row in rows for cell in cells_of(row))
    tiers = tuple(_names([row]) for row in rows) if plain and len(rows) > 1 else ()
    return Header(_names(rows), tuple(rows), tiers)


def _header_of_blocks(section: Element) -> Header | None:
    for row in (*islice(section, 1), section.getprevious()):
        if row is None or row.tag == "tr" or not 1 < len(cells := cells_of(row)) < 40:
            continue
        named = hint_set("heading_hints")
        if any(cell.tag not in _BLOCK_CELLS for cell in cells):
            continue
        said = [text for cell in cells if (text := heading_text(cell))]
        if len(said) < 2 or not _are_wordy(said):
            continue
        if sum(1 for _ in row.iter("a")) > len(cells) or row.tag == "nav":
            continue
        marked = not named.isdisjoint(hints(row) | hints(cells[0]))
        known = _field_names_in(said)
        if cells[0].get("role") == "columnheader" or (marked and (known or len(said) > 3)):
            return Header(_names([row]), (row,))
        if known * 3 >= len(said) * 2 and row.getparent() is section:
            return Header(_names([row]), (row,))
    return _header_of_grid(section)


def _header_of_grid(section: Element) -> Header | None:
    """An ARIA grid keeps its headings apart from its scrolling rows."""
    if not len(section) or section[0].get("role") != "row":
        return None
    grid = next((a for a in section.iterancestors() if a.get("role") in ("grid", "table")), None)
    first = None if grid is None else grid.find(".//*[@role='columnheader']")
    row = None if first is None else first.getparent()
    if row is None or len(cells_of(row)) != len(cells_of(section[0])):
        return None
    return Header(_names([row]), (row,))


def _are_wordy(said: list[str]) -> bool:
    """Whether the texts are short, distinct and hardly numeric, as headings are."""
    return len(set(said)) == len(said) and all(
        len(text) <= 40 and sum(map(str.isdigit, text)) * 3 <= len(text) for text in said
    )


def _field_names_in(said: list[str]) -> int:
    names = hint_set("field_names")
    return sum(text.lower().strip(" .#").rpartition(" ")[2] in names for text in said)


def _heading_rows(first: list[Element]) -> list[Element]:
    widths = Counter(len(cells_of(row)) for row in first)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
    rows: list[Element] = []
    for index, row in enumerate(first[:5]):
        cells = cells_of(row)
        if len(cells) < min(2, usual) or (len(cells) * 2 < usual and not _is_marked(row, cells)):
            if rows:
                break
        elif _is_marked(row, cells) or (not rows and _looks_like_headings(row, first[index + 1 :])):
            if any(map(shown, cells)) and not _holds_filters(row, rows):
                rows.append(row)
            if len(cells) == 1:
                break
        else:
            break
    return rows


def _holds_filters(row: Element, above: list[Element]) -> bool:
    return bool(above) and next(row.iter("input", "select"), None) is not None


def _detached_heading_rows(table: Element, first: list[Element]) -> list[Element]:
    """Scrolling grids keep their headings in a table of their own, just before."""
    for node in (table, *islice(table.iterancestors("div"), 2)):
        before = node.getprevious()
        rows = [] if before is None else list(islice(before.iter("tr"), 2))
        if len(rows) == 1 and _is_marked(rows[0], cells := cells_of(rows[0])):
            return rows if len(cells) == len(cells_of(first[0])) > 1 else []
    return []


def _is_marked(row: Element, cells: list[Element]) -> bool:
    parent = row.getparent()
    if parent is not None and parent.tag == "thead":
        return True
    marked = sum(cell.tag == "th" for cell in cells)
    return marked >= min(2, len(cells)) and all(c.tag == "th" or not shown(c) for c in cells)


def _looks_like_headings(row: Element, below: list[Element]) -> bool:
    """A first row of plain cells, short and wordy, that is set off from the rest."""
    cells = cells_of(row)
    texts = [shown(cell) for cell in cells]
    said = [text for text in texts if text]
    if len(said) < 2 or len(said) * 2 < len(texts) or not _are_wordy(said):
        return False
    if next(row.iter("select", "table"), None) is not None or said[0].endswith(":"):
        return False
    others = [other for other in below if len(cells_of(other)) >= len(cells)]
    named = hint_set("heading_hints")
    if all(not named.isdisjoint(hints(c) | hints(row)) for c in cells if shown(c)):
        return not others or _dress(row) != _dress(others[0])
    if all(_is_bold(cell) for cell in cells if shown(cell)):
        return not others or not all(_is_bold(c) for c in cells_of(others[0]) if shown(c))
    if not others:
        return False
    columns = zip(texts, *([shown(c) for c in cells_of(o)] for o in others), strict=False)
    numeric = sum(
        bool(top) and not _has_digit(top) and all(map(_has_digit, rest)) for top, *rest in columns
    )
    if any(map(_has_digit, said)):
        return False
    set_off = len(others) > 2 and all(_dress(row) != _dress(other) for other in others)
    known = _field_names_in(said)
    # A row of data taken for headings is lost, so one column that differs is not enough.
    return known * 2 > len(said) or (numeric > 0 and numeric + set_off + known >= 2 + (not known))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_bold(cell: Element) -> bool:
    styles = f"{cell.get('style')} {cell.getparent().get('style')}"  # type: ignore[union-attr]
    return "bold" in styles or any(shown(b) == shown(cell) for b in cell.iter("b", "strong"))


def _dress(row: Element) -> list[tuple[str | None, ...]]:
    return [(e.tag, e.get("class"), e.get("bgcolor"), e.get("style")) for e in row.iter()]


def _names(rows: list[Element]) -> tuple[str, ...]:
    grid = Grid()
    above: dict[int, list[str]] = {}
    for row in rows:
        for start, cell in grid.place(row):
            text = heading_text(cell)
            for column in range(start, start + span(cell, "colspan")):
                if text not in above.setdefault(column, []) and text:
                    above[column].append(text)
    names = [" ".join(above.get(column, ())) for column in range(max(above, default=-1) + 1)]
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} {seen[name]}" if name and seen[name] > 1 else name)
    return tuple(distinct)


def heading_text(cell: Element) -> str:
    """A heading without the marks of sorting, which come and go."""
    text = shown(cell)
    if not text:
        described = (e.get(name) for e in cell.iter() for name in ("alt", "title", "aria-label"))
        text = next(filter(None, described), "")
    if len(text) > 8:
        text = _SORT_WORDS.sub("", text) or text
    return _SORT_MARKS.sub("", text)
