"""The items that our spiders yield."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from deepcrawl.results.model import Row


@dataclass(eq=False)
class RecordPage:
    """The new records of one result page. Scrapy's path for an item costs more than a row does."""

    form: str
    language: str
    rows: list[Row]  # the displayed cells of each record
    records: list[dict[str, Any]]

    def unpacked(self) -> Iterator[Record]:
        return (Record(record, self) for record in self.records)

    def __repr__(self) -> str:
        return f"<{len(self.records)} records of the form {self.form}>"


class Record(dict[str, Any]):
    """One record as an ordinary item, for users' own components."""

    def __init__(self, fields: Any = (), page: RecordPage | None = None) -> None:
        super().__init__(fields)
        self.page = page

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy leaves its page behind


def records_in(item: Any) -> list[Any]:
    """A feed's item processor."""
    return item.records if isinstance(item, RecordPage) else [item]
