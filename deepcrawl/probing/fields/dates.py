"""Dates as a form wants them written, in one box or in several lists."""

import re
from calendar import monthrange
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

from babel import Locale, UnknownLocaleError

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.prober import Settings
from deepcrawl.schema.model import DataType, Field, Option

ISO = "%Y-%m-%d"
_USUAL = (ISO, "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_RARER = ("%Y/%m/%d", "%m-%d-%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y")
_SHORT = ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%Y%m%d", "%a, %b %d, %Y", "%a %d %b %Y")
_PART = r"(?:[yajåгr]{4}|[yaå]{2}|mon|m{1,3}|мм|[dtjgд]{1,2})"
_MASK = re.compile(rf"(?<!\w)({_PART})([-/. ])({_PART})\2({_PART})(?!\w)")
_EXAMPLE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}")


@cache
def locale_of(language: str) -> Locale:
    for tag in (language.replace("-", "_"), language[:2]):
        try:
            return Locale.parse(tag)
        except ValueError, UnknownLocaleError:
            continue
    return Locale("en")


def read(text: str, pattern: str) -> date | None:
    try:
        day = datetime.strptime(text.strip(), pattern).date()
    except ValueError:
        return None
    return day if day.year > 1000 else None


def patterns_shown(text: str, today: date) -> list[str]:
    """The patterns that a mask (dd/mm/yyyy) or an example in the text allows, likeliest first."""
    if mask := _MASK.search(text.lower()):
        codes = [_code(part) for part in (mask[1], mask[3], mask[4])]
        if len(set(codes)) == 3:
            return [mask[2].join(codes)]
    examples = [text, *_EXAMPLE.findall(text)]
    days = {p: day for p in _USUAL + _RARER + _SHORT for e in examples if (day := read(e, p))}
    return sorted(days, key=lambda pattern: abs(days[pattern] - today))


def _code(part: str) -> str:
    if len(part) == 4:
        return "%Y"
    if part[0] in "yaå":
        return "%y"
    return "%d" if part[0] not in "mм" else "%b" if len(part) == 3 else "%m"


def usual_patterns(language: str) -> list[str]:
    """What to try in a box that gives no hint: ISO, which cannot be misread, then local custom."""
    short = locale_of(language).date_formats["short"].pattern
    local = re.sub("y+", "%Y", re.sub("M+", "%m", re.sub("d+", "%d", short)))
    return list(dict.fromkeys([ISO, local, *_USUAL]))


def ambiguous(pattern: str) -> bool:
    """Whether a site could take the day for the month without complaint."""
    return "%m" in pattern and not pattern.startswith("%Y")


def user_date(text: str, today: date) -> date:
    """A date as a person wrote it: ISO, 'today+3', '-2 weeks', or any form with one reading."""
    named = {"today": 0, "tomorrow": 1, "yesterday": -1}
    relative = re.fullmatch(
        r"(today|tomorrow|yesterday)?\s*(?:([+-])\s*(\d{1,5})\s*(d|w|m|y)?[a-z]*)?",
        text.strip().lower(),
    )
    if relative and text.strip():
        day = today + timedelta(named[relative[1] or "today"])
        amount = int(f"{relative[2]}{relative[3]}") if relative[2] else 0
        if relative[4] in ("m", "y"):
            year, month = divmod(day.month - 1 + amount * (12 if relative[4] == "y" else 1), 12)
            year, month = day.year + year, month + 1
            return date(year, month, min(day.day, monthrange(year, month)[1]))
        return day + timedelta(amount * (7 if relative[4] == "w" else 1))
    patterns = (*_USUAL, *_RARER, *_SHORT, "%d-%b-%y")
    readings = sorted({found for p in patterns if (found := read(_without_time(text), p))})
    if len(readings) == 1:
        return readings[0]
    if readings:
        raise ValueError(
            f"'{text}' may be {' or '.join(map(str, readings))}. Write it in that way."
        )
    raise ValueError(f"'{text}' is not a date. Write it as {today}, or as today+3.")


def column_days(cells: Sequence[str], first: Iterable[str] = ()) -> list[date]:
    """The dates of a column, under the one pattern that reads most of them."""
    texts = [_without_time(cell) for cell in cells if any(map(str.isdigit, cell))]
    patterns = dict.fromkeys([*first, *_USUAL, *_RARER, *_SHORT])
    trial = texts[:: len(texts) // 12 + 1]
    best = max(patterns, key=lambda pattern: sum(bool(read(text, pattern)) for text in trial))
    return [day for text in texts if (day := read(text, best))]


def _without_time(cell: str) -> str:
    return re.sub(r",?[ T]\d{1,2}:\d\d.*", "", cell)


@dataclass(frozen=True, slots=True)
class DateBox:
    """The fields that together hold one date."""

    fields: tuple[Field, ...]
    language: str = ""

    @property
    def free(self) -> bool:
        """Whether it is a plain text box, whose pattern has to be learned."""
        return len(self.fields) == 1 and not self.fields[0].input_type.startswith("date")

    def write(self, day: date, pattern: str, *, late: bool = False) -> Settings | None:
        """None if the lists do not offer that day."""
        if len(self.fields) > 1:
            parts = {field.key: self._part(field, day) for field in self.fields}
            found: Settings = {key: (value,) for key, value in parts.items() if value is not None}
            return found if len(found) == len(parts) else None
        field = self.fields[0]
        if field.input_type == "datetime-local":
            return {field.key: (f"{day}T{'23:59' if late else '00:00'}",)}
        return {field.key: (day.strftime(pattern) if self.free else day.isoformat(),)}

    def held(self, settings: Settings, pattern: str) -> date | None:
        values = [(settings.get(field.key, field.default) or ("",))[0] for field in self.fields]
        if len(self.fields) == 1:
            return read(values[0], pattern) if self.free else read(values[0][:10], ISO)
        parts: dict[DataType, int] = {}
        for field, value in zip(self.fields, values, strict=True):
            chosen = next((o for o in field.options if o.value == value), Option(value, value))
            parts |= self._meaning(field, chosen)
        try:
            return date(parts[DataType.YEAR], parts[DataType.MONTH], parts[DataType.DAY])
        except KeyError, ValueError:
            return None

    def limits(self) -> tuple[date | None, date | None]:
        """The first and last day that the form says it takes."""
        years = [
            year
            for field in self.fields
            for option in field.options
            if (year := self._meaning(field, option).get(DataType.YEAR))
        ]
        if years:
            return date(min(years), 1, 1), date(max(years), 12, 31)
        return read(self.fields[0].minimum[:10], ISO), read(self.fields[0].maximum[:10], ISO)

    def _part(self, field: Field, day: date) -> str | None:
        wanted = {DataType.DAY: day.day, DataType.MONTH: day.month, DataType.YEAR: day.year}
        if not field.options:
            return f"{wanted.get(field.data_type, 0):02}"
        for option in field.options:
            meaning = self._meaning(field, option)
            if meaning and meaning.items() <= wanted.items():
                return option.value
        return None

    def _meaning(self, field: Field, option: Option) -> dict[DataType, int]:
        return _option_meaning(field.data_type, option.text or option.value, self.language)


@cache
def _option_meaning(kind: DataType, text: str, language: str) -> dict[DataType, int]:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if kind in (DataType.DAY, DataType.YEAR):
        number = numbers[0] if numbers else 0
        return {kind: number + 2000 * (kind is DataType.YEAR and number < 100)} if number else {}
    names = _month_names(language)
    month = next((names[word] for word in fold(text).split() if word in names), None)
    if month is None and numbers and 1 <= min(numbers) <= 12:
        numbers.remove(month := min(numbers))
    if month is None:
        return {}
    year = {DataType.YEAR: numbers[0] % 100 + (numbers[0] // 100 or 20) * 100} if numbers else {}
    return {DataType.MONTH: month} | (year if kind is DataType.MONTH_YEAR else {})


@cache
def _month_names(language: str) -> dict[str, int]:
    return {
        short: number
        for locale in (Locale("en"), locale_of(language))
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
        for short in (fold(name), fold(name)[:3])
        if not short.isdigit()
    }
