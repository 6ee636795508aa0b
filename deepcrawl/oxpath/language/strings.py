"""The extension functions that take and give only strings and numbers."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import regex

from deepcrawl.oxpath.language.errors import WrapperError

_MATCH_SECONDS = 2.0  # a page's text must not hold the crawl up in a backtracking pattern
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)
_REFERENCE = re.compile(r"\\(.)|\$(\d+)", re.DOTALL)


@lru_cache(maxsize=256)
def java_pattern(pattern: str) -> regex.Pattern[str]:
    """The `regex` module reads Java's classes, named groups and possessives, but not \\Q."""
    unquoted = _QUOTED.sub(lambda m: m[0] if m[1] is None else regex.escape(m[1]), pattern)
    try:
        return regex.compile(unquoted, regex.V1 if "&&" in pattern else regex.V0)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise WrapperError(f"'{pattern}' is no regular expression: {error}") from None


def _match(how: str, text: str, pattern: str) -> Any:
    try:
        return getattr(java_pattern(pattern), how)(text, timeout=_MATCH_SECONDS)
    except TimeoutError:
        raise WrapperError(f"the pattern '{pattern}' takes too long on a page's text") from None


def replace(text: str, pattern: str, new: str) -> str:
    """Only the first match is replaced."""
    if (found := _match("search", text, pattern)) is None:
        return text

    def expand(reference: re.Match[str]) -> str:
        escaped, digits = reference.groups()
        if escaped:
            return escaped
        rest = ""
        while len(digits) > 1 and int(digits) > found.re.groups:  # as Java reads $12
            digits, rest = digits[:-1], digits[-1] + rest
        try:
            return f"{found[int(digits)] or ''}{rest}"
        except IndexError:
            raise WrapperError(f"the pattern '{pattern}' has no group {reference[0]}") from None

    return text[: found.start()] + _REFERENCE.sub(expand, new) + text[found.end() :]


def _cut(*, after: bool, reverse: bool) -> Callable[..., str]:
    def cut(text: str, separator: str, occurrence: float = 1) -> str:
        if not separator:
            return text if after != reverse else ""
        if not 1 <= occurrence <= text.count(separator):
            return ""
        count = int(occurrence)
        pieces = text.rsplit(separator, count) if reverse else text.split(separator, count)
        at = 1 if reverse else count
        return separator.join(pieces[at:] if after else pieces[:at])

    return cut


def substring_reverse(text: str, start: float, length: float = math.inf) -> str:
    kept = (c for place, c in enumerate(reversed(text), 1) if start <= place < start + length)
    return "".join(kept)[::-1]


def urify(text: str) -> str:
    if text.startswith(("http://", "https://")):
        return re.sub(r"\W+", "_", text.rstrip("/").rpartition("/")[2])
    return re.sub(r"\W+", "_", f"a{text}" if text[:1].isdigit() else text)


def jaro_winkler(one: str, other: str) -> float:
    from rapidfuzz.distance import JaroWinkler

    return JaroWinkler.similarity(one, other)


ON_STRINGS: dict[str, Callable[..., Any]] = {
    "replace": replace,
    "matches": lambda text, pattern: _match("fullmatch", text, pattern) is not None,
    "substring-before": _cut(after=False, reverse=False),
    "substring-after": _cut(after=True, reverse=False),
    "substring-before-reverse": _cut(after=False, reverse=True),
    "substring-after-reverse": _cut(after=True, reverse=True),
    "substring-reverse": substring_reverse,
    "urify": urify,
    "jaro-wrinkler": jaro_winkler,
    "opex:plus": operator.add,
    "opex:minus": operator.sub,
}
