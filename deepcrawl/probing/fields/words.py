"""The planner's word lists, and what it reads in labels, cells and a site's messages."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise

from deepcrawl.lexicon import Phrases, fold, phrases, table
from deepcrawl.schema.model import Field

_NUMBER = re.compile(r"-?\d{1,3}(?:[,. \u00a0\u202f']\d{3})+(?:[.,]\d+)?(?!\d)|-?\d+(?:[.,]\d+)?")
_DECIMALS = re.compile(r"[.,](\d{1,2}|\d{4,})$")
_DAYS_IN = {"day_unit": 1, "week_unit": 7, "month_unit": 30, "year_unit": 365}


def known(name: str) -> Phrases:
    return phrases("probing", name)


def starters(name: str, language: str) -> list[str]:
    """A list of values to type, in the page's language if there is one, else in English."""
    lists = table("probing_values")[name]
    tag = language.lower().replace("_", "-")
    return list(lists.get(tag) or lists.get(tag.split("-")[0]) or lists["en"])


def title(field: Field) -> str:
    return field.label or field.placeholder or field.name or field.key


def wording(field: Field) -> str:
    return f"{field.label or ''} {field.name} {field.placeholder}"


def stems(text: str) -> set[str]:
    """The telling words of a label, cut short so that 'priced' meets 'price'."""
    return {word[:5] for word in fold(text).split() if not known("filler").equal(word)}


def closest(label: str, names: Iterable[str]) -> list[str]:
    """The names that share a word with the label, the most alike first."""
    wanted = stems(label)
    shares = {name: len(wanted & stems(name)) / len(wanted | stems(name) or "?") for name in names}
    return sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])


def number_in(text: str) -> Decimal | None:
    """The first number of a text, whichever marks part its thousands and its decimals."""
    if not (match := _NUMBER.search(text)):
        return None
    written = match[0]
    if match.start() and text[match.start() - 1].isalnum():
        written = written.lstrip("-")
    fraction = _DECIMALS.search(written) or re.search(r"(?<=^0)[.,](\d+)$", written)
    whole = re.sub(r"[^\d-]", "", written[: fraction.start()] if fraction else written)
    return Decimal(f"{whole}.{fraction[1]}" if fraction else whole)


def _counts_of(unit: str, message: str) -> list[int]:
    words = fold(message).split()
    spelled = table("probing")["numerals"]
    return [
        int(word) if word.isdecimal() else spelled[word]
        for word, following in pairwise(words)
        if (word.isdecimal() or word in spelled) and known(unit).equal(following)
    ]


def length_in(message: str) -> int | None:
    """The 3 of 'Enter at least three characters'."""
    return next(iter(_counts_of("character_unit", message)), None)


def span_in(message: str) -> int | None:
    """The days of 'The range may not exceed 3 months'."""
    spans = [n * days for unit, days in _DAYS_IN.items() for n in _counts_of(unit, message)]
    return min(filter(None, spans), default=None)


def recent_days(text: str) -> int | None:
    """The days of 'Today', 'Past week' or 'Last 3 months'."""
    if known("today").equal(text):
        return 1
    if not known("latest").within(text):
        return None
    units = (days for unit, days in _DAYS_IN.items() if known(unit).within(text))
    return span_in(text) or next(units, 1 if known("hour_unit").within(text) else None)
