"""Empties a database that can only be searched by words."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from string import ascii_lowercase

from deepcrawl.lexicon import fold
from deepcrawl.probing.axes import Content, Text
from deepcrawl.probing.caps import Fit, Gauge, Reading
from deepcrawl.probing.dates import locale_of
from deepcrawl.probing.matching import Matching, Mode
from deepcrawl.probing.model import Ending
from deepcrawl.probing.operators import Operators, learn_operators
from deepcrawl.probing.region import Gap, Region
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.vocabulary import Kind, Vocabulary, words_in
from deepcrawl.probing.walk import Appetite, Walk, first_pages
from deepcrawl.probing.words import known, length_in, starters, wording
from deepcrawl.results.model import Answer, Row

_WORDS_A_QUERY = 24
_LONGEST_QUERY = 480
_LEAST_PATIENCE = 40
_LANES = 3
_QUERIES_TO_LEARN_OPERATORS = 40
_SMALL_WORD_PAGES = 3
_BLANKS_TO_FORGET = 3


def seed_words(survey: Survey, axis: Text) -> dict[str, list[str]]:
    """Words to start from, by source, the likeliest source first."""
    profile = survey.profile.keywords if survey.profile else ()
    on_page = Counter(word for word in words_in(survey.page_text) if len(word) > 3)
    fields = fold(" ".join(map(wording, survey.space.form.fields))).split()
    telling = (
        w for w, _ in on_page.most_common(200) if w not in fields and not known("filler").equal(w)
    )
    general = "names" if axis.content is Content.NAME else "words"
    countries = locale_of(survey.language).territories
    return {
        "the field": [value.lower() for value in (*axis.values, *profile)],
        "the language": starters(general, survey.language),
        "the page": [word for word in telling if word.isalpha()],
        "the world": [
            max(words_in(name), key=len) for code, name in countries.items() if code.isalpha()
        ],
    }


@dataclass
class KeywordSearch:
    survey: Survey
    gauge: Gauge
    region: Region
    axis: Text
    matching: Matching
    _seen: set[int] = field(default_factory=set)
    _emptied: dict[str, Walk] = field(default_factory=dict)  # by the words read to their end
    _recent: deque[int] = field(default_factory=deque)  # new rows of the latest requests
    _blanks: Counter[str] = field(default_factory=Counter)  # a column's words that found nothing
    _searched: set[str] = field(default_factory=set)  # columns whose words have found rows
    _halves: list[tuple[Kind, list[str]]] = field(default_factory=list)  # of capped queries
    _abandoned: list[str] = field(default_factory=list)
    _requests: int = 0
    _operators: Operators | None = None
    _faults: dict[Gap, None] = field(default_factory=dict)

    async def run(self, opening: Walk) -> list[Gap]:
        self._words = self._first_words(opening)
        undecided = self.matching.mode is not Mode.SUBSTRING
        for _ in range(_QUERIES_TO_LEARN_OPERATORS):
            if undecided and (pair := self._two_small_words()):
                self._operators, undecided = await learn_operators(pair, self._rows_of), False
            if not undecided or not await self._search_next():
                break
        await self.survey.agenda.each(range(_LANES), self._search_on, width=_LANES)
        await self.survey.agenda.each(self._abandoned, self._finish_word, width=_LANES)
        reason = f"{self.axis.label} can only be searched word by word, which proves nothing"
        return [Gap(reason, self._unseen()), *self._faults]

    def _first_words(self, opening: Walk) -> Vocabulary:
        substring = self.matching.mode is Mode.SUBSTRING
        least = max(self.survey.least_length(self.axis), 1 if substring else 2)
        words = Vocabulary(least, fragments=substring)
        for row in opening.rows or self.survey.prober.sample:
            words.read(row, self._columns())
        for source, seeds in seed_words(self.survey, self.axis).items():
            words.offer(source, seeds, hope=4 if source == "the field" else 1)
        words.offer("the alphabet", ascii_lowercase if substring else (), hope=4)
        return words

    def _columns(self) -> list[str]:
        return [self.matching.column] if self.matching.column else self.survey.prober.text_columns()

    def _done(self) -> bool:
        """Whether the total is reached, or the latest requests put the unseen rows near zero."""
        tally = self.region.tallies[-1] if self.region.tallies else None
        if self.region.moot or (tally and tally.met):
            return True
        patience = max(_LEAST_PATIENCE, self._requests // 5) * (3 if tally and tally.short else 1)
        patience //= 2 if self._operators else 1
        while len(self._recent) > patience:
            self._recent.popleft()
        return len(self._recent) == patience and sum(self._recent) <= len(self._seen) / 2000

    async def _search_on(self, _lane: int) -> None:
        while await self._search_next():
            pass

    async def _search_next(self) -> bool:
        if self._done():
            return False
        taken = self._halves.pop() if self._halves else self._words.take(self._batch_size)
        if taken is None:
            return False
        kind, words = taken
        text = plain = self.matching.typed(words[0], 0)
        if operators := self._operators:
            longest = min(self.axis.fields[0].max_length or _LONGEST_QUERY, _LONGEST_QUERY)
            text = operators.phrase(words, self._words.cover(self._emptied), longest)
        walk = await self._ask(text, self._appetite(words[0] if text == plain else None))
        self._words.paid(kind, sum(walk.fresh), len(walk.lengths) or 1)
        if walk.declined and text == plain:
            self._abandoned.append(text)
        if walk.ids:
            self._searched.add(kind[0])
        elif kind[1] and text == plain and kind[0] not in self._searched:
            self._blanks[kind[0]] += 1
            if self._blanks[kind[0]] >= _BLANKS_TO_FORGET:
                self._words.forget(kind[0])
        if walk.ending is Ending.LAST_PAGE and walk.ids:
            if walk.said_capped or (walk.stated or 0) > len(walk.ids):
                self.gauge.learn_cap(walk, sure=False)
                if len(words) > 1:
                    self._halves += [(kind, words[::2]), (kind, words[1::2])]
            elif not self._may_be_cut(walk):
                self._emptied |= dict.fromkeys(words, walk)
        return True

    async def _finish_word(self, text: str) -> None:
        """A word that had stopped paying is read to its end if rows are known to be missing."""
        if self.region.tallies and self.region.tallies[-1].short and not self.region.moot:
            await self._ask(text, None)

    def _may_be_cut(self, walk: Walk) -> bool:
        return self.gauge.is_round(walk) and len(walk.ids) % 50 == 0

    def _batch_size(self, magnitude: int) -> int:
        if self._operators is None:
            return 1
        # The words' rows together must fit under the cap, and the words in the box.
        rows_each = 2**magnitude * (1 if self._operators.without else 4)
        room = (self.axis.fields[0].max_length or _LONGEST_QUERY) // 16
        return max(min((self.gauge.cap or 10**9) // rows_each, room, _WORDS_A_QUERY), 1)

    async def _ask(self, text: str, appetite: Appetite | None) -> Walk:
        asked = self.region.narrowed({self.axis.key: (text,)})
        walk = await self.survey.prober.ask(asked.settings, asked.marks, appetite, self._read)
        self.gauge.note(self.region, walk)
        walk.rows = []
        self._requests += len(walk.lengths) or 1
        self._recent.extend(walk.fresh or [0])
        if walk.answer is Answer.REJECTED and (least := length_in(walk.message)):
            self._words.least = least
        elif walk.ending is Ending.FAILED:
            self._faults[Reading(walk, Fit.LOST).loss()] = None
        return walk

    async def _rows_of(self, text: str) -> set[int]:
        walk = await self._ask(text, first_pages(2 * _SMALL_WORD_PAGES + 1))
        return set(walk.ids) - self.survey.prober.pinned.ids

    def _read(self, ids: Sequence[int], rows: Sequence[Row]) -> None:
        columns = self._columns()
        for row_id, row in zip(ids, rows, strict=False):
            if row_id not in self._seen:
                self._seen.add(row_id)
                self._words.read(row, columns)

    def _appetite(self, word: str | None) -> Appetite:
        """Pages on while new rows come, or while the total says that enough of them must."""
        held = self._words.frequency[word] if word else None

        def paying(walk: Walk) -> bool:
            if walk.stated is not None and held is not None:
                due = walk.stated - held - sum(walk.fresh)
                pages_left = (walk.stated - len(walk.ids)) / walk.lengths[0]
                if due <= 0 or due >= pages_left / 2:
                    return due > 0 or walk.fresh[-1] > 0
            return any(walk.fresh[-3:]) or len(walk.lengths) < (2 if word else 4)

        return paying

    def _two_small_words(self) -> dict[str, set[int]] | None:
        small = [
            (word, set(walk.ids) - self.survey.prober.pinned.ids)
            for word, walk in self._emptied.items()
            if len(walk.lengths) <= _SMALL_WORD_PAGES
        ]
        small.sort(key=lambda item: len(item[1]))
        pairs = (dict(pair) for pair in combinations(small, 2) if not pair[0][1] & pair[1][1])
        return next(pairs, None)

    def _unseen(self) -> int:
        """The rows that the pace of the latest requests would still bring, were it to last."""
        if self.region.tallies and (short := self.region.tallies[-1].short) is not None:
            return short
        return round((sum(self._recent) + 0.5) / max(len(self._recent), 1) * self._requests / 2)
