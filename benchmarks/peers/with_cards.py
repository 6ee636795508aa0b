"""The Scrapy spider, for the site of cards: one selector a card."""

import with_scrapy

COLUMNS = ("name", "licence", "trade", "town", "issued", "fee")


class Cards(with_scrapy.Licences):
    name = "cards"

    def parse(self, response):
        for card in response.xpath("//article"):
            cells = card.xpath("h2/a/text() | dl/div/dd/text()").getall()
            yield dict(zip(COLUMNS, cells, strict=True))
