"""Columns whose values depend on the query or the clock, and so say nothing of which row it is."""

import re
from statistics import fmean

from deepcrawl.results.cutting.kinds import kind_of
from deepcrawl.results.text import hint_set

IN_ORDER = 16  # records at the start of a sample that follow each other on the page
_ELLIPSIS = re.compile(r"(?:\.\.\.|…)\s*\w")
_RANKING = re.compile(rf"\b(?:{'|'.join(sorted(hint_set('volatile_names')))}) ?: ?\d", re.I)
_PLACE_NAMES = ("number", "no", "nr", "row", "pos", "position", "s_no", "sr_no")


def is_volatile(name: str, labelled: bool, texts: list[str], rows: int) -> bool:
    if name in hint_set("volatile_names"):
        return True
    if fmean(kind_of(text) == "age" or " ago" in text[-12:] for text in texts) > 0.2:
        return True
    if fmean(len(text) > 50 and _ELLIPSIS.search(text) is not None for text in texts) > 0.3:
        return True
    if fmean(_RANKING.search(text) is not None for text in texts) > 0.8:
        return True
    if not labelled and len(texts) == rows > 2:  # a title that starts with its place in the list
        return _count_up([text.partition(" ")[0] for text in texts])
    return (not labelled or name in _PLACE_NAMES) and len(texts) == rows and _count_up(texts)


def _count_up(texts: list[str]) -> bool:
    """Whether the texts are the rows' places in the list: "11.", "12." and so on."""
    places = [text.strip("#.() ") for text in texts[:IN_ORDER]]
    if not places[0].isdecimal() or len(places[0]) > 6:
        return False
    first = int(places[0])
    starts_a_page = first == 1 or (len(places) > 2 and (first - 1) % 5 == 0)
    return starts_a_page and all(place == str(at) for at, place in enumerate(places, first))
