"""Every layout gives every book once, with each value in one column on all pages."""

import json

import pytest

from deepcrawl.results.model import Answer
from deepcrawl.results.reader import ResultReader
from tests.results.pages import LAYOUTS, books, each, page

FIELDS = ("title", "author", "price", "date")
every_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


def columns_of(listing, shown):
    """The column that holds each field, for every book."""
    assert listing.answer is Answer.ROWS
    assert len(listing.rows) == len(shown)
    found = {field: {column.name for column in listing.columns} for field in FIELDS}
    for book in shown:
        (row,) = (row for row in listing.rows if book["title"] in row.values())
        assert list(row) == [column.name for column in listing.columns]
        for field in FIELDS:
            found[field] &= {name for name, text in row.items() if text == book[field]}
            assert found[field], (field, row)
    return found


def reader_of_form():
    reader = ResultReader()
    reader.observe_blank(page(""))
    return reader


@every_layout
def test_one_page_alone(layout):
    shown = books(12)
    columns_of(ResultReader().read(page(layout(shown))), shown)


@every_layout
@pytest.mark.parametrize("sizes", [(12, 1, 2, 30), (2, 12, 1), (3, 12)], ids=str)
def test_columns_hold_across_pages(layout, sizes):
    reader = reader_of_form()
    seen = []
    for seed, size in enumerate(sizes):
        shown = books(size, seed)
        seen.append(columns_of(reader.read(page(layout(shown))), shown))
    assert all(set.intersection(*(found[field] for found in seen)) for field in FIELDS)


@every_layout
@pytest.mark.parametrize("count", ["", "<p>1 result</p>"])
def test_a_single_result_first(layout, count):
    reader = reader_of_form()
    one, many = books(1), books(12, 1)
    first = columns_of(reader.read(page(count + layout(one))), one)
    later = columns_of(reader.read(page(layout(many))), many)
    assert all(first[field] & later[field] for field in FIELDS)


@every_layout
def test_a_stored_template_reads_the_same(layout):
    reader = reader_of_form()
    reader.read(page(layout(books(12))))
    restored = ResultReader(json.loads(json.dumps(reader.template)))
    assert restored.template == reader.template
    second = page(layout(books(5, 1)))
    assert restored.read(second) == reader.read(second)


@every_layout
def test_no_results_after_results(layout):
    reader = reader_of_form()
    reader.read(page(layout(books(12))))
    listing = reader.read(page("<p>Sorry, no books matched your search.</p>"))
    assert (listing.answer, listing.rows) == (Answer.NONE, [])
    assert reader.read(page("")).rows == []


@pytest.mark.parametrize("sizes", [(12, 1, 2), (2, 12)], ids=str)
def test_records_of_two_rows_that_no_class_tells_apart(sizes):
    record = '<tr><td><a href="{link}">{title}</a><td>{price}<tr><td>{author}<td>{date}'
    reader = reader_of_form()
    for seed, size in enumerate(sizes):
        shown = books(size, seed)
        columns_of(reader.read(page(f"<table>{each(record, shown)}</table>")), shown)
