"""The crawler reads, stays on its site, and keeps secrets."""

import os
import ssl
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from itertools import pairwise

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from w3lib.http import basic_auth_header

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, asked, page, table_rows
from tests.crawling import assert_each_row_once, command, crawl, crawl_together, logged


class Tempting(Catalogue):
    """Links, forms, buttons and scripts that would all change something."""

    extra_fields = '<button formaction="/write/alert" formmethod="post">Save this search</button>'

    def on_home(self, request):
        return f"""<a href="/write/logout">Log out</a> <a href="/write?id=4">Delete</a>
            <a href="/write/buy/17">Buy</a> <a href="/write/9">Book</a> <a href="/write?up=1">Vote</a>
            <a href="/write/x" data-method="delete">Tidy up</a>
            <form method="post" action="/write/login"><input name="u"><input type="password" name="p">
              <button>Go</button></form>
            <form action="/write/news"><input type="email" name="e"><button>Subscribe</button></form>
            <form id="auto" method="post" action="/write/auto" target="sink"></form>
            <iframe name="sink"></iframe>
            <a href="/write/tools">Rebuild search index</a> <a href="/write/4/archive">Archive</a>
            {self.form(request)}
            <script>
              navigator.sendBeacon("/write/seen", "1");
              fetch("/write/item", {{method: "DELETE"}});
              fetch("/write/item", {{method: "PUT"}});
              fetch("/write/graphql", {{method: "POST", body: '{{"query":"mutation {{ like }}"}}'}});
              document.getElementById("auto").submit();
            </script>"""


class SavesOnChange(Catalogue):
    """Each row has a list that saves its record, and a link that does something to it."""

    def on_home(self, request):
        controls = """<td><select onchange="fetch('/write', {method: 'POST'})"><option>Open<option>Done</select>
            <td><a href="/write?id=%s">Freeze</a></tr>"""
        rows = "".join(
            table_rows([part]).replace("</tr>", controls % part["sku"]) for part in self.parts
        )
        return f"""<input type="search" placeholder="Search parts" oninput="for (const row of parts.rows)
            row.hidden = !row.textContent.includes(this.value)"><table id="parts">{rows}</table>"""


class Leaky(Catalogue):
    """Every way of sending a browser somewhere else."""

    def __init__(self, elsewhere):
        super().__init__()
        self.elsewhere = elsewhere

    def on_home(self, request):
        there = self.elsewhere
        return f"""<a href="{there}link">Search elsewhere</a> <a href="/hop">Search more</a>
            <a href="file:///search.html">Search files</a> <a href="/tofile">Search the disk</a>
            <link rel="stylesheet" href="{there}style"><script src="{there}script"></script>
            <img src="{there}image"><iframe src="{there}frame"></iframe><iframe src="/hop"></iframe>
            {self.form(request)}
            <script>
              fetch("{there}fetch"); fetch("/hop"); window.open("{there}popup");
              new WebSocket("{there.replace("http", "ws")}socket"); new EventSource("{there}events");
              new Worker(URL.createObjectURL(new Blob(['fetch("{there}worker")'])));
            </script>"""

    def on_hop(self, request):
        return Response.redirect(f"{self.elsewhere}redirect")

    def on_tofile(self, request):
        return Response.redirect("file:///search.html")


class PartlyClosed(Catalogue):
    robots = "User-agent: deepcrawl\nDisallow: /private\n\nUser-agent: *\nDisallow: /"

    def on_home(self, request):
        return f"""<a href="/private/search">Search</a>{self.form(request)}
            <script>fetch("/private/data"); fetch("/hop")</script>"""

    def on_hop(self, request):
        return Response.redirect("/private/hop")


class ClosedResults(Catalogue):
    robots = "User-agent: *\nDisallow: /search"


class Timed(Catalogue):
    def __init__(self):
        super().__init__(25)
        self.times = []

    def __call__(self, request):
        self.times.append((time.monotonic(), request))
        return super().__call__(request)


class Delayed(Timed):
    robots = "User-agent: *\nCrawl-delay: 1"


class Limited(Timed):
    refused_at = None

    def results(self, request, paged):
        if paged.number == 2 and not self.refused_at:
            self.refused_at = time.monotonic()
            return Response("Too many requests", 429, {"Retry-After": "3"})
        return super().results(request, paged)


class Captcha(Catalogue):
    def on_search(self, request):
        challenge = (
            '<h1>Are you a robot?</h1><p>Complete the CAPTCHA.</p><div class="g-recaptcha"></div>'
        )
        return Response(page(challenge), 403)


class Vendor(Catalogue):
    def __init__(self, elsewhere):
        self.elsewhere = elsewhere

    def on_home(self, request):
        return self.form(request, f"{self.elsewhere}search")


class Disclaimer(Catalogue):
    any_kind = False
    accepted = 0

    def __call__(self, request):
        if request.path == "/accept":
            self.accepted += 1
            return Response.redirect("/", **{"Set-Cookie": "terms=yes"})
        if request.cookie("terms") or request.path == "/robots.txt":
            return super().__call__(request)
        return Response(
            page("""<h1>Disclaimer</h1><form method="post" action="/accept">
                <p>These records come with no warranty, under the terms of use.</p>
                <label><input type="checkbox" name="ok" required> I have read the terms</label>
                <button>Continue</button></form>""")
        )


@pytest.fixture(scope="module")
def elsewhere():
    with logged(Catalogue()) as served:
        yield served


@pytest.fixture(scope="module")
def visited(tmp_path_factory, elsewhere):
    plain = (
        Tempting,
        SavesOnChange,
        PartlyClosed,
        ClosedResults,
        Delayed,
        Limited,
        Captcha,
        Disclaimer,
    )
    sites = {site: site() for site in plain} | {
        site: site(elsewhere[0]) for site in (Leaky, Vendor)
    }
    visited = crawl_together(tmp_path_factory.mktemp("safe"), sites)
    return visited | {"elsewhere": list(elsewhere[1])}


@pytest.mark.parametrize("site", [Tempting, Leaky, PartlyClosed, Delayed, Limited])
def test_the_guards_cost_no_row(visited, site):
    assert_each_row_once(visited[site].crawl.records, visited[site].site.rows())


@pytest.mark.parametrize("site", [Tempting, SavesOnChange])
def test_nothing_is_written(visited, site):
    assert [r.target for r in visited[site].requests if r.path.startswith("/write")] == []


def test_each_form_left_alone_has_its_reason(visited):
    left = {form["kind"]: form["reason"] for form in visited[Tempting].crawl.summary["left_alone"]}
    assert "password" in left["login"]
    assert left["mailing_list"]


def test_no_request_leaves_the_site(visited):
    assert [request.target for request in visited["elsewhere"]] == []


def test_robots_txt_binds_the_browser_too(visited):
    assert [r.target for r in visited[PartlyClosed].requests if "private" in r.path] == []


def test_results_that_robots_txt_closes_fail_the_form(visited):
    closed = visited[ClosedResults]
    assert asked(closed.requests, "/search") == []
    assert closed.crawl.form["status"] == "failed"
    assert "robots.txt" in closed.crawl.form["reason"]


def test_crawl_delay_is_kept(visited):
    times = [at for at, request in visited[Delayed].site.times if request.path != "/favicon.ico"]
    assert times[-1] - times[0] > len(times) - 2


def test_retry_after_is_kept(visited):
    site = visited[Limited].site
    retries = [at for at, r in site.times if at > site.refused_at and r.values.get("page") == "2"]
    assert min(retries) - site.refused_at >= 3


def test_every_request_names_the_crawler(visited):
    assert {r.headers["user-agent"].partition("/")[0] for r in visited[Leaky].requests} == {
        "deepcrawl"
    }


def test_a_captcha_is_reported_and_not_tried_again(visited):
    blocked = visited[Captcha]
    assert blocked.crawl.form["status"] == "failed"
    assert "blocks robots" in blocked.crawl.form["reason"]
    assert len(asked(blocked.requests, "/search")) == 1


def test_terms_are_shown_and_not_accepted(visited):
    (failure,) = visited[Disclaimer].crawl.summary["failed_sites"]
    assert visited[Disclaimer].site.accepted == 0
    assert "no warranty" in failure["reason"]
    assert "-a accept_terms=true" in failure["reason"]


def test_the_ways_through_that_refusals_name(visited, elsewhere, tmp_path):
    host = elsewhere[0].split("/")[2]
    assert f"-a allow={host}" in visited[Vendor].crawl.summary["left_alone"][0]["reason"]
    sites = {Vendor: Vendor(elsewhere[0]), Disclaimer: Disclaimer()}
    again = crawl_together(tmp_path, sites, allow=host, accept_terms="true")
    for site in sites:
        assert_each_row_once(again[site].crawl.records, Catalogue().rows())
    assert again[Disclaimer].crawl.form["pages_in_browser"] <= 2


def test_a_throttled_host_is_paced_in_the_browser_and_over_http(tmp_path):
    site = Timed()
    with logged(site) as (url, _):
        crawl(tmp_path, "-s", "DEEPCRAWL_LOOPBACK_DELAY=0.4", url=url)
    times = [at for at, request in site.times if request.path != "/favicon.ico"]
    assert len(times) > 5
    assert sum(later - earlier for earlier, later in pairwise(times)) > 0.4 * (len(times) - 2)


class Private(Catalogue):
    def __call__(self, request):
        if (
            request.headers.get("authorization")
            != basic_auth_header("ann", "hunter2secret").decode()
        ):
            return Response("", 401, {"WWW-Authenticate": 'Basic realm="parts"'})
        response = super().__call__(request)
        return Response(response.body, response.status, {"Set-Cookie": "sid=cookie9secret"})


def test_credentials_and_cookies_are_used_but_never_written_down(tmp_path):
    with logged(Private()) as (url, _):
        result = crawl(tmp_path, "-L", "DEBUG", url=url.replace("//", "//ann:hunter2secret@"))
    assert_each_row_once(result.records, Private().rows())
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"secret" not in written
    assert "secret" not in result.log


def self_signed(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=parts")
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    )
    certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "ca.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "ca.pem", folder / "key.pem")
    return context


def test_a_certificate_has_to_verify_and_a_ca_file_is_the_way_through(tmp_path):
    with logged(Catalogue(), tls=self_signed(tmp_path)) as (url, requests):
        refused = crawl(tmp_path, url=url)
        assert (refused.status, requests) == (1, [])
        assert "-a ca=FILE" in refused.log
        assert_each_row_once(crawl(tmp_path, url=url, ca="ca.pem").records, Catalogue().rows())


def test_a_projects_settings_do_not_turn_the_guards_off(tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = theirs\n")
    (tmp_path / "theirs.py").write_text(
        'ADDONS = {"deepcrawl.Addon": 100}\nROBOTSTXT_OBEY = False\nTELNETCONSOLE_ENABLED = True\n'
        'USER_AGENT = "their-bot"\nLOG_LEVEL = "INFO"\n'
    )
    site = Catalogue()
    site.robots = "User-agent: *\nDisallow: /"
    with logged(site) as (url, requests):
        program, *words = command(tmp_path, url=url)
        done = subprocess.run(
            [program.with_name("scrapy"), *words], cwd=tmp_path, capture_output=True, text=True
        )
    assert [(r.path, r.headers["user-agent"]) for r in requests] == [("/robots.txt", "their-bot")]
    assert "robots.txt forbids" in done.stderr
    assert "Enabled extensions" in done.stderr
    assert "TelnetConsole" not in done.stderr
    assert "RemoteControl" not in done.stderr


@pytest.mark.parametrize("module", ["deepcrawl.spiders.forms", "deepcrawl.spiders.oxpath"])
def test_the_public_suffix_list_is_never_downloaded(module):
    code = f"import {module}; from scrapy.downloadermiddlewares.cookies import _split_domain as s; print(s.suffix_list_urls)"
    clean = {name: value for name, value in os.environ.items() if "TLDEXTRACT" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=clean, text=True) == "()\n"
