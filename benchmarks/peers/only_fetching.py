"""What Scrapy's downloader alone costs: the plain site's pages are fetched, and nothing is read."""

import scrapy


class Pages(scrapy.Spider):
    name = "pages"

    async def start(self):
        for page in range(1, int(self.pages) + 1):
            yield scrapy.Request(f"{self.url}search?page={page}")

    def parse(self, response):
        pass
