"""The plan for one form: open it, enumerate what it requires, check the result."""

from __future__ import annotations

from dataclasses import dataclass, replace

from deepcrawl.lexicon import fold
from deepcrawl.probing import periods
from deepcrawl.probing.axes import Axis, Choice, Content, DateRange, NumberRange, Text, Toggle
from deepcrawl.probing.caps import Gauge
from deepcrawl.probing.checks import Checks
from deepcrawl.probing.drain import Drainer
from deepcrawl.probing.enumeration import Enumeration
from deepcrawl.probing.opening import Opener, Opening
from deepcrawl.probing.options import Options
from deepcrawl.probing.periods import Tiling
from deepcrawl.probing.picks import Draft, Picks, is_place
from deepcrawl.probing.prober import Marks, Settings
from deepcrawl.probing.region import Gap, Region
from deepcrawl.probing.rulers import DateRuler
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.switches import Effect, Switches, flipped
from deepcrawl.probing.walk import Walk
from deepcrawl.probing.wanted import Listed
from deepcrawl.probing.words import title


@dataclass(frozen=True, slots=True)
class Leaf:
    """One combination of the required values."""

    region: Region
    walk: Walk

    @property
    def size(self) -> int:
        return self.walk.total.count if self.walk.total else len(self.walk.ids)


class Campaign:
    def __init__(self, survey: Survey, listed: list[Listed]) -> None:
        self._survey, self._listed = survey, listed
        self._options = Options(survey)
        self._checks = Checks(survey, self._options)
        self.gauge = Gauge(survey, self._checks)
        self._drainer = Drainer(survey, self._options, self.gauge)
        self._picks = Picks(survey, self._options)
        self._switches = Switches(survey, self.gauge)
        self._base: Settings = {}
        self._swept: Text | DateRange | None = None
        self._undecided: list[Toggle] = []
        self.opening: Opening | None = None
        self.enumerated: list[Axis] = []
        self.leaves: dict[Walk, Leaf] = {}
        self.combinations = 0
        self.gaps: list[Gap] = []

    async def run(self) -> None:
        opener = Opener(self._survey, self._picks, self._listed)
        self.opening = opening = await opener.open()
        if opening is None:
            return
        self._adopt(opening, opener.base)
        if isinstance(self._swept, Text) and not opening.walk.productive:
            return
        if opening.walk.productive:
            self._survey.style = replace(self._survey.style, sure=self._wrote_dates(opening))
            opening = await self._try_switches(opening)
        self._picks.opening = {} if opening.replaceable else dict(opening.draft.chosen)
        await self._enumerate(opening)
        if await self._toggles_matter_elsewhere():
            await self._enumerate(opening)
        await self._reconsider_caps()
        if not self.gaps:
            await self._look_behind_blanks()
        self._admit_limits(opening, opener.gave_up)

    def _wrote_dates(self, opening: Opening) -> bool:
        dated = opening.draft.occasion or any(isinstance(a, DateRange) for a in opening.axes)
        return self._survey.style.sure or bool(dated)

    def _adopt(self, opening: Opening, base: Settings) -> None:
        """Sorts the required axes: set once and for all, swept within each query, or enumerated."""
        self._base = dict(base)
        for axis in sorted(opening.axes, key=lambda axis: not isinstance(axis, DateRange)):
            free_text = isinstance(axis, Text) and axis.content is not Content.VALUE
            wild = free_text and not fold(opening.draft.chosen[axis]) and opening.walk.productive
            if wild or isinstance(axis, NumberRange):
                held = opening.draft.settings
                self._base |= {f.key: held[f.key] for f in axis.fields if f.key in held}
            elif isinstance(axis, DateRange) and self._swept is None and self._needs_tiling(axis):
                self._swept = axis
            elif isinstance(axis, DateRange):
                self._base |= self._whole_period(axis)
            elif isinstance(axis, Text) and free_text and self._swept is None:
                self._swept = axis
            else:
                self.enumerated.append(axis)

    def _needs_tiling(self, axis: DateRange) -> bool:
        return self._survey.style.span is not None

    def _whole_period(self, axis: DateRange) -> Settings:
        survey = self._survey
        held = self.opening.draft.settings if self.opening else {}
        demanded = all(any(held.get(field.key, ())) for field in axis.fields)
        since, until = periods.whole_period(axis, survey.scope, demanded=demanded)
        survey.covered[axis] = f"{axis.label} {periods.in_words(since, until)}"
        return periods.range_settings(axis, since, until, survey.style)

    async def _try_switches(self, opening: Opening) -> Opening:
        """Keeps each checkbox in its wider state, and drops the lists that change nothing."""
        walk = opening.walk
        for axis in list(self.enumerated):
            if isinstance(axis, Choice) and not axis.open and not is_place(axis):
                options = await self._options.of(axis, opening.draft.settings) or ()
                others = [o.value for o in options if o.value != opening.draft.chosen[axis]]
                if not await self._switches.matters(walk, axis, others):
                    self.enumerated.remove(axis)
                    self._base[axis.key] = (opening.draft.chosen[axis],)
                    self._survey.useless.add(axis)
        for axis in self._survey.space.axes:
            if isinstance(axis, Toggle):
                change = flipped(axis, self._base)
                effect = await self._switches.effect(walk, change)
                if effect is Effect.WIDENS:
                    self._base |= change
                    settings = dict(walk.query.values) | change
                    walk = await self._survey.prober.ask(settings, Marks.of(walk.query))
                elif effect is Effect.DIFFERS:
                    self.enumerated.append(axis)
                elif effect is Effect.NONE:
                    self._undecided.append(axis)
        return opening

    async def _enumerate(self, opening: Opening) -> None:
        self.gaps, self.leaves, self.combinations = [], {}, 0
        enumeration = Enumeration(self._survey, self._picks, self._visit)
        await enumeration.run(Draft(self._base), self.enumerated, opening.draft)

    async def _visit(self, draft: Draft) -> bool | None:
        survey = self._survey
        axes = tuple(a for a in survey.space.axes if a not in self.enumerated)
        region = Region(draft.settings, axes, self._picks.marks(draft))
        self.combinations += 1
        found = survey.prober.found
        if isinstance(self._swept, Text) and self.opening:
            self._add(await self._drainer.text_boxes.cover(region, self._swept, self.opening.walk))
            return survey.prober.found > found
        if isinstance(self._swept, DateRange):
            self._add(await self._tile(region, self._swept))
            return survey.prober.found > found
        walk, gaps = await self._drainer.visit(region)
        assert walk is not None
        guessed = any(
            isinstance(a, Text) and v not in survey.offered for a, v in draft.chosen.items()
        )
        self._add([] if walk.refused and guessed else gaps)
        if walk.productive:
            self.leaves[walk] = Leaf(replace(region, marks=Marks.of(walk.query)), walk)
        for axis in axes:
            if isinstance(axis, DateRange) and axis in survey.covered:
                self._add(await self._edges(region, axis))
        return None if walk.refused else walk.productive

    def _add(self, gaps: list[Gap]) -> None:
        self.gaps += gaps

    async def _tile(self, region: Region, axis: DateRange) -> list[Gap]:
        survey = self._survey
        since, until = periods.period(axis, survey.scope)
        whole = periods.whole_period(axis, survey.scope, demanded=True)
        region = region.narrowed(periods.range_settings(axis, *whole, survey.style))
        span = survey.style.span or 0
        refused = [longer for longer in periods.SPANS if longer > span]
        tiling = Tiling(
            survey,
            self.gauge,
            self._drainer.drain,
            region,
            axis,
            DateRuler(survey, axis, region.settings),
            self._drainer.ends(axis),
            until_dry=since is None,
            longest=span,
            too_long=min(refused) if span in periods.SPANS and refused else None,
        )
        gaps = await tiling.run()
        survey.covered[axis] = f"{axis.label} {periods.in_words(since or tiling.earliest, until)}"
        return gaps + await self._edges(region, axis)

    async def _edges(self, region: Region, axis: DateRange) -> list[Gap]:
        """Asks for the first and last day again, past an end that turns out to be exclusive."""
        survey, ends = self._survey, self._drainer.ends(axis)
        ruler = DateRuler(survey, axis, region.settings)
        ruler.both_ends = True
        shown = ruler.points(survey.prober.sample)
        middle = (ruler.first + ruler.last) // 2
        await ends.learn(
            survey, self.gauge, region, ruler, list(dict.fromkeys(shown))[:4] or [middle]
        )
        gaps: list[Gap] = []
        unsure = not ends.sided and bool(ends.before or ends.after)
        edges = ((ruler.first, axis.high, ends.before), (ruler.last, axis.low, ends.after))
        for point, box, exclusive in edges:
            if box and box.held(region.settings, survey.style.pattern) and (exclusive or unsure):
                since = ruler.day(min(point + ends.after + unsure, ruler.last + 1, point + 1))
                until = ruler.day(max(point - ends.before - unsure, ruler.first - 1, point - 1))
                settings = periods.range_settings(axis, since, until, survey.style)
                gaps += await self._drainer.drain(region.narrowed(settings, axis))
        return gaps

    def _largest_leaves(self) -> list[Leaf]:
        return sorted(self.leaves.values(), key=lambda leaf: -leaf.size)

    async def _toggles_matter_elsewhere(self) -> bool:
        """A checkbox that changed nothing for the opening may do so for a larger answer."""
        changed = False
        for axis in self._undecided:
            for region, walk in self.gauge.whole_samples():
                effect = await self._switches.effect(walk, flipped(axis, region.settings))
                if effect in (Effect.WIDENS, Effect.DIFFERS):
                    self.enumerated.append(axis)
                    changed = True
                if effect is not Effect.NONE:
                    break
        return changed

    async def _reconsider_caps(self) -> None:
        while True:
            regions, doubts = await self.gauge.second_thoughts()
            if not regions:
                self._add(doubts)
                return
            for region in regions:
                self._add(await self._drainer.drain(region))

    async def _look_behind_blanks(self) -> None:
        """A blank list may stand for the site's own default, such as 'open', and not for 'any'."""
        leaves = self._largest_leaves()
        if not leaves or not (axis := await self._checks.hidden(leaves[0].region)):
            return
        assert isinstance(axis, Choice)
        for leaf in leaves:
            for option in await self._options.of(axis, leaf.region.settings) or ():
                part = leaf.region.narrowed({axis.key: (option.value,)}, axis)
                self._add(await self._drainer.drain(part))
        self.enumerated.append(axis)

    def _admit_limits(self, opening: Opening, uncleared: list[str]) -> None:
        fields = {field.key: field for field in self._survey.space.form.fields}
        reasons = [
            f"{title(fields[key])} could not be changed from its default" for key in uncleared
        ]
        reasons += [
            f"{axis.label} is typed, so only the values that were tried are covered"
            for axis in self.enumerated
            if isinstance(axis, Text) and axis not in self._survey.covered
        ]
        reasons += [
            f"the form was searched by {axis.label}, which misses any row that has none"
            for axis in opening.replaceable
        ]
        if self._picks.lookups_failed:
            reasons.append("the options of a list that depends on another could not be read")
        if self._picks.unknown and not self._survey.prober.found:
            reasons.append(f"the form does not offer {', '.join(list(self._picks.unknown)[:5])}")
        self._add([Gap(reason) for reason in reasons])
