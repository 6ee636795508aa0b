"""Opening one page under the host policy, outside a crawl."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

from playwright.async_api import Browser, Error, Page

from deepcrawl import USER_AGENT
from deepcrawl.browser.guard import Guard, Permit
from deepcrawl.browser.tab import Tab
from deepcrawl.errors import FetchError
from deepcrawl.navigation.policy import HostPolicy
from deepcrawl.navigation.site import Site

_ROBOTS_HOPS = 5
_guards: WeakKeyDictionary[Browser, tuple[Guard, HostPolicy]] = WeakKeyDictionary()


@asynccontextmanager
async def open_url(browser: Browser, url: str) -> AsyncIterator[Page]:
    """The loaded page. From the first call on, the browser sends no other page's requests."""
    site = Site.parse(url)
    guard, policy = await _guard_of(browser)
    await policy.admit(site, site.url)
    tab = await Tab.open(browser, guard, policy, Permit(site, decorated=True))
    try:
        try:
            await tab.page.goto(site.url, wait_until="domcontentloaded")
        except Error as error:
            raise tab.permit.turned_back or _unreachable(site, error) from None
        await tab.arrive()
        yield tab.page
    finally:
        await tab.close()


async def _guard_of(browser: Browser) -> tuple[Guard, HostPolicy]:
    async def fetch_robots(site: Site, url: str) -> tuple[int, str]:
        async with await browser.new_context(user_agent=USER_AGENT) as context:
            for _ in range(_ROBOTS_HOPS):
                await policy.check_address(site, url)
                try:
                    response = await context.request.get(url, max_redirects=0)
                except Error as error:
                    raise _unreachable(site, error) from None
                if "location" not in response.headers:
                    return response.status, (await response.body()).decode(errors="replace")
                url = urljoin(url, response.headers["location"])
        return 404, ""

    if browser not in _guards:
        policy = HostPolicy(USER_AGENT, fetch_robots)
        _guards[browser] = await Guard.watching(browser, policy), policy
    return _guards[browser]


def _unreachable(site: Site, error: Error) -> FetchError:
    cause = error.message.splitlines()[0].partition(": ")[2].partition(" at ")[0]
    return FetchError(f"{site} cannot be reached: {cause}")
