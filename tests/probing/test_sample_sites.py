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


def test_the_seeds_filter_and_the_users_values_bound_a_capped_harvest(tmp_path):
    site = Ironwood(date.today())
    site.seed = "cars?min_price=4000"
    (tmp_path / "mine.toml").write_text('make = ["toyota", "Volvo"]')
    visit = crawl_together(tmp_path, {"site": site}, values="mine.toml")["site"]
    wanted = [c for c in site.cars if c.make in ("Toyota", "Volvo") and (c.price or 0) >= 4000]
    assert_each_row_once(visit.crawl.records, [{car.stock} for car in wanted])
    assert visit.crawl.form["status"] == "complete"
    assert visit.crawl.form["covered"] == "Min price = 4000; the values in mine.toml"
