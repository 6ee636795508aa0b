"""The repeating tables of a record's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from deepcrawl.details.dossiers.addresses import address_of
from deepcrawl.details.dossiers.labelling import is_field_name, value_of
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.results.cutting.naming import snake_case
from deepcrawl.results.document import Document, Element
from deepcrawl.results.finding.rows import rows_under
from deepcrawl.results.model import Row, unused
from deepcrawl.results.tables import Header, cells_of, header_of
from deepcrawl.results.text import COLONS, shown

name_of = lru_cache(maxsize=4096)(snake_case)


@dataclass(frozen=True, slots=True)
class Grid:
    element: Element
    titles: tuple[str, ...]  # what it may be called, the likeliest first
    heads: tuple[str, ...]
    rows: list[Row]


def table_grid(table: Element, document: Document, section: str) -> Grid | None:
    """None for a table that only lays things out, or that holds labels beside their values."""
    bodies = list(table.iterchildren("tbody")) or list(table.iterchildren("thead"))
    first = next((row for body in table for row in body.iterchildren("tr") if len(row) > 1), None)
    if (
        first is None
        or _is_pairs(first)
        or (header := _header(first, bodies[0]) if bodies else None) is None
    ):
        return None
    if sum(map(bool, header.names)) < 2 or any(": " in name for name in header.names):
        return None
    rows = []
    for body in bodies:
        for record in rows_under(header, body) if body.tag == "tbody" else ():
            row = _row(record.headings, record.cells or cells_of(record.elements[0]), document)
            if note := " ".join(map(shown, record.elements[1:])):
                row["note"] = note
            rows += [row] * any(row.values())
    above = header.rows[0].getprevious()
    titles = [shown(e) for e in (*table.iterchildren("caption"), above) if e is not None]
    return Grid(table, (*titles, *_described(table), section), header.names, rows)


def _header(first: Element, body: Element) -> Header | None:
    """One row of bare headings, as most tables have, needs no study."""
    below = first.getnext()
    alone = first.getparent() is not body or (below is not None and below.find("th") is None)
    if alone and all(cell.tag == "th" and not len(cell) and not cell.keys() for cell in first):
        names = tuple(map(shown, first))
        if len(set(names)) == len(names) and (below is None or first.getparent() is body):
            return Header(names, (first,))
    return header_of(body)


def aria_grid(grid: Element, document: Document, section: str) -> Grid | None:
    lines = [e for e in grid.iter("*") if e.get("role") == "row"]
    heads = tuple(shown(e) for e in grid.iter("*") if e.get("role") == "columnheader")
    cells = ([e for e in line.iter("*") if e.get("role") in ("cell", "gridcell")] for line in lines)
    rows = [_row(heads, each, document) for each in cells if each]
    return Grid(grid, (*_described(grid), section), heads, rows) if len(heads) > 1 else None


def list_grid(items: Element, document: Document, section: str) -> Grid:
    rows = [_row(("text",), [item], document) for item in items.iterchildren("li")]
    return Grid(items, (section,), ("text",), rows)


def link_in(element: Element, document: Document) -> str:
    """The address of its only link."""
    links = list(element.iter("a")) if len(element) or element.tag == "a" else ()
    return without_secrets(address_of(links[0], document)) if len(links) == 1 else ""


def _row(heads: Sequence[str], cells: Sequence[Element], document: Document) -> Row:
    row = {}
    for (name, unnamed), cell in zip(_names(tuple(heads)), cells, strict=False):
        if (text := value_of(cell, ())) or not unnamed:
            row[name] = text or ""
        if len(cell) and (url := link_in(cell, document)):
            row[f"{name}_url"] = url
    return row


@lru_cache(maxsize=1024)
def _names(heads: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each column's name, and whether it has no heading."""
    names: dict[str, bool] = {}
    for place, head in enumerate(heads, 1):
        name = "" if head[:1] == "#" and head[1:].isdecimal() else name_of(head)
        wanted = f"{name or 'column'}_{place}" if not name or name in names else name
        names[unused(wanted, names)] = not name
    return list(names.items())


def _is_pairs(row: Element) -> bool:
    first, second = row[0], row[1]
    if first.tag == "th" and second.tag == "td":
        return row.getparent().tag != "thead"  # type: ignore[union-attr]
    if first.tag == "th":
        return False
    label, value = shown(first), shown(second)
    plain = len(row) == 2 and not (len(second) or row.keys() or second.keys())
    return not value.endswith(COLONS) and (
        label.endswith(COLONS) or (plain and not is_field_name(value))
    )


def _described(element: Element) -> list[str]:
    return [text] if (text := element.get("aria-label")) else []
