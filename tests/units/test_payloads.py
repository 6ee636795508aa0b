"""Reproducing a page's cells and next request from the JSON behind it."""

import json
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.payloads.continuation import Continuation
from deepcrawl.payloads.decoder import UnfamiliarError
from deepcrawl.payloads.json_rows import JsonRows
from deepcrawl.results.model import Answer, Column, Listing, Total
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import Message
from tests.catalogue import parts


def licence(random, number):
    return {
        "id": 7000 + number,
        "holder": {
            "first": random.choice(("Ann", "Bo", "Cy")),
            "last": f"Name{random.randrange(999)}",
        },
        "cents": random.choice((None, *(random.randrange(10**7) for _ in range(9)))),
        "issued": str(date(2020, 1, 1) + timedelta(random.randrange(2000))),
        "state": random.choices((1, 2, 3), (20, 10, 1))[0],
    }


def displayed(item):
    issued = date.fromisoformat(item["issued"])
    return {
        "licence": f"L-{item['id']}",
        "holder": f"{item['holder']['last'].upper()}, {item['holder']['first']}",
        "fee": "Waived" if item["cents"] is None else f"${item['cents'] / 100:,.2f}",
        "issued": f"{issued.day} {issued:%b %Y}",
        "state": ("Active", "Lapsed", "Revoked")[item["state"] - 1],
    }


def shown(rows, total):
    return Listing(Answer.ROWS, rows, tuple(map(Column, rows[0])), Total(total))


@pytest.mark.parametrize("seed", range(5))
def test_a_decoder_gives_the_displayed_cells_or_asks_the_browser(seed):
    random, asked = Random(seed), 0
    pages = [[licence(random, 20 * page + n) for n in range(20)] for page in range(25)]
    payloads = [json.dumps({"total": 500, "data": items}) for items in pages]
    first = shown(list(map(displayed, pages[0])), 500)
    decoder = JsonRows.find(payloads[0], first, "en")
    assert decoder.learn(payloads[0], first)
    for payload, items in zip(payloads, pages, strict=True):
        while True:
            try:
                assert decoder.decode(payload).listing.rows == list(map(displayed, items))
                break
            except UnfamiliarError as unfamiliar:
                asked += 1
                rows = list(map(displayed, json.loads(unfamiliar.payload)["data"]))
                assert decoder.learn(unfamiliar.payload, shown(rows, 500), excerpt=True)
    assert asked <= 6


def test_any_page_of_a_whole_list_is_matched_with_its_own_items():
    valves = [part for part in parts(90) if part["kind"] == "Valve"]
    payload, decoder = json.dumps({"parts": valves}), JsonRows(("parts",), "en")
    for start in range(0, len(valves), 10):
        rows = valves[start : start + 10]
        assert decoder.learn(payload, shown(rows, len(valves))).raw == rows


def get(query):
    return Message.of(Sent("GET", f"http://x.test/api?{query}"))


@pytest.mark.parametrize(
    ("first", "second", "third"),
    [
        ("page=1", "page=2", "page=3"),
        ("q=a", "q=a&offset=10", "q=a&offset=20"),
        ("q=a", "q=a&after=c1", "q=a&after=c2"),
    ],
)
def test_the_third_request_follows_from_two(first, second, third):
    step = Continuation.between(get(first), '{"next": "c1"}', 10, get(second))
    assert step.after(get(second), '{"next": "c2"}', 10).sent().url == get(third).sent().url


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 1), st.integers(1, 60), st.integers(21, 500))
def test_a_resized_request_holds_the_same_first_row(base, pages, size):
    step = Continuation.between(get(f"p={base}&size=20"), "{}", 20, get(f"p={base + 1}&size=20"))
    message, skip = step.resized(get(f"p={base + pages}&size=20"), 20, pages * 20, size)
    number = int(message.get(("query", "p"))[0])
    assert message.get(("query", "size")) == (str(size),)
    assert (number - base) * size + skip == pages * 20


def test_a_list_of_suggestions_is_not_taken_for_the_rows():
    shown = Listing(Answer.ROWS, [{"flight": "SK 12", "price": "$84.00"}])
    assert JsonRows.find('[{"id": 700, "label": "Denver (DEN)"}]', shown, "en") is None
    assert JsonRows.find('[{"code": "SK 12", "cents": 8400}]', shown, "en")


def test_the_second_page_is_never_guessed_from_later_ones():
    first, second, third = get("q=a"), get("q=a&page=2"), get("q=a&page=3")
    late = Continuation.between(second, "{}", 10, third)
    assert (late.follows(first), late.follows(third)) == (False, True)
    early = Continuation.between(first, "{}", 10, second)
    both = Continuation.between(second, "{}", 10, third, early)
    assert both.after(first, "{}", 10).sent().url == second.sent().url
