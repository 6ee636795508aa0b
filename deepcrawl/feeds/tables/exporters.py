"""Scrapy's exporters for the tabular formats."""

from pathlib import Path
from typing import IO, Any, ClassVar, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.feedexport import FeedExporter

from deepcrawl.feeds.storage import PublishedFile
from deepcrawl.feeds.tables.table import Table, check_format, files_beside, write_table
from deepcrawl.files import replacing


class TableExporter(BaseItemExporter):
    format: ClassVar[str]

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._table = Table(self.fields_to_export, lists_apart=self.format == "xlsx")
        self._storage: PublishedFile | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        exporter = cls(file, **options)
        feeds = crawler.get_extension(FeedExporter)
        for slot in feeds.slots if feeds else ():
            if slot.file is file and isinstance(slot.storage, PublishedFile):
                exporter._storage = slot.storage
                exporter._table.lists_apart |= not slot.storage.direct
        return exporter

    def export_item(self, item: Any) -> None:
        self._table.add(item if isinstance(item, dict) else ItemAdapter(item).asdict())

    def finish_exporting(self) -> None:
        options = {"encoding": self.encoding, **self._kwargs}
        with self._table as table:
            if self._storage and not self._storage.withheld:
                for path, child in files_beside(table, self.format, self._storage.target):
                    self._write_beside(path, child, options)
            if self._storage and (earlier := _extended_file(self._storage)):
                check_format(self.format, appending=True)
                # New columns change the header, so the whole file is written again.
                self._storage.write_mode = "wb"
                options["earlier"] = earlier
            write_table(table, self.format, self._file, **options)

    def _write_beside(self, path: Path, table: Table, options: dict[str, Any]) -> None:
        assert self._storage
        if _extended_file(self._storage) and path.is_file():
            check_format(self.format, appending=True)
            options = options | {"earlier": path}
        with replacing(path) as file:
            write_table(table, self.format, file, **options)


def _extended_file(storage: PublishedFile) -> Path | None:
    target = storage.target
    return (
        target
        if storage.write_mode == "ab" and target.is_file() and target.stat().st_size
        else None
    )


class CsvExporter(TableExporter):
    format = "csv"


class XlsxExporter(TableExporter):
    format = "xlsx"


class ParquetExporter(TableExporter):
    format = "parquet"
