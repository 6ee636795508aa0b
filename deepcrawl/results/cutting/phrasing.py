"""Several values in one run of text, such as "Posted by Ann on 3 May | 12 views"."""

import re
from collections import Counter
from functools import cache
from statistics import fmean

from deepcrawl.lexicon import table
from deepcrawl.results.cutting.kinds import embedded_patterns, kind_of
from deepcrawl.results.text import hint_set

_STRONG_MARKS = r"[|·•→]"
_WEAK_MARKS = r"(?<!\S)[-–—/~](?!\S)|(?<!\d),(?!\S)|(?<=\d{4}),(?!\S)"
_AUTHORSHIP = table("results")["names_after"]
_LONGEST, _LONGEST_PHRASE = 160, 50


def pattern_of(texts: list[str], covered: bool) -> str:
    """A regular expression with a group for each value; "" when the texts are single values.

    `covered` texts are fragments of a line that is kept whole, so their loose ends may be cut.
    """
    texts = [text for text in texts[:50] if text]
    if not texts or fmean(map(len, texts)) > _LONGEST:
        return ""
    if fmean(kind_of(text) not in ("", "age") for text in texts) > 0.5:
        return ""
    for joints in _joints():
        cuts = Counter(tuple(joints.findall(text)) for text in texts)
        found, count = cuts.most_common(1)[0]
        if not found or count < 0.8 * len(texts):
            continue
        sample = next(text for text in texts if tuple(joints.findall(text)) == found)
        pieces = [piece.strip() for piece in joints.split(sample)]
        values = [piece for piece in pieces if piece]
        if not all(any(map(str.isalnum, value)) for value in values):
            continue
        firm = any(re.fullmatch(_STRONG_MARKS, joint) for joint in found)
        typed = any(kind_of(value) in ("date", "price") for value in values)
        named = not pieces[0] and (" " in found[0] or found[0].lower() in _AUTHORSHIP)
        if values and (firm or typed or (named and (covered or len(texts) > 1))):
            return _expression(pieces, found)
    for embedded in embedded_patterns() if fmean(map(len, texts)) < _LONGEST_PHRASE else ():
        if fmean(len(re.findall(embedded, text)) == 1 for text in texts) >= 0.8:
            return rf".*?({embedded}).*"
    return ""


def _expression(pieces: list[str], joints: tuple[str, ...]) -> str:
    expression = ""
    for piece, joint in zip(pieces, (*joints, ""), strict=True):
        edge = r"\b" if joint[:1].isalpha() else ""
        spaced = r"(?<!\S)" if joint in ("-", "/") else ""
        expression += ("(.+?)" if piece else "") + f" ?{spaced}{edge}{re.escape(joint)}{edge} ?"
    return expression


@cache
def _joints() -> list[re.Pattern[str]]:
    """Ways to cut, the finest first."""
    joiners = "|".join(map(re.escape, sorted(hint_set("joiners"), key=lambda j: (-len(j), j))))
    words = rf"(?<!\S)(?<!:\d\d )(?:{joiners})(?!\S)(?! \d\d?:\d\d)"
    marks = f"{_STRONG_MARKS}|{_WEAK_MARKS}"
    ends = rf"^(?:{joiners})(?!\S)|(?<!\S)(?<!:\d\d )(?:{joiners})$"
    sources = (
        f"{words}|{_STRONG_MARKS}|{_WEAK_MARKS.partition('|')[0]}",
        f"{words}|{marks}",
        f"{ends}|{_STRONG_MARKS}",
    )
    return [re.compile(source, re.I) for source in sources]
