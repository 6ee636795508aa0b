"""Crawlee for the plain site: python with_crawlee.py URL OUT. It too asks for all pages at once."""

import asyncio
import json
import sys
from math import ceil
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient

COLUMNS = ("licence", "name", "trade", "town", "issued", "fee")


async def crawl(url, out):
    crawler = ParselCrawler(
        concurrency_settings=ConcurrencySettings(
            min_concurrency=8, desired_concurrency=8, max_concurrency=8
        ),
        storage_client=MemoryStorageClient(),  # its default writes a file for each record
    )

    @crawler.router.default_handler
    async def parse(context):
        rows = [row.xpath("td/text()").getall() for row in context.selector.xpath("//tbody/tr")]
        await context.push_data([dict(zip(COLUMNS, row, strict=True)) for row in rows])
        if context.request.url.endswith("page=1"):
            total = int(context.selector.css("#total::text").re_first(r"\d+"))
            pages = range(2, ceil(total / len(rows)) + 1)
            await context.add_requests([f"{url}search?page={page}" for page in pages])

    await crawler.run([f"{url}search?page=1"])
    async for record in (await crawler.get_dataset()).iterate_items():
        out.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    with Path(sys.argv[2]).open("w") as export:
        asyncio.run(crawl(sys.argv[1], export))
