"""Typed values for a form's columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from deepcrawl.results.model import Row

_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,14})")


class Typer:
    def __init__(self, language: str = "") -> None:
        self._language = language
        self._text_columns: set[str] = set()

    def observe(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._text_columns.update(k for k, v in row.items() if v and not _INTEGER.fullmatch(v))

    def apply(self, row: Row) -> dict[str, Any]:
        skipped = self._text_columns
        return {k: int(v) for k, v in row.items() if k not in skipped and _INTEGER.fullmatch(v)}
