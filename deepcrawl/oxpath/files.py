"""Reading the user's wrappers and rows of values."""

from __future__ import annotations

import csv
import io
import json
import math
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from deepcrawl.errors import InputError
from deepcrawl.oxpath.language.binding import Value

MOST_ROWS = 1_000_000
_MOST_VALUE_BYTES = 20_000_000

Row = dict[str, Value]


def read_text(path: str | Path, what: str, most_bytes: int) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}.") from None
    if len(content) > most_bytes:
        raise InputError(f"The {what} {path} is over {most_bytes // 1000:,} kB.")
    try:
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    return text.replace("\r\n", "\n")


def read_rows(path: str) -> list[Row]:
    """Values are taken as written, and a row of empty cells is a row."""
    text = read_text(path, "values file", _MOST_VALUE_BYTES)
    readers = {
        ".toml": _combinations,
        ".jsonl": _lines,
        ".json": _array,
        ".properties": _properties,
    }
    try:
        rows = list(readers.get(Path(path).suffix.lower(), _table)(text))
    except (ValueError, csv.Error, RecursionError) as error:
        raise InputError(f"The values file {path} is wrong: {error}.") from None
    if not rows:
        raise InputError(f"The values file {path} has no row of values.")
    return rows


def _table(text: str) -> Iterator[Row]:
    heading = text.lstrip().partition("\n")[0]
    delimiter = max(",;\t", key=heading.count)
    reader = csv.reader(
        io.StringIO(text.lstrip("\n"), newline=""), delimiter=delimiter, strict=True
    )
    names = [name.strip() for name in next(reader, ())]
    if len(set(names) - {""}) < len(names) - names.count(""):
        raise ValueError("two columns have the same name")
    for cells in filter(None, reader):
        if any(cells[len(names) :]):
            raise ValueError(f"line {reader.line_num} has more cells than there are headings")
        padded = zip(names, cells + [""] * len(names), strict=False)
        yield {name: cell for name, cell in padded if name}


def _lines(text: str) -> Iterator[Row]:
    return (_row(json.loads(line)) for line in text.split("\n") if line.strip())


def _array(text: str) -> Iterator[Row]:
    rows = json.loads(text)
    return map(_row, rows if isinstance(rows, list) else [rows])


def _combinations(text: str) -> Iterator[Row]:
    lists = {name: v if isinstance(v, list) else [v] for name, v in tomllib.loads(text).items()}
    if math.prod(map(len, lists.values())) > MOST_ROWS:
        raise ValueError(f"its lists have more than {MOST_ROWS:,} combinations")
    return (_row(dict(zip(lists, chosen, strict=True))) for chosen in product(*lists.values()))


def _properties(text: str) -> Iterator[Row]:
    """The file that goes with a published template."""
    lines = (line.strip().partition("=") for line in text.split("\n"))
    yield {name.strip(): v.strip() for name, is_set, v in lines if is_set and name[:1] not in "#!"}


def _row(row: Any) -> Row:
    if not isinstance(row, dict) or any(isinstance(value, dict | list) for value in row.values()):
        raise ValueError("a row maps each name to one value")
    return {
        name: value if isinstance(value, str | int | float) else "" if value is None else str(value)
        for name, value in row.items()
    }
