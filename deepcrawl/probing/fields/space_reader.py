"""Reads a form's fields as the axes of a search space, each at its widest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from deepcrawl.domains.profile import Profile
from deepcrawl.lexicon import Phrases, fold
from deepcrawl.probing.enumerating.places import places_named
from deepcrawl.probing.fields import dates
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
from deepcrawl.probing.fields.dates import DateBox
from deepcrawl.probing.fields.option_values import is_any, is_lone_checkbox, numbered, real_options
from deepcrawl.probing.fields.orders import orders_of
from deepcrawl.probing.fields.space import Space, groups_in
from deepcrawl.probing.fields.words import (
    known,
    number_in,
    recent_days,
    starters,
    stems,
    title,
    wording,
)
from deepcrawl.probing.scope import Scope
from deepcrawl.schema.model import Control, DataType, Field, Form, Option, Role

TYPED_PAGE_SIZE = 200
_DATE_PARTS = (DataType.DAY, DataType.MONTH, DataType.MONTH_YEAR, DataType.YEAR)
_NUMERIC = (DataType.NUMBER, DataType.MONEY, DataType.YEAR)
_NOT_SEARCHED = ("password", "file", "color")


def read_space(
    form: Form, profile: Profile | None, concepts: Mapping[str, str], scope: Scope, page_text: str
) -> Space:
    return _Reader(form, profile, concepts, scope, page_text).read()


@dataclass
class _Reader:
    form: Form
    profile: Profile | None
    concepts: Mapping[str, str]
    scope: Scope
    page_text: str

    def read(self) -> Space:
        self.space = space = Space(self.form, concepts=self.concepts)
        filters = []
        for item in self.form.fields:
            concept = self._about([item]).get("concept")
            if item.role is Role.OPERATOR and item.widest is not None:
                self._set(item, item.widest)
            elif item.role is Role.PAGE_SIZE:
                self._enlarge(item)
            elif concept and concept.fixed:
                self._fix(item, Phrases(concept.prefer))
            elif item.role is Role.FILTER and _usable(item):
                filters.append(item)
        self._pair(list(_units(filters, self.form.language)))
        space.orders = orders_of([f for f in self.form.fields if f.role is Role.SORT])
        self._find_patterns()
        return space

    def _about(self, fields: Sequence[Field], label: str = "") -> dict[str, Any]:
        """The arguments that every kind of axis takes."""
        name = next((self.concepts[f.key] for f in fields if f.key in self.concepts), "")
        return {
            "label": label or self._group_label(fields) or title(fields[0]),
            "fields": tuple(fields),
            "concept": self.profile.concepts.get(name) if self.profile else None,
            "concept_name": name,
        }

    def _group_label(self, fields: Sequence[Field]) -> str | None:
        keys = {item.key for item in fields}
        exact = (g for g in groups_in(self.form.tree) if {f.key for f in g.leaves()} == keys)
        return next((g.label for g in exact if g.label), None) if len(keys) > 1 else None

    def _set(self, item: Field, *values: str) -> None:
        if tuple(filter(None, values)) != tuple(filter(None, item.default)):
            self.space.widest[item.key] = values

    def _enlarge(self, item: Field) -> None:
        if item.control is Control.TEXT:
            size = int(number_in(item.maximum) or TYPED_PAGE_SIZE)
            fits = not item.max_length or len(str(size)) <= item.max_length
            if fits and size > (number_in("".join(item.default)) or 0) and not item.readonly:
                self._set(item, str(size))
        elif sizes := numbered(item):
            everything = [o.value for o in item.options if known("all_rows").equal(o.text)]
            self._set(item, everything[0] if everything else max(sizes, key=sizes.__getitem__))
        self.space.comforts.append(item.key)

    def _fix(self, item: Field, preferred: Phrases) -> None:
        lone = is_lone_checkbox(item)
        options = [option for option in item.options if not option.disabled]
        wanted = [o for o in options if preferred.within(f"{o.text} {item.label if lone else ''}")]
        wanted = wanted or [o for o in options if not lone and preferred.equal(o.value)]
        if wanted:
            self._set(item, wanted[0].value)
        elif lone and known("round_trip").within(wording(item)):
            self._set(item)
        elif item.required and not any(item.default):
            self._set(item, next((o.value for o in real_options(options, item)), "1"))
        self.space.modes.append(item.key)

    def _pair(self, units: list[Field | DateBox]) -> None:
        """Joins the two ends of each range, and a departure with its return."""
        while units:
            unit = units.pop(0)
            if isinstance(unit, DateBox):
                after = next((u for u in units if isinstance(u, DateBox)), None)
                if after and (self._follows(after) or (_end(unit), _end(after)) == ("low", "high")):
                    units.remove(after)
                else:
                    after = None
                self._add_dates(unit, after)
            elif unit.bound and _numeric(unit):
                other = units[0] if units and unit.bound == "low" else None
                if isinstance(other, Field) and other.bound == "high" and _numeric(other):
                    self._add_numbers(unit, other)
                    del units[0]
                else:
                    self._add_numbers(*((unit, None) if unit.bound == "low" else (None, unit)))
            elif unit.control is Control.TEXT:
                self._add_text(unit)
            else:
                self._add_choice(unit)

    def _follows(self, box: DateBox) -> bool:
        about = self._about(box.fields)
        words = f"{about['label']} {wording(box.fields[0])}"
        return bool(about["concept"] and about["concept"].after) or known("second_day").within(
            words
        )

    def _add_dates(self, first: DateBox, second: DateBox | None) -> None:
        fields = first.fields + (second.fields if second else ())
        about = self._about(fields)
        earliest = first.limits()[0]
        future = (
            bool(self.profile and self.profile.dates == "future")
            or known("future_date").within(f"{about['label']} {wording(fields[0])}")
            or (earliest is not None and (self.scope.today - earliest).days <= 1)
        )
        stay = second is not None and self._follows(second)
        journey = future and about["concept"] is not None
        axis: Axis
        if stay or journey or (second is None and not _end(first)):
            about["label"] = self._about(first.fields)["label"]
            axis = Day(**about, box=first, follower=second, future=future or stay)
        else:
            low, high = (None, first) if not second and _end(first) == "high" else (first, second)
            about["label"] = self._group_label(fields) or _shared_label(fields)
            axis = DateRange(**about, low=low, high=high, future=future)
        for item in first.fields if isinstance(axis, Day) else fields:
            self._clear(item)
        self.space.axes.append(axis)

    def _clear(self, item: Field) -> bool:
        """Sets a field so that it selects nothing, if it can be."""
        if item.control in (Control.TEXT, Control.CHECKBOX) and not _slider(item):
            blanks = [o.value for o in item.options if item.multiple and is_any(o, item)]
            self._set(item, *blanks[:1])
            return True
        blanks = [o.value for o in item.options if not o.disabled and is_any(o, item)]
        # "All" is surer than a blank, which may stand for the site's default.
        blanks.sort(key=lambda value: not (value and _says_any(item, value)))
        if blanks or item.multiple:
            self._set(item, *blanks[:1])
        unset = not set(item.default) & {o.value for o in real_options(item.options, item)}
        return bool(blanks) or item.multiple or (unset and not _slider(item))

    def _add_numbers(self, low: Field | None, high: Field | None) -> None:
        for end, extreme in ((low, min), (high, max)):
            if end and not self._clear(end):
                if marks := numbered(end):
                    self._set(end, extreme(marks, key=marks.__getitem__))
                elif end is low:
                    self._set(end, end.minimum or "0")
                else:
                    self._set(end, end.maximum or "100")
        fields = [end for end in (low, high) if end]
        about = self._about(fields, self._group_label(fields) or _shared_label(fields))
        self.space.axes.append(NumberRange(**about, low=low, high=high))

    def _add_choice(self, item: Field) -> None:
        about = self._about([item])
        if is_lone_checkbox(item):
            words = f"{wording(item)} {item.options[0].text}"
            widens = known("widens").within(words) and not known("narrows").within(words)
            self._set(item, *([item.options[0].value] if widens or item.required else []))
            if not item.required:
                self.space.axes.append(Toggle(**about))
            return
        options = real_options(item.options, item)
        if (one_way := [o for o in options if known("one_way").equal(o.text)]) and len(options) < 5:
            self._set(item, one_way[0].value)
            self.space.modes.append(item.key)
            return
        clearable = self._clear(item)
        if not clearable and (longest := _longest_period(options)):
            self.space.widest[item.key] = (longest.value,)
            self.space.reach[item.key] = f"{about['label']} = {longest.text}"
        else:
            self.space.axes.append(Choice(**about, options=options, open=clearable))

    def _add_text(self, item: Field) -> None:
        self._set(item)
        about, words, language = self._about([item]), wording(item), self.form.language
        concept = about["concept"]
        values = [*(option.value for option in item.options), *(concept.values if concept else ())]
        content = Content.VALUE
        if item.data_type is DataType.YEAR:
            values += map(str, range(self.scope.today.year + 1, 1899, -1))
        elif known("postcode").within(words) and not known("place").within(words):
            values += starters("postcodes", language)
        elif known("place").within(words) or (concept and concept.type == "place"):
            values = [*places_named(self.page_text, values, language), *values]
            values += [] if concept and concept.values else starters("cities", language)
        elif known("person").within(words) and not known("free_text").within(words):
            content = Content.NAME
        elif not values and item.data_type in _NUMERIC:
            content = Content.CODE
        elif not values or known("free_text").within(words):
            code = known("code").within(words) and not known("free_text").within(words)
            content = Content.CODE if code else Content.WORDS
        on_page = f" {fold(self.page_text)} "
        values.sort(key=lambda value: f" {fold(value)} " not in on_page)
        listed = tuple(dict.fromkeys(filter(None, [*item.default, *values])))
        self.space.axes.append(Text(**about, content=content, values=listed))

    def _find_patterns(self) -> None:
        boxes = [
            item
            for axis in self.space.axes
            for item in axis.fields
            if item.data_type is DataType.DATE and DateBox((item,)).free
        ]
        given = dict(self.scope.fixed)
        hints = [
            hint
            for box in boxes
            for hint in (
                box.date_format,
                box.placeholder,
                box.label,
                *given.get(box.key, box.default),
            )
        ]
        shown = [dates.patterns_shown(hint, self.scope.today) for hint in hints if hint]
        shown = sorted(filter(None, shown), key=len)
        usual = dates.usual_patterns(self.form.language)
        if any(isinstance(axis, Day) and axis.future for axis in self.space.axes):
            usual[:2] = usual[1::-1]  # a booking form is made for the local public
        self.space.patterns = list(dict.fromkeys([*(shown[0] if shown else ()), *usual]))
        self.space.sure_of_pattern = not boxes or (bool(shown) and len(shown[0]) == 1)


def _usable(item: Field) -> bool:
    if item.control is not Control.TEXT:
        # A list that depends on another often starts disabled; one in a folded panel is unseen.
        return item.control is Control.SELECT or not item.disabled
    if item.disabled or item.input_type in _NOT_SEARCHED:
        return False
    return item.visible or bool(item.opener) or item.bound is not None


def _longest_period(options: Sequence[Option]) -> Option | None:
    """Of 'Today', 'Last 30 days' and 'Last year', the one that holds the others."""
    days = {option: recent_days(option.text) or 0 for option in options}
    return max(options, key=days.__getitem__) if len(days) > 1 and all(days.values()) else None


def _shared_label(ends: Sequence[Field]) -> str:
    """The 'Price' of 'Min price' and 'Max price'."""
    first, last = title(ends[0]), title(ends[-1]).lower().split()
    shared = " ".join(word for word in first.split() if word.lower() in last)
    return shared[:1].upper() + shared[1:] if stems(shared) else first


def _slider(item: Field) -> bool:
    return item.input_type == "range"


def _says_any(item: Field, value: str) -> bool:
    return any(o.value == value and known("any_option").within(o.text) for o in item.options)


def _numeric(item: Field) -> bool:
    if item.control is Control.TEXT:
        return item.data_type is not DataType.TIME
    return item.control is Control.SELECT and len(numbered(item)) > 1


def _end(box: DateBox) -> str | None:
    return next((item.bound for item in box.fields if item.bound), None)


def _units(fields: list[Field], language: str) -> Iterator[Field | DateBox]:
    """The fields, with the parts of each date joined."""
    at = 0
    while at < len(fields):
        run: dict[DataType, Field] = {}
        for item in fields[at : at + 3]:
            if item.data_type not in _DATE_PARTS or item.data_type in run:
                break
            run[item.data_type] = item
        if DataType.DAY in run and (DataType.MONTH in run or DataType.MONTH_YEAR in run):
            yield DateBox(tuple(run.values()), language)
            at += len(run)
            continue
        item = fields[at]
        typed_date = item.data_type is DataType.DATE and item.control is Control.TEXT
        yield DateBox((item,), language) if typed_date else item
        at += 1
