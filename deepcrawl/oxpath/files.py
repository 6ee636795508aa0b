"""Reading the user's wrappers, rows of values and saved pages."""

import json
import math
import re
import tomllib
from collections.abc import Iterator
from datetime import date
from itertools import product
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from w3lib.encoding import html_to_unicode

from deepcrawl.errors import FetchError, InputError
from deepcrawl.oxpath.language.binding import Value
from deepcrawl.probing.wishes.files import MOST_BYTES, load_wishes

MOST_ROWS = 1_000_000
_MOST_PAGE_BYTES = 64 << 20
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:](.*)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")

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


def read_page(url: str) -> str:
    path = Path(url2pathname(url[len("file:") :].removeprefix("//localhost").removeprefix("//")))
    try:
        if path.stat().st_size > _MOST_PAGE_BYTES or not path.is_file():
            raise FetchError(f"it is no file of up to {_MOST_PAGE_BYTES >> 20} MB")
        return html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise FetchError(f"the file cannot be read: {error.strerror}") from None


def read_rows(path: str) -> list[Row]:
    readers = {
        ".toml": _combinations,
        ".jsonl": _lines,
        ".json": _array,
        ".properties": _properties,
        ".var": _properties,
    }
    rows: list[Row]
    if reader := readers.get(Path(path).suffix.lower()):
        try:
            rows = list(reader(read_text(path, "values file", MOST_BYTES)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"The values file {path} is wrong: {error}.") from None
    else:
        table = load_wishes(path, date.today())
        rows = [dict(zip(table.header, cells, strict=True)) for cells in table.rows]
    if not rows:
        raise InputError(f"The values file {path} has no row of values.")
    return rows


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
    yield {name: _ESCAPE.sub(_unescaped, value.strip()) for name, value in _PROPERTY.findall(text)}


def _unescaped(escape: re.Match[str]) -> str:
    return (
        chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])
    )


def _row(row: Any) -> Row:
    if not isinstance(row, dict) or any(isinstance(value, dict | list) for value in row.values()):
        raise ValueError("a row maps each name to one value")
    return {
        name: value if isinstance(value, str | int | float) else "" if value is None else str(value)
        for name, value in row.items()
    }
