"""Holds the downloader's requests to the host policy."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import load_object

from deepcrawl.navigation.fetcher import RENDER, ROBOTS, TAB
from deepcrawl.navigation.urls import host_of
from deepcrawl.runtime import Runtime


class PolitenessMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._runtime = Runtime.of(crawler)
        self._retried = tuple(map(load_object, crawler.settings.getlist("RETRY_EXCEPTIONS")))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        policy, site = self._runtime.policy, self._runtime.site_of(request)
        if request.meta.get(ROBOTS):  # it may redirect to another public host
            await policy.check_address(site, request.url)
        else:
            await policy.admit(site, request.url)
            request.meta["download_slot"] = host_of(request.url)
        # The browser's guard gives a navigation its turn.
        if TAB not in request.meta and not request.meta.get(RENDER):
            await policy.turn(site, request.url)

    async def process_response(self, request: Request, response: Response) -> Response:
        policy = self._runtime.policy
        wait = (response.headers.get("Retry-After") or b"").decode("latin-1")
        most = policy.answered(response.url, response.status, wait)
        if response.status >= 400:
            self._limit_retries(request, most)
        if response.ip_address and not request.meta.get("proxy") and TAB not in request.meta:
            # A name may resolve to one address when checked and to another when fetched.
            site = self._runtime.site_of(request)
            await policy.check_address(site, response.url, str(response.ip_address))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, self._retried):
            self._limit_retries(request, self._runtime.policy.failed(request.url))

    def _limit_retries(self, request: Request, most: int | None) -> None:
        if most is not None and request.meta.get("retry_times", 0) >= most:
            request.meta["dont_retry"] = True
