"""Caps, ties, blanks, shifting orders and faults."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.simulation.facets import NULL, Category, Custom, Numbers, box, one, select
from benchmarks.simulation.schemas import Maker
from benchmarks.simulation.site import TODAY, Site
from deepcrawl.probing.model import Ending, PageSeen, Status
from deepcrawl.probing.planner import Planner
from deepcrawl.probing.scope import Scope
from deepcrawl.results.model import Answer, Listing
from deepcrawl.schema.model import DataType

SIZE = 613


def dealer(nulls=0.0, **traits):
    make = Maker(SIZE, 7)
    return Site(SIZE, [make.amounts("price", "skewed", nulls), make.category("make", 12)], **traits)


@pytest.mark.parametrize("totals", ["exact", "none", "estimate", "capped"])
@pytest.mark.parametrize("style", ["stated", "silent", "refuses"])
def test_a_cap_is_split_and_only_a_true_total_proves_the_result(harvest, style, totals):
    crawl = harvest(dealer(cap=100, cap_style=style, totals=totals))
    assert crawl.missing == []
    assert (crawl.verdict.status is Status.COMPLETE) is (totals == "exact")


@pytest.mark.parametrize("cap", [37, 64, 600])
def test_a_silent_cap_of_any_size_is_found(harvest, cap):
    assert harvest(dealer(cap=cap, cap_style="silent", totals="none")).missing == []


def test_rows_with_no_value_in_the_split_field_are_hunted_down(harvest):
    crawl = harvest(dealer(nulls=0.01, cap=200))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_a_tie_larger_than_the_cap_is_counted_as_missing(harvest):
    prices = Numbers("price", np.where(np.arange(SIZE) < 130, 500, np.arange(SIZE) * 7))
    crawl = harvest(Site(SIZE, [prices], cap=50))
    assert crawl.verdict.status is Status.PARTIAL
    assert crawl.verdict.missing == len(crawl.missing) == 80


def test_reversing_the_sort_reaches_past_a_cap(harvest):
    crawl = harvest(Site(173, [], cap=100, sorts=("number",)))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_a_round_count_that_nothing_can_check_is_not_complete(harvest):
    verdict = harvest(Site(SIZE, [], cap=100, cap_style="silent", totals="capped")).verdict
    assert verdict.status is Status.PARTIAL
    assert "100 rows" in verdict.reason


def test_a_round_count_that_is_no_cap_is_complete(harvest):
    crawl = harvest(Site(500, [Maker(500, 1).category("make", 12)], page_size=25, totals="none"))
    assert crawl.verdict.status is Status.COMPLETE


def test_pinned_rows_do_not_make_up_a_total(harvest):
    crawl = harvest(Site(103, [], cap=100, cap_style="silent", pinned=3))
    assert (crawl.verdict.status, crawl.verdict.missing) == (Status.PARTIAL, 3)


@pytest.mark.parametrize("sorts", [("number",), ()])
@pytest.mark.parametrize("totals", ["exact", "none"])
def test_an_order_that_shifts_is_sorted_or_split(harvest, sorts, totals):
    crawl = harvest(dealer(unstable=True, sorts=sorts, totals=totals))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def ranged(fields, values, rule):
    return Site(SIZE, [Custom("price", values, controls=fields, rule=rule)], cap=100)


def test_a_range_of_listed_steps_is_split_at_its_steps(harvest):
    steps = {"": "Any"} | {str(n): f"${n:,}" for n in range(1000, 20_001, 1000)}
    ends = tuple(
        select(b, "Price", steps, data_type=DataType.MONEY, bound=b) for b in ("low", "high")
    )

    def rule(value, given):
        return int(one(given, "low") or 0) <= value <= int(one(given, "high") or 10**9)

    crawl = harvest(ranged(ends, np.arange(SIZE) * 35, rule))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_a_range_with_one_end_slides_along_its_sort_order(harvest):
    low = box("low", "Min price", data_type=DataType.NUMBER, bound="low")
    site = ranged((low,), np.arange(SIZE) * 35, lambda v, given: v >= int(one(given, "low") or 0))
    crawl = harvest(replace(site, sorts=("price",)))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_a_range_that_the_site_ignores_is_given_up(harvest):
    ends = tuple(box(b, "Price", data_type=DataType.NUMBER, bound=b) for b in ("low", "high"))
    site = ranged(ends, np.arange(SIZE), lambda *_: True)
    site.facets.append(Maker(SIZE, 1).category("make", 40))
    crawl = harvest(replace(site, cap=150))
    assert crawl.missing == []
    assert sum("low" in query or "high" in query for query in crawl.queries) <= 3


def test_a_cap_is_split_by_an_optional_day(harvest):
    field = box("on", "Heard on", data_type=DataType.DATE, input_type="date")
    days = Custom("on", TODAY.toordinal() - np.arange(SIZE) % 40, controls=(field,))
    days.display = lambda value: str(date.fromordinal(value))
    days.rule = lambda value, given: one(given, "on") in ("", days.text(value))
    crawl = harvest(Site(SIZE, [days], cap=50))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_an_option_for_no_value_makes_the_parts_whole(harvest):
    make = Maker(SIZE, 1)
    options = {"": "Any", "-1": "Not specified"} | {str(n): f"Kind {n}" for n in range(30)}
    kinds = Custom(
        "kind",
        make.with_nulls(np.arange(SIZE) % 30, 0.05),
        controls=(select("k", "Kind", options),),
    )
    kinds.rule = lambda value, given: one(given, "k") in ("", "-1" if value == NULL else str(value))
    crawl = harvest(Site(SIZE, [kinds], cap=100, totals="none"))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_the_seeds_filters_are_kept_while_a_cap_is_split(harvest):
    site = dealer(cap=20)
    crawl = harvest(site, fixed=(("make", ("0",)), ("price_high", ("9000",))))
    assert crawl.seen == set(site.matching((("make", ("0",)), ("price_high", ("9000",)))).tolist())
    assert len(crawl.seen) > 40
    assert crawl.verdict.status is Status.COMPLETE
    assert crawl.verdict.covered == "Make = Make A0; Price to = 9000"


@pytest.mark.parametrize("answer", [Answer.ERROR, Answer.UNREADABLE, Answer.LOGIN, Answer.BLOCKED])
@pytest.mark.parametrize("page", [0, 1])
def test_a_page_that_cannot_be_read_is_never_taken_for_empty(harvest, answer, page):
    kind = Maker(SIZE, 1).category("kind", 5)
    kind.required = True
    site = Site(SIZE, [kind], totals="none")
    honest = site.pages

    def failing(query):
        pages = list(honest(query))
        broken = dict(query.values).get("kind") == ("3",)
        yield from [*pages[:page], (Listing(answer), [], False)] if broken else pages

    site.pages = failing
    verdict = harvest(site).verdict
    assert verdict.status is Status.PARTIAL
    assert verdict.faulty is (answer is Answer.ERROR)


@pytest.mark.parametrize("totals", ["capped", "none"])
@pytest.mark.parametrize("style", ["stated", "silent"])
def test_a_budget_extrapolates_from_no_count_that_stops_at_the_cap(harvest, style, totals):
    size = 6000
    makes = Category("make", np.arange(size) % 40, required=True, count=40, blank=False)
    prices = Maker(size, 7).amounts("price", "uniform")
    site = Site(size, [makes, prices], 50, cap=100, cap_style=style, totals=totals)
    crawl = harvest(site, max_queries=60)
    assert crawl.missing
    assert crawl.verdict.missing is None


@pytest.mark.parametrize(("totals", "missing"), [("capped", None), ("exact", SIZE - 10)])
def test_a_query_that_a_budget_stops_is_not_measured_against_its_cap(totals, missing):
    site = dealer(cap=100, totals=totals)
    planner = Planner(site.form, None, Scope(TODAY))
    (query,) = planner.propose(1)
    listing, rows, has_next = next(site.pages(query))
    planner.saw_page(query, PageSeen(1, listing, rows, [True] * len(rows), has_next))
    planner.finished(query, Ending.STOPPED)
    assert planner.verdict("the budget was spent").missing == missing
