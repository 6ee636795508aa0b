"""Opening URLs and saved files in Chromium."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.async_api import Browser, Page, Playwright, async_playwright
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom

from deepcrawl.browser.chromium import launch
from deepcrawl.errors import InputError

LARGEST_FILE = 32 * 2**20
_LOAD_TIMEOUT_MS = 20_000
# Offline mode stops requests; this stops the look-ups and connections that a page can hint at.
_NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
_REFRESH = re.compile(r"""(http-equiv\s*=\s*["']?\s*)refresh""", re.IGNORECASE)


class SavedPage(NamedTuple):
    html: str
    url: str


def read_saved(name: str | Path) -> SavedPage:
    path = Path(name).expanduser()
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE // 2**20} MiB.")
        body = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    _, html = html_to_unicode(None, body)
    if "\ufffd" in html and not html_body_declared_encoding(body) and not read_bom(body)[0]:
        html = body.decode("cp1252", errors="replace")
    return SavedPage(html, path.resolve().as_uri())


class Renderer(AsyncExitStack):
    """Starts a Chromium when first needed: one for URLs, and one with no network for files."""

    def __init__(self, chromium: str | None = None) -> None:
        super().__init__()
        self._chromium = chromium
        self._playwright: Playwright | None = None
        self._online: Browser | None = None
        self._offline: Browser | None = None
        self._launching = asyncio.Lock()
        self._idle_pages: list[Page] = []

    async def _launch(self, *flags: str) -> Browser:
        self._playwright = self._playwright or await self.enter_async_context(async_playwright())
        browser = await launch(self._playwright.chromium, self._chromium, args=flags)
        self.push_async_callback(browser.close)
        return browser

    @asynccontextmanager
    async def url(self, url: str) -> AsyncIterator[Page]:
        from deepcrawl.browser.standalone import open_url

        async with self._launching:
            self._online = self._online or await self._launch()
        async with open_url(self._online, url) as page:
            yield page

    @asynccontextmanager
    async def saved(self, saved: SavedPage) -> AsyncIterator[Page]:
        """The markup with scripts off. Styles and images saved beside it are loaded."""
        async with self._launching:
            if not self._offline or not self._offline.is_connected():
                self._offline, self._idle_pages = await self._launch(_NO_NETWORK), []
        if self._idle_pages:
            page = self._idle_pages.pop()
        else:
            page = await self._offline.new_page(
                java_script_enabled=False, offline=True, viewport={"width": 1280, "height": 900}
            )
        try:
            # Writing into the folder's own page gives relative links their base, with no reload.
            if page.url != (base := f"{saved.url.rpartition('/')[0]}/"):
                await page.goto(base)
            html = _REFRESH.sub(r"\1x-refresh", saved.html)
            await page.set_content(html, timeout=_LOAD_TIMEOUT_MS)
            yield page
            self._idle_pages.append(page)
        finally:
            if page not in self._idle_pages:
                await page.close()
