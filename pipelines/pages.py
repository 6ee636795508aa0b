"""Takes a page of records through the pipelines: whole through ours, one by one through others."""

from typing import Any

from scrapy.pipelines import ItemPipelineManager

from deepcrawl.feeds.packing import is_ours_or_scrapys
from deepcrawl.items import Record, RecordPage


class PagePipelines(ItemPipelineManager):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._takes_pages = all(map(is_ours_or_scrapys, self.middlewares))
        self._refused: dict[int, Exception] = {}  # by the record's id()

    async def process_item_async(self, item: Any) -> Any:
        if self._refused and (error := self._refused.pop(id(item), None)):
            raise error
        if not isinstance(item, RecordPage):
            return await super().process_item_async(item)
        if self._takes_pages:
            await super().process_item_async(item)
        else:
            item.records = await self._one_by_one(item)
        assert self.crawler
        # Scrapy counts the page as one item.
        self.crawler.stats.inc_value("item_scraped_count", len(item.records) - 1)
        return item

    async def _one_by_one(self, page: RecordPage) -> list[Any]:
        kept, process = [], super().process_item_async
        for record in page.unpacked():
            try:
                kept.append(await process(record))
            except Exception as error:  # noqa: BLE001 - raised again for Scrapy
                await self._refuse(record, error)
        return kept

    async def _refuse(self, record: Record, error: Exception) -> None:
        """Send the record down Scrapy's own path, to be logged and counted as dropped or failed."""
        assert self.crawler
        self._refused[id(record)] = error
        await self.crawler.engine.scraper.start_itemproc_async(record, response=None)
