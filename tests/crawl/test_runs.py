"""What a run leaves behind: exports, ids, the store, stats and its exit status."""

import resource
import signal
import sqlite3
import subprocess
import threading
from datetime import date

import pytest

from deepcrawl.demo.samples import SAMPLES
from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, asked
from tests.crawling import assert_each_row_once, command, crawl, logged, read_lines

OWN_PIPELINE = """
class Tally:
    def open_spider(self):
        self.tally = open("tally.txt", "w")  # never closed, which plain Scrapy forgives

    def process_item(self, item):
        assert isinstance(item, dict) and "_typed" in item
        self.tally.write(item["sku"] + "\\n")
        return item
"""
FUSSY_PIPELINE = """
import asyncio
from scrapy.exceptions import DropItem

class Fussy:
    async def process_item(self, item):
        await asyncio.sleep(0)
        number = int(item["sku"].removeprefix("P-"))
        if number < 1012:
            raise DropItem("too early")
        if number == 1020:
            raise KeyError("a slip")
        item["_source"]["own"] = item["_source"]["query"]["own"] = item["sku"]
        return item
"""


def timeless(records):
    return [{**record, "_source": {**record["_source"], "at": None}} for record in records]


def test_with_no_url_the_sample_airlines_are_crawled(tmp_path):
    result = crawl(tmp_path, domain="airline")
    assert result.status == 0, result.log
    assert "sample sites" in result.log
    assert "-a url=" in result.log
    airlines = [sample(date.today()) for sample in SAMPLES if sample.domain == "airline"]
    forms = {form["site"]: form for form in result.summary["forms"]}
    assert len(forms) == len(airlines) >= 3
    for airline in airlines:
        form = forms[f"sample {airline.name}"]
        records = [record for record in result.records if record["_source"]["form"] == form["id"]]
        assert_each_row_once(records, airline.rows())
        assert form["pages_in_browser"] < form["pages"] / 2


def test_a_second_run_exports_everything_again_and_a_pipeline_sees_single_records(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_PIPELINE)
    with logged(Catalogue()) as (url, _):
        first = crawl(tmp_path, "-L", "INFO", url=url.removeprefix("http://"))
        flags = ("-s", 'ITEM_PIPELINES={"mine.Tally": 300}', "-L", "INFO", "-o", "out.jsonl")
        both = crawl(tmp_path, *flags, env={"PYTHONPATH": "."}, url=url)
    assert timeless(both.records) == timeless(first.records) * 2
    assert sorted((tmp_path / "tally.txt").read_text().split()) == first.column("sku")
    for result in (first, both):
        assert "'item_scraped_count': 35" in result.log
        assert "'deepcrawl/forms/complete': 1" in result.log
        assert "Warning" not in result.log
    store = sqlite3.connect(tmp_path / "state" / "store.sqlite")
    assert store.execute("SELECT state FROM runs").fetchall() == [("finished",)] * 2
    assert store.execute("SELECT count(*) FROM records GROUP BY run").fetchall() == [(35,)] * 2
    assert store.execute("SELECT count(*) FROM sightings").fetchone()[0] >= 70
    store.close()


@pytest.mark.parametrize("at_once", [1, 8])
def test_a_pipeline_drops_fails_and_changes_records_one_by_one(tmp_path, at_once):
    (tmp_path / "mine.py").write_text(FUSSY_PIPELINE)
    flags = ("-s", 'ITEM_PIPELINES={"mine.Fussy": 300}', "-s", f"CONCURRENT_ITEMS={at_once}")
    with logged(Catalogue()) as (url, _):
        result = crawl(tmp_path, *flags, "-L", "INFO", env={"PYTHONPATH": "."}, url=url)
    assert result.column("sku") == [f"P-{n}" for n in range(1012, 1035) if n != 1020]
    for record in result.records:
        assert record["_source"]["own"] == record["_source"]["query"]["own"] == record["sku"]
    assert "'item_scraped_count': 22" in result.log
    assert "'item_dropped_count': 12" in result.log
    assert result.log.count("KeyError: 'a slip'") == 1
    assert 'in process_item\n    raise KeyError("a slip")' in result.log


def test_a_crawl_ends_when_the_reader_of_its_log_has_gone(tmp_path):
    with logged(Catalogue()) as (url, _):
        words = command(tmp_path, "-O", "out.jsonl", url=url)
        with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE) as process:
            process.stderr.close()
            try:
                assert process.wait(90) == 0
            finally:
                process.kill()
    assert len(read_lines(tmp_path / "out.jsonl")) == 35


def test_the_closing_table_follows_a_quiet_log(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))  # as most users have it
    try:
        with logged(Catalogue()) as (url, _):
            result = crawl(tmp_path, url=url, max_records=12)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert "WARNING" not in result.log
    lines = result.log.splitlines()
    assert len(lines) < 12
    assert "\x1b" not in result.log
    heading = next(number for number, line in enumerate(lines) if line.startswith("form "))
    assert lines[heading].split()[-4:] == ["queries", "pages", "records", "completeness"]
    assert lines[heading + 1].split()[-2:] == ["12", "partial"]
    assert "budget of 12 records" in result.form["reason"]
    assert (result.status, len(result.records)) == (0, 12)


def test_a_budget_is_shared_between_sites_and_partial_can_be_made_to_fail(tmp_path):
    with logged(Catalogue(2000)) as (one, first), logged(Catalogue(2000)) as (other, second):
        (tmp_path / "seeds.txt").write_text(f"\ufeff# parts\n\n{one}\r\n{other}  # too\n")
        result = crawl(tmp_path, seeds="seeds.txt", max_requests=40, require="complete")
    assert result.status == 1
    assert all(10 < len(asked(requests, "/search")) <= 20 for requests in (first, second))
    assert len(result.records) > 200


def test_a_lost_page_fails_the_run_and_keeps_the_rest(tmp_path):
    class Broken(Catalogue):
        def results(self, request, paged):
            return Response("", 500) if paged.number == 3 else super().results(request, paged)

    with logged(Broken(120)) as (url, _):
        result = crawl(tmp_path, url=url)
    assert (result.status, result.form["status"]) == (1, "partial")
    assert len(result.records) >= 20


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_the_target_and_names_the_partial_file(tmp_path, number):
    reached, released = threading.Event(), threading.Event()

    class Endless(Catalogue):
        def results(self, request, paged):
            if paged.number >= 30:
                reached.set()
                released.wait(60)
            return super().results(request, paged)

    (tmp_path / "out.jsonl").write_text("{}\n")
    with logged(Endless(50_000)) as (url, _):
        words = command(tmp_path, "-O", "out.jsonl", url=url)
        with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            assert reached.wait(120)
            process.send_signal(number)
            released.set()
            log = process.communicate(timeout=60)[1]
    (partial,) = tmp_path.glob("*.partial")
    assert process.returncode != 0
    assert "Traceback" not in log
    assert partial.name in log
    assert read_lines(tmp_path / "out.jsonl") == [{}]
    assert 200 <= len(read_lines(partial)) < 50_000
