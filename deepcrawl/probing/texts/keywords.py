"""Empties a database that can only be searched by words."""

import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_lowercase

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.region import Drain, Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Appetite, Walk, first_pages
from deepcrawl.probing.draining.caps import Fit, Gauge, Reading
from deepcrawl.probing.fields.axes import Content, Text
from deepcrawl.probing.fields.dates import locale_of
from deepcrawl.probing.fields.words import known, length_in, starters, wording
from deepcrawl.probing.model import Ending
from deepcrawl.probing.texts.matching import Matching, Mode
from deepcrawl.probing.texts.operators import Operators, OperatorTrial, length_of
from deepcrawl.probing.texts.vocabulary import Vocabulary, words_in
from deepcrawl.results.model import Answer, Row

_INITIALS = "saptcdmrbeiflgohnwukvjzyqx0123456789"  # the likeliest first
_HOPE_OF_INITIALS = 20
_LEAST_PATIENCE = 40
_DRY_PAGES = 3  # of one word, after which it has stopped paying
_DRY_PAGES_OF_MANY = 12
_USUAL_CAPS = (50, 100, 200, 250, 300)
_LANES = 3
_QUERIES_TO_FIND_A_PAIR = 20
_SMALL_WORD_PAGES = 2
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
    drain: Drain
    region: Region
    axis: Text
    matching: Matching
    _seen: set[int] = field(default_factory=set)
    _recent: deque[int] = field(default_factory=deque)  # new rows of the latest requests
    _blanks: Counter[str] = field(default_factory=Counter)  # a column's words that found nothing
    _searched: set[str] = field(default_factory=set)  # columns whose words have found rows
    _unfinished: list[list[str]] = field(default_factory=list)  # words known to have more rows
    _abandoned: list[str] = field(default_factory=list)
    _requests: int = 0
    _negates: bool = False  # it finds the rows that lack a word
    _operators: Operators = field(default_factory=Operators)
    _faults: dict[Gap, None] = field(default_factory=dict)

    async def run(self, opening: Walk) -> list[Gap]:
        self._words = self._first_words(opening)
        opener = "".join(dict(opening.query.values).get(self.axis.key, ()))
        self._unfinished += [[opener]] if opening.declined and opener.isalpha() else []
        if self.matching.mode is Mode.WORD_PREFIX and not self.matching.wildcard:
            self._take_starts(self.survey.least_length(self.axis), "")
        if self.matching.mode is not Mode.SUBSTRING and (pair := await self._two_small_words()):
            room = self.axis.fields[0].max_length
            self._operators = await OperatorTrial(pair, self._rows_of, room).run()
            if await self._emptied_by_negation(pair):
                return []
            await self._learn_truncation(pair)
        # Queries that run side by side cannot leave out each other's rows.
        lanes = 1 if self._operators.without else _LANES
        await self.survey.agenda.each(range(lanes), self._search_on, width=lanes)
        if self._negates and (emptied := list(self._words.cover(()))):
            rest = self._operators.phrase([self._operators.all_but(emptied[0])], emptied[1:])
            await self._ask(rest, None)
        await self.survey.agenda.each(self._abandoned, self._finish_word, width=_LANES)
        reason = f"{self.axis.label} can only be searched word by word, which proves nothing"
        return [Gap(reason, self._unseen()), *self._faults]

    async def _two_small_words(self) -> dict[str, set[int]] | None:
        """Two words with few rows, and none in common, by which to try the box's operators."""
        small: dict[str, set[int]] = {}
        for _ in range(_QUERIES_TO_FIND_A_PAIR):
            if (word := self._words.take_rare(small)) is None:
                if not await self._search_next():
                    break
                continue
            walk = await self._ask(word, first_pages(_SMALL_WORD_PAGES))
            if walk.declined:
                self._unfinished.append([word])
            elif self._note_end(walk, [word]):
                small[word] = set(walk.ids)
                own = {w: rows - self.survey.prober.pinned.ids for w, rows in small.items()}
                for other, rows in own.items():
                    if rows and own[word] and not rows & own[word]:
                        return {other: rows, word: own[word]}
        return None

    async def _emptied_by_negation(self, pair: dict[str, set[int]]) -> bool:
        """Every row has a word or has it not, and some sites will search for the second kind."""
        if not self._operators.without:
            return False
        (word, ones), (_, others) = pair.items()
        text, pinned = self._operators.all_but(word), self.survey.prober.pinned.ids
        walk = await self._ask(text, lambda walk: ones.isdisjoint(walk.ids), trial=True)
        if walk.declined or not ones.isdisjoint(walk.ids) or len(walk.ids) <= len(others):
            return False
        self._negates = True
        self._note_end(walk, [])
        if not self._seen <= {*ones, *walk.ids, *pinned}:
            return False
        if await self.drain(self.region.narrowed({self.axis.key: (text,)}, self.axis)):
            return False
        self.survey.proof = f"the rows with '{word}' and those without were paged to their ends"
        return True

    async def _learn_truncation(self, pair: dict[str, set[int]]) -> None:
        if self.matching.mode is not Mode.WHOLE:
            return
        word = next(iter(pair))
        for length in dict.fromkeys(max(n, self.survey.least_length(self.axis)) for n in (1, 3)):
            walk = await self._ask(f"{word[:length]}*", first_pages(1), trial=True)
            if walk.matches > len(pair[word]) and length < len(word):
                plain = await self._ask(word[:length], first_pages(1), trial=True)
                if not plain.mirrors(walk):
                    self._take_starts(length, "*")
                    break

    def _take_starts(self, length: int, wildcard: str) -> None:
        self._words.take_starts(length, wildcard)
        if length == 1:
            starts = [start + wildcard for start in _INITIALS]
            self._words.offer("the alphabet", starts, hope=_HOPE_OF_INITIALS, again=True)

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
        patience = max(_LEAST_PATIENCE, self._requests // 4) * (3 if tally and tally.short else 1)
        patience //= 2 if self._operators.either else 1
        while len(self._recent) > patience:
            self._recent.popleft()
        return len(self._recent) == patience and sum(self._recent) <= len(self._seen) / 2000

    async def _search_on(self, _lane: int) -> None:
        while await self._search_next():
            pass

    async def _search_next(self) -> bool:
        if self._done():
            return False
        if self._unfinished:
            # Their unseen rows come after the known ones, so dry pages mean nothing.
            await self._search(self._unfinished.pop(), to_the_end=True)
            self._recent.clear()
            return True
        if (taken := self._words.take(self._room())) is None:
            return False
        kind, words = taken
        walk = await self._search(words)
        self._words.paid(kind, sum(walk.fresh), len(walk.lengths) or 1)
        if walk.ids:
            self._searched.add(kind[0])
        elif kind[2] and kind[0] not in self._searched and not self._operators.without:
            self._blanks[kind[0]] += 1
            if self._blanks[kind[0]] >= _BLANKS_TO_FORGET:
                self._words.forget(kind[0])
        return True

    async def _search(self, words: list[str], *, to_the_end: bool = False) -> Walk:
        typed = [self.matching.typed(word, 0) for word in words]
        text = self._operators.phrase(typed, self._words.cover(words))
        held = self._words.known_rows(words) if text == self._operators.phrase(typed) else 0
        patience = _DRY_PAGES if len(words) == 1 else _DRY_PAGES_OF_MANY
        walk = await self._ask(text, None if to_the_end else _appetite(held, patience))
        too_much = walk.answer is Answer.TOO_MANY or bool(walk.ids)
        if walk.declined:
            self._abandoned.append(text)
        elif not self._note_end(walk, words) and too_much and len(words) > 1:
            self._unfinished += [words[::2], words[1::2]]
        return walk

    def _note_end(self, walk: Walk, words: list[str]) -> bool:
        """Whether the walk showed all the rows of its words."""
        if walk.ending is not Ending.LAST_PAGE or walk.broken_by or not walk.ids:
            return False
        if walk.said_capped or (walk.stated or 0) > len(walk.ids):
            self.gauge.learn_cap(walk, sure=False)
            return False
        if len(walk.ids) in _USUAL_CAPS or len(walk.ids) % 500 == 0:
            return False
        self._words.emptied(words)
        return True

    async def _finish_word(self, text: str) -> None:
        """A word that had stopped paying is read to its end if rows are known to be missing."""
        if self.region.tallies and self.region.tallies[-1].short and not self.region.moot:
            await self._ask(text, None)

    def _room(self) -> Callable[[str], bool]:
        """Takes words for as long as they fit in the box, and their rows under the cap."""
        operators = self._operators
        length = operators.longest // (2 if operators.without else 1) if operators.either else 0
        rows = self.gauge.cap or math.inf

        def fits(word: str) -> bool:
            nonlocal length, rows
            length -= length_of(operators.either + word)
            rows -= (self._words.frequency[word] + 1) * (1 if operators.without else 3)
            return length >= 0 and rows >= 0

        return fits

    async def _ask(self, text: str, appetite: Appetite | None, *, trial: bool = False) -> Walk:
        """A site may well fail on a trial of its syntax, and no row is lost by that."""
        asked = self.region.narrowed({self.axis.key: (text,)})
        reader = partial(self._read, text)
        walk = await self.survey.prober.ask(asked.settings, asked.marks, appetite, reader)
        self.gauge.note(self.region, walk)
        walk.rows = []
        self._requests += len(walk.lengths) or 1
        if trial:
            return walk
        self._recent.extend(walk.fresh or [0])
        if walk.answer is Answer.REJECTED and (least := length_in(walk.message)):
            self._words.least = least if least > len(text) else self._words.least
        elif walk.ending is Ending.FAILED:
            self._faults[Reading(walk, Fit.LOST).loss()] = None
        return walk

    async def _rows_of(self, text: str) -> set[int]:
        walk = await self._ask(text, first_pages(2 * _SMALL_WORD_PAGES), trial=True)
        return set(walk.ids)

    def _read(self, text: str, ids: Sequence[int], rows: Sequence[Row]) -> None:
        columns = self._columns()
        for row_id, row in zip(ids, rows, strict=False):
            if row_id not in self._seen:
                self._seen.add(row_id)
                self._words.read(row, columns, text)

    def _unseen(self) -> int:
        """The rows that the pace of the latest requests would still bring, were it to last."""
        if self.region.tallies and (short := self.region.tallies[-1].short) is not None:
            return short
        if self._words.has_emptied_starts(ascii_lowercase):
            return 0
        latest = list(self._recent)[-max(len(self._recent) // 3, 1) :] or [0]
        return round((sum(latest) + 0.25) / len(latest) * self._requests / 4)


def _appetite(held: int, patience: int) -> Appetite:
    """Pages on while new rows come, or while the total says that enough of them must."""

    def paying(walk: Walk) -> bool:
        if walk.stated is not None and held:
            due = walk.stated - held - sum(walk.fresh)
            pages_left = (walk.stated - len(walk.ids)) / walk.lengths[0]
            if due <= 0 or due >= pages_left / 2:
                return due > 0 or walk.fresh[-1] > 0
        return any(walk.fresh[-patience:]) or len(walk.lengths) < patience

    return paying
