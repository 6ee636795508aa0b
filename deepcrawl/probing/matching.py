"""Learns how a text box matches, from what short terms bring back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from deepcrawl.lexicon import fold
from deepcrawl.probing.axes import Content, Text
from deepcrawl.probing.region import Region
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.walk import Walk, first_pages
from deepcrawl.probing.words import closest, length_in
from deepcrawl.results.model import Answer, Row

WILDCARDS = ("*", "%")


class Mode(Enum):
    PREFIX = auto()  # the start of a cell
    WORD_PREFIX = auto()  # the start of any of its words
    SUBSTRING = auto()
    WHOLE = auto()  # whole words, or whole values


@dataclass(frozen=True, slots=True)
class Matching:
    mode: Mode
    column: str | None = None
    wildcard: str = ""  # what has to follow a prefix
    padding: str = ""  # what makes up the least length

    def typed(self, term: str, least: int) -> str:
        text = term + self.wildcard
        return text + self.padding * (least - len(text))


def classify(term: str, rows: Sequence[Row], columns: Sequence[str]) -> Matching | None:
    """How a term that is no whole word of the rows must have matched them."""
    term = fold(term)
    cells = {column: [fold(row.get(column, "")) for row in rows] for column in columns}
    most = 0.7 * len(rows)
    if (
        not rows
        or sum(any(term in c[n].split() for c in cells.values()) for n in range(len(rows))) > most
    ):
        return None
    tests = [
        (Mode.PREFIX, lambda cell: cell.startswith(term)),
        (Mode.WORD_PREFIX, lambda cell: f" {term}" in f" {cell}"),
        (Mode.SUBSTRING, lambda cell: term in cell),
    ]
    for mode, holds in tests:
        for column in columns:
            if sum(map(holds, cells[column])) >= len(rows) - min(len(rows) // 5, 3):
                return Matching(mode, column)
    joined = [" ".join(parts) for parts in zip(*cells.values(), strict=True)]
    return next((Matching(m) for m, holds in tests[1:] if sum(map(holds, joined)) > most), None)


async def learn_matching(survey: Survey, region: Region, axis: Text, walk: Walk) -> Matching:
    prober = survey.prober

    async def peek(term: str) -> Walk:
        asked = await prober.ask(
            region.settings | {axis.key: (term,)}, region.marks, first_pages(1)
        )
        if asked.answer is Answer.REJECTED and (least := length_in(asked.message)):
            survey.shortest[axis.key] = least
        return asked

    def columns() -> list[str]:
        every = prober.text_columns()
        return list(dict.fromkeys([*closest(axis.label, every), *every]))

    held = "".join(dict(walk.query.values).get(axis.key, ()))
    words = _witnesses(walk.rows or prober.sample, columns(), held)
    for word in words or [held.strip("*%") or "mar"]:
        for wildcard in ("",) if axis.content is Content.WORDS else ("", *WILDCARDS):
            least = survey.least_length(axis)
            asked = await peek((term := word[: max(least, 2)]) + wildcard)
            if survey.least_length(axis) > least:
                asked = await peek((term := word[: survey.least_length(axis)]) + wildcard)
            for letter in word[len(term) : -1] if asked.answer is Answer.TOO_MANY else "":
                if (asked := await peek((term := term + letter) + wildcard)).ids:
                    break
            found = classify(term, asked.rows, columns())
            if found is None and asked.answer is Answer.TOO_MANY:
                found = Matching(Mode.PREFIX)
            if found is None or (asked.mirrors(walk) and fold(held) != fold(term)):
                continue
            mode, padding = found.mode, ""
            if mode is not Mode.SUBSTRING and len(word) > len(term) and not wildcard:
                inner = await peek(word[1 : 1 + len(term)])
                within = classify(word[1 : 1 + len(term)], inner.rows, columns())
                mode = Mode.SUBSTRING if within and within.mode is Mode.SUBSTRING else mode
            for filler in WILDCARDS if survey.least_length(axis) > 1 else ():
                if (await peek(word[0].ljust(survey.least_length(axis), filler))).productive:
                    padding = filler
                    break
            return Matching(mode, found.column, wildcard, padding)
    return Matching(Mode.WHOLE)


def _witnesses(rows: Sequence[Row], columns: Sequence[str], held: str) -> list[str]:
    """Long words that open a cell of the columns which the box is likeliest to search."""
    term = fold(held)
    searched = [c for c in columns if term and any(term in fold(row.get(c, "")) for row in rows)]
    words = []
    for column in searched or columns:
        firsts = (word for row in rows for word in fold(row.get(column, "")).split()[:1])
        common = Counter(w for w in firsts if len(w) >= 5 and w.isalpha()).most_common(1)
        words += [word for word, _ in common]
    return list(dict.fromkeys(words))[: 2 if searched else 3]
