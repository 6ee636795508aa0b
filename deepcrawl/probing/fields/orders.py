"""The sort orders that a form offers besides its default."""

from itertools import product

from deepcrawl.probing.fields.axes import Order
from deepcrawl.probing.fields.option_values import real_options
from deepcrawl.probing.fields.words import known
from deepcrawl.schema.model import Control, Field


def orders_of(fields: list[Field]) -> list[Order]:
    """Each sort key in each direction, with the two directions of a key side by side."""
    directions = [item for item in fields if _is_direction(item)]
    keys = [item for item in fields if item not in directions and item.options]
    ways: list[list[tuple[str, tuple[str, ...], str]]] = [
        [(item.key, (option.value,), option.text) for option in item.options if not option.disabled]
        for item in keys[:1] + directions[:1]
    ]
    if directions and directions[0].control is Control.CHECKBOX:
        ways[-1].insert(0, (directions[0].key, (), ""))
    orders = [
        Order(
            " ".join(f"{text} {' '.join(values)}" for _, values, text in way),
            {key: values for key, values, _ in way},
        )
        for way in (product(*ways) if ways else ())
    ]
    defaults = {item.key: item.default for item in fields}
    # Orders on the default key come first, so that the first of all is the default reversed.
    orders.sort(key=lambda order: bool(keys) and order.settings[keys[0].key] != keys[0].default)
    return [order for order in orders if not order.settings.items() <= defaults.items()]


def _is_direction(item: Field) -> bool:
    if item.control is Control.CHECKBOX:
        return len(item.options) == 1
    options = real_options(item.options, item)
    return bool(options) and all(known("direction").equal(o.text or o.value) for o in options)
