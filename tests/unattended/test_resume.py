"""The same command carries on after a kill."""

import json
import subprocess
import threading
import time
from random import Random

from tests.catalogue import Catalogue, asked
from tests.crawling import assert_each_row_once, command, crawl, logged, read_lines
from tests.scripted.handmade import JsonPages


class Killing:
    """Wraps a site, and kills the crawler a moment after one of its requests."""

    def __init__(self, site):
        self.site = site
        self.process = None
        self.countdown = self.delay = 0
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            self.countdown -= 1
            if self.countdown == 0:
                threading.Timer(self.delay, self.process.kill).start()
        return self.site(request)

    def kill_after(self, requests, words, folder, delay=0.0):
        self.countdown, self.delay = requests, delay
        self.process = subprocess.Popen(words, cwd=folder, stderr=subprocess.DEVNULL)
        assert self.process.wait(200) == -9


def essence(records):
    """Order and times aside."""
    timeless = ({**record, "_source": {**record["_source"], "at": None}} for record in records)
    return sorted(map(json.dumps, timeless))


def test_twenty_kills_change_nothing_in_the_export_and_cost_few_requests(tmp_path):
    site, random = Catalogue(10_000), Random(9)
    killing = Killing(site)
    (calm := tmp_path / "calm").mkdir()
    with logged(killing) as (url, requests):
        undisturbed = crawl(calm, url=url)
        usual, words = len(requests), command(tmp_path, "-o", "out.jsonl", url=url)
        requests.clear()
        for _ in range(20):
            killing.kill_after(random.randrange(1, 70), words, tmp_path, random.random() / 50)
        result = crawl(tmp_path, "-o", "out.jsonl", url=url)
    assert (result.status, result.form["status"]) == (0, "complete"), result.log
    assert "Carrying on" in result.log
    assert result.form["records"] == 10_000
    assert essence(result.records) == essence(undisturbed.records)
    assert len(requests) <= usual + 20 * usual // 30  # a tenth more for every three kills
    assert [path.name for path in tmp_path.glob("out.jsonl*")] == ["out.jsonl"]


def test_a_scripted_list_goes_on_from_its_last_payload(tmp_path):
    site = JsonPages(1500)
    killing = Killing(site)
    with logged(killing) as (url, requests):
        killing.kill_after(110, command(tmp_path, "-O", "out.jsonl", url=url), tmp_path)
        requests.clear()
        result = crawl(tmp_path, url=url)
    assert_each_row_once(result.records, site.rows())
    assert result.form["status"] == "complete"
    assert len([r for r in asked(requests, "/api") if not r.values["kind"] + r.values["name"]]) < 75


def test_fresh_and_a_later_slot_start_over(tmp_path):
    killing = Killing(Catalogue(600))
    with logged(killing) as (url, _):
        words = command(tmp_path, "-O", "out.jsonl", "-s", "DEEPCRAWL_SLOT=monday", url=url)
        killing.kill_after(30, words, tmp_path)
        tuesday = crawl(tmp_path, "-s", "DEEPCRAWL_SLOT=tuesday", url=url)
        killing.kill_after(30, words, tmp_path)
        fresh = crawl(tmp_path, url=url, fresh="true")
    assert (tuesday.summary["resumed"], fresh.summary["resumed"]) == (False, False)
    assert len(tuesday.records) == len(fresh.records) == 600


def test_a_full_disk_loses_nothing(tmp_path):
    site = Catalogue(300)
    with logged(site) as (url, requests):
        full = crawl(tmp_path, "-O", "/dev/full:jsonl", url=url)
        requests.clear()
        result = crawl(tmp_path, url=url)
    assert full.status == 1
    assert "could not be written" in full.log
    assert_each_row_once(result.records, site.rows())
    assert len(asked(requests, "/search")) == 0


def test_crawls_that_share_a_store_do_not_disturb_each_other(tmp_path):
    class Held(Catalogue):
        released = threading.Event()

        def results(self, request, paged):
            if paged.number == 50:
                self.released.wait(120)
            return super().results(request, paged)

    sites = Held(3000), Held(3000)
    with logged(sites[0]) as (one, requests), logged(sites[1]) as (other, _):
        running = [
            subprocess.Popen(command(tmp_path, "-O", name, url=url), cwd=tmp_path)
            for name, url in (("one.jsonl", one), ("other.jsonl", other))
        ]
        while len(requests) < 20 and running[0].poll() is None:
            time.sleep(0.05)
        twin = crawl(tmp_path, "-O", "one.jsonl", url=one)
        Held.released.set()
        assert [process.wait(200) for process in running] == [0, 0]
    assert twin.status == 1
    assert "running already" in twin.log
    for name in ("one.jsonl", "other.jsonl"):
        assert len({record["sku"] for record in read_lines(tmp_path / name)}) == 3000
