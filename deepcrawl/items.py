"""The items that our spiders yield."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from deepcrawl.results.model import Column, Row

if TYPE_CHECKING:
    from deepcrawl.corrections.pins import ColumnPin


class NewRecord(NamedTuple):
    number: int  # in its run
    id: str
    content: str  # a hash of its steady cells
    cells: Row
    raw: Any  # the JSON behind it


class Identity(NamedTuple):
    id: str
    content: str


class Detail(NamedTuple):
    """What a record's own page gave."""

    fields: dict[str, Any]  # columns, lists and _files
    source: dict[str, Any]  # more for _source
    missing: str = ""  # why some or all of it could not be had


def now() -> str:
    """As records and the store spell a moment."""
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def steady_names(columns: Iterable[Column]) -> list[str]:
    """The columns whose text is the same whenever and however the row is reached."""
    return [c.name for c in columns if not (c.volatile or c.link or c.image)]


def joined(rows: list[Row], names: list[str]) -> list[str]:
    """Each row's cells in those columns, as one text."""
    if len(names) < 2:  # itemgetter would give no tuple
        return [row[names[0]] if names else "" for row in rows]
    return list(map("\x1f".join, map(itemgetter(*names), rows)))


@dataclass(frozen=True, slots=True)
class RecordBatch:
    """The records that one page showed first, with where they came from."""

    records: list[NewRecord]
    source: dict[str, Any]
    language: str
    steady: list[str]
    query: str = ""  # the planner's values, as JSON
    covered: str = ""  # as in the form's summary
    details: Mapping[str, Detail] = field(default_factory=dict)  # by id

    def cells(self, record: NewRecord) -> dict[str, Any]:
        """With the fields of its own page."""
        detail = self.details.get(record.id)
        return record.cells | detail.fields if detail else record.cells

    def shaped(self) -> list[dict[str, Any]]:
        """The records in the documented shape."""
        shaped = []
        for _, name, _, cells, raw in self.records:
            record = {**cells, "_id": name, "_typed": {}, "_source": self.source}
            if raw is not None:
                record["_raw"] = raw
            if self.details and (detail := self.details.get(name)):
                record = cells | detail.fields | record | {"_source": self.source | detail.source}
                record |= {"_missing": detail.missing} if detail.missing else {}
            shaped.append(record)
        return shaped


@dataclass(eq=False)
class RecordPage:
    """The new records of one result page. Scrapy's path for an item costs more than a row does."""

    form: str
    language: str
    rows: list[Row]  # the displayed cells of each record
    records: list[dict[str, Any]]
    pins: Mapping[str, ColumnPin] | None = None  # set if its records have pins or may hold lists

    def unpacked(self) -> Iterator[Record]:
        for fields in self.records:
            record = Record(fields, self)
            # Its own copy: a pipeline may write to it.
            source = record["_source"] = fields["_source"].copy()
            if "query" in source:
                source["query"] = source["query"].copy()
            yield record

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
