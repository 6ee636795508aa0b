"""Typed values, by the evidence of each whole column and then the page's language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from deepcrawl.lexicon import table
from deepcrawl.results.model import Row
from deepcrawl.results.values.locales import date_order, decimal_mark
from deepcrawl.results.values.readings import as_kind, reading

_WORDS = table("values")
_BLANKS = frozenset(_WORDS["blanks"])
_SETTLED = 40  # values after which a column of text is only sampled
_MOST_REMEMBERED = 4096


@dataclass
class _Evidence:
    kinds: Counter[str] = field(default_factory=Counter)
    conventions: set[str] = field(default_factory=set)  # that some value allowed alone
    kind: str = ""
    convention: str | None = None  # None until a value needs it
    typed: dict[str, Any] = field(default_factory=dict)  # texts seen that have one reading


class Typer:
    """Types the rows of one form. A value that could mean two things is left out."""

    def __init__(self, language: str = "") -> None:
        self._language = language
        self._columns: dict[str, _Evidence] = {}
        self._typed: list[tuple[str, _Evidence]] = []

    def observe(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        for name in dict.fromkeys(chain.from_iterable(rows)):
            if name not in self._columns:
                self._columns[name] = _Evidence(Counter(["code"] if _names_a_code(name) else []))
            if not name.endswith(("_url", "_urls")):
                self._observe(name, [row.get(name) for row in rows])
        self._typed = [(name, column) for name, column in self._columns.items() if column.kind]

    def apply(self, row: Row) -> dict[str, Any]:
        typed = {}
        for name, column in self._typed:
            text = row.get(name)
            if not text:
                continue
            value = column.typed.get(text)
            if value is None and (value := self._value(column, text)) is None:
                continue
            typed[name] = value.copy() if type(value) is dict else value
        return typed

    def _observe(self, name: str, cells: list[str | None]) -> None:
        column, language = self._columns[name], self._language
        settled = not column.kind and column.kinds[""] > _SETTLED
        if settled and not any(reading(c, language) for c in (cells[0], cells[-1]) if c):
            return
        if len(column.typed) > _MOST_REMEMBERED:
            column.typed.clear()
        before = column.kind, len(column.conventions)
        typed, kinds = column.typed, []
        for text in filter(None, cells):
            if text in typed:
                kinds.append(column.kind)
            elif found := reading(text, language):
                kind, values = found
                kinds.append(kind)
                if len(values) == 1:
                    (convention,) = values
                    column.conventions.add(convention)
                    if kind == column.kind:
                        typed[text] = values[convention]
            elif text.lower() not in _BLANKS:
                kinds.append("")
        column.kinds.update(kinds)
        column.kind = _kind(name, column.kinds)
        if before != (column.kind, len(column.conventions)):
            column.typed.clear()
            for other in self._columns.values():
                other.convention = None

    def _value(self, column: _Evidence, text: str) -> Any:
        found = as_kind(column.kind, text, self._language)
        if found is None:
            return None
        if len(found.values) == 1:
            return next(iter(found.values.values()))
        if column.convention is None:
            column.convention = self._convention(column)
        return found.values.get(column.convention)

    def _convention(self, column: _Evidence) -> str:
        choices = {"dm", "md"} if column.kind == "date" else {".", ","}
        if own := column.conventions & choices:
            return own.pop() if len(own) == 1 else "mixed"
        local = (date_order if column.kind == "date" else decimal_mark)(self._language)
        others = {c for other in self._columns.values() for c in other.conventions} & choices
        if not local and column.kind == "date" and len(others) == 1:
            return others.pop()
        # Many templates declare a language that the site does not write in.
        return local if local and others <= {local} else "unknown"


def _names_a_code(name: str) -> bool:
    return name.rpartition("_")[2] in _WORDS["code_names"]


def _kind(name: str, kinds: Counter[str]) -> str:
    typed = {kind: count for kind, count in kinds.items() if kind not in ("", "code")}
    kind = max(typed, key=typed.__getitem__, default="")
    if kind == "quantity" and kinds["duration"] and _is_span(name, kinds):
        kind = "duration"
    if kind == "number" and kinds["code"]:
        return ""
    if kind == "time" and not set(name.split("_")).isdisjoint(_WORDS["duration_names"]):
        return ""  # "2:35" under "Duration" is no time of day, and may be hours or minutes
    share = 0.2 if kind in ("money", "date") else 0.5
    return kind if kind and sum(typed.values()) > share * kinds.total() else ""


def _is_span(name: str, kinds: Counter[str]) -> bool:
    named = not set(name.split("_")).isdisjoint(_WORDS["duration_names"])
    return named or kinds["duration"] * 4 > kinds["quantity"]
