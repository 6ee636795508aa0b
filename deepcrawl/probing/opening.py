"""Finds the widest query that the form answers, and with it the fields that are required.

The candidates form a ladder: first only what must be set, then each sibling group, then each
field. A rung is tried with a few values in each style of date, and refusals guide the climb.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import chain, islice, zip_longest
from random import Random

from deepcrawl.lexicon import fold
from deepcrawl.probing import dates, periods
from deepcrawl.probing.axes import (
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
from deepcrawl.probing.dateformat import unmistakable
from deepcrawl.probing.keywords import seed_words
from deepcrawl.probing.matching import WILDCARDS
from deepcrawl.probing.picks import Draft, Picks, is_place
from deepcrawl.probing.prober import Settings
from deepcrawl.probing.rulers import ruler_for
from deepcrawl.probing.scope import Pattern
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.walk import Walk, first_pages
from deepcrawl.probing.wanted import Listed
from deepcrawl.probing.words import known, length_in, span_in, stems
from deepcrawl.results.model import Answer
from deepcrawl.schema.model import Control, DataType

_FIRST_TRIES = 3
_MOST_QUERIES = 200


@dataclass(eq=False)
class Rung:
    axes: tuple[Axis, ...]
    styles: list[Style]
    tries: int = 0
    refusals: int = 0
    accepted: Style | None = None  # the site took it, and found nothing


@dataclass(frozen=True)
class Opening:
    axes: tuple[Axis, ...]  # those that have to be set
    draft: Draft
    walk: Walk
    replaceable: tuple[Axis, ...] = ()  # the form would take other fields in their place


def demanded_at_once(survey: Survey, listed: list[Listed]) -> list[Axis]:
    """The axes that are set in every query, whatever the site would accept."""
    scope, axes = survey.scope, survey.space.axes
    must = [
        axis
        for axis in axes
        if (axis.required and not isinstance(axis, Choice | Toggle) and not _is_fixed(survey, axis))
        or (isinstance(axis, Choice) and not axis.given and (axis.required or not axis.open))
        or (isinstance(axis, Day) and (axis.days or _always_dated(axis)))
        or (isinstance(axis, DateRange) and (axis.since or axis.until))
    ]
    dated = [axis for kind in (DateRange, Day) for axis in axes if isinstance(axis, kind)]
    if (scope.since or scope.until or scope.days) and dated and not set(dated) & set(must):
        must.append(dated[0])
    wished = {field.key for item in listed for field in item.fields}
    return [*listed, *(a for a in axes if a in must and not wished >= {f.key for f in a.fields})]


def _is_fixed(survey: Survey, axis: Axis) -> bool:
    return all(field.key in survey.space.fixed for field in axis.fields if field.required)


def _always_dated(axis: Day) -> bool:
    lists = [field for field in axis.box.fields if field.control is not Control.TEXT]
    unclearable = any(all(option.value for option in field.options) for field in lists)
    return unclearable or (axis.future and (axis.concept is not None or axis.follower is not None))


@dataclass
class Opener:
    survey: Survey
    picks: Picks
    listed: list[Listed]
    base: Settings = field(default_factory=dict)
    gave_up: list[str] = field(default_factory=list)  # the defaults that could not be cleared
    _rungs: list[Rung] = field(default_factory=list)
    _named: set[Axis] = field(default_factory=set)
    _fallback: Opening | None = None

    def __post_init__(self) -> None:
        self.base = dict(self.survey.space.widest)
        self._must = demanded_at_once(self.survey, self.listed)
        self.picks.telling = {a for a in self._must if isinstance(a, Choice) and a.open}

    async def open(self) -> Opening | None:
        """The opening that gave rows; failing that, one that was at least accepted."""
        for axes in self._ladder():
            self._add_rung(axes, len(self._rungs))
        patience = _FIRST_TRIES
        while self.survey.prober.queries < _MOST_QUERIES:
            rung = next((r for r in self._rungs if r.styles and self._due(r, patience)), None)
            if rung is None and patience > _MOST_QUERIES:
                break
            if rung is None:
                patience += _FIRST_TRIES
            elif opening := await self._try(rung):
                return await self._look_around(await self._minimise(opening))
        accepted = [rung for rung in self._rungs if rung.accepted]
        if accepted and self._fallback:
            self.survey.style = next(r.accepted for r in accepted if r.accepted)
        return self._fallback

    def _due(self, rung: Rung, patience: int) -> bool:
        """More fields match fewer rows, so a rung above one that was accepted gets few turns."""
        above = any(r.accepted and r.axes and set(r.axes) < set(rung.axes) for r in self._rungs)
        return rung.tries < (max(patience // 6, 1) if above else patience)

    def _ladder(self) -> Iterator[list[Axis]]:
        spare = [axis for axis in self.survey.space.axes if self._can_fill(axis)]
        yield []
        yield [axis for axis in spare if is_place(axis)]
        yield [
            a for a in spare if any(any(f.default) for f in a.fields) and not isinstance(a, Choice)
        ]
        yield from ([axis] for axis in sorted(spare, key=_by_preference)[:8])
        for group in self.survey.space.siblings():
            yield [axis for axis in group if axis in spare and not isinstance(axis, Day)]
            yield [axis for axis in group if axis in spare]

    def _can_fill(self, axis: Axis) -> bool:
        guessable = not isinstance(axis, Text) or axis.content is not Content.CODE or axis.values
        return bool(guessable) and not isinstance(axis, Toggle) and axis not in self._must

    def _add_rung(self, extra: list[Axis], at: int) -> None:
        wanted = {*self._must, *extra}
        axes = (*self.listed, *(axis for axis in self.survey.space.axes if axis in wanted))
        known_rung = next((rung for rung in self._rungs if rung.axes == axes), None)
        if known_rung and known_rung in self._rungs[at:]:
            self._rungs.remove(known_rung)
        elif known_rung:
            return
        self._rungs.insert(at, known_rung or Rung(axes, self._styles(axes)))

    def _styles(self, axes: tuple[Axis, ...]) -> list[Style]:
        space, style = self.survey.space, self.survey.style
        fields = [item for axis in axes for item in axis.fields]
        typed = any(f.data_type is DataType.DATE and dates.DateBox((f,)).free for f in fields)
        patterns = space.patterns if typed and not style.sure else [style.pattern]
        ranged = any(isinstance(axis, DateRange) and axis.low and axis.high for axis in axes)
        followers = [
            a.follower for a in [*axes, *space.settled] if isinstance(a, Day) and a.follower
        ]
        trips = (
            [True] if any(f.required for box in followers for f in box.fields) else [False, True]
        )
        if followers and not space.modes and any(any(f.default) for f in followers[0].fields):
            trips = [True, False]
        return [
            Style(pattern, style.sure, span, round_trip)
            for span in ((None, *periods.SPANS) if ranged else (None,))
            for round_trip in (trips if followers else [False])
            for pattern in patterns
        ]

    async def _try(self, rung: Rung) -> Opening | None:
        """One round: the rung's next values, in each style that has not been refused."""
        at, rung.tries = rung.tries, rung.tries + 1
        waiting, tried = list(rung.styles), set()
        while waiting:
            if (style := waiting.pop(0)) in tried or style not in rung.styles:
                continue
            tried.add(style)
            self.survey.style = style
            if (draft := await self._sample(rung.axes, at)) is None:
                continue
            walk = await self._ask(draft)
            if walk.productive:
                return Opening(rung.axes, draft, walk)
            if walk.answer is Answer.NONE and walk.sent:
                if not self._fallback or len(rung.axes) < len(self._fallback.axes):
                    self._fallback = Opening(rung.axes, draft, walk)
                rung.accepted = rung.accepted or style
                # Another span cannot help where this one was taken.
                waiting = [other for other in waiting if other.span == style.span]
            if self._retreat(walk, first=not rung.tries - 1 and rung is self._rungs[0]):
                rung.tries -= 1
                return None
            if walk.refused or walk.obscure:
                waiting = self._heed(rung, style, walk, waiting)
        if not rung.axes:
            rung.styles = []
        return None

    async def _ask(self, draft: Draft) -> Walk:
        typed = [a for a, value in draft.chosen.items() if isinstance(a, Text) and fold(value)]
        guess = any(axis.content is not Content.VALUE for axis in typed)
        appetite = first_pages(2) if guess else None
        return await self.survey.prober.ask(draft.settings, self.picks.marks(draft), appetite)

    def _retreat(self, walk: Walk, *, first: bool) -> bool:
        """Takes back a change of ours that may be what the form objects to."""
        space = self.survey.space
        fields = {item.key: item for item in space.form.fields}
        sizes = [key for key in space.comforts if key in self.base]
        if first and not walk.sent:
            unseen = [k for k in self.base if k in fields and not fields[k].visible]
            keys = [key for key in unseen if key not in space.fixed] or sizes
            self.gave_up += [key for key in keys if key not in sizes]
        else:
            typed = [key for key in sizes if fields[key].control is Control.TEXT]
            keys = typed if first and walk.answer is not Answer.NONE else []
        for key in keys:
            del self.base[key]
        return bool(keys)

    def _heed(self, rung: Rung, style: Style, walk: Walk, waiting: list[Style]) -> list[Style]:
        """Learns what a refusal has to teach, and returns the styles still worth a try."""
        message, survey = walk.message, self.survey
        boxes = [axis for axis in rung.axes if isinstance(axis, Text)]
        if boxes and (least := length_in(message)):
            survey.shortest |= {
                axis.key: least for axis in self._mentioned(message, boxes) or boxes
            }
        told = []
        if len(rung.styles) > 1 and (shown := dates.patterns_shown(message, survey.scope.today)):
            told = [replace(style, pattern=pattern, sure=len(shown) == 1) for pattern in shown]
        if any(isinstance(axis, DateRange) for axis in rung.axes) and (days := span_in(message)):
            told = [replace(s, span=days - 1) for s in told or [style]]
        told = [other for other in told if other not in rung.styles or other in waiting]
        rung.styles[:0] = [other for other in told if other not in rung.styles]
        spare = [a for a in survey.space.axes if self._can_fill(a) and a not in rung.axes]
        if named := self._mentioned(message, spare):
            after = self._rungs.index(rung) + 1
            if len(named) > 1 and known("either").within(message):
                for axis in sorted(named, key=_by_preference, reverse=True):
                    self._add_rung([*rung.axes, axis], after)
            else:
                self._add_rung([*rung.axes, *named], after)
                self._named.update(named)
        rung.refusals += 1
        varied: list[Axis] = [a for a in rung.axes if isinstance(a, Text | Listed | Day)]
        varied += [a for a in rung.axes if isinstance(a, Choice) and len(rung.axes) > 1]
        hopeless = rung.tries >= (40 if any(isinstance(a, Text | Listed) for a in varied) else 3)
        if not varied or (hopeless and rung.accepted != style):
            rung.styles.remove(style)
        if named and not self._mentioned(message, list(rung.axes)):
            rung.tries = max(rung.tries, _FIRST_TRIES)
            return []
        return [*told, *waiting]

    def _mentioned(self, message: str, axes: list[Axis] | list[Text]) -> list[Axis]:
        said = stems(message)
        return [
            axis
            for axis in axes
            if any(words and words <= said for words in map(stems, (axis.label, axis.concept_name)))
        ]

    async def _sample(self, axes: tuple[Axis, ...], at: int) -> Draft | None:
        draft: Draft | None = Draft(self.base)
        chance = Random(at)
        for axis in axes:
            if draft is None:
                break
            if isinstance(axis, Listed):
                runs = (
                    [(text,) for text in islice(r, at + 1)] if isinstance(r, Pattern) else r
                    for r in axis.runs
                )
                rows = list(islice(chain.from_iterable(runs), at + 1))
                draft = await self.picks.wished(axis, rows[at % len(rows)], draft) if rows else None
            elif isinstance(axis, Day):
                draft = self._some_day(axis, at, draft)
            elif isinstance(axis, DateRange):
                draft = draft.plus(axis, "", self._some_period(axis, at))
            elif isinstance(axis, NumberRange):
                whole = ruler_for(self.survey, axis, draft.settings).everything()
                draft = draft.plus(axis, "", whole)
            elif isinstance(axis, Text) and axis.content is not Content.VALUE:
                terms = self._terms(axis)
                draft = (
                    draft.plus(axis, terms[at], {axis.key: (terms[at],)})
                    if at < len(terms)
                    else None
                )
            else:
                drafts = await self.picks.of(axis, draft)
                several = sum(isinstance(other, Choice | Text) for other in axes) > 1
                pick = chance.randrange(at + 2) if at and several else at
                draft = drafts[pick % len(drafts)] if drafts else None
        return draft

    def _terms(self, axis: Text) -> list[str]:
        """What to try in a box: wildcards, the starts of names, then words from every source."""
        least = self.survey.least_length(axis)
        wild = [wildcard * least for wildcard in WILDCARDS]
        if axis.content is Content.CODE:
            return [*wild, *axis.values]
        *sources, last_resort = seed_words(self.survey, axis).values()
        mixed = [*(word for turn in zip_longest(*sources) for word in turn), *last_resort]
        words = [word for word in mixed if word and len(word) >= least]
        starts = [start[:least] for start in ("smith", "martin", "anderson")]
        if axis.content is Content.NAME:
            return [starts[0], *wild, f"{starts[0]}*", f"{starts[0]}%", *starts[1:], *words]
        return [*wild, *words[:2], starts[2], *words[2:]]

    def _some_day(self, axis: Day, at: int, draft: Draft) -> Draft | None:
        days = list(islice(periods.days_of(axis, self.survey.scope), 31))
        if not days:
            return None
        style = self.survey.style
        if axis.box.free and not style.sure and dates.ambiguous(style.pattern):
            days = [d for d in days if d.day > 12] or [
                unmistakable(days[0], 1 if axis.future else -1)
            ]
        # Today is often too late to book.
        return next(self.picks.dated(axis, [days[(at + axis.future) % len(days)]], draft), None)

    def _some_period(self, axis: DateRange, at: int) -> Settings:
        style = self.survey.style
        demanded = axis.required or axis not in self._must or style.span is not None
        since, until = periods.whole_period(axis, self.survey.scope, demanded=demanded)
        if style.span is not None and since and until:
            until = max(until - timedelta(at * (style.span + 1)), since)
            since = max(until - timedelta(style.span), since)
        if not style.sure and dates.ambiguous(style.pattern):
            inner = since and unmistakable(since, 1), until and unmistakable(until, -1)
            if not (inner[0] and inner[1]) or inner[0] <= inner[1]:
                since, until = inner
            elif since and until and (earlier := inner[1] - (until - since)):
                since, until = earlier, inner[1]
        return periods.range_settings(axis, since, until, style)

    async def _minimise(self, opening: Opening) -> Opening:
        """Drops each field of a productive rung that the form can do without."""
        extra = [axis for axis in opening.axes if axis not in self._must]
        for axis in reversed(extra) if len(extra) > 1 else ():
            if isinstance(axis, Day) or (is_place(axis) and axis in self._named):
                continue
            keys = {item.key for item in axis.fields}
            kept = {k: v for k, v in opening.draft.settings.items() if k not in keys}
            chosen = {a: value for a, value in opening.draft.chosen.items() if a is not axis}
            cleared = {key: values for key, values in self.base.items() if key in keys}
            draft = Draft(kept | cleared, opening.draft.occasion, chosen)
            if (walk := await self._ask(draft)).productive:
                opening = Opening(tuple(a for a in opening.axes if a is not axis), draft, walk)
        return opening

    async def _look_around(self, opening: Opening) -> Opening:
        """Sees whether the form would take other fields instead of the ones that opened it."""
        style = self.survey.style
        extra = [a for a in opening.axes if a not in self._must and a not in self._named]
        others = [r for r in self._rungs if len(r.axes) > len(self._must) and not r.tries]
        for rung in [r for r in others if not set(r.axes) & set(extra)][:3] if extra else ():
            self.survey.style = rung.styles[0]
            draft = await self._sample(rung.axes, 0)
            if draft is None or draft.occasion != opening.draft.occasion:
                continue
            prober = self.survey.prober
            walk = await prober.ask(draft.settings, self.picks.marks(draft), first_pages(1))
            if walk.productive:
                opening = replace(opening, replaceable=tuple(extra))
                break
        self.survey.style = style
        return opening


def _by_preference(axis: Axis) -> float:
    """Fields whose values can be listed come first, as only they can prove a harvest whole."""
    if isinstance(axis, DateRange | NumberRange):
        return 30
    if isinstance(axis, Choice):
        return len(axis.options) or 3000
    return 2000 if isinstance(axis, Day) else 1000
