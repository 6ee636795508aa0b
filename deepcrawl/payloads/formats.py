"""The ways in which a page may display a JSON value, or a part of one."""

import html
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import quote

from deepcrawl.probing.fields.dates import locale_of

Format = Callable[[Any], str]

_NUMERAL = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TAG = re.compile(r"<[^>]*>")
_MARKS = (("", "."), (",", "."), (".", ","), (" ", ","), ("", ","), ("’", "."))
_CLOCK = ("%Y", "%y", "%m", "%d", "%H", "%I", "%M", "%S", "%p")


def formats_for(value: Any, language: str) -> Iterator[Format]:
    """Each may raise ValueError or TypeError for a value of another kind."""
    if isinstance(value, list):
        yield from _LISTS
    elif isinstance(value, str):
        yield from _TEXTS
        if _ISO_DATE.match(value):
            yield from _dates(language)
    elif isinstance(value, bool):
        yield _plain
    if not isinstance(value, bool) and _NUMERAL.fullmatch(str(value)):
        yield from _numbers()
        if abs(float(value)) > 1e8:
            yield from _dates(language)


def _plain(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower()


def _joined(values: list[Any], glue: str) -> str:
    return glue.join(map(_plain, values))


_TEXTS: tuple[Format, ...] = (
    _plain,
    lambda value: _plain(value).upper(),
    lambda value: _plain(value).lower(),
    lambda value: _plain(value).replace("_", " ").title(),
    lambda value: _plain(value).replace("_", " ").capitalize(),
    lambda value: _plain(html.unescape(_TAG.sub("", value))),
    lambda value: quote(value, safe="!'()*"),
    lambda value: value[:5],  # the hours and minutes of a time
)
_LISTS: tuple[Format, ...] = (
    *(partial(_joined, glue=glue) for glue in (", ", " ", "; ", "")),
    lambda value: str(len(value)),
)


def _fixed(value: Any, shift: int, places: int, grouping: str, point: str) -> str:
    if not _NUMERAL.fullmatch(str(value)):
        raise ValueError(value)
    exact = Decimal(str(value)).scaleb(shift)
    if places < 0:  # as many as it has, up to three
        text = f"{exact.quantize(Decimal('0.001'), ROUND_HALF_UP):,f}".rstrip("0").rstrip(".")
    else:
        text = f"{exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}"
    return text.translate({ord(","): grouping, ord("."): point})


@cache
def _numbers() -> list[Format]:
    found: list[Format] = [_plain]
    for shift, places in ((0, -1), (0, 0), (0, 1), (0, 2), (-2, 2), (-2, 0), (2, 0), (2, 1)):
        found += [
            partial(_fixed, shift=shift, places=places, grouping=grouping, point=point)
            for grouping, point in _MARKS
        ]
    minutes: list[Format] = [
        lambda value: str(int(value) // 60),
        lambda value: str(int(value) % 60),
        lambda value: f"{int(value) // 60:02}",
        lambda value: f"{int(value) % 60:02}",
    ]
    return found + minutes


@lru_cache(maxsize=4096)
def _moment(value: str | float, local: bool) -> datetime:
    if isinstance(value, str) and not _NUMERAL.fullmatch(value):
        moment = datetime.fromisoformat(value)
    else:
        seconds = float(value)
        moment = datetime.fromtimestamp(seconds / 1000 if abs(seconds) > 1e11 else seconds, UTC)
    return moment.astimezone() if local and moment.tzinfo else moment


@cache
def _dates(language: str) -> list[Format]:
    parts: list[Callable[[datetime], str]] = []
    for code in _CLOCK:
        parts += [
            partial(_clock, code=code, tidy=str),
            partial(_clock, code=code, tidy=lambda text: text.removeprefix("0").lower()),
        ]
    for locale in {locale_of(language), locale_of("en"), locale_of("en-GB")}:
        for width in ("abbreviated", "wide"):
            months, days = locale.months["format"][width], locale.days["format"][width]
            parts += [partial(_month, names=dict(months)), partial(_weekday, names=dict(days))]
    return [partial(_part, part=part, local=local) for part in parts for local in (False, True)]


def _clock(moment: datetime, code: str, tidy: Callable[[str], str]) -> str:
    return tidy(moment.strftime(code))


def _month(moment: datetime, names: dict[int, str]) -> str:
    return names[moment.month]


def _weekday(moment: datetime, names: dict[int, str]) -> str:
    return names[moment.weekday()]


def _part(value: Any, part: Callable[[datetime], str], local: bool) -> str:
    return part(_moment(value, local))
