"""Keeps each site's cookies and credentials to that site, and what is live out of the cache."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.http import basic_auth_header

from deepcrawl.navigation.cookies import Jars
from deepcrawl.navigation.fetcher import RENDER, TAB
from deepcrawl.navigation.urls import origin_of
from deepcrawl.runtime import Runtime


class SessionsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._runtime = Runtime.of(crawler)
        self._caching = crawler.settings.getbool("HTTPCACHE_ENABLED")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        site = self._runtime.site_of(request)
        jar = request.meta.setdefault("cookiejar", site.name)
        if (login := self._runtime.pool.storage_state) and not Jars(self._crawler).read(jar):
            Jars(self._crawler).replace(jar, login["cookies"])
        if site.credentials and origin_of(request.url) == origin_of(site.url):
            request.headers["Authorization"] = basic_auth_header(*site.credentials)
        if self._caching and (_must_be_live(request) or Jars(self._crawler).read(jar)):
            request.meta["dont_cache"] = True

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "cached" in response.flags and "Set-Cookie" in response.headers:
            # The session that it opened is long gone.
            return request.replace(meta={**request.meta, "dont_cache": True}, dont_filter=True)
        return response


def _must_be_live(request: Request) -> bool:
    """A post, a page for the browser, or a retry, which would get the cached fault again."""
    return request.method != "GET" or any(map(request.meta.get, (RENDER, TAB, "retry_times")))
