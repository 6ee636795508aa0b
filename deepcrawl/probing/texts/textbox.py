"""Searches a region through a text box, in the way that suits how the box matches."""

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.region import Drain, Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Gauge
from deepcrawl.probing.fields.axes import Content, Text
from deepcrawl.probing.texts.keywords import KeywordSearch
from deepcrawl.probing.texts.matching import Matching, MatchingTrial, Mode
from deepcrawl.probing.texts.prefixes import PrefixSweep


class TextBoxes:
    def __init__(self, survey: Survey, gauge: Gauge, drain: Drain) -> None:
        self._survey, self._gauge, self._drain = survey, gauge, drain
        self._sweeps: dict[Text, PrefixSweep] = {}

    async def split(self, region: Region, axis: Text, walk: Walk) -> list[Gap] | None:
        """Narrows a region that overflowed. None if the box cannot narrow it further."""
        held = "".join(region.settings.get(axis.key, ())).strip("*%")
        matching = await self._matching(region, axis, walk)
        if sweep := self._prefix_sweep(axis, matching):
            return await sweep.run(region, held.lower())
        if fold(held):
            return None
        return await self._keywords(region, axis, matching).run(walk)

    async def cover(self, region: Region, axis: Text, opening: Walk) -> list[Gap]:
        """Covers a region whose box cannot be left empty."""
        self._survey.open_ended = True
        matching = await self._matching(region, axis, opening)
        if sweep := self._prefix_sweep(axis, matching):
            self._survey.covered[axis] = f"{axis.label} starting with a Latin letter or a digit"
            return await sweep.run(region)
        return await self._keywords(region, axis, matching).run(opening)

    def _keywords(self, region: Region, axis: Text, matching: Matching) -> KeywordSearch:
        return KeywordSearch(self._survey, self._gauge, self._drain, region, axis, matching)

    async def _matching(self, region: Region, axis: Text, walk: Walk) -> Matching:
        return await self._survey.agenda.once(
            ("matching", axis), MatchingTrial(self._survey, region, axis, walk).run
        )

    def _prefix_sweep(self, axis: Text, matching: Matching) -> PrefixSweep | None:
        # Prefixes of any word of a long text would fetch each row once for every word.
        by_word = matching.mode is Mode.WORD_PREFIX and axis.content is Content.NAME
        if matching.mode is not Mode.PREFIX and not by_word:
            return None
        if axis not in self._sweeps:
            self._sweeps[axis] = PrefixSweep(self._survey, self._gauge, self._drain, axis, matching)
        return self._sweeps[axis]
