"""The number of matches that a page states."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from deepcrawl.lexicon import table
from deepcrawl.results.model import Total

_DIGITS = r"(?:\d{1,3}(?:[,.' ’]\d{3})+|\d{1,12})(?![.,]?\d)"
_NUMBER = rf"(?<![\w.,$€£-]){_DIGITS}"
_LONGEST = 250
_NOT_A_TOTAL = table("results_notices")["totals"]["not_a_total"]
_HAS_OF = re.compile(r"\d.*[^\d,. ].*\d")
_DIGIT = re.compile(r"\d")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|„[^“]*“')


@dataclass(frozen=True)
class Count:
    total: int
    exact: bool
    strength: int  # 3 with a range, 2 beside a word such as "results", 1 beside any noun
    shown: int | None = None  # the rows on this page, by the stated range


def stated(lines: Iterable[str]) -> list[Count]:
    return [count for line in lines if (count := count_in(line))]


def total_of(counts: list[Count], rows: int) -> Total | None:
    """The best supported count. Where the page disagrees with itself, it is not exact."""
    possible = [count for count in counts if count.total >= rows or not count.exact]
    if not possible:
        return None
    best = max(possible, key=lambda count: (count.strength, count.shown == rows))
    rivals = {count.total for count in possible if count.strength == best.strength}
    if len(rivals) > 1 and best.strength == 1:
        return None
    return Total(best.total, best.exact and len(rivals) == 1)


@lru_cache(maxsize=4096)
def count_in(line: str) -> Count | None:
    if len(line) > _LONGEST or not _DIGIT.search(line):
        return None
    text = _QUOTED.sub("“”", line.lower())
    for strength, pattern in _patterns():
        for match in pattern.finditer(text):
            found = match.groupdict()
            before, after = text[: match.start()], text[match.end() :]
            if _word("page", r"(?:^|\W)(?:{})\W*$").search(before) and not found.get("last"):
                continue
            if _word("page", r"\s*(?:per |a |/ ?|pro |par |por )?(?:{})\b(?! \d)").match(after):
                continue
            if re.search(rf"\b(?:{_NOT_A_TOTAL}) $", before) and not _HAS_OF.search(match[0]):
                continue
            if " " in found["total"] and re.search(r"\d $", text[: match.start("total")]):
                continue  # "1 2 131 results": page numbers run into the count
            total = _integer(found["total"])
            shown = None
            if found.get("last"):
                first, last = _integer(found["first"]), _integer(found["last"])
                if first > last + 1 or (first > total + 1 and not found["about"]):
                    continue
                shown = min(last, total) - max(first, 1) + 1
            return Count(total, not (found["about"] or found["plus"]), strength, shown)
    return None


def _integer(text: str) -> int:
    return int("".join(filter(str.isdecimal, text)))


@cache
def _word(name: str, form: str) -> re.Pattern[str]:
    return re.compile(form.format(table("results_notices")["totals"][name]))


@cache
def _patterns() -> list[tuple[int, re.Pattern[str]]]:
    w = table("results_notices")["totals"]
    hedge = rf"(?:(?:{w['exactly']}) )?(?P<about>(?:{w['about']}) ?)?"
    total = rf"{hedge}(?P<total>{_NUMBER})(?P<plus> ?\+)?"
    span = rf"(?P<first>{_NUMBER}) ?(?:{w['to']}) ?(?P<last>{_DIGITS})"
    noun = r"(?:[^\W\d]+ )"
    of, things, found = (f"(?:{w[name]})" for name in ("of", "things", "found"))
    plural = rf"(?!{w['page']})[^\W\d]{{3,}}s"
    showing = r"(?:showing|displaying|viewing) (?:the )?(?:first |top )?"
    caption = rf"^(?:\w+ ){{0,2}}(?:{w['total']})(?: {things}| found)? ?[:(] ?"
    sources = [
        (3, rf"{span} {noun}{{0,2}}?\(?{of} {total}"),
        (3, rf"{span} \({total} (?:in )?total\b"),
        (2, rf"{showing}{_NUMBER} {noun}?{of} {total}"),
        (2, rf"{_NUMBER} (?:out of|of|von|sur) {total} {things}\b"),
        (2, rf"{total} {noun}?{things}\b"),
        (2, rf"{total} {noun}{{0,3}}?{found}\b"),
        (2, rf"\b{found}:? {total}(?![:/%-])"),
        (2, rf"{caption}{total}\)?(?:$|[ .] ?[^\W\d]{{4}}|\.$)"),
        (2, rf"(?:共|全|約|约|총) ?{total.replace(_NUMBER, _DIGITS)} ?(?:件|条|個|个|건)"),
        (1, rf"^{total} (?:in )?total\.?$"),
        (1, rf"^(?:there are )?{total} {plural}(?: (?:for|from|in|on|where) .*|\.)?$"),
    ]
    return [(strength, re.compile(source)) for strength, source in sources]
