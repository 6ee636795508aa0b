"""Faults that pass cost no row, and those that stay meet a limit."""

import gzip
import resource
import subprocess
import threading
import time
from collections import defaultdict
from random import Random

import pytest

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, page, table
from tests.crawling import assert_each_row_once, command, crawl_together, logged
from tests.scripted.handmade import JsonPages, Signed

FAULTS = ("429", "503", "500", "timeout", "reset", "cut", "error page")


class Unreliable:
    """A fifth of the answers are faulty."""

    faults = FAULTS

    def __init__(self, count):
        super().__init__(count)
        self.random, self.lock = Random(3), threading.Lock()
        self.not_before = defaultdict(float)
        self.too_early, self.met = [], set()

    def __call__(self, request):
        with self.lock:
            fault = self.random.choice(self.faults) if self.random.random() < 0.2 else None
            self.met.add(fault)
            if time.monotonic() < self.not_before[request.target]:
                self.too_early.append(request.target)
            if fault in ("429", "503"):
                self.not_before[request.target] = time.monotonic() + 1
        answer = super().__call__(request)
        match fault:
            case "429" | "503":
                return Response("", int(fault), {"Retry-After": "1"})
            case "500":
                return Response("", 500)
            case "timeout":
                time.sleep(5)
            case "reset":
                raise ConnectionResetError
            case "cut":
                promised = {"Content-Length": str(len(answer.body) + 1), "Connection": "close"}
                return Response(
                    answer.body[: len(answer.body) // 2], headers={**answer.headers, **promised}
                )
            case "error page":
                return Response(
                    page(
                        "<h1>Server error</h1><p>Something went wrong. Please try again later.</p>"
                    )
                )
        return answer


class UnreliablePages(Unreliable, Catalogue):
    any_kind = False


class UnreliableApi(Unreliable, JsonPages):
    pass


class BusyAndSigned(Unreliable, Signed):
    faults = ("429", "503", "500", "reset")


class DownForAWhile(Catalogue):
    back_at = None

    def __call__(self, request):
        if request.number("page", 1) == 5:
            self.back_at = self.back_at or time.monotonic() + 6
        if self.back_at and time.monotonic() < self.back_at:
            raise ConnectionResetError
        return super().__call__(request)


class DownForGood(Catalogue):
    down = False

    def __call__(self, request):
        self.down |= request.number("page", 1) == 5
        return Response("", 502) if self.down else super().__call__(request)


class EndlessCalendar(Catalogue):
    def results(self, request, paged):
        number = request.number("page", 1)
        rows = [part | {"sku": f"{part['sku']}-{number}"} for part in self.parts[:10]]
        return table(rows) + self.next_link(request, number + 1)


class RedirectLoop(Catalogue):
    def results(self, request, paged):
        return (
            Response.redirect(request.target)
            if paged.number == 3
            else super().results(request, paged)
        )


RECOVERING = (UnreliablePages, UnreliableApi, BusyAndSigned, DownForAWhile)


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    sites = {
        site: site(150 if site is BusyAndSigned else 500)
        for site in (*RECOVERING, DownForGood, EndlessCalendar)
    }
    limits = ("DOWNLOAD_TIMEOUT=3", "DEEPCRAWL_PATIENCE=15", "DEEPCRAWL_MAX_PAGES=120")
    flags = [word for limit in limits for word in ("-s", limit)]
    return crawl_together(
        tmp_path_factory.mktemp("faults"), sites | {RedirectLoop: RedirectLoop(90)}, *flags
    )


@pytest.mark.parametrize("site", RECOVERING)
def test_every_row_arrives_once(visited, site):
    assert visited[site].crawl.form["status"] == "complete", visited[site].crawl.summary
    assert_each_row_once(visited[site].crawl.records, visited[site].site.rows())


def test_no_retry_comes_before_its_retry_after(visited):
    sites = [visited[site].site for site in (UnreliablePages, UnreliableApi)]
    assert sites[0].met | sites[1].met == {*FAULTS, None}
    assert [site.too_early for site in sites] == [[], []]


@pytest.mark.parametrize(
    ("site", "cause"),
    [(DownForGood, "502"), (EndlessCalendar, "past 120 pages"), (RedirectLoop, "redirect")],
)
def test_what_was_lost_is_named(visited, site, cause):
    crawl = visited[site].crawl
    assert (crawl.status, crawl.form["status"]) == (1, "partial")
    assert cause in crawl.form["reason"].lower()
    assert len(crawl.records) >= 20


def test_huge_bodies_and_compression_bombs_are_refused_in_little_memory(tmp_path):
    bomb = gzip.compress(bytes(2**20)) * 4096

    def site(request):
        if request.path == "/bomb":
            return Response(bomb, headers={"Content-Encoding": "gzip"})
        if request.path == "/huge":
            return Response("x", headers={"Content-Length": str(2**34)})
        return Response("", 404)

    with logged(site) as (url, _):
        (tmp_path / "seeds.txt").write_text(f"{url}bomb\n{url}huge")
        words = command(tmp_path, seeds="seeds.txt")
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as process:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (2**31, 2**31))
            log = process.communicate(timeout=100)[1]
    assert process.returncode == 1
    assert log.count("larger than DOWNLOAD_MAXSIZE") == 2, log
    assert "Traceback" not in log
