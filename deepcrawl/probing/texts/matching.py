"""Learns how a text box matches, from what short terms bring back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import product

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.region import Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk, first_pages
from deepcrawl.probing.fields.axes import Content, Text
from deepcrawl.probing.fields.words import length_in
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


_TESTS: list[tuple[Mode, Callable[[str, str], bool]]] = [
    (Mode.PREFIX, lambda term, cell: cell.startswith(term)),
    (Mode.WORD_PREFIX, lambda term, cell: f" {term}" in f" {cell}"),
    (Mode.SUBSTRING, lambda term, cell: term in cell),
]


def classify(term: str, rows: Sequence[Row], columns: Sequence[str]) -> Matching | None:
    """How a term must have matched the rows. None if it may have done so as a whole word."""
    term = fold(term)
    cells = {column: [fold(row.get(column, "")) for row in rows] for column in columns}
    joined = [" ".join(parts) for parts in zip(*cells.values(), strict=True)]
    most = 0.7 * len(rows)
    if not term or not joined or sum(term in text.split() for text in joined) > most:
        return None
    nearly_all = len(rows) - min(len(rows) // 5, 3)
    for mode, holds in _TESTS:
        for column in columns:
            if sum(holds(term, cell) for cell in cells[column]) >= nearly_all:
                return Matching(mode, column)
    anywhere = (m for m, holds in _TESTS[1:] if sum(holds(term, text) for text in joined) > most)
    return next(map(Matching, anywhere), None)


@dataclass
class MatchingTrial:
    survey: Survey
    region: Region
    axis: Text
    walk: Walk  # of a query with rows, with or without a term in the box

    async def run(self) -> Matching:
        held = "".join(dict(self.walk.query.values).get(self.axis.key, ()))
        words = self._witnesses(held)
        found = classify(held, self.walk.rows, self._columns) if len(held) <= 4 else None
        if found:
            found = replace(found, wildcard=held[-1] if held[-1] in WILDCARDS else "")
        wildcards = ("",) if self.axis.content is Content.WORDS else ("", *WILDCARDS)
        for word, wildcard in product(words or [fold(held) or "mar"], wildcards):
            found = found or await self._try_start(word, wildcard)
        if found is None:
            return Matching(Mode.WHOLE)
        if words and found.mode is not Mode.SUBSTRING and not found.wildcard:
            # Sorted by name, the first rows of a match anywhere all start with the term.
            inner = words[0][1 : 1 + max(self._least, 2)]
            within = classify(inner, (await self._peek(inner)).rows, self._columns)
            found = within if within and within.mode is Mode.SUBSTRING else found
        if words and self._least > 1 and found.mode is not Mode.SUBSTRING:
            for filler in WILDCARDS:
                if (await self._peek(words[0][0].ljust(self._least, filler))).productive:
                    return replace(found, padding=filler)
        return found

    @property
    def _least(self) -> int:
        return self.survey.least_length(self.axis)

    @property
    def _columns(self) -> list[str]:
        prober = self.survey.prober
        return list(dict.fromkeys([*prober.columns_like(self.axis.label), *prober.text_columns()]))

    async def _peek(self, term: str) -> Walk:
        settings = self.region.settings | {self.axis.key: (term,)}
        walk = await self.survey.prober.ask(settings, self.region.marks, first_pages(1))
        if walk.answer is Answer.REJECTED and (least := length_in(walk.message)):
            self.survey.shortest[self.axis.key] = least
        return walk

    async def _try_start(self, word: str, wildcard: str) -> Matching | None:
        """Asks for the shortest start of the word that the site answers with rows."""
        length = max(self._least, 2)
        while True:
            walk = await self._peek(word[:length] + wildcard)
            too_wide = walk.answer is Answer.TOO_MANY and length + 1 < len(word)
            if not too_wide and self._least <= length:
                break
            length = max(length + 1, self._least)
        if walk.answer is Answer.TOO_MANY:
            return Matching(Mode.PREFIX, wildcard=wildcard)
        ignored = walk is not self.walk and walk.mirrors(self.walk) and len(walk.ids) >= 10
        found = classify(word[:length], walk.rows, self._columns)
        if found is None or (ignored and found.mode is Mode.SUBSTRING):
            return None
        return replace(found, wildcard=wildcard)

    def _witnesses(self, held: str) -> list[str]:
        """Words that open a cell of the columns which the box is likeliest to search."""
        rows, term = self.walk.rows or self.survey.prober.sample, fold(held)
        holding = [
            column
            for column in self._columns
            if term and 2 * sum(term in fold(row.get(column, "")) for row in rows) > len(rows)
        ]
        words = []
        for column in holding or self._columns:
            firsts = Counter(word for row in rows for word in fold(row.get(column, "")).split()[:1])
            usable = [word for word in firsts if len(word) > max(self._least, 2) and word.isalpha()]
            words += sorted(usable, key=lambda word: (len(word) < 5, -firsts[word]))[:1]
        return list(dict.fromkeys(words))[: 2 if holding else 3]
