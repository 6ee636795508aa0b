"""Finds the widest query that the form answers, and with it the fields that are required.

The candidates form a ladder: first only what must be set, then single fields, then each sibling
group. A rung is tried with a few values in each style of date, and refusals guide the climb.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk, first_pages
from deepcrawl.probing.enumerating.picks import Draft, Picks, is_place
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
    Toggle,
)
from deepcrawl.probing.fields.demands import demanded, is_given, is_presumed
from deepcrawl.probing.fields.wanted import Listed
from deepcrawl.probing.fields.words import known, length_in, span_in, stems
from deepcrawl.probing.opening.trials import Trials
from deepcrawl.results.model import Answer
from deepcrawl.schema.model import Control

_FIRST_TURNS = 3
_MOST_TURNS = 200
_TURNS_OF_GUESSES = 40
_TURNS_OF_WORDS = 10
_TURNS_OF_ERRORS = 5
_SINGLE_RUNGS = 8


@dataclass(eq=False)
class Rung:
    axes: tuple[Axis, ...]
    styles: list[Style]
    turns: int = 0
    accepted: Style | None = None  # the site took it, and found nothing


@dataclass(frozen=True)
class Opening:
    axes: tuple[Axis, ...]  # those that have to be set
    draft: Draft
    walk: Walk
    style: Style
    replaceable: tuple[Axis, ...] = ()  # the form would also take others in their place
    instead: tuple[Axis, ...] = ()  # such others


class Opener:
    def __init__(
        self, survey: Survey, picks: Picks, listed: list[Listed], insist: Sequence[Axis] = ()
    ) -> None:
        self._survey, self._picks, self._listed = survey, picks, listed
        self._trials = Trials(survey, picks)
        self._must = [*demanded(survey, listed), *insist]
        self._insisted = bool(insist)
        self._rungs: list[Rung] = []
        self._named: set[Axis] = set()
        self._fallback: Opening | None = None
        self.base = dict(survey.space.widest)
        self.gave_up: list[str] = []  # the defaults that could not be cleared
        if not insist:
            picks.telling = {axis for axis in self._must if isinstance(axis, Choice) and axis.open}

    async def open(self) -> Opening | None:
        """The opening that gave rows; failing that, one that was at least accepted."""
        for axes in self._ladder():
            self._add_rung(axes, len(self._rungs))
        prober, patience = self._survey.prober, _FIRST_TURNS
        most = prober.queries + _MOST_TURNS
        while prober.queries < most and patience <= _MOST_TURNS:
            rung = next((r for r in self._rungs if r.styles and self._due(r, patience)), None)
            if rung is None:
                patience += _FIRST_TURNS
            elif opening := await self._try(rung):
                return await self._look_around(await self._minimise(opening))
        if self._fallback:
            self._survey.style = self._fallback.style
        return self._fallback

    def _due(self, rung: Rung, patience: int) -> bool:
        """More fields match fewer rows, so a rung above one that was accepted gets few turns.
        But some sites say "no flights" to a search with no route, which accepts nothing."""
        accepted = [r.axes for r in self._rungs if r.accepted]
        if accepted and self._lacks_place(rung.axes):
            return rung.turns < patience // 12 + (rung is self._rungs[0])
        above = any(
            axes and set(axes) < set(rung.axes) and not self._lacks_place(axes) for axes in accepted
        )
        return rung.turns < (max(patience // 6, 1) if above else patience)

    def _spare(self) -> list[Axis]:
        return [
            axis
            for axis in self._survey.space.axes
            if not (isinstance(axis, Text) and axis.content is Content.CODE and not axis.values)
            and not isinstance(axis, Toggle)
            and axis not in self._must
            and not is_given(self._survey, self._listed, axis)
        ]

    def _ladder(self) -> Iterator[list[Axis]]:
        spare = self._spare()
        cleared = [axis for axis in spare if any(f.key in self.base for f in axis.fields)]
        yield []
        yield [axis for axis in spare if is_place(axis)]
        yield cleared
        yield from ([axis] for axis in sorted(spare, key=_by_preference)[:_SINGLE_RUNGS])
        for group in self._survey.space.siblings():
            yield [axis for axis in group if axis in spare and not isinstance(axis, Day)]
            yield [axis for axis in group if axis in spare]

    def _add_rung(self, extra: list[Axis], at: int) -> None:
        """Puts a rung at that place, unless it is further down already."""
        wanted = {*self._must, *extra}
        axes = (*self._listed, *(axis for axis in self._survey.space.axes if axis in wanted))
        rung = next((rung for rung in self._rungs if rung.axes == axes), None)
        if rung is None or rung in self._rungs[at:]:
            self._rungs = [other for other in self._rungs if other is not rung]
            self._rungs.insert(at, rung or Rung(axes, self._trials.styles(axes)))

    async def _try(self, rung: Rung) -> Opening | None:
        """One turn: the rung's next values, in each style that has not been refused."""
        turn, rung.turns = rung.turns, rung.turns + 1
        waiting, tried, taken = list(rung.styles), set(), []
        while waiting:
            if (style := waiting.pop(0)) in tried or style not in rung.styles:
                continue
            tried.add(style)
            self._survey.style = style
            if (draft := await self._trials.draft(self.base, rung.axes, turn)) is None:
                continue
            walk = await self._ask(draft)
            if walk.productive:
                return Opening(rung.axes, draft, walk, style)
            if turn == 0 and rung is self._rungs[0] and self._retreat(walk):
                rung.turns = 0
                return None
            if walk.refused or walk.obscure:
                waiting = self._heed(rung, style, walk.message, waiting)
                continue
            if not self._fallback or self._rank(rung.axes) < self._rank(self._fallback.axes):
                self._fallback = Opening(rung.axes, draft, walk, style)
            rung.accepted = rung.accepted or style
            taken.append(style)
            if style.round_trip != self._survey.space.one_way:
                # The form is content with the kind of trip that it is set for.
                rung.styles = [s for s in rung.styles if s.round_trip == style.round_trip]
            # A shorter span cannot help where this one was taken.
            waiting = [other for other in waiting if other.span == style.span]
            # A route is likelier to have no journey than the site to take a date it cannot read.
            if turn < _FIRST_TURNS and any(map(is_place, rung.axes)):
                waiting = [other for other in waiting if other.pattern == style.pattern]
        if len(taken) == 1 < len({style.pattern for style in tried}) and not taken[0].sure:
            # The one pattern that was not refused can now be tried on the days that matter.
            rung.styles.insert(0, replace(taken[0], sure=True))
        return None

    async def _ask(self, draft: Draft) -> Walk:
        boxes = [a for a, value in draft.chosen.items() if isinstance(a, Text) and fold(value)]
        guess = any(axis.content is not Content.VALUE for axis in boxes)
        appetite = first_pages(2) if guess else None
        return await self._survey.prober.ask(draft.settings, self._picks.marks(draft), appetite)

    def _retreat(self, walk: Walk) -> bool:
        """Takes back a change of ours that may be what the form objects to."""
        space = self._survey.space
        fields = {item.key: item for item in space.form.fields}
        sizes = [key for key in space.comforts if key in self.base]
        if not walk.sent:
            changed = [key for key in self.base if key in fields and key not in space.fixed]
            keys = [key for key in changed if not fields[key].visible] or sizes
            self.gave_up += [key for key in keys if key not in sizes + space.modes]
        elif walk.answer is Answer.NONE or self._mentioned(walk.message, self._spare()):
            keys = []
        else:
            keys = [key for key in sizes if fields[key].control is Control.TEXT]
        for key in keys:
            del self.base[key]
        return bool(keys)

    def _heed(self, rung: Rung, style: Style, message: str, waiting: list[Style]) -> list[Style]:
        """Learns what a refusal has to teach, and returns the styles still worth a try."""
        boxes = [axis for axis in rung.axes if isinstance(axis, Text)]
        if least := length_in(message):
            every = [axis for axis in self._survey.space.axes if isinstance(axis, Text)]
            meant = self._mentioned(message, every) or boxes or every
            self._survey.shortest |= {axis.key: least for axis in meant}
        told = [s for s in self._styles_told(rung, style, message) if s != style]
        rung.styles[:0] = [other for other in told if other not in rung.styles]
        guessed = any(isinstance(axis, Text | Listed) for axis in rung.axes)
        varied = guessed or len(rung.axes) > 1 or any(isinstance(a, Day) for a in rung.axes)
        patience = _TURNS_OF_GUESSES if guessed else _FIRST_TURNS if varied else 1
        if boxes and all(box.content is Content.WORDS for box in boxes):
            patience = _TURNS_OF_WORDS  # one word is as acceptable as another
        answers = self._survey.prober.answers
        if answers[Answer.ERROR] == answers.total() - answers[Answer.REJECTED] > 0:
            patience = min(patience, _TURNS_OF_ERRORS)
        if rung.turns >= patience and rung.accepted != style:
            rung.styles.remove(style)
        if self._follow_hint(rung, message) and not self._mentioned(message, rung.axes):
            rung.turns = max(rung.turns, _TURNS_OF_GUESSES)
            return []
        if rung.turns == 1 and self._lacks_place(rung.axes) and not known("date").within(message):
            rung.turns = _FIRST_TURNS
            return []
        return [*told, *waiting]

    def _rank(self, axes: Sequence[Axis]) -> tuple[bool, int]:
        """As a fallback: a whole route comes first, then the fewest fields."""
        return self._lacks_place(axes), len(axes)

    def _lacks_place(self, axes: Sequence[Axis]) -> bool:
        """A journey with no origin is likelier to be refused for that than for its date."""
        dated = any(isinstance(axis, Day) for axis in axes)
        return dated and any(is_place(axis) and axis not in axes for axis in self._spare())

    def _styles_told(self, rung: Rung, style: Style, message: str) -> list[Style]:
        told = [style]
        if not style.sure and (shown := dates.patterns_shown(message, self._survey.scope.today)):
            told = [replace(style, pattern=pattern, sure=len(shown) == 1) for pattern in shown]
        if any(isinstance(axis, DateRange) for axis in rung.axes) and (days := span_in(message)):
            told = [replace(other, span=days - 1, ahead=False) for other in told]
        return told

    def _follow_hint(self, rung: Rung, message: str) -> bool:
        """Moves up the rungs with the fields that a refusal names."""
        named = self._mentioned(message, [a for a in self._spare() if a not in rung.axes])
        after = self._rungs.index(rung) + 1
        if len(named) > 1 and known("either").within(message):
            for axis in sorted(named, key=_by_preference, reverse=True):
                self._add_rung([*rung.axes, axis], after)
        elif named:
            self._add_rung([*rung.axes, *named], after)
            self._named.update(named)
        return bool(named)

    def _mentioned(self, message: str, axes: Sequence[Axis]) -> list[Axis]:
        said = stems(message)
        names = {axis: map(stems, (axis.label, axis.concept_name)) for axis in axes}
        return [axis for axis in axes if any(words and words <= said for words in names[axis])]

    async def _minimise(self, opening: Opening) -> Opening:
        """Drops each field of a productive rung that the form can do without."""
        extra = [axis for axis in opening.axes if axis not in self._must]
        for axis in reversed(extra) if len(extra) > 1 else ():
            if not isinstance(axis, Day) and not (is_place(axis) and axis in self._named):
                without = self._without(opening, axis)
                if (walk := await self._ask(without.draft)).productive:
                    opening = replace(without, walk=walk)
        for axis in opening.axes if not self._insisted else ():
            if isinstance(axis, Day) and axis not in extra and is_presumed(self._survey, axis):
                opening = await self._undated(opening, axis)
        return opening

    def _without(self, opening: Opening, axis: Axis) -> Opening:
        keys, draft = {item.key for item in axis.fields}, opening.draft
        settings = {key: values for key, values in draft.settings.items() if key not in keys}
        settings |= {key: values for key, values in self.base.items() if key in keys}
        chosen = {other: value for other, value in draft.chosen.items() if other is not axis}
        draft = Draft(settings, () if isinstance(axis, Day) else draft.occasion, chosen)
        return replace(opening, axes=tuple(a for a in opening.axes if a is not axis), draft=draft)

    async def _undated(self, opening: Opening, axis: Day) -> Opening:
        """Leaves out a journey's day if the rows show it, and then come for several days."""
        pattern, columns = opening.style.pattern, self._survey.prober.text_columns()

        def days(walk: Walk, column: str) -> set[str]:
            cells = [row.get(column, "") for row in walk.rows]
            return set(map(str, dates.column_days(cells, [pattern])))

        asked = set(opening.draft.occasion)
        if not (column := next((c for c in columns if days(opening.walk, c) == asked), None)):
            return opening
        without = self._without(opening, axis)
        walk = await self._ask(without.draft)
        self._picks.days_are_shown = len(days(walk, column)) > 2
        return replace(without, walk=walk) if self._picks.days_are_shown else opening

    async def _look_around(self, opening: Opening) -> Opening:
        """Sees whether the form would take other fields instead of the ones that opened it."""
        extra = {a for a in opening.axes if a not in self._must and a not in self._named}
        untried = [r for r in self._rungs if len(r.axes) > len(self._must) and not r.turns]
        for rung in [r for r in untried if not extra & set(r.axes)][:3] if extra else ():
            self._survey.style = rung.styles[0]
            draft = await self._trials.draft(self.base, rung.axes, 0)
            if draft is None or draft.occasion != opening.draft.occasion:
                continue
            marks = self._picks.marks(draft)
            if (await self._survey.prober.ask(draft.settings, marks, first_pages(1))).productive:
                replaceable = tuple(axis for axis in opening.axes if axis in extra)
                instead = tuple(axis for axis in rung.axes if axis not in self._must)
                opening = replace(opening, replaceable=replaceable, instead=instead)
                break
        self._survey.style = opening.style
        return opening


def _by_preference(axis: Axis) -> float:
    """Fields whose values can be listed come first, as only they can prove a harvest whole."""
    if isinstance(axis, DateRange | NumberRange):
        return 30
    if isinstance(axis, Choice):
        return len(axis.options) or 3000
    return 2000 if isinstance(axis, Day) else 1000
