"""Scripted sites work with the same command and no options, and leave the browser where they can."""

import pytest

from tests.catalogue import asked
from tests.crawling import assert_each_row_once, crawl_together
from tests.scripted import handmade, libraries

REPLAYED = (
    *(libraries.ReactJobs, libraries.VueScroll, libraries.Htmx),
    *(handmade.JsonPages, handmade.WholeList, handmade.PartialPostbacks),
    *(handmade.SizedPages, handmade.SizedOffsets, handmade.MisleadingSize),
)
IN_THE_BROWSER = (
    *(libraries.JqueryFlights, handmade.Signed, handmade.TurnsOnReplay, handmade.Slow),
    *(handmade.Streamed, handmade.RecycledRows, handmade.OverWebSocket, handmade.InFrame),
    *(handmade.ScriptedPager, handmade.InWorker, handmade.RecycledPages, handmade.WantsAPick),
    *(handmade.IdsLikeTokens, handmade.Annex, handmade.OneInTheAnnex, handmade.FramedAnswer),
)


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    sites = {site: site() for site in (*REPLAYED, *IN_THE_BROWSER)}
    socket = sites[handmade.OverWebSocket]
    with socket.server:
        return crawl_together(tmp_path_factory.mktemp("scripted"), sites, allow=socket.host)


@pytest.mark.parametrize("site", [*REPLAYED, *IN_THE_BROWSER])
def test_every_row_arrives_once_in_one_shape(visited, site):
    crawl = visited[site].crawl
    assert crawl.form["status"] != "failed", crawl.summary
    assert_each_row_once(crawl.records, visited[site].site.rows())
    assert len({tuple(name for name in record if name != "_raw") for record in crawl.records}) == 1


@pytest.mark.parametrize("site", REPLAYED)
def test_most_pages_come_over_plain_http(visited, site):
    form = visited[site].crawl.form
    assert form["pages_in_browser"] <= 0.7 * form["pages"]


@pytest.mark.parametrize("site", [handmade.SizedPages, handmade.SizedOffsets])
def test_a_scripts_page_size_is_raised(visited, site):
    usual_pages = 40
    assert len(asked(visited[site].requests, "/api")) < usual_pages  # with all the checks


def test_a_code_is_exported_as_displayed_with_its_json_beside_it(visited):
    records = visited[libraries.ReactJobs].crawl.records
    (withdrawn,) = (record for record in records if record["state"] == "Withdrawn")
    assert withdrawn["_raw"]["state"] == 3


def test_the_id_of_a_choice_is_not_replayed_as_a_token(visited):
    crawl = visited[handmade.IdsLikeTokens].crawl
    assert all(record["_source"]["query"]["Kind"] == record["kind"] for record in crawl.records)
    assert crawl.form["status"] == "complete"


def test_the_least_consent_is_given(visited):
    assert set(visited[libraries.VueScroll].site.consents) == {"none"}


def test_a_cacheable_script_is_fetched_once(visited):
    assert len(asked(visited[libraries.Htmx].requests, "/lib/htmx.org/dist/htmx.min.js")) == 1
