"""Holds the downloader's requests to the host policy."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from deepcrawl.navigation.fetcher import RENDER, ROBOTS, TAB
from deepcrawl.navigation.urls import host_of
from deepcrawl.runtime import Runtime


class PolitenessMiddleware:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Runtime.of(crawler))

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
        policy.answered(response.url, response.status, wait)
        if response.ip_address and not request.meta.get("proxy") and TAB not in request.meta:
            # A name may resolve to one address when checked and to another when fetched.
            site = self._runtime.site_of(request)
            await policy.check_address(site, response.url, str(response.ip_address))
        return response
