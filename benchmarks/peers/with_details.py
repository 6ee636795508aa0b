"""A Scrapy spider that opens each licence. It asks for all pages of the list at once."""

from math import ceil

import scrapy


class Licences(scrapy.Spider):
    name = "licences"

    async def start(self):
        yield scrapy.Request(f"{self.url}search?page=1", self.parse_first)

    def parse_first(self, response):
        requests = list(self.parse(response))
        yield from requests
        total = int(response.css("#total::text").re_first(r"\d+"))
        for page in range(2, ceil(total / len(requests)) + 1):
            yield response.follow(f"?page={page}")

    def parse(self, response):
        for link in response.xpath("//tbody//a/@href").getall():
            yield response.follow(link, self.parse_licence)

    def parse_licence(self, response):
        labels = map(str.lower, response.xpath("//dt/text()").getall())
        record = dict(zip(labels, response.xpath("//dd/text()").getall(), strict=True))
        record["inspections"] = [
            dict(zip(("date", "place", "result"), row.xpath("td/text()").getall(), strict=True))
            for row in response.xpath("//tbody/tr")
        ]
        yield record
