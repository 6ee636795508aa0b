"""Values in CSV: a heading for each field, and a query on each row."""

import csv
import io
import re

from deepcrawl.probing.scope import Wishes

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\s*\n', re.IGNORECASE)


def read_table(text: str, source: str) -> Wishes:
    text = re.sub(r"\r\n?", "\n", text)
    delimiters = _DELIMITERS
    if declared := _DECLARED.match(text):
        delimiters, text = declared[1], text[declared.end() :]
    delimiter = max(delimiters, key=lambda mark: _width(_rows(text[:20_000], mark, strict=False)))
    heading, _, rest = text.strip().partition("\n")
    if delimiter == "," and "," not in heading and not re.search(r",\S|^\s*\n", rest):
        delimiter = "\x1f"  # one column, of values such as Lee, Jo
    rows = _rows(text, delimiter, strict=True)
    width = _width(rows)
    # A title above the table fills one cell.
    at = next((n for n, (_, row) in enumerate(rows) if _filled(row) > 1 or width == 1), 0)
    if len(rows) < at + 2:
        raise ValueError("it needs a row of field names, and then a row for each query")
    header, body = rows[at][1], rows[at + 1 :]
    named = [n for n, name in enumerate(header) if name]
    names = [header[n] for n in named]
    if twice := [name for n, name in enumerate(names) if name.lower() in map(str.lower, names[:n])]:
        raise ValueError(f"two columns are called '{twice[0]}'")
    for line, row in body:
        if any(row[len(header) :]):
            raise ValueError(
                f"line {line} has more cells than there are headings. "
                f"Put a value that holds '{delimiter}' in double quotes"
            )
    padded = (row + [""] * (len(header) - len(row)) for _, row in body if row != header)
    queries = (tuple(row[n] for n in named) for row in padded)
    return Wishes(source, header=tuple(names), rows=tuple(row for row in queries if any(row)))


def _rows(text: str, delimiter: str, *, strict: bool) -> list[tuple[int, list[str]]]:
    """The rows that are neither blank nor comments, with their line numbers."""
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    rows = []
    try:
        for cells in reader:
            row = [" ".join(cell.split()) for cell in cells]
            if any(row) and not row[0].startswith(("# ", "```")):
                rows.append((reader.line_num, row))
    except csv.Error as error:
        raise ValueError(f"a quote is out of place by line {reader.line_num} ({error})") from None
    return rows


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _width(rows: list[tuple[int, list[str]]]) -> int:
    """The number of cells that most rows have."""
    widths = sorted(len(row) for _, row in rows)
    return widths[len(widths) // 2] if any(_filled(row) > 1 for _, row in rows) else 1
