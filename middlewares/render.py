"""Loads a request in Chromium, through scrapy-playwright.

With meta["render"] the page is leased here, and released once its snapshot is in
meta["snapshot"]. A caller that goes on to work the page brings its own tab.
"""

from base64 import b64decode
from contextlib import AsyncExitStack
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.browser.tab import Tab
from deepcrawl.navigation.fetcher import RENDER, TAB
from deepcrawl.runtime import Runtime

_THROUGH_PLAYWRIGHT = {
    "download_handler": "deepcrawl_browser",
    "playwright": True,
    "playwright_include_page": True,
    # The browser has its own cookies, and follows redirects itself.
    "dont_merge_cookies": True,
    "dont_redirect": True,
    "dont_retry": True,  # its guard has done that
}


class RenderMiddleware:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._leases: dict[Request, AsyncExitStack] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Runtime.of(crawler))

    async def process_request(self, request: Request) -> None:
        if request.meta.get("proxy"):  # the site's tabs go the way that its plain requests do
            self._runtime.pool.proxies[self._runtime.site_of(request).url] = _proxy_of(request)
        if request.meta.get(RENDER):
            lease = self._leases[request] = AsyncExitStack()
            site = self._runtime.site_of(request)
            request.meta[TAB] = await lease.enter_async_context(self._runtime.pool.lease(site))
        if tab := request.meta.get(TAB):
            await tab.reset()
            request.meta.update(_THROUGH_PLAYWRIGHT, playwright_page=tab.page)
            request.meta["playwright_page_goto_kwargs"] = {"wait_until": "domcontentloaded"}

    async def process_response(self, request: Request, response: Response) -> Response:
        tab: Tab | None = request.meta.get(TAB)
        if tab is None:
            return response
        try:
            await tab.arrive(decline=not tab.permit.instructed)
            if not request.meta.get(RENDER):
                return response
            async with tab.watched():
                request.meta["snapshot"] = await take_snapshot(tab.page)
                request.meta["page_date"] = await tab.today()
            html = (await tab.html()).encode(errors="replace")
            return HtmlResponse(tab.page.url, response.status, body=html, encoding="utf-8")
        finally:
            await self._release(request)

    async def process_exception(self, request: Request, exception: Exception) -> None:
        tab: Tab | None = request.meta.get(TAB)
        if tab is not None:
            tab.broken = True  # it shows an error page, or is still loading
            await self._release(request)
            if tab.permit.turned_back:  # at a redirect
                raise tab.permit.turned_back from exception

    async def _release(self, request: Request) -> None:
        if lease := self._leases.pop(request, None):
            for key in (TAB, "playwright_page"):
                request.meta.pop(key, None)
            await lease.aclose()


def _proxy_of(request: Request) -> dict[str, str]:
    """Scrapy has by now moved the proxy's credentials from its address to a header."""
    proxy = {"server": request.meta["proxy"]}
    scheme, _, login = (request.headers.get("Proxy-Authorization") or b"").partition(b" ")
    if scheme == b"Basic":
        proxy["username"], _, proxy["password"] = b64decode(login).decode("latin-1").partition(":")
    return proxy
