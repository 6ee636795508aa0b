"""JSON Lines, several times faster than Scrapy's for plain records."""

from typing import Any

import orjson
from scrapy.exporters import JsonLinesItemExporter

from deepcrawl.items import Record


class JsonLinesExporter(JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        if type(item) in (dict, Record) and self.encoding == "utf-8" and not self.fields_to_export:
            try:
                line = orjson.dumps(item, self.encoder.default, _OPTIONS)
            except orjson.JSONEncodeError:  # an integer beyond 64 bits, a key that is no string
                super().export_item(item)
            else:
                self.file.write(line)
        else:
            super().export_item(item)


_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_DATETIME
