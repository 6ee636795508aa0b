"""What a page says around its list: a count, a cap, or why there are no records."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from deepcrawl.lexicon import fold, table
from deepcrawl.results.document import Element
from deepcrawl.results.model import Answer

_LONGEST = 300
_ORDER = (Answer.TOO_MANY, Answer.NONE, Answer.BLOCKED, Answer.LOGIN, Answer.ERROR, Answer.REJECTED)


@dataclass(frozen=True)
class Notice:
    answer: Answer
    text: str
    block: Element


def notices(lines: Iterable[tuple[str, Element]]) -> list[Notice]:
    """The lines that explain an answer, the most telling first."""
    found = [Notice(answer, text, block) for text, block in lines if (answer := meaning(text))]
    return sorted(found, key=lambda notice: _ORDER.index(notice.answer))


@lru_cache(maxsize=4096)
def meaning(line: str) -> Answer | None:
    if len(line) > _LONGEST:
        return None
    words = fold(line)
    return next((answer for answer in _ORDER if _pattern(answer.value).search(words)), None)


@lru_cache(maxsize=4096)
def tells_of_cap(line: str) -> bool:
    if len(line) > _LONGEST:
        return False
    words = fold(line)
    return bool(_pattern("capped").search(words) or _pattern("too_many").search(words))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(table("results_notices")[name]))
