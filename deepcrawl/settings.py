"""What is process-wide. Everything else is applied by our spiders, in deepcrawl.defaults."""

import gc
from importlib.util import find_spec

# Collecting after every 700 objects costs a fifth of the time of imports and of reading rows.
gc.set_threshold(50_000, 20, 100)

BOT_NAME = "deepcrawl"
SPIDER_MODULES = ["deepcrawl.spiders"]
ASYNCIO_EVENT_LOOP = "uvloop.Loop" if find_spec("uvloop") else None
# These speak before a spider can set the level.
LOG_LEVELS = {"scrapy.crawler": "WARNING", "asyncio": "WARNING"}
# Scrapy checks the format of -O before it loads a spider.
FEED_EXPORTERS = {
    "jsonl": "deepcrawl.feeds.jsonlines.JsonLinesExporter",
    "jsonlines": "deepcrawl.feeds.jsonlines.JsonLinesExporter",
    "jl": "deepcrawl.feeds.jsonlines.JsonLinesExporter",
    "csv": "deepcrawl.feeds.tables.exporters.CsvExporter",
    "xlsx": "deepcrawl.feeds.tables.exporters.XlsxExporter",
    "parquet": "deepcrawl.feeds.tables.exporters.ParquetExporter",
}
