"""A page's records as the `forms` spider reads them, each with the elements that show it."""

from dataclasses import dataclass

from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.view import View, place_of
from deepcrawl.results.document import Document, Element, parse
from deepcrawl.results.model import Row
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.record import Record
from deepcrawl.results.template import Layout


@dataclass(frozen=True, slots=True)
class ExamplePage:
    view: View
    records: list[tuple[list[Element], Row]]
    onward: Element | None  # the control for the next page

    @classmethod
    def read(
        cls, reader: ResultReader, html: str, url: str, view: View | None = None
    ) -> ExamplePage:
        """The reader's tree has no comments, so its elements are looked up again in the view."""
        view = view or View(parse_with_comments(html, url))
        document = parse(html, url)
        rows = reader.read(document).rows
        layouts = map(Layout.from_data, (reader.template or {}).get("layouts", ()))
        paired = (_paired(layout.locator.records(document.root), rows) for layout in layouts)
        records = [
            (elements, row)
            for record, row in max(paired, key=len, default=[])
            if (
                elements := [
                    e for own in record.elements for e in _at(place_of(own), view.document)
                ]
            )
        ]
        step = next_step(document) if rows else None
        return cls(
            view, records, next(iter(_at(step.xpath, view.document)), None) if step else None
        )


def _at(xpath: str, document: Document) -> list[Element]:
    return list(document.root.xpath(xpath))  # type: ignore[arg-type]


def _paired(records: list[Record], rows: list[Row]) -> list[tuple[Record, Row]]:
    """The rows come in the records' order, but some records gave none."""
    pairs, remaining = [], iter(records)
    for row in rows:
        cells = ["".join(cell.split()) for cell in row.values() if cell and "://" not in cell]
        for record in remaining:
            text = "".join(record.text().split())
            if len(records) == len(rows) or 3 * sum(c in text for c in cells) > 2 * len(cells):
                pairs.append((record, row))
                break
    return pairs
