"""Workers, on real Redis and PostgreSQL servers."""

import os
from collections import Counter

import pytest
import redis
from scrapy.settings import Settings

from deepcrawl.errors import DeepcrawlError, InputError
from deepcrawl.job import Job
from deepcrawl.store.database import open_database, try_lock
from deepcrawl.store.location import Server
from deepcrawl.workers import task
from deepcrawl.workers.orders import orders_for
from deepcrawl.workers.queue import opened_queue
from tests.catalogue import asked
from tests.crawling import ROOT, read_lines
from tests.operations.fleet import crawl_and_kill
from tests.operations.servers import PASSWORD, deepcrawl, redis_server, started


@pytest.fixture(scope="module")
def queue():
    with redis_server() as address:
        yield address


def test_a_killed_workers_site_is_resumed_and_every_row_is_stored_once(
    tmp_path, queue, new_database, here
):
    database = new_database()
    outcome = crawl_and_kill(tmp_path, queue, database, workers=2, sites=2, rows=30)
    assert outcome.status == 0, outcome.logs
    assert outcome.stored == outcome.expected
    assert outcome.resumed == [outcome.stalled_site]
    pages = Counter(r.values.get("page") for r in asked(outcome.requests, "/search"))
    assert pages["15"] == 1
    assert PASSWORD not in outcome.logs
    assert "Traceback" not in outcome.logs
    assert not (tmp_path / ".deepcrawl").exists()
    with redis.from_url(queue) as client:
        assert all(key.startswith(b"deepcrawl:") for key in client.scan_iter())

    assert here("export", "--all", "--database", database, "-O", "all.jsonl") == 0
    records = read_lines(tmp_path / "all.jsonl")
    assert len({record["_id"] for record in records}) == len(records) == len(outcome.expected)
    assert here("report", "--database", database) == 0
    page = (tmp_path / "report.html").read_text()
    assert all(site in page for site, _ in outcome.expected)
    assert PASSWORD not in page


def test_a_site_waits_while_another_worker_has_it_and_is_given_up_in_the_end(new_database):
    store = Server.parse(new_database())
    (order,) = orders_for({"url": "http://127.0.0.1:9/search", "domain": "auto"})
    engine = open_database(store)
    with try_lock(engine, store, "site-127.0.0.1:9") as held:
        assert held
        assert task._fulfil(order, store, Settings(), lambda: pytest.fail("it started")) is None
    receipts = (task._fulfil(order, store, Settings(), lambda: 6) for _ in range(100))
    receipt = next(filter(None, receipts))
    assert (receipt["state"], receipt["problems"]) == ("failed", ["its crawl broke off 5 times"])


def test_an_order_names_its_site_as_the_seed_did(tmp_path):
    seeds = tmp_path / "seeds.txt"
    seeds.write_text("example.org/a?b=1\nhttp://me:p%40ss%2F@example.com/\nhttps://www.example.net")
    arguments = {"seeds": str(seeds), "allow": "example.edu"}
    ordered = [Job.parse(order["arguments"]).sites for order in orders_for(arguments)]
    assert ordered == [(site,) for site in Job.parse(arguments).sites]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "Name the sites"),
        ({"url": "example.org", "only": "changes"}, "not for workers"),
        ({"ulr": "example.org"}, "Did you mean 'url'"),
    ],
)
def test_bad_arguments_are_refused_before_they_are_queued(arguments, said):
    with pytest.raises(InputError, match=said):
        orders_for(arguments)


@pytest.mark.parametrize(
    "password", ["wrong-secret", "secret/x", "secret#x", "1/secret", "[secret"]
)
def test_no_error_repeats_a_password(queue, new_database, password):
    with pytest.raises(DeepcrawlError) as refusal, opened_queue(queue.replace(PASSWORD, password)):
        pass
    assert "secret" not in str(refusal.value)
    database = new_database()
    for address in (
        database.replace(PASSWORD, password),
        database.replace(PASSWORD, f"x@{password}"),
        f"{database.replace(f':{PASSWORD}', '')}?password={password}",
    ):
        with pytest.raises(DeepcrawlError) as refusal:
            open_database(Server.parse(address))
        assert "secret" not in str(refusal.value)


def test_a_worker_forks_also_where_that_is_not_the_default(tmp_path, new_database):
    """As on macOS. The order fails at once, since its file is not in the worker's folder."""
    (tmp_path / "values.csv").write_text("Name\nred\n")
    (elsewhere := tmp_path / "worker").mkdir()
    (elsewhere / "sitecustomize.py").write_text(
        "from billiard.context import _default_context as usual\n"
        "usual._default_context = usual.get_context('spawn')"
    )
    path = os.pathsep.join(map(str, (elsewhere, ROOT)))
    with redis_server() as queue:
        worker = ("worker", "--queue", queue, "--database", new_database(), "--sites", 1)
        with started(elsewhere, "log", *worker, env={"PYTHONPATH": path}):
            order = ("-a", "url=http://127.0.0.1:9/", "-a", "values=values.csv")
            done = deepcrawl(tmp_path, "enqueue", "--queue", queue, "--wait", *order)
    assert "values.csv cannot be read" in done.stderr
