"""The steps that a subclass of the `forms` spider can take over."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deepcrawl.results.model import Answer, Column, Listing

if TYPE_CHECKING:
    from deepcrawl.results.document import Document, Element
    from deepcrawl.schema.model import Form


class Overrides:
    """A method that returns None leaves its step to deepcrawl."""

    def values_for(self, form: Form) -> Mapping[str, Any] | None:
        """The values to search by, as a TOML file of `-a values=` has them."""
        return None

    def records_on(self, document: Document) -> Iterable[Mapping[str, Any]] | None:
        """The records of a result page."""
        return None

    def next_on(self, document: Document) -> Iterable[Element] | None:
        """The control that leads to the next page. On the last page there is none."""
        return None


def with_records(
    listing: Listing, records: Iterable[Mapping[str, Any]], columns: dict[str, Column]
) -> Listing:
    """The page with the subclass's records. `columns` are the form's so far, and may grow."""
    cells = [{name: _text(value) for name, value in record.items()} for record in records]
    for name in dict.fromkeys(name for row in cells for name in row):
        columns.setdefault(name, Column(name, link=name == "url" or name.endswith("_url")))
    rows = [dict.fromkeys(columns, "") | row for row in cells]
    without = Answer.UNREADABLE if listing.answer is Answer.ROWS else listing.answer
    answer = Answer.ROWS if rows else without
    return replace(listing, answer=answer, rows=rows, columns=tuple(columns.values()))


def _text(value: Any) -> str:
    return "" if value is None else " ".join(str(value).split())
