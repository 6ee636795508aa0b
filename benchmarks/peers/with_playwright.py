"""A scrapy-playwright spider for the scripted site: one reused page, and no fixed waits."""

from itertools import count

import scrapy

COLUMNS = ("licence", "name", "trade", "town", "issued", "fee")


class Licences(scrapy.Spider):
    name = "licences"

    @classmethod
    def update_settings(cls, settings):
        handler = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
        settings["DOWNLOAD_HANDLERS"] = {"http": handler}
        settings["PLAYWRIGHT_LAUNCH_OPTIONS"] = {"executable_path": settings["CHROMIUM"] or None}

    async def start(self):
        yield scrapy.Request(self.url, meta={"playwright": True, "playwright_include_page": True})

    async def parse(self, response):
        page = response.meta["playwright_page"]
        await page.click("form button")
        for number in count(1):
            await page.wait_for_selector(f'table[data-page="{number}"]')
            shown = scrapy.Selector(text=await page.content())
            for row in shown.xpath("//tbody/tr"):
                yield dict(zip(COLUMNS, row.xpath("td/text()").getall(), strict=True))
            if shown.css("#next[disabled]"):
                break
            await page.click("#next")
        await page.close()
