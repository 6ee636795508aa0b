"""The user's own login."""

import asyncio
import json
import stat

import pytest
from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.login import read_login, watch_login, write_login
from deepcrawl.demo.server import Response
from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site
from tests.catalogue import Catalogue, page
from tests.crawling import assert_each_row_once, crawl, logged

SECRET = "s3cr3t-session-0123456789"
LOGIN = """<h1>Sign in</h1><form action="/login" method="post"><input name="user">
    <input name="password" type="password"><button>Sign in</button></form>"""


class Members(Catalogue):
    pages_until_logout = 1000

    def __call__(self, request):
        if request.path == "/login":
            return Response.redirect("/", **{"Set-Cookie": f"session={SECRET}; HttpOnly"})
        expired = request.number("page", 1) > self.pages_until_logout
        if request.cookie("session") != SECRET or expired:
            return Response(page(LOGIN))
        return super().__call__(request)


async def log_in_by_hand(site):
    async with async_playwright() as playwright, await launch(playwright.chromium) as browser:
        watching = asyncio.create_task(watch_login(browser, site))
        while not (browser.contexts and browser.contexts[0].pages):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        window = browser.contexts[0].pages[0]
        await window.click("text=Sign in >> nth=1")
        await window.wait_for_selector("text=Find a part")
        await window.close()
        return await watching


def test_a_saved_login_is_used_kept_secret_and_missed_when_it_ends(tmp_path):
    members, file = Members(), tmp_path / "login.json"
    with logged(members) as (url, _):
        site = Site.parse(url)
        write_login(file, asyncio.run(log_in_by_hand(site)), site)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        whole = crawl(tmp_path, "-L", "DEBUG", url=url, login=file)
        members.pages_until_logout = 2
        cut = crawl(tmp_path, url=url, login=file)
    assert_each_row_once(whole.records, members.rows())
    assert SECRET not in whole.log + json.dumps([whole.records, whole.summary])
    assert SECRET.encode() not in (tmp_path / "state" / "store.sqlite").read_bytes()
    assert (cut.status, cut.form["status"]) == (1, "partial")
    assert "login" in cut.form["reason"]


def test_only_the_sites_own_cookies_are_read(tmp_path):
    cookies = [{"name": "a", "domain": host} for host in (".shop.test", "bank.test")]
    (file := tmp_path / "state.json").write_text(json.dumps({"cookies": cookies}))
    assert read_login(file, Site.parse("www.shop.test"))["cookies"] == cookies[:1]
    with pytest.raises(InputError, match=r"holds nothing for other\.test"):
        read_login(file, Site.parse("other.test"))
