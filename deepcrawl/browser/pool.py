"""The browser of a crawl, and its tabs for lease."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any

from playwright.async_api import Browser, Error, Playwright, async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.guard import Guard, Permit
from deepcrawl.browser.tab import Tab
from deepcrawl.errors import BrowserError, BrowserMissingError
from deepcrawl.navigation.policy import HostPolicy
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import origin_of

_LEASES_PER_TAB = 200  # Playwright keeps a page's requests until the page closes
_HUNG = 30.0


class BrowserPool:
    def __init__(
        self, policy: HostPolicy, size: int, chromium: str | None, launch_options: dict[str, Any]
    ) -> None:
        self.trusted_keys: set[str] = set()  # of certificates verified against the user's CA file
        self.storage_state: dict[str, Any] | None = None  # the user's own login
        self.proxies: dict[str, dict[str, str]] = {}  # by seed, in Playwright's terms
        self._policy = policy
        self._size = size
        self._chromium = chromium
        self._launch_options = launch_options
        self._free = asyncio.Semaphore(size)
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._running: tuple[Browser, Guard] | None = None
        self._warming: asyncio.Task[None] | None = None
        self._idle: list[Tab] = []
        self._leases: dict[Tab, int] = {}

    @asynccontextmanager
    async def lease(self, site: Site, *, extra: bool = False) -> AsyncIterator[Tab]:
        """An `extra` tab is not waited for: those who hold the others may be waiting for it."""
        async with nullcontext() if extra else self._free:
            tab = await self._take(site)
            try:
                yield tab
            except asyncio.CancelledError:
                tab.broken = True  # it may be in the middle of anything
                raise
            finally:
                tab.permit.stand_in = tab.permit.search_path = None
                tab.permit.instructed = False
                self._leases[tab] = self._leases.get(tab, 0) + 1
                if tab.broken or self._leases[tab] >= _LEASES_PER_TAB:
                    await self._discard(tab)
                else:
                    self._idle.append(tab)

    def warm_up(self) -> None:
        """Start the browser while other work goes on."""

        async def start() -> None:
            with suppress(BrowserMissingError):  # said at the first page that needs it
                await self.start()

        self._warming = self._warming or asyncio.create_task(start())

    async def start(self) -> tuple[Browser, Guard]:
        """The running browser; a new one if there is none or it has died."""
        async with self._starting:
            if self._running is None or not self._running[0].is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                options = dict(self._launch_options)
                if self.trusted_keys:
                    pins = f"--ignore-certificate-errors-spki-list={','.join(self.trusted_keys)}"
                    options["args"] = [*options.get("args", ()), pins]
                browser = await launch(self._playwright.chromium, self._chromium, **options)
                self._running = browser, await Guard.watching(browser, self._policy)
            return self._running

    async def release(self, site: Site) -> None:
        """Close the tabs of a site that is done."""
        done = [tab for tab in self._idle if tab.site == site]
        self._idle = [tab for tab in self._idle if tab.site != site]
        await asyncio.gather(*map(self._discard, done))

    async def close(self) -> None:
        if self._warming:
            await self._warming
        async with self._starting:
            await self._stop_browser()
            if self._playwright:
                await self._playwright.stop()
                self._playwright = None

    async def _take(self, site: Site) -> Tab:
        while tab := next((t for t in reversed(self._idle) if t.site == site), None):
            self._idle.remove(tab)
            if not tab.page.is_closed():
                return tab
            await self._discard(tab)
        if self._idle and len(self._leases) >= self._size:
            await self._discard(self._idle.pop(0))
        options: dict[str, Any] = {
            "storage_state": self.storage_state,
            "proxy": self.proxies.get(site.url),
        }
        if site.credentials:
            login = dict(zip(("username", "password"), site.credentials, strict=True))
            options["http_credentials"] = {**login, "origin": origin_of(site.url)}
        try:
            browser, guard = await self.start()
            async with asyncio.timeout(_HUNG):
                tab = await Tab.open(browser, guard, self._policy, Permit(site), **options)
        except (Error, TimeoutError) as error:
            await self._stop_browser()
            raise BrowserError("the browser could not open a tab") from error
        self._leases[tab] = 0
        return tab

    async def _discard(self, tab: Tab) -> None:
        self._leases.pop(tab, None)
        try:
            await asyncio.wait_for(tab.close(), _HUNG)
        except TimeoutError:
            await self._stop_browser()
        except Error:
            return  # its browser has died, and is replaced at the next lease

    async def _stop_browser(self) -> None:
        running, self._running = self._running, None
        if running:
            with suppress(Error):  # Playwright kills a browser that does not answer
                await running[0].close()
