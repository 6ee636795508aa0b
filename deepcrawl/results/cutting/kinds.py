"""A quick look at what sort of value a text is, for cutting and naming columns."""

import re
from functools import cache

from deepcrawl.lexicon import fold, phrases, table

_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹₽₩₺₴₪฿₫]|USD|EUR|GBP|CHF|CAD|AUD|[NSD][OEK]K|kr\.?|zł|Kč|руб\.?|円|元)"
_NUMBER = r"[-+−]?\d[\d.,' ]*"
_NUMERIC_DATE = r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2})"
_PATTERNS = {
    "price": rf"{_SIGN} ?{_NUMBER}(?: ?[A-Z]{{2,3}})?\*?|{_NUMBER}(?:,-)? ?{_SIGN}(?: ?\d\d)?\*?",
    "date": rf"{_NUMERIC_DATE}(?:[ T,]+\d\d?:\d\d.{{0,12}})?",
    "time": r"\d\d?:\d\d(?::\d\d)?(?: ?[apAP]\.?[mM]\.?)?",
    "number": r"[-+−]?\d+(?:[.,]\d+)*",
    "email": r"[\w.+-]+@[\w-]+\.[\w.-]+",
    "address": r"(?:https?://|www\.|/)\S+",
    "phone": r"\+?\(?\d{1,4}\)?[ .-]\d[\d ()./-]{6,16}",
}
_KIND = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()))
_LONGEST = 200


def embedded_patterns() -> list[str]:
    """Regular expressions for a date and a price among other words."""
    months = "|".join(sorted({name[:3] for name in table("values")["months"]}))
    month = rf"(?i:{months})[^\W\d]{{0,7}}\.?"
    day = r"\d\d?(?:st|nd|rd|th|\.)?"
    written = rf"\b(?:{day} (?:de )?{month},? (?:de )?|{month} {day},? )\d{{4}}"
    clock = r"(?:,? (?:at |- )?\d\d?:\d\d(?::\d\d)?(?: ?[apAP][mM])?)?"
    date = rf"(?:{written}|(?<![\d./-]){_NUMERIC_DATE}(?![\d/-])){clock}"
    return [
        date,
        r"[A-Z]{0,2}[$€£¥₹]\s?\d(?:[\d.,]*\d)?(?![\w])|(?<![\d.,] )(?<![\d.,])\d[\d.,]* ?[€₽円]",
    ]


def kind_of(text: str) -> str:
    """One of the pattern names, "age" for a relative time, or ""."""
    if len(text) > _LONGEST:
        return ""
    if match := _KIND.fullmatch(text):
        return match.lastgroup or ""
    if len(text) < 40 and _is_written_date(text):
        return "date"
    return "age" if len(text) < 40 and _is_age(text) else ""


def _is_age(text: str) -> bool:
    counted = phrases("values", "ago").within(text) and phrases("values", "spans").within(text)
    return counted or phrases("values", "near_days").equal(re.sub(r"\bat\b|\d+:\d+.*", "", text))


def is_single_value(text: str) -> bool:
    """Whether it is one value however the markup cuts it, as a price with raised cents is."""
    kind = kind_of(text.rstrip(" -–"))
    if kind == "price":
        return not re.search(r"[.,]\d\d \d", text)
    return kind in ("date", "time", "email", "address")


def _is_written_date(text: str) -> bool:
    folded = fold(re.sub(r"\d\d?:\d\d(?::\d\d)?|(?<=\d)(?:st|nd|rd|th)\b", "", text))
    words = [w for w in re.findall(r"[^\W\d]+", folded) if w not in table("values")["date_fillers"]]
    numbers = re.findall(r"\d+", folded)
    return len(words) == 1 and words[0] in _month_words() and 0 < len(numbers) < 3


@cache
def _month_words() -> frozenset[str]:
    names = [fold(name) for name in table("values")["months"]]
    return frozenset(names) | {name[:3] for name in names} | {"sept"}
