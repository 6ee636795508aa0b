"""The plan for one form: open it, enumerate what it requires, and check the result."""

from dataclasses import replace

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.prober import Marks, Settings
from deepcrawl.probing.asking.region import Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Gauge
from deepcrawl.probing.draining.checks import Checks
from deepcrawl.probing.draining.drain import Drainer
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.enumerating.enumeration import Enumeration
from deepcrawl.probing.enumerating.options import Options
from deepcrawl.probing.enumerating.picks import Draft, Picks, is_place
from deepcrawl.probing.enumerating.tiling import Periods
from deepcrawl.probing.fields.axes import (
    Axis,
    Choice,
    Content,
    DateRange,
    Day,
    NumberRange,
    Text,
    Toggle,
)
from deepcrawl.probing.fields.wanted import Listed
from deepcrawl.probing.fields.words import title
from deepcrawl.probing.opening.blanks import hiding_axis
from deepcrawl.probing.opening.switches import Effect, Switches
from deepcrawl.probing.opening.widest import Opener, Opening

_MOST_ROUNDS = 4
_MOST_TOGGLES = 10
_ANSWERS_TO_COMPARE, _ROWS_TO_COMPARE = 3, 40  # before a checkbox is held to change nothing


class Campaign:
    """One round of harvest, and another for each blank field that turns out to hide rows."""

    def __init__(self, survey: Survey, listed: list[Listed]) -> None:
        self.survey, self.listed = survey, listed
        self.options = Options(survey)
        self.gauge = Gauge(survey, Checks(survey, self.options))
        self.drainer = Drainer(survey, self.options, self.gauge)
        self.picks = Picks(survey, self.options)
        self.round: Round | None = None
        self._lasting_gaps: list[Gap] = []

    @property
    def gaps(self) -> list[Gap]:
        return [*(self.round.gaps if self.round else ()), *self._lasting_gaps]

    async def run(self) -> None:
        first = await self._harvest([])
        if first is None:
            return
        if first.opening.instead:
            await self._harvest_stragglers(first)
        insist: list[Axis] = []
        while axis := await self._hiding_axis(insist):
            insist.append(axis)
            self.picks.days_are_shown |= isinstance(axis, Day) and self._dates_are_shown()
            again = await self._harvest(insist) if len(insist) < _MOST_ROUNDS else None
            if again is None or not again.opening.walk.productive:
                self.round = first
                self._lasting_gaps.append(Gap(f"a blank {axis.label} hides rows"))
                break
        self._admit_unknown_values()

    async def _hiding_axis(self, known: list[Axis]) -> Axis | None:
        axis, self.gauge.hiding = self.gauge.hiding, None
        if axis and axis not in known:
            return axis
        if self.round and self.round.largest and not self.round.gaps:
            return await hiding_axis(self.survey, self.options, self.round.largest[0])
        return None

    async def _harvest(self, insist: list[Axis]) -> Round | None:
        opener = Opener(self.survey, self.picks, self.listed, insist)
        if (opening := await opener.open()) is None:
            return None
        if not insist and not opening.replaceable:
            self.picks.opening = dict(opening.draft.chosen)
        self.round = harvest = Round(self, opening, opener.base)
        fields = {field.key: field for field in self.survey.space.form.fields}
        reasons = [f"{title(fields[key])} could not be changed" for key in opener.gave_up]
        reasons += [
            f"the form was searched by {axis.label}, which misses any row that has none"
            for axis in opening.replaceable
        ]
        self._lasting_gaps += map(Gap, reasons)
        await harvest.run()
        return harvest

    async def _harvest_stragglers(self, first: Round) -> None:
        """Searches by the other fields too, if rows have been seen that the first ones miss."""
        labels = [axis.label for axis in first.opening.replaceable]
        prober = self.survey.prober
        blank = any(
            "" in prober.cell_values[c] for label in labels for c in prober.columns_like(label)
        )
        if blank or prober.found > first.rows_counted > 0:
            self._lasting_gaps += first.gaps
            await self._harvest(list(first.opening.instead))

    def _dates_are_shown(self) -> bool:
        return bool(periods.date_column(self.survey, self.survey.prober.sample))

    def _admit_unknown_values(self) -> None:
        if self.picks.lookups_failed:
            self._lasting_gaps.append(Gap("the options of a dependent list could not be read"))
        if unknown := list(self.picks.unknown):
            more = f" and {len(unknown) - 5:,} more" * (len(unknown) > 5)
            self._lasting_gaps.append(
                Gap(f"the form does not offer {', '.join(unknown[:5])}{more}")
            )


class Round:
    """Drains every combination of the axes that one opening requires."""

    def __init__(self, campaign: Campaign, opening: Opening, base: Settings) -> None:
        self._campaign, self._survey = campaign, campaign.survey
        self._switches = Switches(campaign.survey, campaign.gauge)
        self._periods = Periods(campaign.survey, campaign.gauge, campaign.drainer)
        self._base = dict(base)
        self._swept: Text | DateRange | None = None
        self._undecided: list[Toggle] = []
        self.opening = opening
        self.enumerated: list[Axis] = []
        self.largest: tuple[Region, Walk] | None = None
        self.combinations = self.answered = self.rows_counted = 0
        self.gaps: list[Gap] = []

    async def run(self) -> None:
        survey, opening = self._survey, self.opening
        self._sort_axes()
        if opening.walk.productive:
            dated = any(isinstance(axis, Day | DateRange) for axis in opening.axes)
            survey.style = replace(survey.style, sure=survey.style.sure or dated)
            await self._drop_idle_lists()
            await self._set_toggles()
        elif isinstance(self._swept, Text):
            return
        await self._enumerate()
        if await self._toggles_matter_elsewhere():
            await self._enumerate()
        await self._reconsider_caps()
        self.gaps += [
            Gap(f"{axis.label} is typed, so only the values that were tried are covered")
            for axis in self.enumerated
            if isinstance(axis, Text) and axis not in survey.covered
        ]

    def _sort_axes(self) -> None:
        """Each required axis is set once and for all, swept within each query, or enumerated."""
        opening = self.opening
        for axis in sorted(opening.axes, key=lambda axis: not isinstance(axis, DateRange)):
            free_text = isinstance(axis, Text) and axis.content is not Content.VALUE
            wild = free_text and not fold(opening.draft.chosen[axis]) and opening.walk.productive
            if wild or isinstance(axis, NumberRange):
                held = opening.draft.settings
                self._base |= {f.key: held[f.key] for f in axis.fields if f.key in held}
            elif isinstance(axis, DateRange) and opening.style.span is not None and not self._swept:
                self._swept = axis
            elif isinstance(axis, DateRange):
                self._base |= self._periods.whole(axis)
            elif isinstance(axis, Text) and free_text and self._swept is None:
                self._swept = axis
            else:
                self.enumerated.append(axis)

    async def _drop_idle_lists(self) -> None:
        walk, draft = self.opening.walk, self.opening.draft
        for axis in list(self.enumerated):
            if isinstance(axis, Choice) and not axis.open and not is_place(axis):
                options = await self._campaign.options.of(axis, draft.settings) or ()
                others = [o.value for o in options if o.value != draft.chosen[axis]]
                if others and not await self._switches.matters(walk, axis, others):
                    self.enumerated.remove(axis)
                    self._base[axis.key] = (draft.chosen[axis],)
                    self._survey.useless.add(axis)
                elif axis in self._switches.overlapping:
                    self._campaign.picks.overlapping.add(axis)

    async def _set_toggles(self) -> None:
        """Leaves each checkbox in its wider state."""
        walk = self.opening.walk
        toggles = [axis for axis in self._survey.space.axes if isinstance(axis, Toggle)]
        toggles.sort(key=lambda axis: axis.key not in self._base and not axis.fields[0].default)
        for axis in toggles[:_MOST_TOGGLES]:
            change = axis.flipped(self._base)
            effect = await self._switches.effect(walk, change)
            if effect is Effect.WIDENS:
                self._base |= change
                settings = dict(walk.query.values) | change
                walk = await self._survey.prober.ask(settings, Marks.of(walk.query))
            elif effect is Effect.DIFFERS:
                self.enumerated.append(axis)
            elif effect is Effect.NONE:
                self._undecided.append(axis)

    async def _toggles_matter_elsewhere(self) -> bool:
        """A checkbox that changed nothing for the opening may do so for another answer."""
        changed = False
        for axis in self._undecided:
            compared = 0
            for number, (region, walk) in enumerate(self._campaign.gauge.whole_samples()):
                if number >= _ANSWERS_TO_COMPARE and compared >= _ROWS_TO_COMPARE:
                    break
                compared += len(walk.ids)
                effect = await self._switches.effect(walk, axis.flipped(region.settings))
                if effect in (Effect.WIDENS, Effect.DIFFERS):
                    self.enumerated.append(axis)
                    changed = True
                if effect is not Effect.NONE:
                    break
        return changed

    async def _enumerate(self) -> None:
        self.gaps, self.combinations, self.answered, self.rows_counted = [], 0, 0, 0
        enumeration = Enumeration(self._survey, self._campaign.picks, self._visit)
        await enumeration.run(Draft(self._base), self.enumerated, self.opening.draft)

    async def _visit(self, draft: Draft) -> bool | None:
        survey, drainer = self._survey, self._campaign.drainer
        axes = tuple(axis for axis in survey.space.axes if axis not in self.enumerated)
        region = Region(draft.settings, axes, self._campaign.picks.marks(draft))
        self.combinations += 1
        if self._swept:
            found = survey.prober.found
            if isinstance(self._swept, Text):
                self.gaps.extend(
                    await drainer.text_boxes.cover(region, self._swept, self.opening.walk)
                )
            else:
                self.gaps.extend(await self._periods.tile(region, self._swept))
            return survey.prober.found > found
        walk, gaps = await drainer.visit(region)
        assert walk is not None
        typed = [value for axis, value in draft.chosen.items() if isinstance(axis, Text)]
        if not walk.refused or survey.offered.issuperset(typed):
            self.gaps += gaps
        if walk.refused and any(isinstance(axis, Listed) for axis in self.enumerated):
            self.gaps.append(Gap("the site refused some of the given values"))
        self.answered += 1
        self.rows_counted += walk.matches
        if walk.productive and (self.largest is None or walk.matches > self.largest[1].matches):
            self.largest = replace(region, marks=Marks.of(walk.query)), walk
        for axis in axes:
            if isinstance(axis, DateRange) and axis in survey.covered:
                self.gaps.extend(await self._periods.edges(region, axis))
        return None if walk.refused else walk.productive

    async def _reconsider_caps(self) -> None:
        while True:
            regions, doubts = await self._campaign.gauge.second_thoughts()
            if not regions:
                self.gaps += doubts
                return
            for region in regions:
                self.gaps.extend(await self._campaign.drainer.drain(region))
