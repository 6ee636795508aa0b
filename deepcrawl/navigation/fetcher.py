"""Requests through Scrapy's engine, so that users' proxies, caches and stats apply."""

import re
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    ResponseDataLossError,
)
from scrapy.http import Response, TextResponse

from deepcrawl.errors import BrowserError, DeepcrawlError, FetchError, InterruptError
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import host_of
from deepcrawl.submission.exchange import Exchange, Sent

if TYPE_CHECKING:
    from deepcrawl.browser.tab import Tab

# Our keys in Request.meta.
SITE = "deepcrawl_site"  # the seed of the site that the request belongs to
ROBOTS = "deepcrawl_robots"  # it fetches a robots.txt
TAB = "deepcrawl_tab"  # it is the first navigation of this leased tab
RENDER = "render"  # render it, and attach meta["snapshot"] and meta["forms"]

_CAUSES: dict[type[Exception], str] = {
    CannotResolveHostError: "its name does not resolve",
    DownloadConnectionRefusedError: "the connection was refused",
    DownloadTimeoutError: "it did not answer in time",
    DownloadCancelledError: "its answer is larger than DOWNLOAD_MAXSIZE",
    ResponseDataLossError: "its answer was cut short",
}
_BAD_CERTIFICATE = re.compile("certificate verify failed|VerificationError|ERR_CERT_")


class Fetcher:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.sites: dict[str, Site] = {}

    async def send(self, site: Site, sent: Sent, jar: str, *, fresh: bool = False) -> Exchange:
        """`fresh` keeps it out of the HTTP cache."""
        meta = {"cookiejar": jar, "dont_cache": fresh}
        response = await self.download(site, sent, meta)
        if not isinstance(response, TextResponse):
            return Exchange(sent, response.url, response.status, "", content_type="")
        kind = (response.headers.get("Content-Type") or b"text/html").decode("latin-1").lower()
        return Exchange(
            sent, response.url, response.status, response.text, True, response.encoding, kind
        )

    async def navigate(self, tab: Tab, url: str) -> None:
        await self.download(tab.site, Sent("GET", url), {TAB: tab})

    async def render(self, site: Site, url: str) -> Response:
        return await self.download(site, Sent("GET", url), {RENDER: True})

    async def robots(self, site: Site, url: str) -> tuple[int, str]:
        # A slot of its own: a navigation that waits for this may hold the host's last one.
        meta = {ROBOTS: True, "dont_merge_cookies": True, "download_slot": f"robots {host_of(url)}"}
        response = await self.download(site, Sent("GET", url), meta)
        return response.status, response.body.decode(errors="replace")

    async def download(self, site: Site, sent: Sent, meta: dict[str, Any]) -> Response:
        engine = self.crawler.engine
        if not engine.running:
            raise InterruptError
        self.sites[site.url] = site
        try:
            request = Request(
                sent.url,
                method=sent.method,
                headers=dict(sent.headers),
                body=sent.body,
                meta={SITE: site.url, **meta},
                dont_filter=True,
            )
            return await engine.download_async(request)
        except Exception as error:
            if not engine.running:
                raise InterruptError from error
            if isinstance(error, DeepcrawlError):
                raise
            raise _explained(error, sent.url) from error


def _explained(error: Exception, url: str) -> FetchError:
    text = str(error)
    if _BAD_CERTIFICATE.search(text):
        cause = "its certificate does not verify; -a ca=FILE names the certificates to trust for it"
    elif "DOWNLOAD_MAXSIZE" in text:  # once it is decompressed
        cause = _CAUSES[DownloadCancelledError]
    elif known := _CAUSES.get(type(error)):
        cause = known
    elif isinstance(error, PlaywrightError):
        if not (code := re.search(r"net::\w+|Timeout \d+ms exceeded", text)):
            return BrowserError(f"the browser failed: {text.splitlines()[0]}")
        cause = code[0]
    elif "SSL routines" in text:
        cause = "no secure connection could be made"
    else:
        cause = "the connection was lost" if "Connection" in text else text or type(error).__name__
    return FetchError(f"{host_of(url)} cannot be reached: {cause}")
