"""The whole crawler against the bundled sites that are there for the planner."""

from datetime import date

from deepcrawl.demo.ironwood import Ironwood
from deepcrawl.demo.larkfield import Larkfield
from deepcrawl.demo.rollbook import Rollbook
from tests.crawling import assert_each_row_once, crawl_together


def test_the_capped_site_the_catalogue_and_the_register_are_emptied(tmp_path):
    sites = {sample.name: sample(date.today()) for sample in (Ironwood, Larkfield, Rollbook)}
    visits = crawl_together(tmp_path, sites)
    for visit in visits.values():
        assert_each_row_once(visit.crawl.records, visit.site.rows())
        assert len(visit.requests) < 160
    statuses = {name: visit.crawl.form["status"] for name, visit in visits.items()}
    assert statuses == {"ironwood": "complete", "larkfield": "partial", "rollbook": "complete"}
