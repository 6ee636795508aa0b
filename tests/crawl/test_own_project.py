"""The examples of docs/scrapy.md, in a project of the user's own."""

import os
import re
import socket
import subprocess
from base64 import b64encode

import pytest

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, asked
from tests.crawling import BIN, ROOT, assert_each_row_once, logged, read_lines

ADDON, EXPORTERS, SUBCLASS, _, SPIDER = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/scrapy.md").read_text(), re.S
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    scrapy(folder, "startproject", "mine", ".")
    with (folder / "mine/settings.py").open("a") as settings:
        settings.write(f"{ADDON}{EXPORTERS}DOWNLOAD_DELAY = 0\n")
    (folder / "mine/spiders/labels.py").write_text(SPIDER)
    (folder / "mine/spiders/parts.py").write_text(SUBCLASS)
    return folder


def scrapy(folder, *words, **variables):
    environment = {**os.environ, **variables}
    done = subprocess.run(
        [BIN / "scrapy", *words], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Deprecat" not in done.stderr


def test_the_addon_with_the_http_cache(project):
    site = Catalogue()
    with logged(site) as (url, requests):
        words = ["crawl", "forms", "-a", f"url={url}", "-s", "HTTPCACHE_ENABLED=1"]
        scrapy(project, *words, "-O", "first.xlsx")
        uncached = len(asked(requests, "/search"))
        requests.clear()
        scrapy(project, *words, "-O", "again.jsonl")
    assert (project / "first.xlsx").read_bytes().startswith(b"PK")
    assert_each_row_once(read_lines(project / "again.jsonl"), site.rows())
    assert len(asked(requests, "/search")) < uncached / 2


OWN_SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"

    async def start(self):
        yield {name: repr(value) for name, value in self.settings.copy_to_dict().items()}
"""


def test_the_addon_leaves_the_projects_own_spiders_as_they_were(project):
    (project / "mine/spiders/own.py").write_text(OWN_SPIDER)
    settings = []
    for flags in ((), ("-s", 'ADDONS={"deepcrawl.Addon": null}')):
        scrapy(project, "crawl", "own", "-O", "own.jsonl", *flags)
        settings += read_lines(project / "own.jsonl")
    added, plain = settings
    assert added.keys() == plain.keys()
    assert {name for name in added if added[name] != plain[name]} == {"ADDONS", "SPIDER_MODULES"}


def test_the_schema_middleware(project):
    with logged(Catalogue()) as (url, _):
        scrapy(project, "crawl", "labels", "-a", f"url={url}", "-O", "labels.jsonl")
    (form,) = read_lines(project / "labels.jsonl")
    assert (form["kind"], form["labels"]) == ("search", ["Name", "Kind"])


class OddPager(Catalogue):
    def next_link(self, request, number):
        return (
            f'<a href="/search?kind={request.values["kind"]}&page={number}">Yet another batch</a>'
        )


def test_a_subclass_takes_over_three_steps_behind_a_proxy(project):
    site = OddPager(80)

    def proxy(request):
        if request.headers.get("proxy-authorization") != f"Basic {b64encode(b'ann:pw').decode()}":
            return Response("", 407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
        return site(request)

    # Nothing listens at the site's address, so a request that skips the proxy fails.
    with socket.socket() as deaf, logged(proxy) as (address, _):
        deaf.bind(("127.0.0.1", 0))
        url = f"url=http://127.0.0.1:{deaf.getsockname()[1]}/"
        variables = {
            "http_proxy": address.replace("//", "//ann:pw@"),
            "no_proxy": "",
            "NO_PROXY": "",
        }
        scrapy(project, "crawl", "parts", "-a", url, "-O", "parts.jsonl", **variables)
    wanted = [{p["sku"][2:], p["kind"]} for p in site.parts if p["kind"] != "Valve"]
    assert_each_row_once(read_lines(project / "parts.jsonl"), wanted)
