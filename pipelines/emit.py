"""The last step before the feeds: every item leaves in the documented shape."""

import json
from hashlib import blake2b
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from deepcrawl.items import Record, RecordPage, now


class EmitPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, RecordPage | Record):
            return item
        fields = ItemAdapter(item).asdict()
        cells = {name: value for name, value in fields.items() if not name.startswith("_")}
        content = json.dumps(cells, sort_keys=True, default=str).encode()
        spider = self._crawler.spider
        source = {"spider": spider.name if spider else None, "at": now()}
        ours = {
            "_id": blake2b(content, digest_size=10).hexdigest(),
            "_typed": {},
            "_source": source,
        }
        return cells | ours | fields
