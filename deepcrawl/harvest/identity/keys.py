"""What names a row of a form: the user's key, its own link, its own number, or all its cells."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from pydantic import TypeAdapter

from deepcrawl.errors import InputError, suggestion
from deepcrawl.lexicon import fold, phrases
from deepcrawl.navigation.urls import without_secrets, without_tracking
from deepcrawl.results.model import Listing, Row

_NUMBERED = re.compile(r"(?=.*\d)[\w./#-]+(?: [\w./-]+)?")
_CODE = re.compile(r"(?=.*[A-Z])(?=.*\d{4})[A-Z\d]+(?:[/-][A-Z\d]+)*")  # CF-2024-00017
_ROWS_TO_TRUST = 5
# An address or a query inside a parameter: the list that the link was on.
_WAY_BACK = re.compile(r"^(?:/|%2F|https?(?::|%3A))|=|%3D", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Key:
    columns: tuple[str, ...] = ()  # none: rows are known by all their steady cells
    link: bool = False
    dropped: tuple[str, ...] = ()  # the link's parameters that tell only how it was reached
    varying: tuple[str, ...] = ()  # those that differ from row to row
    named: tuple[str, ...] | None = None  # all that it had, if they told many rows apart
    given: bool = False  # by the user, whose word is final
    shows_date: bool = False  # the rows show the date that was asked for

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Key:
        return TypeAdapter(cls).validate_python(data)

    def of(self, row: Row) -> str:
        """The row's key; "" if it has none."""
        if not self.link:
            cells = [row.get(name, "") for name in self.columns]
            return "\x1f".join(cells) if any(cells) else ""
        address = row.get(self.columns[0], "").partition("://")[2].partition("/")[2]
        if "?" not in address:
            return address
        path, _, query = without_tracking(without_secrets(address)).partition("?")
        kept = sorted(filter(self._names_row, query.split("&")))
        return f"{path}?{'&'.join(kept)}".rstrip("?")

    def _names_row(self, pair: str) -> bool:
        name, _, value = pair.partition("=")
        name = unquote_plus(name)
        if name in self.dropped or (name not in self.varying and _WAY_BACK.search(value)):
            return False
        return self.named is None or name in self.named


def choose_key(
    listing: Listing, given: Sequence[str], field_names: Set[str], typed: Sequence[str] = ()
) -> Key:
    names = [column.name for column in listing.columns]
    if given:
        return Key(tuple(_column_named(wanted, names) for wanted in given), given=True)
    steady = [column for column in listing.columns if not column.volatile and not column.image]
    candidates = [_link_key(listing.rows, c.name, field_names, typed) for c in steady if c.link]
    candidates += [
        Key((c.name,))
        for c in steady
        if not c.link
        and phrases("links", "identifiers").equal(c.name.rpartition("_")[2])
        and all(_NUMBERED.fullmatch(row[c.name]) for row in listing.rows)
    ]
    if len(listing.rows) >= _ROWS_TO_TRUST:
        texts = (c.name for c in steady[:2] if not c.link)
        candidates += [Key((n,)) for n in texts if all(_CODE.fullmatch(r[n]) for r in listing.rows)]
    for key in candidates:
        values = [key.of(row) for row in listing.rows]
        if all(values) and len(set(values)) == len(values):
            return key
    return Key()


def shows_date(rows: Sequence[Row], occasion: Sequence[str]) -> bool:
    """Whether every row has a cell with the numbers of a date that was asked for."""
    asked = {int(number) for number in re.findall(r"\d+", " ".join(occasion))}

    def shows(cell: str) -> bool:
        return len(cell) < 40 and asked <= {int(number) for number in re.findall(r"\d+", cell)}

    return len(asked) > 1 and all(any(map(shows, row.values())) for row in rows)


def _column_named(wanted: str, names: Sequence[str]) -> str:
    if (name := fold(wanted).replace(" ", "_")) not in names:
        raise InputError(
            f"-a key={wanted} names no column.{suggestion(name, names)} "
            f"The columns are {', '.join(names)}."
        )
    return name


def _link_key(rows: Sequence[Row], column: str, field_names: Set[str], typed: Sequence[str]) -> Key:
    values: dict[str, list[str]] = {}
    for row in rows:
        for name, value in parse_qsl(urlsplit(row[column]).query, keep_blank_values=True):
            values.setdefault(name, []).append(value)
    # The form's own fields may come along only in some queries' links.
    suspects = {n for n in (*values, *field_names) if n in field_names or _tells_context(n)}
    suspects |= {n for n, held in values.items() if any(t in held[0].casefold() for t in typed)}
    varying = sorted(name for name, held in values.items() if len(set(held)) > 1)
    dropped = sorted(
        name
        for name in suspects
        if not phrases("links", "identifiers").equal(name)
        and (name not in varying or _counts_rows(values[name]))
    )
    named = tuple(sorted(values)) if len(rows) >= _ROWS_TO_TRUST else None
    return Key((column,), True, tuple(dropped), tuple(varying), named)


def _tells_context(name: str) -> bool:
    return phrases("links", "context").within(name)


def _counts_rows(values: Sequence[str]) -> bool:
    numbers = [int(value) for value in values if value.isdecimal()]
    return len(numbers) == len(values) and all(b == a + 1 for a, b in pairwise(numbers))
