"""The lines that tell of a cap, or say why a page has no records."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from deepcrawl.lexicon import fold, phrases, table
from deepcrawl.results.document import Element
from deepcrawl.results.model import Answer
from deepcrawl.results.text import hint_set, hints

_LONGEST = 300
_ORDER = (Answer.TOO_MANY, Answer.NONE, Answer.BLOCKED, Answer.LOGIN, Answer.ERROR, Answer.REJECTED)


@dataclass(frozen=True)
class Notice:
    answer: Answer
    text: str
    block: Element


def notices(lines: Iterable[tuple[str, Element]]) -> list[Notice]:
    """The lines that explain an answer, the most telling first."""
    found = [
        Notice(answer, text, block)
        for text, block in lines
        if (answer := meaning(text) or _by_markup(block))
    ]
    return sorted(
        found, key=lambda n: (not meaning(n.text), not _is_alert(n.block), _ORDER.index(n.answer))
    )


def _by_markup(block: Element) -> Answer | None:
    """Class names are English even where the words are not."""
    if len(block) > 3:
        return None
    parent = block.getparent()
    wrapper = [parent] if parent is not None and (block.tag == "li" or len(parent) == 1) else []
    for words in map(hints, (block, *wrapper, *block)):
        if "noresults" in words or (
            words & {"no", "empty"} and words & {"results", "result", "state"}
        ):
            return Answer.NONE
        if not words.isdisjoint(hint_set("complaint_hints")):
            return Answer.REJECTED
    return None


def _is_alert(block: Element) -> bool:
    near = (block, *islice(block.iterancestors(), 1))
    return any(not hint_set("alert_hints").isdisjoint(hints(node)) for node in near)


@lru_cache(maxsize=4096)
def meaning(line: str) -> Answer | None:
    if not 3 < len(line) <= _LONGEST:
        return None
    words = fold(line)
    if _pattern("advice").match(words):
        return None
    return next((answer for answer in _ORDER if _pattern(answer.value).search(words)), None)


@lru_cache(maxsize=4096)
def tells_of_cap(line: str) -> bool:
    if len(line) > _LONGEST:
        return False
    words = fold(line)
    if _pattern("advice").match(words):
        return False
    return bool(_pattern("capped").search(words) or _pattern("too_many").search(words))


@lru_cache(maxsize=4096)
def introduces_suggestions(line: str) -> bool:
    return len(line) <= _LONGEST and phrases("results", "suggestions").within(line)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    source = "|".join(table("results_notices")[name])
    return re.compile(re.sub(r"[^\x00-\x7f]+", lambda letters: fold(letters[0]), source))
