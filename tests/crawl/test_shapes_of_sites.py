"""One crawl visits every shape of plain site."""

import pytest

from tests.catalogue import Catalogue, Required, asked
from tests.crawl.shapes.finding import (
    Deep,
    FilteredSeed,
    FormOnEveryPage,
    HiddenYear,
    OneScriptTwoModules,
    PurchaseOrders,
    StateTabs,
    TwoDatabases,
    TwoFormsOneList,
)
from tests.crawl.shapes.paging import (
    EmptyPageInTheMiddle,
    Flaky,
    LargerPages,
    NextIntoAnotherKind,
    NextOnLastPage,
    NotFoundAfterLastPage,
    SilentPageInTheMiddle,
    WrapsAround,
)
from tests.crawl.shapes.sending import (
    Expiring,
    Honeypot,
    Multipart,
    OptionsLikeTokens,
    Postbacks,
    ShiftJis,
)
from tests.crawl.shapes.showing import (
    FirstToTheRecord,
    Furnished,
    LinksWithTheWayBack,
    SessionLinks,
    StraightToTheRecord,
    Twins,
    TwoViews,
)
from tests.crawling import assert_each_row_once, crawl_together

SITES = (
    OptionsLikeTokens,
    StraightToTheRecord,
    FirstToTheRecord,
    *(Catalogue, Deep, FormOnEveryPage, WrapsAround, NextOnLastPage, NotFoundAfterLastPage),
    *(Required, SessionLinks, Multipart, ShiftJis, Honeypot, Postbacks, Expiring, Flaky),
    *(LargerPages, TwoFormsOneList, TwoDatabases, FilteredSeed),
    *(OneScriptTwoModules, HiddenYear, PurchaseOrders, LinksWithTheWayBack, EmptyPageInTheMiddle),
    *(StateTabs, TwoViews, Furnished, NextIntoAnotherKind, SilentPageInTheMiddle),
)


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    sites = {site: site() for site in (*SITES, Twins)}
    return crawl_together(tmp_path_factory.mktemp("shapes"), sites)


@pytest.mark.parametrize("site", SITES)
def test_every_row_arrives_once_and_the_crawl_knows_it(visited, site):
    crawl = visited[site].crawl
    assert {form["status"] for form in crawl.summary["forms"]} == {"complete"}, crawl.summary
    assert_each_row_once(crawl.records, visited[site].site.rows())
    assert crawl.status == 0


@pytest.mark.parametrize(
    "site", [Required, OptionsLikeTokens, Multipart, ShiftJis, Postbacks, LargerPages]
)
def test_the_harvest_leaves_the_browser(visited, site):
    form = visited[site].crawl.form
    assert form["pages_in_browser"] < form["pages"]


def test_equal_rows_without_a_key_are_all_kept(visited):
    twins = visited[Twins]
    assert twins.crawl.column("price") == sorted(part["price"] for part in twins.site.parts)


def test_a_form_on_many_pages_is_one_form(visited):
    assert visited[FormOnEveryPage].crawl.summary["left_alone"] == []


def test_a_family_of_links_is_only_sampled(visited):
    assert len(asked(visited[Deep].requests, "/story")) <= 2


def test_a_honeypot_stays_empty(visited):
    assert {r.values["website"] for r in asked(visited[Honeypot].requests, "/search")} == {""}


def test_session_ids_stay_out_of_the_export(visited):
    records = visited[SessionLinks].crawl.records
    assert "/part?id=P-" in records[0]["sku_url"]
    assert "jsessionid" not in str(records)


def test_the_largest_page_size_is_used(visited):
    assert len(asked(visited[LargerPages].requests, "/search")) < 20


def test_the_same_data_is_not_harvested_twice(visited):
    crawl = visited[TwoFormsOneList].crawl
    assert crawl.form["url"].endswith("/advanced")
    assert crawl.form["id"] in crawl.summary["left_alone"][0]["reason"]


def test_a_record_has_the_documented_shape(visited):
    record = next(r for r in visited[Required].crawl.records if r["sku"] == "P-1000")
    part, source = visited[Required].site.parts[0], record["_source"]
    assert list(record) == ["sku", "name", "kind", "price", "_id", "_typed", "_source"]
    assert record["_typed"]["price"]["amount"] == part["price"][1:]
    assert list(source) == ["url", "form", "query", "page", "at"]
    assert (source["query"], source["page"]) == ({"Kind": part["kind"]}, 1)


def test_a_column_that_only_a_late_page_has_is_kept(visited):
    records = visited[Furnished].crawl.records
    assert sum(record.get("stock") == "In stock" for record in records) == 10


def test_next_into_another_option_is_no_step_of_the_query(visited):
    records = visited[NextIntoAnotherKind].crawl.records
    assert all(record["_source"]["query"]["Kind"] == record["kind"] for record in records)
