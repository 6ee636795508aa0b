"""Trial values for the axes of a rung, and the styles in which to write their dates."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import chain, islice, zip_longest
from random import Random

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.draining.rulers import ruler_for
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.enumerating.picks import Draft, Picks
from deepcrawl.probing.fields import dates
from deepcrawl.probing.fields.axes import (
    Axis,
    Choice,
    Content,
    DateRange,
    Day,
    NumberRange,
    Style,
    Text,
)
from deepcrawl.probing.fields.wanted import Listed, rows_of
from deepcrawl.probing.fields.words import known
from deepcrawl.probing.opening.dateformat import unmistakable
from deepcrawl.probing.texts.keywords import seed_words
from deepcrawl.probing.texts.matching import WILDCARDS
from deepcrawl.schema.model import DataType


class Trials:
    def __init__(self, survey: Survey, picks: Picks) -> None:
        self._survey, self._picks = survey, picks

    def styles(self, axes: Sequence[Axis]) -> list[Style]:
        """Every way of writing the axes' dates that the form may want, the widest first."""
        space, style = self._survey.space, self._survey.style
        fields = [item for axis in axes for item in axis.fields]
        typed = any(f.data_type is DataType.DATE and dates.DateBox((f,)).free for f in fields)
        patterns = space.patterns if typed and not style.sure else [style.pattern]
        reaches: list[tuple[int | None, bool]] = [(None, False)]
        if any(isinstance(axis, DateRange) and axis.low and axis.high for axis in axes):
            reaches = [(None, True), *reaches, *((span, False) for span in periods.SPANS)]
        return [
            Style(pattern, style.sure, span, ahead, round_trip)
            for span, ahead in reaches
            for round_trip in self._trips([*axes, *space.settled])
            for pattern in patterns
        ]

    def _trips(self, axes: Sequence[Axis]) -> list[bool]:
        returns = [f for a in axes if isinstance(a, Day) and a.follower for f in a.follower.fields]
        if not returns:
            return [False]
        # A return date left at its default would soon lie before the departure.
        space = self._survey.space
        says_so = any(known("round_trip").equal(value) for _, value in space.form.hidden)
        stays = says_so or any(field.required or any(field.default) for field in returns)
        stays = stays and not space.one_way
        return [stays, not stays]

    async def draft(self, base: Settings, axes: Sequence[Axis], turn: int) -> Draft | None:
        """A query that sets all the axes, with other values at each turn."""
        draft, chance = Draft(base), Random(turn)
        several = sum(isinstance(axis, Choice | Text) for axis in axes) > 1
        for axis in axes:
            pick = chance.randrange(turn // 2 + 3) if turn and several else turn
            if (longer := await self._add(axis, draft, turn, pick)) is None:
                return None
            draft = longer
        return draft

    async def _add(self, axis: Axis, draft: Draft, turn: int, pick: int) -> Draft | None:
        if isinstance(axis, Listed):
            every = chain.from_iterable(rows_of(axis, run) for run in axis.runs)
            rows = list(islice(every, turn + 1))
            return await self._picks.wished(axis, rows[turn % len(rows)], draft) if rows else None
        if isinstance(axis, Day):
            return self._some_day(axis, turn, draft)
        if isinstance(axis, DateRange):
            return draft.plus(axis, "", self._some_period(axis, turn))
        if isinstance(axis, NumberRange):
            return draft.plus(axis, "", ruler_for(self._survey, axis, draft.settings).everything())
        if isinstance(axis, Text) and axis.content is not Content.VALUE:
            terms = self._terms(axis)[turn : turn + 1]
            return draft.plus(axis, terms[0], {axis.key: (terms[0],)}) if terms else None
        drafts = await self._picks.of(axis, draft, enough=pick + 1 + len(draft.chosen))
        return drafts[pick % len(drafts)] if drafts else None

    def _terms(self, axis: Text) -> list[str]:
        """What to try in a box: wildcards, the starts of names, then words from every source."""
        least = self._survey.least_length(axis)
        wild = [mark * least for mark in WILDCARDS if axis not in self._survey.blank_hides]
        if axis.content is Content.CODE:
            return [*wild, *axis.values]
        *sources, last_resort = seed_words(self._survey, axis).values()
        mixed = [*(word for turn in zip_longest(*sources) for word in turn), *last_resort]
        words = [word for word in mixed if word and len(word) >= least]
        first, *starts = (name[:least] for name in ("smith", "martin", "anderson"))
        if axis.content is Content.NAME:
            # The first start comes again, as a refusal of it may have taught the least length.
            return [*wild, first, *starts, first, *(first + mark for mark in WILDCARDS), *words]
        return [*wild, *words[:2], starts[1], *words[2:]]

    def _some_day(self, axis: Day, turn: int, draft: Draft) -> Draft | None:
        days = list(islice(periods.days_of(axis, self._survey.scope), 31))
        if days and axis.box.free and self._mistakable:
            beyond = unmistakable(days[0], 1 if axis.future else -1)
            days = [day for day in days if day.day > 12] or [beyond]
        drafts = list(self._picks.dated(axis, days, draft))
        # Today is often too late to book.
        return drafts[(turn + axis.future) % len(drafts)] if drafts else None

    @property
    def _mistakable(self) -> bool:
        return not self._survey.style.sure and dates.ambiguous(self._survey.style.pattern)

    def _some_period(self, axis: DateRange, turn: int) -> Settings:
        style = self._survey.style
        since, until = periods.whole_period(axis, self._survey.scope, style)
        if style.span is not None:
            until = max(until - timedelta(turn * (style.span + 1)), since)
            since = max(until - timedelta(style.span), since)
        if self._mistakable:
            last = unmistakable(until, -1)
            first = unmistakable(since, 1)
            since, until = first if first <= last else last - (until - since), last
        return periods.range_settings(axis, since, until, style)
