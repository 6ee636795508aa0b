"""Answers the scheduled request that stands for a query. The query's callback does the fetching."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from deepcrawl.harvest.dispatch import TICKET

_COUNTS = (
    "downloader/response_count",
    "downloader/response_status_count/200",
    "response_received_count",
)


class TicketMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        if TICKET not in request.meta:
            return None
        for count in _COUNTS:  # Scrapy is about to count it as a download
            self._stats.inc_value(count, -1)
        return Response(request.url)
