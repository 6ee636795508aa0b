"""The values that a required axis can take, given the fields that are already set."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from string import ascii_lowercase

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.prober import Marks, Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.enumerating.options import Options
from deepcrawl.probing.enumerating.periods import day_settings
from deepcrawl.probing.enumerating.suggestions import suggested
from deepcrawl.probing.fields.axes import Axis, Choice, Content, Day, Text, Toggle
from deepcrawl.probing.fields.dates import DateBox
from deepcrawl.probing.fields.option_values import is_lone_checkbox
from deepcrawl.probing.fields.wanted import Listed, option_for
from deepcrawl.probing.scope import Value
from deepcrawl.probing.texts.keywords import seed_words
from deepcrawl.schema.model import Control


@dataclass(frozen=True, slots=True)
class Draft:
    """A query in the making."""

    settings: Settings
    occasion: tuple[str, ...] = ()
    chosen: dict[Axis, str] = field(default_factory=dict)

    def plus(self, axis: Axis, value: str, settings: Settings) -> Draft:
        return Draft(self.settings | settings, self.occasion, self.chosen | {axis: value})

    def on(self, day: date, settings: Settings) -> Draft:
        return Draft(self.settings | settings, (*self.occasion, day.isoformat()), self.chosen)


def is_place(axis: Axis | None) -> bool:
    return bool(axis and axis.concept and axis.concept.type == "place")


def _largest_first(offers: Sequence[str], by_size: Sequence[str]) -> list[str]:
    """Sites suggest in the order of the alphabet, and Aberdeen to Abilene has no flight."""
    rank = {fold(value): place for place, value in enumerate(by_size)}

    def size(offer: str) -> int:
        return min(rank.get(word, len(by_size)) for word in (fold(offer), *fold(offer).split()))

    return sorted(offers, key=size)


class Picks:
    def __init__(self, survey: Survey, options: Options) -> None:
        self._survey, self._options = survey, options
        self.telling: set[Axis] = set()  # known from the start to tell alike rows apart
        self.overlapping: set[Axis] = set()  # their values share rows, so they tell none apart
        self.opening: dict[Axis, str] = {}  # the values that the other axes had while on trial
        self.unknown: dict[str, None] = {}  # the user's values that no list offered
        self.lookups_failed = False
        self.days_are_shown = False  # rows carry their own day, so it need not mark them

    def marks(self, draft: Draft) -> Marks:
        category = [
            f"{axis.key}={value}"
            for axis, value in draft.chosen.items()
            if axis in self.telling or is_place(axis) or self.opening.get(axis, value) != value
            if axis not in self.overlapping
            if not isinstance(axis, Text) or axis.content is Content.VALUE
        ]
        return Marks(() if self.days_are_shown else draft.occasion, tuple(sorted(category)))

    async def of(self, axis: Axis, draft: Draft, enough: int | None = None) -> list[Draft]:
        """Every way to add a list, a checkbox or a typed value to the draft, or `enough`."""
        if isinstance(axis, Toggle):
            box = axis.fields[0]
            states = [(), (box.options[0].value,)]
            return [draft.plus(axis, "".join(state), {box.key: state}) for state in states]
        if isinstance(axis, Choice):
            options = await self._options.of(axis, draft.settings)
            self.lookups_failed |= options is None
            default = axis.fields[0].default
            values = [o.value for o in sorted(options or (), key=lambda o: o.value not in default)]
        else:
            assert isinstance(axis, Text)
            values = await self._typed(axis, enough)
        taken = self._ruled_out(axis, draft)
        return [draft.plus(axis, v, {axis.key: (v,)}) for v in values if fold(v) != taken]

    async def _typed(self, axis: Text, enough: int | None) -> list[str]:
        if axis.content is Content.NAME:
            least = self._survey.least_length(axis)
            names = seed_words(self._survey, axis)["the language"]
            return [*ascii_lowercase] if least == 1 else [name[:least] for name in names]
        if axis.content is Content.WORDS:
            return [word for words in seed_words(self._survey, axis).values() for word in words][
                :200
            ]
        offers = await suggested(self._survey, axis, enough)
        self._survey.offered.update(offers.values)
        values = _largest_first(offers.values, axis.values)
        if offers.whole:
            self._survey.covered[axis] = (
                f"the {len(offers.values)} values that {axis.label} suggests"
            )
            return values
        offered = f" {fold(' '.join(offers.values))} "
        return [*values, *(v for v in axis.values if f" {fold(v)} " not in offered)]

    def _ruled_out(self, axis: Axis, draft: Draft) -> str | None:
        """The value of the sibling that this axis must differ from."""
        rival = axis.concept.differs_from if axis.concept else None
        keys = [key for key, name in self._survey.space.concepts.items() if name == rival]
        return fold("".join(draft.settings.get(keys[0], ()))) or None if keys else None

    def dated(self, axis: Day, days: Iterable[date], draft: Draft) -> Iterator[Draft]:
        for day in days:
            if (settings := day_settings(axis, day, self._survey.style)) is not None:
                yield draft.on(day, settings)

    async def wished(self, axis: Listed, row: Sequence[Value], draft: Draft) -> Draft | None:
        """The draft with a row of the user's values, or None if the form does not offer them."""
        for target, value in zip(axis.targets, row, strict=False):
            place, owner = target.place, target.axis
            if value == "":
                continue
            if isinstance(place, DateBox):
                assert isinstance(value, date)
                style = self._survey.style
                if isinstance(owner, Day) and place is owner.box:
                    settings = day_settings(owner, value, style)
                else:
                    settings = place.write(value, style.pattern)
                if settings is None:
                    self.unknown[str(value)] = None
                    return None
                daily = isinstance(owner, Day)
                draft = draft.on(value, settings) if daily else draft.plus(axis, "", settings)
                continue
            values: tuple[str, ...] = (str(value),)
            if is_lone_checkbox(place):
                values = (place.options[0].value,) if value == "yes" else ()
            elif place.control is not Control.TEXT:
                option = option_for(value, place.options)
                if isinstance(owner, Choice) and (option is None or self._options.dependent(owner)):
                    option = option_for(value, await self._options.of(owner, draft.settings) or ())
                if option is None:
                    self.unknown[str(value)] = None
                    return None
                values = (option.value,)
            if owner and values and fold(values[0]) == self._ruled_out(owner, draft):
                return None
            label = "".join(values) if is_place(owner) else ""
            draft = draft.plus(owner if owner and label else axis, label, {place.key: values})
        return draft
