"""Values in TOML: for each field a value, a list, a range or a pattern."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date, datetime

from deepcrawl.probing.fields.dates import user_date
from deepcrawl.probing.scope import DEFAULT_MISSES, Between, Pattern, Value, Wish, Wishes

_PATTERN = re.compile(r"(?P<before>.*)\{(?P<first>\d+)\.\.(?P<last>\d*)\}(?P<after>.*)", re.DOTALL)
_ENDS = {"from": "low", "min": "low", "to": "high", "max": "high", "step": "step"}


def read_lists(text: str, today: date, source: str) -> Wishes:
    return wishes_from(tomllib.loads(text), today, source)


def wishes_from(given: Mapping[str, object], today: date, source: str) -> Wishes:
    table = dict(given)
    misses = table.pop("misses", DEFAULT_MISSES)
    if type(misses) is not int or misses < 1:
        raise ValueError("misses must be a whole number above 0")
    if not table:
        raise ValueError('it names no field. A line looks like: make = ["Ford", "Fiat"]')
    wishes = tuple(_wish(name, wanted, today) for name, wanted in table.items())
    return Wishes(source, lists=wishes, misses=misses)


def _wish(name: str, given: object, today: date) -> Wish:
    if isinstance(given, dict):
        return Wish(name, _between(name, given, today))
    items = list(given) if isinstance(given, list | tuple | range) else [given]
    if not items:
        raise ValueError(f"the list of '{name}' is empty")
    values = (_value(name, item) for item in items)
    return Wish(name, tuple(_pattern(name, v) if isinstance(v, str) else v for v in values))


def _value(name: str, given: object) -> Value:
    if isinstance(given, bool):
        return "yes" if given else "no"
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    if isinstance(given, str | int | float):
        return str(given).strip()
    raise ValueError(f"'{name}' takes text, numbers or dates, or one range {{from = …, to = …}}")


def _pattern(name: str, text: str) -> str | Pattern:
    if not (match := _PATTERN.fullmatch(text)):
        if re.search(r"\{.*\.\..*\}", text):
            raise ValueError(f"the pattern of '{name}' should look like A-{{001..}} or A-{{1..99}}")
        return text
    if _PATTERN.fullmatch(match["before"]):
        raise ValueError(f"the pattern of '{name}' may count in one place only")
    first, last = int(match["first"]), int(match["last"]) if match["last"] else None
    step = -1 if last is not None and last < first else 1
    digits = max((len(n) for n in (match["first"], match["last"]) if n[:1] == "0"), default=0)
    return Pattern(match["before"], first, last, match["after"], digits, step)


def _between(name: str, given: dict[str, object], today: date) -> Between:
    ends = {_ENDS.get(key.lower(), ""): value for key, value in given.items()}
    step = ends.pop("step", 1)
    if "" in ends or not ends:
        raise ValueError(f"the range '{name}' takes from, to and step, not {', '.join(given)}")
    if type(step) is not int or step < 1:
        raise ValueError(f"the step of '{name}' must be a whole number above 0")
    low, high = (_value(name, ends[end]) if end in ends else None for end in ("low", "high"))
    if low is not None and high is not None and _crossed(low, high, today):
        raise ValueError(f"the range '{name}' ends before it starts")
    return Between(low, high, step)


def _crossed(low: Value, high: Value, today: date) -> bool:
    try:
        return float(str(low)) > float(str(high))
    except ValueError:
        pass
    try:
        return user_date(str(low), today) > user_date(str(high), today)
    except ValueError:
        return False  # the field that they are for will say what is wrong with them
