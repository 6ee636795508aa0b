"""The policy's decisions. Names resolve through a table, and nothing is fetched."""

import asyncio
from time import monotonic

import pytest

from deepcrawl.errors import RefusedError
from deepcrawl.navigation.pace import retry_after
from deepcrawl.navigation.policy import HostPolicy
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets

ADDRESSES = {
    "inner.shop.example": ["10.0.0.8"],
    "mixed.shop.example": ["93.184.216.34", "127.0.0.1"],
    "local.shop.example": ["169.254.0.9"],
    "mapped.shop.example": ["::ffff:192.168.1.1"],
    "inner.cdn.example": ["fd00::1"],
    "intranet.example": ["10.0.0.9"],
}
SHOP = Site.parse("www.shop.example")


def policy(robots=(404, "")):
    async def resolve(host):
        return ADDRESSES.get(host, ["93.184.216.34"])

    async def fetch_robots(site, url):
        return robots

    return HostPolicy("deepcrawl/1", fetch_robots, resolve=resolve)


def refusal(url, site=SHOP, asset=False, **options):
    try:
        asyncio.run(policy(**options).admit(site, url, asset=asset))
    except RefusedError as error:
        return str(error)
    return None


@pytest.mark.parametrize("host", ["shop.example", "www.shop.example", "api.shop.example:8443"])
def test_a_site_is_its_host_and_subdomains(host):
    assert refusal(f"https://{host}/a") is None


@pytest.mark.parametrize(
    "host", ["example", "myshop.example", "shop.example.net", "shop.example@x.y"]
)
def test_other_hosts_are_refused_with_the_way_through(host):
    assert "-a allow=" in refusal(f"https://{host}/")


@pytest.mark.parametrize("name", ["inner", "mixed", "local", "mapped"])
def test_a_public_site_cannot_lead_to_a_private_address(name):
    assert "private address" in refusal(f"https://{name}.shop.example/")


def test_scripts_may_come_from_other_public_hosts_only():
    assert refusal("https://cdn.example/app.js", asset=True) is None
    assert refusal("https://inner.cdn.example/app.js", asset=True)
    assert refusal("http://localhost/app.js", asset=True)


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://shop.example/", "data:text/html,a"])
def test_only_the_web_is_fetched(url):
    assert refusal(url)
    assert refusal(url, asset=True)


def test_a_name_that_changes_its_address_is_caught():
    with pytest.raises(RefusedError):
        asyncio.run(policy().check_address(SHOP, SHOP.url, reached="10.1.1.1"))


def test_the_user_may_point_at_a_private_site():
    assert refusal("https://intranet.example/a", Site.parse("intranet.example")) is None


def test_on_loopback_a_port_is_a_site():
    site = Site.parse("localhost:8000")
    assert refusal("http://localhost:8000/a", site) is None
    assert refusal("http://localhost:8001/a", site)


@pytest.mark.parametrize(
    ("status", "is_open"), [(403, True), (404, True), (429, False), (503, False)]
)
def test_a_robots_txt_that_fails(status, is_open):
    assert (refusal(SHOP.url, robots=(status, "User-agent: *\nDisallow: /")) is None) == is_open


def test_a_public_host_is_throttled_by_default():
    async def three_turns():
        rules, started = policy(), monotonic()
        await asyncio.gather(*(rules.turn(SHOP, SHOP.url) for _ in range(3)))
        return monotonic() - started

    assert asyncio.run(three_turns()) >= 0.99


def test_a_wait_of_hours_is_refused_at_once():
    rules = policy()
    rules.answered(SHOP.url, 429, "86400")
    with pytest.raises(RefusedError, match="1440 minutes"):
        asyncio.run(rules.turn(SHOP, SHOP.url))


def test_retry_after_as_a_date():
    assert retry_after("Fri, 31 Dec 2100 23:59:59 GMT") > 1e9
    assert retry_after("soon") is None


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        ("http://ann:pw@a.example/x", "http://a.example/x"),
        ("http://a.example/x;jsessionid=AB12?id=1", "http://a.example/x?id=1"),
        ("http://a.example/(S(abcdefghij0123456789))/x", "http://a.example/x"),
        ("http://a.example/?PHPSESSID=0123456789abcdef&q=a", "http://a.example/?q=a"),
        ("http://a.example/?q=a&csrf_token=0123456789abcdef", "http://a.example/?q=a"),
        ("http://a.example/?session=2024", "http://a.example/?session=2024"),
        (
            "http://a.example/?pageToken=0123456789abcdef",
            "http://a.example/?pageToken=0123456789abcdef",
        ),
    ],
)
def test_secrets_leave_an_address(url, clean):
    assert without_secrets(url) == clean
