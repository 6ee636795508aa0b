"""Properties that hold for any database, whatever its schema, caps, totals and order."""

from functools import cache

import pytest

from benchmarks.simulation.schemas import capped_site, random_site
from benchmarks.simulation.site import Crawl
from deepcrawl.probing.model import Status

SEEDS = range(300)
MOST_REQUESTS = 5000


@cache
def crawled(seed):
    crawl = Crawl(random_site(seed), most_requests=MOST_REQUESTS)
    return crawl, crawl.run()


def test_every_random_database_is_emptied_and_judged_truly():
    truthful = []
    for seed in SEEDS:
        crawl, verdict = crawled(seed)
        assert crawl.site.requests < MOST_REQUESTS, seed
        assert [row for row in crawl.missing if crawl.site.reachable(row)] == [], seed
        assert not (crawl.missing and verdict.status is Status.COMPLETE), seed
        assert len(set(crawl.steps)) == len(crawl.steps), seed
        if crawl.site.totals == "exact":
            truthful.append(verdict.status is Status.COMPLETE)
    assert sum(truthful) >= 0.9 * len(truthful) > 100


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(330, id="rows with no price, in only some of the parts"),
        pytest.param(1814, id="pinned rows in a shifting order"),
        pytest.param(2128, id="a checkbox that adds nothing to the first small answers"),
        pytest.param(4410, id="a total that is met by counting pinned rows"),
        pytest.param(7784, id="a row that looks pinned at first"),
    ],
)
def test_rare_mixtures_are_judged_truly(seed):
    crawl, verdict = crawled(seed)
    assert [row for row in crawl.missing if crawl.site.reachable(row)] == []
    assert not (crawl.missing and verdict.status is Status.COMPLETE)


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_a_crawl_that_is_cut_short_is_never_complete(seed):
    crawl = Crawl(random_site(seed), most_requests=crawled(seed)[0].site.requests // 2)
    assert crawl.run().status is not Status.COMPLETE


@pytest.mark.parametrize("seed", range(12))
def test_replaying_the_outcomes_rebuilds_the_planner(seed):
    first, calls = Crawl(random_site(seed)), []
    for name in ("saw_page", "finished", "looked_up"):
        method = getattr(first.planner, name)
        setattr(first.planner, name, lambda *a, n=name, m=method: (calls.append((n, a)), m(*a))[1])
    verdict = first.run()
    rebuilt = Crawl(random_site(seed)).planner
    for name, arguments in calls:
        getattr(rebuilt, name)(*arguments)
    assert rebuilt.propose(10) == []
    assert rebuilt.verdict() == verdict


def test_a_capped_range_costs_little_more_than_its_pages():
    ratios = []
    for seed in range(25):
        crawl = Crawl(site := capped_site(4000, seed))
        crawl.run()
        assert crawl.missing == []
        ratios.append(site.requests / (site.size / site.page_size))
    assert sorted(ratios)[len(ratios) // 2] <= 2
