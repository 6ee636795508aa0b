"""The records of a table with headings, apart from its group headings, sums and pagers."""

from collections.abc import Collection, Iterator
from itertools import islice

from lxml import etree

from deepcrawl.lexicon import phrases
from deepcrawl.results.document import Element
from deepcrawl.results.finding.intruders import is_pager_text, is_set_apart
from deepcrawl.results.record import Record, dress_of
from deepcrawl.results.tables import Grid, Header, Placed, cells_of, span
from deepcrawl.results.text import shown

_IS_IRREGULAR = etree.XPath("boolean(tr/*/@rowspan | tr/*/@colspan)")


def rows_under(
    header: Header, section: Element, tiers: int = 1, breaks: Collection[str] = ()
) -> list[Record]:
    """`tiers` rows make one record. `breaks` are the dresses of rows that head a group."""
    rows = [row for row in section if row not in header.rows and len(row)]
    if section.tag != "tbody":
        return list(_block_rows(header, rows))
    if tiers > 1 and len(header.tiers) == tiers:
        return list(_tiered_rows(header, rows))
    names = _numbered(header.names)
    width, regular = len(names), not _IS_IRREGULAR(section)
    grid = Grid()
    records: list[Record] = []
    is_open = False
    for row in rows:
        if regular and len(row) == width:
            record = Record([row], headings=names)
        elif _is_wide(row, placed := grid.place(row), width):
            is_open = is_open and _continues(row, records, breaks)
            if is_open:
                records[-1].elements.append(row)
            continue
        else:
            record = _placed_record(row, placed, names)
        if is_open := not _repeats_headings(row, names):
            records.append(record)
    return records


def group_heading_dresses(header: Header, section: Element) -> set[str]:
    """A wide row before the first record heads a group, and so do the rows dressed like it."""
    rows = (row for row in section.iterchildren("tr") if row not in header.rows and shown(row))
    first = next(rows, None)
    if first is None or len(first) > 1 or len(header.names) == 1 or is_pager_text(shown(first)):
        return set()
    return {_row_dress(first)}


def _row_dress(row: Element) -> str:
    return " ".join(dress_of(element) for element in (row, *islice(row, 1), *islice(row[0], 1)))


def _numbered(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name or f"#{column}" for column, name in enumerate(names))


def _placed_record(row: Element, placed: Placed, names: tuple[str, ...]) -> Record:
    headings = tuple(names[at] if at < len(names) else f"#{at}" for at, _ in placed)
    return Record([row], headings=headings, cells=[cell for _, cell in placed])


def _block_rows(header: Header, rows: list[Element]) -> Iterator[Record]:
    names = _numbered(header.names)
    for row in rows:
        cells = cells_of(row)
        if len(cells) == len(names):
            if shown(cells[0]) != names[0]:
                yield Record([row], headings=names, cells=cells)
        elif len(cells) * 2 > len(names) and not is_set_apart(row):
            # With a cell left out there is no telling which, so none goes under a heading.
            yield Record([row], headings=tuple(f"#{at}" for at in range(len(cells))), cells=cells)


def _tiered_rows(header: Header, rows: list[Element]) -> Iterator[Record]:
    rows = [row for row in rows if len(row) > 1 or not is_set_apart(row)]
    tiers = len(header.tiers)
    for start in range(0, len(rows) - tiers + 1, tiers):
        group = rows[start : start + tiers]
        placed = [
            _placed_record(row, Grid().place(row), _numbered(names))
            for row, names in zip(group, header.tiers, strict=True)
        ]
        headings = tuple(heading for record in placed for heading in record.headings)
        yield Record(group, headings=headings, cells=[c for record in placed for c in record.cells])


def _is_wide(row: Element, placed: Placed, width: int) -> bool:
    """Whether the row ignores the table's columns: a heading, a note or a pager."""
    if width == 1 or len(placed) >= width:
        return not placed
    filled = [cell for cell in cells_of(row) if shown(cell)]
    if len(placed) < 2 or not filled:
        return True
    labelled = filled[0].tag == "th" or shown(filled[0]).endswith(":")
    if labelled and len(filled) == 2 and span(filled[1], "colspan") > 1:
        return True
    return span(filled[0], "colspan") > 1 and len(filled) * 2 <= width


def _continues(row: Element, records: list[Record], breaks: Collection[str]) -> bool:
    """Whether a wide row belongs to the record above it."""
    if len(records) > 1 and _row_dress(row) in map(_row_dress, records[-2].elements[1:]):
        usual = row.getnext() is not None or len(records[-1].elements) < len(records[-2].elements)
        if usual:
            return True
    if is_set_apart(row) or any(map(is_set_apart, row)) or _row_dress(row) in breaks:
        return False
    text = shown(row)
    if is_pager_text(text) or phrases("results", "sums").equal(shown(row[0])):
        return False
    bold = any(shown(inner) == text for inner in row.iter("b", "strong", "h2", "h3", "h4"))
    last = all(len(after) < 2 for after in row.itersiblings())
    return not bold and not (last and len(records) > 1 and not _has_own_details(row))


def _has_own_details(row: Element) -> bool:
    """A last wide row is the table's footnote, unless something ties it to the last record."""
    above = row.getprevious()
    same_stripe = above is not None and row.get("class") and row.get("class") == above.get("class")
    earlier = (other for other in row.itersiblings(preceding=True) if len(other) == len(row))
    return bool(same_stripe) or any(_row_dress(other) == _row_dress(row) for other in earlier)


def _repeats_headings(row: Element, names: tuple[str, ...]) -> bool:
    first = row[0]
    if first.tag == "th":
        return len(row) > 1 and all(cell.tag == "th" for cell in row)
    if first.text != names[0] and not len(first):
        return False
    last = row[-1]
    return names[-1] in (last.text, last[0].text if len(last) else "") and shown(first) == names[0]
