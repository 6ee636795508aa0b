"""The widest query, and the fields that a form turns out to require."""

from datetime import date, timedelta

import numpy as np
import pytest

from benchmarks.simulation.facets import (
    Category,
    Custom,
    Dates,
    Flag,
    RefusalError,
    Texts,
    box,
    one,
    select,
)
from benchmarks.simulation.schemas import Maker
from benchmarks.simulation.site import TODAY, Site
from deepcrawl.probing.model import Lookup, Status
from deepcrawl.results.model import Answer, Listing
from deepcrawl.schema.model import Control, DataType, Field, Option, Role

AIRPORTS = ("OSL", "JFK", "LHR", "CPH", "BGO")
SIZE = 333


def whole(crawl):
    return crawl.missing == [] and crawl.verdict.status is Status.COMPLETE


def controls(*fields):
    return Custom("extra", np.zeros(SIZE, int), displayed=False, controls=fields)


def test_defaults_that_hide_rows_are_cleared_and_nothing_is_enumerated(harvest):
    make = Maker(SIZE, 1)
    status = make.category("status", 4)
    status.preset = 2
    stock = Flag("stock", make.skewed(2), ticked=True, wording="In stock only")
    sizes = select("n", "Per page", {"10": "10", "100": "100", "25": "25"}, role=Role.PAGE_SIZE)
    match = select("op", "", {"and": "all", "or": "any"}, role=Role.OPERATOR, widest="or")
    crawl = harvest(Site(SIZE, [status, stock, make.category("kind", 9), controls(sizes, match)]))
    assert crawl.queries[0] == {"n": "100", "op": "or"}
    assert whole(crawl)
    assert crawl.site.requests < 34 + 20


@pytest.mark.parametrize("wording", ["Include archived", "Archive"])
def test_a_checkbox_that_adds_rows_is_ticked(harvest, wording):
    flag = Flag("archive", Maker(SIZE, 1).skewed(2), adds=True, wording=wording)
    assert whole(harvest(Site(SIZE, [flag], totals="none")))


def test_rows_that_a_checkbox_adds_at_the_end_of_a_shifting_list_are_found(harvest):
    flag = Flag("archive", Maker(SIZE, 1).skewed(2), adds=True)
    site = Site(SIZE, [flag], totals="none", sorted_by="archive", sorts=("number",), unstable=True)
    assert harvest(site).missing == []


def test_a_checkbox_that_swaps_the_rows_is_searched_both_ways(harvest):
    tick = Field("old", "old", Control.CHECKBOX, "//input", "Old", options=(Option("1", "Old"),))
    swap = Custom("old", Maker(SIZE, 1).skewed(2), controls=(tick,))
    swap.rule = lambda value, given: value == bool(given["old"])
    assert whole(harvest(Site(SIZE, [swap])))


def test_only_the_required_field_is_enumerated(harvest):
    make = Maker(SIZE, 2)
    facets = [make.category(name, 6) for name in ("colour", "origin", "grade")]
    facets[1].required = True
    crawl = harvest(Site(SIZE, facets, totals="none"))
    assert whole(crawl)
    assert crawl.verdict.reason == "every value of Origin was paged to an uncapped end"
    assert len(crawl.queries) < 25


def test_a_list_that_changes_no_row_is_dropped(harvest):
    currencies = select("c", "Currency", {str(n): f"Money {n}" for n in range(30)})
    kind = Maker(SIZE, 2).category("kind", 7)
    kind.required = True
    crawl = harvest(Site(SIZE, [controls(currencies), kind]))
    assert whole(crawl)
    assert len({query.get("c") for query in crawl.queries}) <= 6


def test_a_list_of_recent_periods_is_set_to_its_longest(harvest):
    periods = {"1": "Today", "30": "Last 30 days", "365": "Past year", "90": "Last 3 months"}
    age = Custom("age", np.arange(SIZE), controls=(select("p", "Filed", periods),))
    age.rule = lambda value, given: value < int(one(given, "p"))
    crawl = harvest(Site(SIZE, [age]))
    assert whole(crawl)
    assert crawl.queries == [{"p": "365"}]
    assert crawl.verdict.covered == "Filed = Past year"


def test_options_that_hold_each_others_rows_do_not_tell_rows_apart(harvest):
    radii = select("r", "Radius", {"50": "Near", "200": "Further", "400": "Far"})
    away = Custom("away", np.arange(SIZE), controls=(radii,))
    away.rule = lambda value, given: value < int(one(given, "r"))
    crawl = harvest(Site(SIZE, [away]))
    assert whole(crawl)
    assert {step.category for step in crawl.steps} == {()}


def test_an_all_option_of_a_required_list_is_used(harvest):
    field = select("k", "Kind", {"": "Choose", "*": "All kinds", "0": "A", "1": "B"}, required=True)
    kind = Custom("kind", Maker(SIZE, 1).skewed(3), controls=(field,))
    kind.rule = lambda value, given: one(given, "k") in ("*", str(value))
    crawl = harvest(Site(SIZE, [kind]))
    assert crawl.queries[0] == {"k": "*"}
    assert whole(crawl)


def test_a_blank_that_stands_for_the_sites_default_is_seen_through(harvest):
    names = ["Open", "Pending", "Closed"]
    field = select("s", "Status", {"": ""} | {str(n): name for n, name in enumerate(names)})
    status = Custom(
        "status", Maker(SIZE, 1).skewed(3), controls=(field,), display=names.__getitem__
    )
    status.rule = lambda value, given: value == int(given["s"][0]) if any(given["s"]) else value < 2
    assert whole(harvest(Site(SIZE, [status])))


def test_dependent_lists_are_paired_only_as_the_form_offers(harvest):
    make = Maker(SIZE, 3)
    parent = make.category("make", 5)
    child = make.child("model", parent, 3)
    parent.required = child.required = True
    crawl = harvest(Site(SIZE, [parent, child]))
    pairs = [(int(q["make"]), int(q["model"])) for q in crawl.queries if len(q) == 2]
    assert whole(crawl)
    assert len(set(pairs)) == 15
    assert all(model % 5 == make for make, model in pairs)
    assert sum(isinstance(step, Lookup) for step in crawl.steps) == 5


def test_a_form_that_takes_any_one_field_is_searched_by_a_second_for_the_blanks(harvest):
    make = Maker(SIZE, 4)
    kind, town = make.category("kind", 3, nulls=0.3), make.category("town", 8)

    def needs_one(_, given):
        if not (one(given, "kind") or one(given, "town")):
            raise RefusalError("Enter at least one criterion.")
        return True

    crawl = harvest(
        Site(SIZE, [kind, town, Custom("x", np.zeros(SIZE, int), False, rule=needs_one)])
    )
    assert crawl.missing == []
    assert crawl.verdict.status is Status.PARTIAL


def test_a_form_that_refuses_everything_fails_with_the_sites_words(harvest):
    def refuse(*_):
        raise RefusalError("Enter a valid case number.")

    number = Custom("case", np.arange(SIZE), controls=(box("no", "Case number"),), rule=refuse)
    verdict = harvest(Site(SIZE, [number])).verdict
    assert verdict.status is Status.FAILED
    assert "Enter a valid case number." in verdict.reason
    assert "-a values=" in verdict.reason


def test_a_box_that_only_errs_is_given_up_after_a_few_words(harvest):
    site = Site(SIZE, [controls(box("q", "Keywords"))])
    site.pages = lambda query: iter([(Listing(Answer.ERROR), [], False)])
    crawl = harvest(site)
    assert crawl.verdict.status is Status.FAILED
    assert len(crawl.queries) <= 6


def flights(*, typed=False, suggests=False, days=7, date_facet=None):
    make = Maker(SIZE, 5)
    origins = make.skewed(5)
    ends = {"origin": origins, "destination": (origins + 1 + make.skewed(3)) % 5}
    places = [
        Texts(name, values, True, True, list(AIRPORTS), "exact", suggests=suggests)
        if typed
        else Category(name, values, True, True, 5, names=AIRPORTS)
        for name, values in ends.items()
    ]
    when = TODAY.toordinal() + make.numbers.integers(0, days, SIZE)
    day = Dates("departure", when, single=True, pattern="%d/%m/%Y", hint="dd/mm/yyyy")
    return Site(SIZE, [*places, date_facet(when) if date_facet else day])


def test_no_flights_for_no_route_does_not_keep_routes_from_being_tried(harvest):
    site = flights(typed=True)
    site.pages = lambda query: iter([(Listing(Answer.NONE), [], False)])
    first = harvest(site, "airline", max_queries=30).queries
    assert sum(len(query) == 3 for query in first) > 0.7 * len(first)


def test_a_journey_is_asked_for_each_route_on_each_of_seven_days(harvest):
    crawl = harvest(flights(), "airline")
    journeys = [query for query in crawl.queries if len(query) == 3]
    assert whole(crawl)
    assert len(journeys) == 5 * 4 * 7
    assert all(query["origin"] != query["destination"] for query in journeys)
    assert crawl.verdict.covered == "Departure 2026-03-02 to 2026-03-08"
    assert {step.occasion for step in crawl.steps if len(getattr(step, "values", ())) == 3} == {
        (str(TODAY + timedelta(ahead)),) for ahead in range(7)
    }


def test_routes_with_flights_come_before_the_empty_ones(harvest):
    crawl = harvest(flights(), "airline", max_queries=115)
    assert crawl.verdict.reason == "the budget of 115 queries was spent"
    assert len(crawl.queries) == 115
    assert len(crawl.missing) < SIZE / 10


def test_a_budget_leaves_an_estimate_for_the_queries_not_asked(harvest):
    crawl = harvest(flights(), "airline", max_queries=25)
    assert 0.6 < crawl.verdict.missing / len(crawl.missing) < 1.6


def test_the_number_of_days_is_the_users(harvest):
    crawl = harvest(flights(days=12), "airline", days=12)
    assert whole(crawl)
    assert crawl.verdict.covered.endswith("2026-03-13")


def test_a_date_in_parts_is_written_as_one(harvest):
    days = select(
        "d", "Departure", {str(n): f"{n:02}" for n in range(1, 32)}, data_type=DataType.DAY
    )
    months = {"a": "Feb 2026", "b": "Mar 2026", "c": "Apr 2026"}
    month = select("m", "Departure", months, data_type=DataType.MONTH_YEAR)

    def rule(value, given):
        return date.fromordinal(value).day == int(given["d"][0]) and given["m"] == ("b",)

    site = flights(date_facet=lambda when: Custom("on", when, controls=(days, month), rule=rule))
    crawl = harvest(site, "airline")
    assert whole(crawl)
    assert {query["d"] for query in crawl.queries} == set(map(str, range(2, 9)))


@pytest.mark.parametrize("one_way", [True, False])
def test_a_return_is_left_out_or_else_follows_its_departure(harvest, one_way):
    dated = {"data_type": DataType.DATE, "input_type": "date"}
    trip = select("trip", "Trip type", {"rt": "Round trip", "ow": "One way"})
    fields = (box("out", "Departure", **dated), box("back", "Return", **dated), *[trip] * one_way)

    def rule(value, given):
        if given.get("trip") != ("ow",) and one(given, "back") <= one(given, "out"):
            raise RefusalError("Check your dates.")
        return one(given, "out") == str(date.fromordinal(value))

    site = flights(date_facet=lambda when: Custom("on", when, controls=fields, rule=rule))
    crawl = harvest(site, "airline")
    assert whole(crawl)
    assert len(crawl.queries) < 5 * 4 * 7 + 15
    assert any("back" in query for query in crawl.queries) is not one_way


def test_an_optional_day_that_the_rows_show_is_left_blank(harvest):
    def optional(when):
        field = box("on", "Departure date", data_type=DataType.DATE, input_type="date")
        day = Custom("on", when, controls=(field,), display=lambda v: str(date.fromordinal(v)))
        day.rule = lambda value, given: one(given, "on") in ("", day.text(value))
        return day

    crawl = harvest(flights(days=30, date_facet=optional), "airline")
    assert whole(crawl)
    assert len(crawl.queries) < 50


def test_typed_airports_come_from_the_sites_suggestions(harvest):
    crawl = harvest(flights(typed=True, suggests=True), "airline")
    assert whole(crawl)
    assert {query.get("origin") for query in crawl.queries} <= {None, *AIRPORTS}


def test_a_date_pattern_is_looked_for_only_once_the_places_are_set(harvest):
    day = {"single": True, "pattern": "%d.%m.%Y", "hint": ""}
    crawl = harvest(flights(date_facet=lambda when: Dates("departure", when, **day)), "airline")
    assert whole(crawl)
    assert sum("destination" not in query for query in crawl.queries) <= 3
    assert len(crawl.queries) < 5 * 4 * 7 + 15


def test_a_box_that_suggests_by_any_part_of_a_name_is_asked_only_for_the_vowels(harvest):
    site = flights(typed=True)
    names = ["Oslo (OSL)", "New York (JFK)", "London (LHR)", "Kastrup (CPH)", "Bergen (BGO)"]
    site.offers = lambda look: {
        key: tuple(Option(name, name) for name in names if typed in name.lower())
        for key, (typed,) in look.values
    }
    crawl = harvest(site, "airline")
    assert whole(crawl)
    assert sum(isinstance(step, Lookup) for step in crawl.steps) == 6


def test_typed_airports_come_from_the_page_and_prove_nothing(harvest):
    routes = "We fly from Oslo (OSL) to Bergen (BGO), and to Copenhagen (CPH), from 49 EUR."
    crawl = harvest(flights(typed=True), "airline", routes)
    assert crawl.missing == []
    assert crawl.verdict.status is Status.PARTIAL
    assert len(crawl.queries) < 800


def test_a_postcode_box_gets_postcodes(harvest):
    codes = Texts("postcode", np.arange(SIZE) % 2, True, True, ["60601", "98101"], "exact")
    assert harvest(Site(SIZE, [codes])).missing == []
