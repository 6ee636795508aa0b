"""Bad input ends in one clear message and a non-zero status, and leaves the export as it was."""

import socket

import pytest

from tests.catalogue import Catalogue
from tests.crawling import crawl, logged

EARLIER = [{"from": "an earlier run"}]


@pytest.fixture
def refused(tmp_path):
    def refused(*flags, **arguments):
        (tmp_path / "out.jsonl").write_text('{"from": "an earlier run"}\n')
        result = crawl(tmp_path, *flags, **arguments)
        assert result.status == 1, result.log
        assert "Traceback" not in result.log
        assert result.records == EARLIER
        assert list(tmp_path.glob("*.partial")) == []
        (message,) = (line for line in result.log.splitlines() if "rror" in line or "ERROR" in line)
        return message

    return refused


def test_a_misspelt_argument(refused):
    assert refused(ulr="127.0.0.1") == "Error: Unknown argument 'ulr'. Did you mean 'url'?"


def test_a_subject_with_no_sample_site(refused):
    assert "-a url=URL" in refused(domain="real_estate")


def test_an_unreachable_address(refused):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "connection was refused" in refused(url=f"127.0.0.1:{closed.getsockname()[1]}")


def test_a_site_with_no_search_form(refused):
    site = Catalogue()
    site.on_home = lambda request: '<a href="/gone">News</a>'
    with logged(site) as (url, _):
        assert "no search form" in refused(url=url)


def test_a_site_that_robots_txt_closes(refused):
    site = Catalogue()
    site.robots = "User-agent: *\nDisallow: /"
    with logged(site) as (url, requests):
        assert "robots.txt forbids" in refused(url=url)
    assert len(requests) == 1


def test_no_chromium(refused):
    with logged(Catalogue()) as (url, _):
        assert "playwright install" in refused("-s", "DEEPCRAWL_CHROMIUM=/no/such/browser", url=url)


def test_a_key_that_names_no_column(refused):
    with logged(Catalogue()) as (url, _):
        assert "The columns are sku, name, kind, price" in refused(url=url, key="serial")


def test_a_damaged_store_is_left_untouched(refused, tmp_path):
    store = tmp_path / "state" / "store.sqlite"
    store.parent.mkdir()
    store.write_text("not a database" * 100)
    assert "The store" in refused(domain="airline")
    assert store.read_text() == "not a database" * 100


def test_an_export_that_cannot_be_written_is_refused_before_any_request(refused):
    with logged(Catalogue()) as (url, requests):
        assert "cannot be written" in refused("-O", "out.jsonl/inside.jsonl", url=url)
    assert requests == []
