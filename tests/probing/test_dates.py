from datetime import date, datetime, timedelta

import numpy as np
import pytest

from benchmarks.simulation.facets import Custom, Dates, box, one
from benchmarks.simulation.schemas import Maker
from benchmarks.simulation.site import TODAY, Site
from deepcrawl.errors import InputError
from deepcrawl.job import Job
from deepcrawl.probing.fields.dates import patterns_shown, user_date
from deepcrawl.probing.fields.words import length_in, number_in, span_in
from deepcrawl.probing.model import Status
from deepcrawl.schema.model import DataType

SIZE = 901
ENDS = [(True, True), (True, False), (False, True), (False, False)]


def filings(days=700, required=True, cap=None, **traits):
    values = TODAY.toordinal() - Maker(SIZE, 3).numbers.integers(0, days, SIZE)
    return Site(SIZE, [Dates("filed", values, required=required, **traits)], 25, cap)


def whole(crawl):
    return crawl.missing == [] and crawl.verdict.status is Status.COMPLETE


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize(("span", "says"), [(31, True), (45, False), (365, True), (None, True)])
def test_the_past_is_tiled_until_it_runs_dry(harvest, ends, span, says):
    crawl = harvest(filings(inclusive=ends, span=span, says_span=says, cap=50))
    assert whole(crawl)
    assert crawl.site.requests < 130
    assert crawl.verdict.covered.startswith("Filed ")


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize(("span", "required"), [(30, True), (None, False)])
def test_exactly_the_users_period_is_covered(harvest, ends, span, required):
    site = filings(200, required, inclusive=ends, span=span)
    since, until = TODAY - timedelta(150), TODAY - timedelta(20)
    crawl = harvest(site, since=since, until=until)
    days = site.facets[0].values
    inside = np.flatnonzero((days >= since.toordinal()) & (days <= until.toordinal()))
    assert crawl.seen == set(inside.tolist())
    assert (crawl.verdict.status, crawl.verdict.covered) == (
        "complete",
        f"Filed {since} to {until}",
    )


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"])
@pytest.mark.parametrize("required", [True, False])
def test_a_pattern_that_the_page_does_not_show_is_learned(harvest, pattern, required):
    assert whole(harvest(filings(required=required, cap=100, pattern=pattern, hint="")))


def test_single_days_go_back_until_they_run_dry(harvest):
    crawl = harvest(filings(80, single=True))
    assert whole(crawl)
    assert len(crawl.queries) < 80 + 45 + 20


def test_deadlines_that_lie_ahead_are_not_left_out(harvest):
    site = filings()
    site.facets[0].values += 300
    assert whole(harvest(site))


def period_boxes(**more):
    about = {"data_type": DataType.DATE, "input_type": "date"}
    return tuple(box(end, "Filed", bound=end, **about, **more) for end in ("low", "high"))


def test_an_end_that_means_midnight_leaves_no_gap(harvest):
    def moment(hours):
        return datetime.combine(TODAY, datetime.min.time()) - timedelta(hours=hours)

    def rule(hours, given):
        low, high = (
            datetime.fromisoformat(one(given, e) or d)
            for e, d in (("low", "1900-01-01"), ("high", "2100-01-01"))
        )
        return low <= moment(hours) <= high

    filed = Custom("filed", np.arange(SIZE) * 2, controls=period_boxes(), rule=rule)
    filed.display = lambda hours: str(moment(hours).date())
    assert harvest(Site(SIZE, [filed], cap=50, totals="none")).missing == []


def test_a_blank_period_that_stands_for_the_last_month_is_seen_through(harvest):
    def rule(day, given):
        low = one(given, "low") or str(TODAY - timedelta(30))
        return low <= str(date.fromordinal(day)) <= (one(given, "high") or "9")

    fields = period_boxes(default=(str(TODAY),))
    filed = Custom("filed", TODAY.toordinal() - np.arange(SIZE) % 400, controls=fields, rule=rule)
    filed.display = lambda day: str(date.fromordinal(day))
    assert whole(harvest(Site(SIZE, [filed])))


def test_a_period_that_the_form_cannot_apply_is_said_not_to_be(harvest):
    assert "no date to search by" in harvest(Site(33, []), since=date(2020, 1, 1)).verdict.covered


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("TT.MM.JJJJ", "%d.%m.%Y"),
        ("jj/mm/aaaa", "%d/%m/%Y"),
        ("Use the format MM/DD/YY.", "%m/%d/%y"),
        ("dd-mmm-yyyy", "%d-%b-%Y"),
        ("e.g. 31/12/2025", "%d/%m/%Y"),
        ("03/02/2026", "%m/%d/%Y"),
    ],
)
def test_a_hint_gives_the_pattern(text, pattern):
    assert patterns_shown(text, TODAY)[0] == pattern


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("today", "2026-03-02"),
        ("Tomorrow", "2026-03-03"),
        ("today - 2 weeks", "2026-02-16"),
        ("+10d", "2026-03-12"),
        ("today-3 months", "2025-12-02"),
        ("31/01/2026", "2026-01-31"),
        ("5 Jan 2026", "2026-01-05"),
        ("2026-01-05 00:00:00", "2026-01-05"),
    ],
)
def test_a_users_date_is_read(text, day):
    assert str(user_date(text, TODAY)) == day


def test_a_users_date_with_two_readings_is_refused():
    with pytest.raises(ValueError, match="2026-01-02 or 2026-02-01"):
        user_date("01/02/2026", TODAY)


def test_limits_are_read_from_messages():
    assert span_in("The range cannot exceed three months.") == 90
    assert span_in("Zeitraum: höchstens 14 Tage") == 14
    assert length_in("Please lengthen this text to 3 characters or more (you use 1 character)") == 3
    assert length_in("Enter 2 or more letters") == 2
    assert length_in("Choose a make or a model") is None


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,129.50", 1129.5),
        ("1.129,50 €", 1129.5),
        ("12 500 km", 12500),
        ("-3.5", -3.5),
        ("A-12", 12),
    ],
)
def test_numbers_are_read_in_any_notation(text, number):
    assert number_in(text) == number


def test_more_days_than_the_calendar_has_are_refused():
    with pytest.raises(InputError, match="is over 100,000"):
        Job.parse({"days": "9999999"})
