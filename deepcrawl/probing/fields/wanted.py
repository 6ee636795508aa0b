"""Binds the user's filters and values to a form's fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from unicodedata import normalize

from deepcrawl.errors import InputError, suggestion
from deepcrawl.lexicon import fold
from deepcrawl.probing.fields.axes import Axis, Choice, DateRange, Day, NumberRange
from deepcrawl.probing.fields.dates import DateBox, user_date
from deepcrawl.probing.fields.option_values import is_lone_checkbox
from deepcrawl.probing.fields.space import Space
from deepcrawl.probing.fields.words import known, number_in, title
from deepcrawl.probing.scope import Between, Pattern, Scope, Value, Wish, Wishes
from deepcrawl.schema.model import Control, Field, Option

_MOST_STEPS = 100_000
_EXPONENT = re.compile(r"-?\d+(\.\d+)?[eE][+-]?\d\d?")
# One number, with a currency or a unit. The k of 10k is neither.
_AMOUNT = re.compile(r"[^\d#/(.,]{0,4}\d[\d.,' ]*+(?![kKM]\b)\D*")


@dataclass(frozen=True, slots=True)
class Target:
    """What a name stands for: a field, or the fields of one date."""

    place: Field | DateBox
    axis: Axis | None

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.place.fields if isinstance(self.place, DateBox) else (self.place,)


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed(Axis):
    """The user's values for some targets. A run is rows of values, or a pattern for one target."""

    targets: tuple[Target, ...]
    runs: tuple[Sequence[tuple[Value, ...]] | Pattern, ...]
    misses: int


def rows_of(
    axis: Listed, run: Sequence[tuple[Value, ...]] | Pattern
) -> Iterable[tuple[Value, ...]]:
    return ((text,) * len(axis.targets) for text in run) if isinstance(run, Pattern) else run


def option_for(value: Value, options: Sequence[Option]) -> Option | None:
    text = fold(str(value))
    exact = [o for o in options if o.value == str(value)]
    exact = [o for o in options if fold(o.text) == text] or exact
    exact = exact or [o for o in options if fold(o.value) == text]
    within = [o for o in options if text and f" {text} " in f" {fold(o.text)} "]
    return exact[0] if exact else within[0] if len(within) == 1 else None


def keep_fixed(space: Space, scope: Scope) -> None:
    """Puts the filters of the seed's URL into the widest query, and their fields out of play."""
    fixed = {key: values for key, values in scope.fixed if any(values)}
    for key in space.comforts:
        fixed.pop(key, None)
    space.widest |= fixed
    for axis in list(space.axes):
        held = [fixed[field.key] for field in axis.fields if field.key in fixed]
        if not held or isinstance(axis, NumberRange | DateRange):
            continue
        at = space.axes.index(axis)
        space.axes.remove(axis)
        if isinstance(axis, Choice) and len(held[0]) > 1:
            ticked = tuple(option for option in axis.options if option.value in held[0])
            space.axes.insert(at, replace(axis, options=ticked, open=True, given=True))
        else:
            space.settled.append(axis)
    space.fixed = fixed


def bind_wishes(space: Space, scope: Scope) -> list[Listed]:
    """Takes the wished fields out of the space, and returns what is to be enumerated instead."""
    return _Binder(space, scope, scope.wishes).bind() if scope.wishes else []


@dataclass
class _Binder:
    space: Space
    scope: Scope
    wishes: Wishes

    def bind(self) -> list[Listed]:
        found = [(wish, self._targets(wish.name)) for wish in self.wishes.lists]
        listed = [self._bind_list(wish, targets) for wish, targets in found]
        if self.wishes.header:
            listed.append(self._bind_table())
        for target in (target for item in listed if item for target in item.targets):
            if target.axis in self.space.axes and not isinstance(
                target.axis, NumberRange | DateRange
            ):
                self.space.axes.remove(target.axis)
                self.space.settled.append(target.axis)
        return [item for item in listed if item]

    def _fail(self, problem: str) -> InputError:
        return InputError(f"{self.wishes.source or 'The values'}: {problem}")

    def _targets(self, name: str) -> list[Target]:
        """One target, or the two ends of the range that the name stands for."""
        named: list[tuple[list[str], list[Target]]] = []
        axes = [*self.space.axes, *self.space.settled]
        for axis in axes:
            ends = [Target(place, axis) for place in _places(axis)]
            if isinstance(axis, NumberRange | DateRange) and len(ends) == 2:
                for end, words in zip(ends, (("from", "min"), ("to", "max")), strict=True):
                    own = [n for n in _names(end.fields[0]) if fold(n) != fold(axis.label)]
                    own += [f"{axis.label} {word}" for word in words] + [f"{words[1]} {axis.label}"]
                    named.append((own, [end]))
                named.append(([axis.label, axis.concept_name], ends))
            else:
                named.append(([axis.label, axis.concept_name, *_names(axis.fields[0])], ends[:1]))
                named += [([*_names(e.fields[0]), "return date"], [e]) for e in ends[1:]]
        taken = {field.key for _, targets in named for t in targets for field in t.fields}
        others = [field for field in self.space.form.fields if field.key not in taken]
        named += [
            ([*_names(field), self.space.concepts.get(field.key, "")], [Target(field, None)])
            for field in others
        ]
        wanted = fold(name)
        exact = [targets for names, targets in named if wanted in map(fold, filter(None, names))]
        loose = [t for names, t in named if names and f" {wanted} " in f" {fold(names[0])} "]
        if exact or len(loose) == 1:
            return (exact or loose)[0]
        labels = list(dict.fromkeys([*(axis.label for axis in axes), *map(title, others)]))
        raise self._fail(
            f"no field is called '{name}'.{suggestion(name, map(str.lower, labels))} "
            f"The fields are: {', '.join(labels)}."
        )

    def _bind_list(self, wish: Wish, targets: list[Target]) -> Listed | None:
        values, axis = wish.values, targets[0].axis
        if isinstance(values, Between) and isinstance(axis, NumberRange | DateRange):
            self._bound(axis, values, wish.name)
            return None
        if isinstance(values, Between):
            values = self._steps(values, targets[0], wish.name)
        if isinstance(axis, Day) and targets[0].place is axis.box:
            days = tuple(dict.fromkeys(self._day(v, wish.name) for v in self._plain(values)))
            self._swap(axis, replace(axis, days=days))
            return None
        plain = [value for value in values if not isinstance(value, Pattern)]
        rows = [tuple(self._checked(value, t, wish.name) for t in targets) for value in plain]
        patterns = [value for value in values if isinstance(value, Pattern)]
        return self._listed(wish.name, targets, (list(dict.fromkeys(rows)), *patterns))

    def _bind_table(self) -> Listed:
        columns = [
            (n, name, t) for n, name in enumerate(self.wishes.header) for t in self._targets(name)
        ]
        rows = [
            tuple(self._checked(row[n], t, name) if row[n] else "" for n, name, t in columns)
            for row in self.wishes.rows
        ]
        label = ", ".join(self.wishes.header)
        return self._listed(label, [t for _, _, t in columns], (list(dict.fromkeys(rows)),))

    def _listed(
        self,
        label: str,
        targets: list[Target],
        runs: tuple[Sequence[tuple[Value, ...]] | Pattern, ...],
    ) -> Listed:
        axis = targets[0].axis if len(targets) == 1 else None
        return Listed(
            label=label,
            fields=tuple(field for target in targets for field in target.fields),
            concept=axis.concept if axis else None,
            concept_name=axis.concept_name if axis else "",
            targets=tuple(targets),
            runs=runs,
            misses=self.wishes.misses,
        )

    def _swap(self, old: Axis, new: Axis) -> None:
        self.space.axes = [new if axis is old else axis for axis in self.space.axes]

    def _bound(self, axis: NumberRange | DateRange, ends: Between, name: str) -> None:
        if isinstance(axis, DateRange):
            since, until = (
                None if e is None else self._day(e, name) for e in (ends.low, ends.high)
            )
            self._swap(axis, replace(axis, since=since, until=until))
            return
        for field, value in ((axis.low, ends.low), (axis.high, ends.high)):
            if value is not None and field is None:
                raise self._fail(f"the form has only one end of '{name}'.")
            if value is not None and field:
                checked = self._checked(value, Target(field, axis), name)
                option = option_for(checked, field.options)
                self.space.fixed[field.key] = (option.value if option else str(checked),)
        self.space.widest |= self.space.fixed

    def _steps(self, ends: Between, target: Target, name: str) -> tuple[Value | Pattern, ...]:
        """A range as the single values of a field that takes one at a time."""
        if isinstance(target.place, DateBox):
            first = self._day(ends.low or self.scope.today, name)
            span = (self._day(ends.high or self.scope.today, name) - first).days
            if not 0 <= span <= _MOST_STEPS:
                raise self._fail(f"'{name}' must run forwards, for at most {_MOST_STEPS:,} days.")
            return tuple(first + timedelta(step) for step in range(0, span + 1, ends.step))
        low, high = (None if e is None else number_in(str(e)) for e in (ends.low, ends.high))
        if target.place.control is not Control.TEXT:
            numbers = {o.value: number_in(o.text) for o in target.place.options if o.value}
            inside = (
                value
                for value, n in numbers.items()
                if n is not None and (low is None or n >= low) and (high is None or n <= high)
            )
            if chosen := tuple(inside):
                return chosen
            raise self._fail(f"'{name}' has no option in that range.")
        if low is None:
            raise self._fail(f"'{name}' takes one value at a time, so its range needs a start.")
        return (Pattern("", int(low), None if high is None else int(high), step=ends.step),)

    def _plain(self, values: Sequence[Value | Pattern]) -> Iterator[Value]:
        for value in values:
            if isinstance(value, Pattern):
                yield from (text for text, _ in zip(value, range(_MOST_STEPS), strict=False))
            else:
                yield value

    def _day(self, value: Value, name: str) -> date:
        try:
            return value if isinstance(value, date) else user_date(value, self.scope.today)
        except ValueError as error:
            raise self._fail(f"'{name}': {error}") from None

    def _checked(self, value: Value, target: Target, name: str) -> Value:
        field = target.place
        if isinstance(field, DateBox):
            return self._day(value, name)
        if field.control is Control.TEXT and isinstance(target.axis, NumberRange):
            value = normalize("NFKC", str(value))
            if _EXPONENT.fullmatch(value):
                return format(Decimal(value), "f")
            if not _AMOUNT.fullmatch(value) or (number := number_in(value)) is None:
                raise self._fail(f"'{name}': '{value}' is not a number.")
            if re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", str(value)):
                raise self._fail(
                    f"'{name}': '{value}' may be thousands or a fraction. Write it as {number}."
                )
            return format(number, "f")
        if field.control is Control.TEXT:
            return str(value)
        if is_lone_checkbox(field):
            if known("yes").equal(str(value)) or known("no").equal(str(value)):
                return "yes" if known("yes").equal(str(value)) else "no"
            raise self._fail(f"'{name}' is a checkbox, so it takes yes or no, not '{value}'.")
        lists = [
            axis for axis in [*self.space.axes, *self.space.settled] if isinstance(axis, Choice)
        ]
        at = self.space.form.fields.index(field)
        # A list that comes after another may get its options only once that one is set.
        may_fill = any(self.space.form.fields.index(a.fields[0]) < at for a in lists)
        if option_for(value, field.options) or (may_fill and isinstance(target.axis, Choice)):
            return str(value)
        texts = [option.text for option in field.options if option.value]
        raise self._fail(
            f"'{name}' has no option '{value}'.{suggestion(str(value), map(str.lower, texts))} "
            f"Its options are: {', '.join(texts[:30])}{', ...' * (len(texts) > 30)}."
        )


def _places(axis: Axis) -> list[Field | DateBox]:
    if isinstance(axis, Day):
        return [box for box in (axis.box, axis.follower) if box]
    if isinstance(axis, NumberRange | DateRange):
        return [end for end in (axis.low, axis.high) if end]
    return [axis.fields[0]]


def _names(field: Field) -> list[str]:
    return [title(field), field.name, field.key, field.placeholder]
