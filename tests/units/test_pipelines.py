"""The pipelines take any spider's items."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest
import scrapy
from deepcrawl.pipelines.emit import EmitPipeline
from deepcrawl.pipelines.types import TypesPipeline


class AnItem(scrapy.Item):
    name = scrapy.Field()
    price = scrapy.Field()


@dataclass
class ADataclass:
    name: str
    price: str


@pytest.mark.parametrize("kind", [dict, AnItem, ADataclass])
def test_a_foreign_item_leaves_in_the_documented_shape(kind):
    emit = EmitPipeline(SimpleNamespace(spider=SimpleNamespace(name="mine")))
    types = TypesPipeline()
    one, same, other = (
        emit.process_item(types.process_item(kind(name=name, price="$1,129.00")))
        for name in ("bolt", "bolt", "gear")
    )
    assert list(one) == ["name", "price", "_id", "_typed", "_source"]
    assert one["_typed"] == {"price": {"amount": "1129.00", "currency": "USD"}}
    assert one["_source"]["spider"] == "mine"
    assert one["_id"] == same["_id"] != other["_id"]
