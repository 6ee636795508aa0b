"""Empties a database that can only be searched by words."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from deepcrawl.probing.axes import Content, Text
from deepcrawl.probing.caps import Fit, Gauge, Reading
from deepcrawl.probing.dates import locale_of
from deepcrawl.probing.matching import Matching, Mode
from deepcrawl.probing.model import Ending
from deepcrawl.probing.region import Gap, Region
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.vocabulary import Vocabulary, words_in
from deepcrawl.probing.walk import Appetite, Walk, first_pages
from deepcrawl.probing.words import length_in, starters
from deepcrawl.results.model import Answer, Row

_WORDS_A_QUERY = 24
_LONGEST_QUERY = 480
_LEAST_PATIENCE = 40
_LANES = 3
_BLANKS_TO_FORGET = 3


def seed_words(survey: Survey, axis: Text) -> dict[str, list[str]]:
    """Words to start from, by source, the likeliest source first."""
    profile = survey.profile.keywords if survey.profile else ()
    on_page = Counter(word for word in words_in(survey.page_text) if len(word) > 3)
    general = "names" if axis.content is Content.NAME else "words"
    countries = locale_of(survey.language).territories
    return {
        "the field": [value.lower() for value in (*axis.values, *profile)],
        "the language": starters(general, survey.language),
        "the page": [word for word, _ in on_page.most_common(200) if word.isalpha()],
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
    _sightings: Counter[int] = field(default_factory=Counter)
    _emptied: dict[str, Walk] = field(default_factory=dict)  # by the words read to their end
    _recent: deque[int] = field(default_factory=deque)  # new rows of the latest requests
    _blanks: Counter[str] = field(
        default_factory=Counter
    )  # by column: its words that found nothing
    _requests: int = 0
    _either: str | None = None  # what joins words of which any may match
    _without: str | None = None  # what marks a word that must not
    _gaps: dict[Gap, None] = field(default_factory=dict)

    async def run(self, opening: Walk) -> list[Gap]:
        survey, substring = self.survey, self.matching.mode is Mode.SUBSTRING
        least = max(survey.least_length(self.axis), 1 if substring else 2)
        self._words = Vocabulary(least, fragments=substring)
        for row in opening.rows or survey.prober.sample:
            self._words.read(row, self._columns())
        for hope, (source, words) in zip(
            (4, 1, 1, 1), seed_words(survey, self.axis).items(), strict=True
        ):
            self._words.offer(source, words, hope)
        self._words.offer("the alphabet", ascii_lowercase if substring else (), 4)
        for round_ in range(3):
            for _ in range(3 + 4 * round_):
                await self._search_next()
            if self._either is None and not substring and not self._done():
                await self._learn_operators()
        await survey.agenda.each(range(_LANES), self._search_on, width=_LANES)
        reason = f"{self.axis.label} can only be searched word by word, which proves nothing"
        return [Gap(reason, self._unseen()), *self._gaps]

    def _columns(self) -> list[str]:
        return [self.matching.column] if self.matching.column else self.survey.prober.text_columns()

    def _done(self) -> bool:
        if self.region.moot or any(tally.met for tally in self.region.tallies[-1:]):
            return True
        patience = max(_LEAST_PATIENCE, self._requests // 5) // (2 if self._without else 1)
        if self.region.tallies and self.region.tallies[-1].short:
            patience *= 3
        while len(self._recent) > patience:
            self._recent.popleft()
        return len(self._recent) == patience and sum(self._recent) <= len(self._sightings) / 2000

    async def _search_on(self, _lane: int) -> None:
        while await self._search_next():
            pass

    async def _search_next(self) -> bool:
        if self._done() or not (taken := self._words.take(self._batch_size)):
            return False
        kind, words = taken
        text = self._phrase(words)
        seen = len(self._sightings)
        walk = await self._ask(text, self._appetite(words, plain=text == words[0]))
        self._words.paid(
            kind, min(sum(walk.fresh), len(self._sightings) - seen), len(walk.lengths) or 1
        )
        if kind[1] and text == (self._either or " ").join(words):
            self._blanks[kind[0]] = (
                self._blanks[kind[0]] + 1 if walk.answer is Answer.NONE else -(10**9)
            )
            if self._blanks[kind[0]] >= _BLANKS_TO_FORGET:
                self._words.forget(kind[0])
        if walk.ending is Ending.LAST_PAGE and walk.ids and not walk.declined:
            capped = walk.said_capped or (walk.stated or 0) > len(walk.ids)
            if capped:
                self.gauge.learn_cap(walk, sure=False)
            elif len(words) > 1 or not self.gauge.is_round(walk):
                self._emptied |= dict.fromkeys(words, walk)
        return True

    def _batch_size(self, magnitude: int) -> int:
        if self._either is None:
            return 1
        # The words' rows together must fit under the cap.
        room = (self.gauge.cap or 10**9) // (2**magnitude * (1 if self._without else 4))
        return max(min(room, _WORDS_A_QUERY), 1)

    def _phrase(self, words: list[str]) -> str:
        if self._either is None:
            return self.matching.typed(words[0], 0)
        text = self._either.join(words)
        longest = min(self.axis.fields[0].max_length or _LONGEST_QUERY, _LONGEST_QUERY)
        frequent = sorted(self._emptied, key=lambda word: -self._words.frequency[word])
        for word in frequent if self._without else ():
            if len(longer := f"{text}{self._without}{word}") > longest:
                break
            text = longer
        return text

    async def _ask(self, text: str, appetite: Appetite) -> Walk:
        asked, prober = self.region.narrowed({self.axis.key: (text,)}), self.survey.prober
        walk = await prober.ask(asked.settings, asked.marks, appetite, self._read)
        self.gauge.note(self.region, walk)
        walk.rows = []
        self._requests += len(walk.lengths) or 1
        self._recent.extend(walk.fresh or [0])
        if walk.answer is Answer.REJECTED and (least := length_in(walk.message)):
            self._words.least = least
        elif walk.ending is Ending.FAILED:
            self._gaps[Reading(walk, Fit.LOST).loss()] = None
        return walk

    def _read(self, ids: Sequence[int], rows: Sequence[Row]) -> None:
        columns = self._columns()
        for row_id, row in zip(ids, rows, strict=False):
            self._sightings[row_id] += 1
            if self._sightings[row_id] == 1:
                self._words.read(row, columns)

    def _appetite(self, words: list[str], *, plain: bool) -> Appetite:
        """Pages on while new rows come, or while the total says that enough of them must."""
        known = self._words.frequency[words[0]] if plain else None

        def paying(walk: Walk) -> bool:
            pages = len(walk.lengths)
            if walk.stated is not None and known is not None:
                due = walk.stated - known - sum(walk.fresh)
                pages_left = (walk.stated - len(walk.ids)) / walk.lengths[0]
                if due <= 0 or due >= pages_left / 2:
                    return due > 0 or walk.fresh[-1] > 0
            return any(walk.fresh[-3:]) or pages < (2 if plain else 4)

        return paying

    async def _learn_operators(self) -> None:
        """Tries the usual ways to say 'or' and 'not' on two words whose rows are known."""
        small = sorted(self._emptied.items(), key=lambda item: len(item[1].ids))
        pairs = [(a, b) for a in small for b in small if not set(a[1].ids) & set(b[1].ids)]
        if not pairs:
            return
        (first, first_walk), (second, second_walk) = pairs[0]
        ones, others = set(first_walk.ids), set(second_walk.ids)
        whole = first_pages(len(first_walk.lengths) + len(second_walk.lengths) + 1)
        if len(first_walk.lengths) + len(second_walk.lengths) > 6:
            return
        for either in (" ", " OR "):
            if set((await self._ask(f"{first}{either}{second}", whole)).ids) == ones | others:
                self._either = either
                break
        else:
            return
        for without in (" -", " NOT "):
            text = f"{first}{self._either}{second}{without}{second}"
            if set((await self._ask(text, whole)).ids) == ones:
                self._without = without
                return

    def _unseen(self) -> int:
        """The rows that the pace of the latest requests would still bring, were it to last."""
        if self.region.tallies and (short := self.region.tallies[-1].short) is not None:
            return short
        return round(sum(self._recent) / max(len(self._recent), 1) * self._requests)
