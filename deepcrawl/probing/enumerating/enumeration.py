"""Goes through the valid combinations of the required fields, the likeliest to have rows first."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import islice

from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.enumerating.picks import Draft, Picks
from deepcrawl.probing.fields.axes import Axis, Day, Text
from deepcrawl.probing.fields.wanted import Listed, rows_of
from deepcrawl.probing.scope import DEFAULT_DAYS, Pattern, Value

Visit = Callable[[Draft], Awaitable[bool | None]]  # whether it had rows; None if it was refused

_TRIES_OF_A_GUESS = 6


@dataclass
class Enumeration:
    survey: Survey
    picks: Picks
    visit: Visit
    _proven: set[str] = field(default_factory=set)  # typed values that have given rows
    _failures: Counter[str] = field(default_factory=Counter)

    async def run(self, start: Draft, axes: Sequence[Axis], opening: Draft) -> None:
        day = next((axis for axis in axes if isinstance(axis, Day)), None)
        others = [axis for axis in axes if axis is not day]
        self._proven.update(self._typed(opening))
        if day is None:
            await self._expand_all(start, others, self.visit)
        elif day.days or periods.period(day, self.survey.scope)[0]:
            await self._over_days(start, others, day, opening)
        else:
            await self._into_the_past(start, others, day)

    async def _over_days(self, start: Draft, axes: list[Axis], day: Day, opening: Draft) -> None:
        """Every combination on one day, then the other days, those that had rows first."""
        days = list(periods.days_of(day, self.survey.scope))
        if not days:
            return
        self.survey.covered[day] = f"{day.label} {periods.in_words(min(days), max(days))}"
        first = next((d for d in days if d.isoformat() in opening.occasion), days[0])
        outcomes: list[tuple[Draft, bool | None]] = []

        async def on_first_day(draft: Draft) -> bool | None:
            dated = next(self.picks.dated(day, [first], draft), None)
            outcomes.append((draft, outcome := await self.visit(dated) if dated else False))
            return outcome

        await self._expand_all(start, axes, on_first_day)
        rest = [other for other in days if other != first]
        for wanted in (True, False, None):
            drafts = [
                d for d, outcome in outcomes if outcome is wanted and self._still_likely(d, outcome)
            ]
            dated = (x for other in rest for d in drafts for x in self.picks.dated(day, [other], d))
            await self.survey.agenda.each(dated, self._visit_only)

    def _still_likely(self, draft: Draft, outcome: bool | None) -> bool:
        guesses = [value for value in self._typed(draft) if value not in self.survey.offered]
        return (
            bool(outcome) or not guesses or (outcome is False and self._proven.issuperset(guesses))
        )

    async def _visit_only(self, draft: Draft) -> None:
        await self.visit(draft)

    async def _into_the_past(self, start: Draft, axes: list[Axis], day: Day) -> None:
        self.survey.open_ended = True
        until = periods.period(day, self.survey.scope)[1]
        reached = until
        ahead = [] if self.survey.profile or self.survey.scope.until else range(1, DEFAULT_DAYS)

        async def on_day(which: date) -> bool:
            nonlocal reached, until
            dated = next(self.picks.dated(day, [which], start), None)
            found = dated is not None and await self._expand(dated, axes, self.visit)
            reached, until = min(reached, which), max(until, which)
            self.survey.covered[day] = f"{day.label} {periods.in_words(reached, until)}"
            return found

        until_dry, today = self.survey.agenda.until_dry, self.survey.scope.today
        # With no profile to say which way the subject looks, the coming week is tried too.
        await until_dry((today + timedelta(step) for step in ahead), None, on_day)
        await until_dry(periods.days_of(day, self.survey.scope), periods.DRY_DAYS, on_day)

    async def _expand_all(self, start: Draft, axes: list[Axis], visit: Visit) -> None:
        """Goes round again while guessed values turn out valid, to pair them with each other."""
        done: dict[tuple[object, ...], bool | None] = {}

        async def once(draft: Draft) -> bool | None:
            key = (*sorted(draft.settings.items()), draft.occasion)
            if key not in done:
                done[key] = outcome = await visit(draft)
                self._note(draft, outcome)
            return done[key]

        if not any(isinstance(axis, Text) for axis in axes):
            await self._expand(start, axes, visit)
            return
        self.survey.open_ended = True
        proven = -1
        while proven < len(self._proven):
            proven = len(self._proven)
            await self._expand(start, axes, once)

    async def _expand(self, draft: Draft, axes: Sequence[Axis], visit: Visit) -> bool:
        if not axes:
            return bool(await visit(draft))
        axis, rest = axes[0], axes[1:]
        if isinstance(axis, Listed):
            return await self._expand_listed(axis, draft, rest, visit)
        found = False

        async def go_on(longer: Draft) -> None:
            nonlocal found
            if self._worth_a_try(longer) and await self._expand(longer, rest, visit):
                found = True

        if isinstance(axis, Day):
            days = islice(periods.days_of(axis, self.survey.scope), periods.DRY_DAYS)
            drafts = list(self.picks.dated(axis, days, draft))
        else:
            drafts = await self.picks.of(axis, draft)
            drafts.sort(key=lambda longer: not self._proven.issuperset(self._typed(longer)))
        await self.survey.agenda.each(drafts, go_on, width=2 if rest else 8)
        return found

    async def _expand_listed(
        self, axis: Listed, draft: Draft, rest: Sequence[Axis], visit: Visit
    ) -> bool:
        async def with_row(row: tuple[Value, ...]) -> bool:
            longer = await self.picks.wished(axis, row, draft)
            return longer is not None and await self._expand(longer, rest, visit)

        found = False
        for run in axis.runs:
            endless = isinstance(run, Pattern) and run.last is None
            if endless:
                self.survey.open_ended = True
                self.survey.covered[axis.key] = f"{axis.label} until {axis.misses} misses in a row"
            rows = rows_of(axis, run)
            found |= await self.survey.agenda.until_dry(
                rows, axis.misses if endless else None, with_row
            )
        return found

    def _typed(self, draft: Draft) -> list[str]:
        return [value for axis, value in draft.chosen.items() if isinstance(axis, Text)]

    def _doubtful(self, draft: Draft) -> list[str]:
        return [
            v for v in self._typed(draft) if v not in self._proven and v not in self.survey.offered
        ]

    def _worth_a_try(self, draft: Draft) -> bool:
        """A guessed value is tried only beside values known to be good, and only a few times."""
        doubtful = self._doubtful(draft)
        if len(doubtful) != 1:
            return not doubtful
        named = doubtful[0] in self.survey.page_text
        return self._failures[doubtful[0]] < _TRIES_OF_A_GUESS * (5 if named else 1)

    def _note(self, draft: Draft, outcome: bool | None) -> None:
        if outcome:
            self._proven.update(self._typed(draft))
        for value in self._doubtful(draft):
            self._failures[value] += 1 if outcome is False else _TRIES_OF_A_GUESS - 1
