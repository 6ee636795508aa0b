"""A recipe's names and types of columns. The store keeps the learned names."""

from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any

from deepcrawl.results.model import Row, unused
from deepcrawl.results.values.readings import as_kind
from deepcrawl.results.values.typer import Typer

if TYPE_CHECKING:
    from deepcrawl.corrections.pins import ColumnPin

Columns = Mapping[str, "ColumnPin"]


def renamed(record: dict[str, Any], pins: Columns) -> dict[str, Any]:
    """A column whose name is given to another gets a number."""
    names = {own: pin.name for own, pin in pins.items() if pin.name}
    if not names:
        return record
    old = record.get("_change", {}).get("old") or {}
    _make_room(names, record.keys() | old.keys())
    result = {names.get(name, name): value for name, value in record.items()}
    if old:
        old = {names.get(name, name): value for name, value in old.items()}
        result["_change"] = record["_change"] | {"old": old}
    return result


def _make_room(names: dict[str, str], columns: Set[str]) -> None:
    """Later numbers move up, so that a column keeps its number when the form gains one."""
    for stem in list(names.values()):
        displaced = stem
        while displaced in columns and displaced not in names:
            names[displaced] = unused(stem, set(names.values()))
            displaced = names[displaced]


def typer_for(language: str, pins: Columns | None) -> Typer:
    return Typer(language) if pins is None else PinnedTyper(language, pins)


class PinnedTyper(Typer):
    """For renamed records, which may also hold lists."""

    def __init__(self, language: str, pins: Columns) -> None:
        super().__init__(language)
        self._pins = {
            pin.name or own: pin
            for own, pin in pins.items()
            if pin.type or pin.date_order or pin.decimal
        }

    def observe(self, rows: Iterable[Row]) -> None:
        super().observe(map(_texts, rows))

    def apply(self, row: Row) -> dict[str, Any]:
        typed = super().apply(row := _texts(row))
        for name, pin in self._pins.items():
            guessed = typed.pop(name, None)
            if (value := self._pinned(pin, row.get(name, ""), guessed)) is not None:
                typed[name] = value
        return typed

    def _pinned(self, pin: ColumnPin, text: str, guessed: Any) -> Any:
        kinds = [pin.type] if pin.type else ["date"] if pin.date_order else ["number", "money"]
        for kind in kinds if text else ():
            if (found := as_kind(kind, text, self._language)) and found.kind == kind:
                chosen = pin.date_order[:2] if pin.date_order else pin.decimal
                values = found.values
                if chosen:
                    return values.get(chosen, values.get(""))
                return next(iter(values.values())) if len(values) == 1 else guessed
        return None


def _texts(row: Mapping[str, Any]) -> Row:
    return {name: text for name, text in row.items() if type(text) is str and name[0] != "_"}
