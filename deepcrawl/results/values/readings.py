"""Every way in which one text can be read as a number, a price, a date or a time."""

import re
from collections.abc import Callable
from datetime import date, time
from functools import lru_cache
from typing import Any, NamedTuple

from deepcrawl.lexicon import fold, table
from deepcrawl.results.values.locales import calendar_words, currency

ANY = ""  # the convention of a text that all conventions read alike


class Reading(NamedTuple):
    kind: str  # number, money, quantity, date, time, duration or code
    values: dict[str, Any]  # by convention: a decimal mark, or "dm" and "md"


def _either(words: Any) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_WORDS = table("values")
_DIGITS = r"\d+(?:[.,' ’]\d+)*|[.,]\d+"
_SIGN = rf"(?i:{_either(_WORDS['currencies'])})\.?|{_either(_WORDS['currency_codes'])}"
_NUMBER = re.compile(rf"([-+]?)({_DIGITS})")
_MONEY = re.compile(
    rf"(?:(?i:{_either(_WORDS['price_prefixes'])}) )?"
    rf"(?P<open>\()?(?P<minus>-)?(?:(?P<before>{_SIGN}) ?)?"
    rf"(?P<inner>-)?(?P<digits>{_DIGITS})(?:[.,]-+)?(?: ?(?P<after>{_SIGN}))?(?(open)\)) ?\*?"
)
_QUANTITY = re.compile(
    rf"([-+]?)({_DIGITS})(?: ?({_either(_WORDS['units'])})\.?| ([^\W\d_]{{3,20}}))"
)
_CONVENTIONS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ’])\d{{3}}(?:\2\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,))"
        rf"(?:[{mark}](\d+))?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_CLOCK = (
    r"(?<![\d.:])(?P<h>\d\d?)(?::(?P<m>\d\d)(?::(?P<s>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?(?:m\.?)?| uhr)?(?: ?(?P<zone>z|utc|gmt|[-+][01]\d:?[0-5]\d))?"
)
_TIME = re.compile(_CLOCK, re.I)
_DATE_AND_TIME = re.compile(rf"(?P<date>.+?)(?:,? (?:at |um |à |- )?|(?<=\d)T){_CLOCK}", re.I)
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/]|[.年년] ?)(\d\d?)(?:[-/]|[.月월] ?)(\d\d?)[日일.]?(?: ?\(\w\))?"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4})")
_DATE_TOKEN = re.compile(r"(\d+)(?:st|nd|rd|th|er)?|([^\W\d_]+)")
_SPAN_UNITS = {word: unit for unit, words in _WORDS["durations"].items() for word in words}
_SPAN_PART = re.compile(rf"(\d{{1,6}}) ?({_either(_SPAN_UNITS)})(?![^\W\d])\.?,? ?", re.I)
_HOURS_AND_MINUTES = re.compile(r"(\d{1,3}) ?h ?([0-5]\d)")
_LONE_LETTER = re.compile(r"\d+ ?[dmsDMSHjJ]")
# A short cut for the commonest forms; the general readers give the same.
_COMMON = re.compile(
    r"(?P<number>-?[1-9]\d{0,13}|0)|(?P<time>(?:[01]\d|2[0-3]):[0-5]\d)"
    r"|(?P<date>[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]))"
    r"|(?P<money>[$€£][1-9]\d{0,2}(?:,\d{3})*\.\d\d)",
    re.ASCII,
)
_HAS_DIGIT = re.compile(r"\d")
_MOST_DIGITS, _LONGEST = 15, 60


def reading(text: str, language: str) -> Reading | None:
    if common := _COMMON.fullmatch(text):
        return _common(common, language)
    return _uncommon(text, language)


@lru_cache(maxsize=16384)
def _uncommon(text: str, language: str) -> Reading | None:
    if len(text) > _LONGEST or not _HAS_DIGIT.search(text):
        return None
    text = text.replace("−", "-")
    if _LONE_LETTER.fullmatch(text):
        return _quantity(text, language)
    for read in (_number, _time, _money, _duration, _moment, _quantity):
        if found := read(text, language):
            return found
    return None


def _common(match: re.Match[str], language: str) -> Reading:
    kind, text = match.lastgroup or "", match[0]
    if kind == "money":
        price = {"amount": text[1:].replace(",", ""), "currency": currency(text[0], language)}
        return Reading(kind, {".": price})
    return Reading(kind, {ANY: int(text) if kind == "number" else text})


def _by_mark(digits: str, make: Callable[[str], Any]) -> dict[str, Any]:
    """The value under each decimal mark that can have written the digits."""
    plain = {}
    for mark, convention in _CONVENTIONS.items():
        if match := convention.fullmatch(digits):
            whole = str(int("".join(filter(str.isdecimal, match[1])) or "0"))
            plain[mark] = f"{whole}.{match[3]}" if match[3] else whole
    if len(plain) == 2 and plain["."] == plain[","]:
        return {ANY: make(plain["."])}
    return {mark: make(number) for mark, number in plain.items()}


def _numeric(sign: str, number: str) -> int | float:
    return float(sign + number) if "." in number else int(sign + number)


def _number(text: str, _: str) -> Reading | None:
    if not (match := _NUMBER.fullmatch(text)):
        return None
    sign, digits = match.groups()
    if sign == "+" and len(digits) > 7:  # a telephone number
        return None
    if re.match(r"0\d", digits) or len(re.split("[.,]", digits)[0]) > _MOST_DIGITS:
        return Reading("code", {}) if digits.isdecimal() else None
    values = _by_mark(digits, lambda number: _numeric(sign, number))
    fits = all(abs(value) < 10**_MOST_DIGITS for value in values.values())
    return Reading("number", values) if values and fits else None


def _money(text: str, language: str) -> Reading | None:
    match = _MONEY.fullmatch(text)
    signs = [sign for sign in match.group("before", "after") if sign] if match else []
    if not match or not signs:
        return None
    code = currency(max(signs, key=len), language)
    minus = "-" if any(match.group("open", "minus", "inner")) else ""
    values = _by_mark(match["digits"], lambda number: {"amount": minus + number, "currency": code})
    # No one writes thousandths of a pound or a dollar after a comma.
    if len(values) == 2 and "," in match["digits"] and code in ("USD", "GBP") and match["before"]:
        values = {ANY: values["."]}
    return Reading("money", values) if values else None


def _quantity(text: str, _: str) -> Reading | None:
    if not (match := _QUANTITY.fullmatch(text)) or re.match(r"0\d", match[2]):
        return None
    sign, digits, symbol, word = match.groups()
    if len(digits) > _MOST_DIGITS or (word and (not word.islower() or word in _WORDS["not_units"])):
        return None
    values = _by_mark(digits, lambda n: {"value": _numeric(sign, n), "unit": symbol or word})
    return Reading("quantity", values) if values else None


def _clock(match: re.Match[str]) -> str | None:
    hour, half = int(match["h"]), (match["half"] or "").lower()
    if half and not 1 <= hour <= 12:
        return None
    hour = hour % 12 + 12 * (half == "p") if half else hour
    try:
        moment = time(hour, int(match["m"] or 0), int(match["s"] or 0))
    except ValueError:
        return None
    zone = match["zone"] or ""
    offset = "+00:00" if zone.isalpha() else zone and f"{zone[:3]}:{zone[-2:]}"
    return moment.isoformat("seconds" if match["s"] else "minutes") + offset


def _time(text: str, _: str) -> Reading | None:
    clock = _clock(match) if (match := _TIME.fullmatch(text)) else None
    return Reading("time", {ANY: clock}) if clock else None


def _moment(text: str, language: str) -> Reading | None:
    clock: str | None = ""
    if match := _DATE_AND_TIME.fullmatch(text):
        text, clock = match["date"], _clock(match)
    if clock is None:
        return None
    values = {}
    for order, (year, month, day) in _days(text, language).items():
        try:
            values[order] = date(year, month, day).isoformat() + (clock and f"T{clock}")
        except ValueError, OverflowError:
            continue
    if len(values) == 2 and values["dm"] == values["md"]:
        values = {ANY: values["dm"]}
    return Reading("date", values) if values else None


def _days(text: str, language: str) -> dict[str, tuple[int, int, int]]:
    if match := _YEAR_FIRST.fullmatch(text):
        return {ANY: (int(match[1]), int(match[2]), int(match[3]))}
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.group(1, 3, 4))
        return {"dm": (year, second, first), "md": (year, first, second)}
    if not re.search(r"\d{4}", text):
        return {}
    tokens = _DATE_TOKEN.findall(fold(text))
    numbers = sorted((number for number, _ in tokens if number), key=len)
    words = [word for _, word in tokens if word and word not in _WORDS["date_fillers"]]
    if len(numbers) != 2 or len(numbers[0]) > 2 or len(numbers[1]) != 4 or not words:
        return {}
    known = calendar_words(language)
    # A weekday comes first, and may be spelt like a month: "mar. 5 janv.".
    month = known.get(words[-1]) or (known.get(words[0]) if len(words) == 2 else 0)
    if not month or len(words) > 3 or not all(word in known for word in words):
        return {}
    return {ANY: (int(numbers[1]), month, int(numbers[0]))}


def _duration(text: str, _: str) -> Reading | None:
    if not _SPAN_PART.match(text):
        return None
    if match := _HOURS_AND_MINUTES.fullmatch(text):
        text = f"{match[1]}h {match[2]}m"
    parts = [(int(n), _SPAN_UNITS.get(unit.lower(), "")) for n, unit in _SPAN_PART.findall(text)]
    units = "".join(unit for _, unit in parts)
    if not parts or _SPAN_PART.sub("", text) or not re.fullmatch("D?H?M?S?", units):
        return None
    days = "".join(f"{n}D" for n, unit in parts if unit == "D")
    clock = "".join(f"{n}{unit}" for n, unit in parts if unit != "D")
    return Reading("duration", {ANY: f"P{days}{clock and 'T'}{clock}"})


def as_kind(kind: str, text: str, language: str) -> Reading | None:
    """The text as its column's kind. "45m" is minutes or metres, and "3 days" is either kind."""
    found = reading(text, language)
    if found is None or found.kind == kind:
        return found
    if kind == "quantity" and found.kind == "duration":
        return _quantity(text, language)
    return _duration(text, language) if kind == "duration" else None
