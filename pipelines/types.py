"""Adds `_typed`: a record's money, numbers, dates and times as values."""

from typing import Any
from weakref import WeakSet

from itemadapter import ItemAdapter

from deepcrawl.corrections.columns import typer_for
from deepcrawl.items import Record, RecordPage
from deepcrawl.results.values.typer import Typer


class TypesPipeline:
    def __init__(self) -> None:
        self._typers: dict[object, Typer] = {}
        self._typed: WeakSet[RecordPage] = WeakSet()

    def process_item(self, item: Any) -> Any:
        if isinstance(item, RecordPage):
            typer = self._typer_after(item)
            for record in item.records:
                record["_typed"] = typer.apply(record)
            return item
        if isinstance(item, Record) and item.page:
            item["_typed"] = self._typer_after(item.page).apply(item)
            return item
        return self._type_foreign(item)

    def _typer_after(self, page: RecordPage) -> Typer:
        if page.form not in self._typers:
            self._typers[page.form] = typer_for(page.language, page.pins)
        if page not in self._typed:
            self._typed.add(page)
            self._typers[page.form].observe(page.rows)
        return self._typers[page.form]

    def _type_foreign(self, item: Any) -> dict[str, Any]:
        """Another spider's item of any kind. It leaves as a dict, which has room for our keys."""
        record = ItemAdapter(item).asdict()
        cells = {k: v for k, v in record.items() if isinstance(v, str) and not k.startswith("_")}
        typer = self._typers.setdefault(type(item), Typer())
        typer.observe([cells])
        record.setdefault("_typed", typer.apply(cells))
        return record
