"""What stands among a list's records without being one."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.document import Element
from deepcrawl.results.model import Answer, Row
from deepcrawl.results.remarks.counts import stated
from deepcrawl.results.remarks.notices import meaning
from deepcrawl.results.text import hint_set, hints, words_of

_LONG_WORD = re.compile(r"[^\W\d]{3,}")
_SIGNS = re.compile(r"[<>«»‹›←→…]")


def is_set_apart(element: Element) -> bool:
    """Whether the markup calls it a group's heading, a pager or an advertisement."""
    words = hints(element)
    named = hint_set("advert_hints") | hint_set("apart_hints")
    return not named.isdisjoint(words) or (len(element) == 1 and element[0].tag == "th")


def is_pager_text(text: str) -> bool:
    if len(text) > 200 or len(_LONG_WORD.findall(text)) > 8:
        return False
    words = fold(text).split()
    numbers = [int(word) for word in words if word.isdecimal()]
    counting = sum(b == a + 1 for a, b in pairwise(numbers))
    others = [word for word in words if not word.isdecimal()]
    steps = [word for word in others if _role(word) in ("next", "back")]
    rest = [word for word in others if not _role(word)]
    if len(rest) < 3 and any(count.strength == 3 for count in stated([text])):
        return True
    if rest:
        return False
    signed = _SIGNS.search(text) is not None
    return bool(steps) or (
        counting > 0 and (signed or bool(others) or numbers[0] == 1 == numbers[1] - 1)
    )


@lru_cache(maxsize=4096)
def _role(word: str) -> str:
    return next((n for n in ("next", "back", "fillers") if phrases("paging", n).equal(word)), "")


def is_remark(text: str) -> bool:
    """A pager or "no results", in the place and the dress of a record."""
    return is_pager_text(text) or (len(text) < 80 and meaning(text) is Answer.NONE)


def is_sum(row: Mapping[Any, str]) -> bool:
    cells = filter(None, row.values())
    first = next(cells, "")
    if len(first) > 16 or first.lower().rstrip(" :") not in hint_set("sums"):
        return False
    return not any(sum(map(str.isalpha, cell)) > 3 for cell in cells)


def is_advert(element: Element, row: Row) -> bool:
    classes = element.get("class")
    if classes and not hint_set("advert_hints").isdisjoint(words_of(classes)):
        return True
    return element.tag != "tr" and not hint_set("advert_badges").isdisjoint(row.values())
