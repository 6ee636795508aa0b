"""A field's data type and unit of measurement, from its markup, words and values."""

import re
from collections.abc import Callable, Sequence

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.model import Control, DataType

DATE_PARTS = frozenset({DataType.DAY, DataType.MONTH, DataType.MONTH_YEAR, DataType.YEAR})
SAMPLED_OPTIONS = 64

_NARROWEST_DATE = 70  # pixels
_INPUT_TYPES = {
    "date": DataType.DATE,
    "datetime-local": DataType.DATE,
    "month": DataType.MONTH_YEAR,
    "time": DataType.TIME,
}
_CURRENCY = re.compile(r"[$£€¥₹₽]")
_DATE_FORMAT = re.compile(r"\b(?:[dmytja]{1,4}[./-]){2}[dmytja]{1,4}\b", re.IGNORECASE)
_DATE = re.compile(r"\b(?:\d{1,2}[./-]\d{1,2}[./-](?:\d\d){1,2}|\d{4}-\d\d-\d\d)\b")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_CLOCK = re.compile(r"\d{1,2}(?:[:h]\d\d|\s*[ap]\.?m)|^[ap]m$", re.IGNORECASE)
_AMOUNT = re.compile(r"[<>+]?\s*\d[\d\s.,]*\+?\s*(\D{0,12})")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,12})[)\]]")


def set_data_type(slot: Slot) -> None:
    slot.data_type = _data_type(slot)
    slot.unit = _unit(slot)
    if slot.unit and slot.data_type in (DataType.TEXT, DataType.NUMBER):
        if _CURRENCY.search(slot.unit):
            slot.data_type = DataType.MONEY
        elif slot.control is Control.TEXT:
            slot.data_type = DataType.NUMBER


def set_date_parts(slots: Sequence[Slot]) -> None:
    """Three boxes of two, two and four characters with slashes or dots between are a date."""
    for a, b, c in zip(slots, slots[1:], slots[2:], strict=False):
        lengths = [slot.first.get("maxlength") for slot in (a, b, c)]
        if lengths == ["2", "2", "4"] and a.after == b.after and a.after in ("/", ".", "-"):
            shown = _DATE_FORMAT.search(f"{a.label_text} {c.after}")
            month_first = shown.group()[0] in "mM" if shown else "m" in words(a.names)
            if a.data_type not in DATE_PARTS:
                a.data_type = DataType.MONTH if month_first else DataType.DAY
            b.data_type = DataType.DAY if a.data_type is DataType.MONTH else DataType.MONTH
            c.data_type = DataType.YEAR


def date_format(slot: Slot) -> str:
    """The pattern that the page shows for a date box, as written: 'mm/dd/yyyy', 'TT.MM.JJJJ'."""
    shown = f"{slot.label_text} {slot.first.get('placeholder', 'title')} {slot.prompt}"
    found = _DATE_FORMAT.search(shown)
    return found.group() if found else ""


def type_by_words(cues: Cues) -> DataType:
    if "date" in cues and "not_date" not in cues:
        return DataType.DATE
    for data_type in (DataType.MONEY, DataType.YEAR, DataType.NUMBER):
        if data_type.value in cues:
            return data_type
    return DataType.TEXT


def _data_type(slot: Slot) -> DataType:
    if slot.is_tick_box:
        return DataType.BOOLEAN
    if slot.first.type in _INPUT_TYPES:
        return _INPUT_TYPES[slot.first.type]
    if slot.control is not Control.TEXT:
        return _type_of_options(slot)
    cues = slot.cues()
    if date_format(slot) or _DATE.search(f"{slot.prompt} {slot.first.get('placeholder')}"):
        return DataType.DATE
    if slot.first.get("maxlength") in ("2", "4"):
        for part in (DataType.YEAR, DataType.MONTH, DataType.DAY):
            if part.value in cues:
                return part
    if "keyword" in vocabulary("fields").within(slot.label_text) and "date" not in cues:
        return DataType.TEXT
    found = type_by_words(cues)
    if found is not DataType.TEXT:
        return found
    if _asks_when(slot.label_text):
        return type_of_moment(slot)
    if type_by_words(vocabulary("fields").within(slot.first.get("class", "id"))) is DataType.DATE:
        return DataType.DATE
    if cues & {"outward", "homeward"} and not cues & {"city", "place", "origin", "destination"}:
        return DataType.TIME if "time" in cues else DataType.DATE
    numeric = slot.first.type in ("number", "range") or slot.first.get("inputmode") == "decimal"
    return DataType.NUMBER if numeric else DataType.TEXT


def _asks_when(label: str) -> bool:
    """'Filed after' does. 'Received from' may ask who, unless it is one end of a range."""
    lists = vocabulary("fields")
    last = lists.equal(" ".join(words(label)[-1:]))
    is_end = last & {"low", "high"} and not last & {"origin", "destination"}
    return bool(is_end) and "event" in lists.within(label)


def type_of_moment(slot: Slot) -> DataType:
    """A box too small for a date takes a year."""
    narrow = slot.box is not None and slot.box.width < _NARROWEST_DATE
    return DataType.YEAR if narrow or slot.first.get("maxlength") == "4" else DataType.DATE


def _type_of_options(slot: Slot) -> DataType:
    texts = [option.text for option in slot.options[:SAMPLED_OPTIONS] if option.text]
    cues, lists = slot.cues(), vocabulary("fields")
    if len(texts) < 2:
        named = cues | lists.within(slot.prompt)
        parts = (DataType.DAY, DataType.MONTH, DataType.YEAR)
        return next((part for part in parts if part.value in named), DataType.TEXT)

    def most(test: Callable[[str], object]) -> bool:
        return sum(bool(test(text)) for text in texts) > max(1, 0.6 * len(texts))

    if most(_DATE.search):
        return DataType.DATE
    if most(lambda text: len(text) < 24 and "month_name" in lists.within(text)):
        if most(_YEAR.search) or most(lambda text: any(map(str.isdigit, text))):
            return DataType.MONTH_YEAR
        return DataType.MONTH
    if most(_YEAR.fullmatch) and "money" not in cues:
        return DataType.YEAR
    if most(lambda text: _CLOCK.search(text) or "day_part" in lists.equal(text)):
        return DataType.TIME
    if most(_CURRENCY.search) and most(lambda text: any(map(str.isdigit, text))):
        return DataType.MONEY
    if most(_AMOUNT.fullmatch):
        return _type_of_numbers([int(t) for t in texts if t.isdecimal() and len(t) < 9], cues)
    return DataType.MONEY if "money" in cues and any(map(str.isdigit, texts[-1])) else DataType.TEXT


def _type_of_numbers(numbers: Sequence[int], cues: Cues) -> DataType:
    if "money" in cues:
        return DataType.MONEY
    if len(numbers) >= 28 and max(numbers) in (28, 29, 30, 31) and "duration" not in cues:
        return DataType.DAY
    if len(numbers) == 12 and max(numbers) == 12 and cues & {"month", "date"}:
        return DataType.MONTH
    return DataType.TIME if "time" in cues and max(numbers, default=99) < 60 else DataType.NUMBER


def _unit(slot: Slot) -> str | None:
    if slot.is_tick_box or slot.data_type not in (DataType.TEXT, DataType.NUMBER, DataType.MONEY):
        return None
    after = slot.after
    last = slot.options[-1].text if slot.options and slot.data_type is not DataType.TEXT else ""
    for text in (slot.label_text, last, after if len(after) < 3 else ""):
        if symbol := _CURRENCY.search(text):
            return symbol.group()
    amount = _AMOUNT.fullmatch(last)
    written = [*_BRACKETED.findall(slot.label_text), after, amount.group(1) if amount else ""]
    lists = vocabulary("fields")
    units = (text.strip(" ().,") for text in written if words(text) and "unit" in lists.equal(text))
    return next(units, None)
