"""Finds out what a checkbox, or a list with no 'any', does to the rows."""

from collections.abc import Sequence
from enum import Enum, auto

from deepcrawl.probing.asking.pinned import MOST_PINNED
from deepcrawl.probing.asking.prober import Marks, Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Gauge
from deepcrawl.probing.fields.axes import Choice
from deepcrawl.results.model import Answer

_ALTERNATIVES = 5


class Effect(Enum):
    NONE = auto()
    NARROWS = auto()
    WIDENS = auto()
    DIFFERS = auto()


def _skips(rows: Sequence[int], among: Sequence[int]) -> bool:
    """Whether the rows come in the others' order, with some of those left out."""
    remaining = iter(among)
    return rows != among[: len(rows)] and all(row in remaining for row in rows)


class Switches:
    def __init__(self, survey: Survey, gauge: Gauge) -> None:
        self._survey, self._gauge = survey, gauge
        self.overlapping: set[Choice] = set()  # one option showed only rows of another

    async def effect(self, base: Walk, change: Settings) -> Effect:
        """How the changed query's rows relate to those of `base`, from as few pages as tell."""
        known, pinned = set(base.ids), self._survey.prober.pinned.ids

        def undecided(other: Walk) -> bool:
            if not known.issuperset(other.ids):
                return other.stated is None and not other.said_capped
            # Rows that a checkbox adds may come last, so only a skipped row ends the comparison.
            return not _skips(other.ids, base.ids) and (other.stated is None or base.stated is None)

        settings = dict(base.query.values) | change
        other = await self._survey.prober.ask(settings, Marks.of(base.query), undecided)
        if not other.productive:
            return Effect.DIFFERS if other.obscure else Effect.NARROWS
        if Answer.TOO_MANY in (base.answer, other.answer):
            return Effect.DIFFERS
        ours, theirs = ([i for i in w.ids if i not in pinned] for w in (base, other))
        if base.stated and other.stated and set(ours) & set(theirs):
            # A checkbox's two answers that share a row are nested, so their totals tell.
            if other.stated != base.stated:
                return Effect.WIDENS if other.stated > base.stated else Effect.NARROWS
            if known.issuperset(theirs):
                return Effect.NONE
        if set(ours) == set(theirs):
            return Effect.NONE
        if known.issuperset(theirs) and (other.stated or 0) <= (base.stated or len(known)):
            return Effect.NARROWS
        sizes = [len(walk.ids) + walk.repeats.total() for walk in (base, other)]
        if (
            len(set(ours) & set(theirs)) > MOST_PINNED
            and sizes[0] != sizes[1]
            and not other.declined
        ):
            return Effect.WIDENS if sizes[1] > sizes[0] else Effect.NARROWS
        if self._holds(base, ours, theirs, other):
            return Effect.NARROWS
        return Effect.WIDENS if self._holds(other, theirs, ours, base) else Effect.DIFFERS

    def _holds(
        self, wide: Walk, wider: Sequence[int], narrower: Sequence[int], narrow: Walk
    ) -> bool:
        """Whether one answer holds the other, although only the top of it may have been seen."""
        shared = set(wider) & set(narrower)
        if not shared or (wide.stated and narrow.stated and wide.stated < narrow.stated):
            return False
        if len(shared) == len(narrower) and not narrow.declined:
            return True
        # In one order, the rows that both show come first in the narrower answer.
        cut_short = wide.declined or wide.said_capped or (wide.stated or 0) > len(wide.ids)
        leading = set(narrower[: len(shared)]) == shared and set(wider[: len(shared)]) != shared
        return leading and len(shared) >= 3 and (cut_short or self._gauge.is_round(wide))

    async def matters(self, base: Walk, axis: Choice, values: Sequence[str]) -> bool:
        """Whether other options of the list show rows that the chosen one does not."""
        for value in values[:_ALTERNATIVES]:
            change: Settings = {axis.key: (value,)}
            if await self.effect(base, change) is not Effect.NONE:
                settings, prober = dict(base.query.values) | change, self._survey.prober
                other = await prober.ask(settings, Marks.of(base.query))
                shared = set(base.ids) & set(other.ids)
                if len(shared) > MOST_PINNED and len(shared) == min(len(base.ids), len(other.ids)):
                    self.overlapping.add(axis)
                return True
        return False
