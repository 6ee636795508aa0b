"""Records as one flat table. Rows wait on disk, as the last one may add a column."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

import orjson

from deepcrawl.errors import InputError
from deepcrawl.results.cutting.naming import snake_case
from deepcrawl.results.model import unused

FORMATS = ("csv", "xlsx", "parquet")

# A column is found by its group, its name there, and the member of a typed value.
_Path = tuple[int, str, str]
_CELLS, _QUERY, _TYPED, _OURS, _OLD, _SOURCE = range(6)
_PREFIXES = ("", "_query_", "_typed_", "", "_old_", "_source_")
_MOMENTS = frozenset(
    {(_SOURCE, "at"), *((_OURS, n) for n in ("_first_seen", "_last_seen", "_gone"))}
)
_BATCH = 2000
_MOST_LISTS = 100  # any more stay in their cells, as JSON


class Kind(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    FLOAT = "float"
    DECIMAL = "decimal"
    DATE = "date"
    TIME = "time"
    DATETIME = "datetime"
    INSTANT = "instant"  # a date and time with an offset from UTC


_WRITTEN = re.compile(
    r"(?P<decimal>-?\d{1,24}(?:\.\d{1,4})?)"
    r"|(?P<date>\d{4}-\d\d-\d\d)|(?P<time>\d\d:\d\d(?::\d\d)?)"
    r"|(?P<datetime>\d{4}-\d\d-\d\dT[\d:]{5,8})"
    r"|(?P<instant>\d{4}-\d\d-\d\dT[\d:]{5,8}(?:Z|[-+]\d\d:\d\d))"
)
_WIDER = {
    frozenset({Kind.INTEGER, Kind.DECIMAL}): Kind.DECIMAL,
    frozenset({Kind.INTEGER, Kind.FLOAT}): Kind.FLOAT,
    frozenset({Kind.DATE, Kind.DATETIME}): Kind.DATETIME,
}
PARSERS: dict[Kind, Callable[[Any], Any]] = {
    Kind.TEXT: str,
    Kind.INTEGER: int,
    Kind.FLOAT: float,
    Kind.DECIMAL: Decimal,
    Kind.DATE: date.fromisoformat,
    Kind.TIME: time.fromisoformat,
    Kind.DATETIME: datetime.fromisoformat,
    Kind.INSTANT: datetime.fromisoformat,
}


@dataclass(frozen=True)
class TableColumn:
    name: str
    kind: Kind
    longest: int  # characters


class Table:
    def __init__(
        self, fields: Mapping[str, str] | Iterable[str] | None = None, *, lists_apart: bool = False
    ) -> None:
        """`fields` chooses and orders the columns, and as a mapping renames them."""
        self.lists_apart = lists_apart  # each list of a record's own page is a table of its own
        self.lists: dict[str, Table] = {}
        self._fields = fields if isinstance(fields, Mapping) else {n: n for n in fields or ()}
        self._places: dict[_Path, int] = {}
        self._kinds: list[set[Kind]] = []
        self._longest: list[int] = []
        self._batch: list[dict[int, Any]] = []
        self._spool = TemporaryFile()  # noqa: SIM115
        self._batches = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()
        for child in self.lists.values():
            child.__exit__()

    def add(self, record: Mapping[str, Any]) -> None:
        row = {}
        if self.lists_apart and not self._fields and _may_hold_lists(record):
            record = self._without_lists(record)
        places, kinds, longest = self._places, self._kinds, self._longest
        for path, value in _flattened(record):
            place = places.get(path)
            if place is None:
                place = places[path] = len(places)
                kinds.append(set())
                longest.append(0)
            if value is None or value == "":
                continue
            kind, row[place] = (
                (Kind.TEXT, value) if type(value) is str and not path[0] else _kind_of(path, value)
            )
            kinds[place].add(kind)
            if kind is Kind.TEXT and len(row[place]) > longest[place]:
                longest[place] = len(row[place])
        self._batch.append(row)
        if len(self._batch) == _BATCH:
            pickle.dump(self._batch, self._spool)
            self._batch, self._batches = [], self._batches + 1

    def columns(self) -> list[TableColumn]:
        return [
            TableColumn(name, Kind.TEXT, 0)
            if place is None
            else TableColumn(name, _common_kind(self._kinds[place]), self._longest[place])
            for name, place in self._chosen()
        ]

    def batches(self) -> Iterator[list[list[Any]]]:
        """The rows, some at a time. Values are as the records hold them, or None."""
        places = [-1 if place is None else place for _, place in self._chosen()]
        self._spool.seek(0)
        for number in range(self._batches + bool(self._batch)):
            batch = pickle.load(self._spool) if number < self._batches else self._batch
            yield [list(map(row.get, places)) for row in batch]

    def _without_lists(self, record: Mapping[str, Any]) -> dict[str, Any]:
        rest = {}
        for name, value in record.items():
            too_many = name not in self.lists and len(self.lists) >= _MOST_LISTS
            if not _is_table(value) or (name[0] == "_" and name != "_files") or too_many:
                rest[name] = value
            elif value:
                child = self.lists.get(name) or self.lists.setdefault(name, Table())
                for entry in value:
                    child.add({"_parent": record["_id"], **entry})
        return rest

    def _chosen(self) -> list[tuple[str, int | None]]:
        named: dict[str, int | None] = {}
        for path in sorted(self._places, key=lambda path: path[0]):
            named[unused(_name(path), named)] = self._places[path]
        if self._fields:
            return [(shown, named.get(name)) for name, shown in self._fields.items()]
        return list(named.items())


def _is_table(value: Any) -> bool:
    return type(value) is list and all(isinstance(entry, Mapping) for entry in value)


def _may_hold_lists(record: Mapping[str, Any]) -> bool:
    source = record.get("_source")
    opened = isinstance(source, dict) and "details_url" in source
    return (
        "_id" in record
        and "_state" not in record
        and (opened or "_files" in record or "_change" in record)
    )


def _name(path: _Path) -> str:
    group, name, member = path
    name = (snake_case(name) or "value") if group == _QUERY else name
    return _PREFIXES[group] + name + (member and f"_{member}")


def _flattened(record: Mapping[str, Any]) -> Iterator[tuple[_Path, Any]]:
    for key, value in record.items():
        if key == "_typed" and isinstance(value, dict):
            for name, typed in value.items():
                members = typed.items() if isinstance(typed, dict) else (("", typed),)
                for member, part in members:
                    yield (_TYPED, name, "" if member in ("amount", "value") else member), part
        elif key == "_source" and isinstance(value, dict):
            for name, part in value.items():
                if name == "query" and isinstance(part, dict):
                    for label, given in part.items():
                        yield (_QUERY, label, ""), given
                else:
                    yield (_SOURCE, name, ""), part
        elif key == "_change" and isinstance(value, dict):
            yield (_OURS, key, ""), value.get("kind")
            for name, old in (value.get("old") or {}).items():
                yield (_OLD, name, ""), old
        else:
            name = str(key)
            yield (_OURS if name[:1] == "_" else _CELLS, name, ""), value


def _kind_of(path: _Path, value: Any) -> tuple[Kind, Any]:
    if isinstance(value, str):
        written = path[0] == _TYPED or path[:2] in _MOMENTS
        match = _WRITTEN.fullmatch(value) if written else None
        return Kind(match.lastgroup or "") if match else Kind.TEXT, value
    if type(value) is float:
        return Kind.FLOAT, value
    if type(value) is int and abs(value) < 10**15:
        return Kind.INTEGER, value
    if isinstance(value, dict | list | tuple | bool):
        return Kind.TEXT, orjson.dumps(value, str, orjson.OPT_NON_STR_KEYS).decode()
    return Kind.TEXT, str(value)


def _common_kind(kinds: set[Kind]) -> Kind:
    return next(iter(kinds)) if len(kinds) == 1 else _WIDER.get(frozenset(kinds), Kind.TEXT)


def check_format(name: str, appending: bool = False) -> None:
    """Raise InputError now if the format cannot be written, or added to an existing file."""
    if name == "parquet" and find_spec("pyarrow") is None:
        raise InputError("Parquet needs pyarrow: pip install '.[parquet]'.")
    if appending and name in ("xlsx", "parquet"):
        raise InputError(f"Records cannot be added to an existing {name} file; -O replaces it.")


def files_beside(table: Table, name: str, target: Path) -> Iterator[tuple[Path, Table]]:
    """The lists of out.csv go in out.parties.csv and so on. A workbook has sheets for them."""
    for title, child in table.lists.items() if name != "xlsx" else ():
        plain = re.sub(r"\W", "_", title)
        yield target.with_name(f"{target.stem}.{plain}{target.suffix}"), child


def write_table(table: Table, name: str, file: IO[bytes], **options: Any) -> None:
    check_format(name)
    import_module(f"{__package__}.{name}_file").write(table, file, **options)
