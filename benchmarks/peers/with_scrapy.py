"""A Scrapy spider for the plain site. It asks for all pages at once, with one selector a row."""

from math import ceil

import scrapy

COLUMNS = ("licence", "name", "trade", "town", "issued", "fee")


class Licences(scrapy.Spider):
    name = "licences"

    async def start(self):
        yield scrapy.Request(f"{self.url}search?page=1", self.parse_first)

    def parse_first(self, response):
        records = list(self.parse(response))
        yield from records
        total = int(response.css("#total::text").re_first(r"\d+"))
        for page in range(2, ceil(total / len(records)) + 1):
            yield response.follow(f"?page={page}")

    def parse(self, response):
        for row in response.xpath("//tbody/tr"):
            yield dict(zip(COLUMNS, row.xpath("td/text()").getall(), strict=True))
