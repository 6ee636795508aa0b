"""CSV that a spreadsheet can open without running anything in it."""

import codecs
import csv
import re
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import IO, Any

from deepcrawl.errors import InputError
from deepcrawl.feeds.tables.table import Table

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠](?!\d[\d.,]*%?\Z|\Z)|\s*[=@＝＠].", re.DOTALL)
_OPENERS = frozenset("=+-@＝＋－＠")


def write(
    table: Table,
    file: IO[bytes],
    encoding: str | None = None,
    errors: str | None = None,
    include_headers_line: bool = True,
    earlier: Path | None = None,
    **dialect: Any,
) -> None:
    """`earlier` is a file whose rows go first, under the columns of both."""
    encoding = encoding or "utf-8"
    names = [inert(column.name) for column in table.columns()]
    old_rows = _rows_in(earlier, encoding, dialect) if earlier else iter(())
    old_names = next(old_rows, []) if include_headers_line else []
    header = old_names + [name for name in names if name not in old_names]
    places = [names.index(name) if name in names else None for name in header]
    encode = codecs.getincrementalencoder(encoding)(errors or "strict").encode

    def put(rows: Any) -> None:
        text = StringIO()
        csv.writer(text, **dialect).writerows(rows)
        file.write(encode(text.getvalue()))

    if include_headers_line and header:
        put([header])
    for row in old_rows:
        put([row + [""] * (len(header) - len(row))])
    for batch in table.batches():
        rows = (
            batch
            if header == names
            else ([None if at is None else r[at] for at in places] for r in batch)
        )
        put(
            [
                inert(v) if type(v) is str and (v[0] in _OPENERS or v[0].isspace()) else v
                for v in row
            ]
            for row in rows
        )


def inert(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet could take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _rows_in(path: Path, encoding: str, dialect: dict[str, Any]) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    try:
        with path.open(
            encoding="utf-8-sig" if encoding == "utf-8" else encoding, newline=""
        ) as old:
            yield from csv.reader(old, **dialect)
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"Records cannot be added to {path}, which is not CSV: {error}.") from None
