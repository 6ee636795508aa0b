"""Which rows are one record, and which are two."""

from datetime import date
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.errors import InputError
from deepcrawl.harvest.identity.keys import Key, choose_key
from deepcrawl.harvest.identity.ledger import Asking, Ledger
from deepcrawl.probing.model import Query
from deepcrawl.results.model import Answer, Column, Listing
from deepcrawl.store.run import PageEntry, Run

ANY = Query(())


def listing(rows):
    columns = (Column(n, link=n.endswith("url"), volatile=n == "rank") for n in rows[0])
    return Listing(Answer.ROWS, rows, tuple(columns))


class Books:
    def __init__(self, folder):
        self.run = Run(folder, "forms", "job", {}, date(2027, 1, 1))
        self.ledger = Ledger(self.run, "site")
        self.numbers = count(1)
        self.records = []
        self.ids = {}

    def ask(self, *pages, query=ANY, key=None, typed=False):
        asking = Asking(number := next(self.numbers), number, query, {}, 1, typed)
        key = key or choose_key(listing(pages[0]), (), {"q"})
        ids = []
        for position, rows in enumerate(pages, 1):
            entry = PageEntry(asking.number, position, "", "", listing(rows), None)
            entered = self.ledger.enter(asking, key, entry, None)
            self.records += [cells for _, _, _, cells, _ in entered.records]
            self.ids |= {record.number: record.id for record in entered.records}
            ids += [self.ids[number] for number in entered.numbers]
        return ids


@pytest.fixture
def books(tmp_path):
    books = Books(tmp_path)
    yield books
    books.run.end("finished")


def test_rank_snippet_and_tracking_do_not_tell_rows_apart(books):
    def hit(rank, word, number):
        url = f"http://x.test/item?id={number}&q={word}&utm_source={word}"
        return {"rank": rank, "title": f"Item {number}", "text": f"about {word}", "url": url}

    first = books.ask([hit("1", "red", 7), hit("2", "red", 9)], typed=True)
    second = books.ask([hit("1", "big", 9), hit("2", "big", 7)], typed=True)
    assert first == second[::-1]
    assert len(books.records) == 2


def test_a_link_that_has_told_many_hits_apart_is_enough(books):
    def hits(word):
        return [{"text": f"{n} {word}", "url": f"http://x.test/{n}"} for n in range(5)]

    assert books.ask(hits("red"), typed=True) == books.ask(hits("big"), typed=True)


def test_rows_of_two_forms_that_share_only_a_number_are_two(books):
    books.ask([{"id": "101", "airport": "Oslo"}])
    books.ask([{"id": "101", "owner": "Ada"}])
    books.ask([{"id": "101", "town": "Oslo"}])
    assert [list(record.values()) for record in books.records] == [["101", "Oslo"], ["101", "Ada"]]


def test_a_links_echo_of_the_query_does_not_name_its_row():
    def hits(echo):
        return [{"url": f"http://x.test/wiki?id=p{n}{echo}"} for n in range(5)]

    for key in (
        choose_key(listing(hits("&s%5B%5D=red")), (), set(), ["red"]),
        choose_key(listing(hits("")), (), set()),
    ):
        assert key.of(hits("&s%5B%5D=big")[0]) == "wiki?id=p0"


def test_one_flight_on_two_dates_is_two_records(books):
    rows = [{"flight": "NX 1", "fare": "$90"}]
    for day in ("2027-01-02", "2027-01-03", "2027-01-02"):
        books.ask(rows, query=Query((), occasion=(day,)))
    assert len(books.records) == 2


def test_equal_rows_on_one_page_are_two_and_stay_two(books):
    rows = [{"name": "Ann", "town": "Ely"}] * 2
    assert books.ask(rows) == books.ask(rows)
    assert len(books.records) == 2


def test_a_link_that_turns_out_to_be_shared_loses_no_row(books):
    def row(name, shop):
        return {"name": name, "url": f"http://x.test/shop/{shop}"}

    books.ask([row("bolt", 1), row("gear", 2)], [row("nut", 1), row("pin", 3)])
    assert [record["name"] for record in books.records] == ["bolt", "gear", "nut", "pin"]


def test_the_users_key_is_final(books):
    books.ask(
        [{"sku": "1", "price": "$1"}], [{"sku": "1", "price": "$2"}], key=Key(("sku",), given=True)
    )
    assert len(books.records) == 1


def test_a_key_is_spelled_as_its_heading_or_refused():
    rows = listing([{"licence_no": "1"}])
    assert choose_key(rows, ["Licence No"], set()).columns == ("licence_no",)
    with pytest.raises(InputError, match="licence_no"):
        choose_key(rows, ["licence"], set())


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(0, 30), min_size=1, unique=True), min_size=1), st.booleans())
def test_overlapping_queries_give_each_row_once_with_one_id(tmp_path_factory, queries, linked):
    books, ids = Books(tmp_path_factory.mktemp("store")), {}
    for numbers in queries:
        rows = [
            {"name": f"n{n}"} | ({"url": f"http://x.test/{n}"} if linked else {}) for n in numbers
        ]
        for number, name in zip(
            numbers, books.ask(rows[:5], *filter(None, [rows[5:]])), strict=True
        ):
            assert ids.setdefault(number, name) == name
    books.run.end("finished")
    assert len(books.records) == len(ids) == len(set(ids.values()))
