"""What a field offers once others are set: dependent lists, and a box's suggestions."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase

from deepcrawl.lexicon import fold
from deepcrawl.probing.axes import Choice, Text
from deepcrawl.probing.prober import Settings
from deepcrawl.probing.space import real_options
from deepcrawl.probing.survey import Survey
from deepcrawl.schema.model import DataType, Option

_LOOKS_TO_TRUST = 2
_MOST_LOOKS = 130
_CODE = re.compile(r"\(([A-Z0-9]{3,4})\)|^([A-Z]{3})\b(?= *[-–,:])")


@dataclass(frozen=True, slots=True)
class Suggestions:
    values: tuple[str, ...]
    whole: bool  # the box has no others


class Options:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        space = survey.space
        self._places = {field.key: n for n, field in enumerate(space.form.fields)}
        self._choices = [a for a in [*space.axes, *space.settled] if isinstance(a, Choice)]
        self._unmoved: dict[tuple[Choice, Choice], set[tuple[str, ...]]] = {}
        self._parents: set[tuple[Choice, Choice]] = set()

    def dependent(self, axis: Choice) -> bool:
        return any(child is axis for child, _ in self._parents)

    async def of(self, axis: Choice, settings: Settings) -> tuple[Option, ...] | None:
        """The options that select rows, or None if the form could not be asked for them."""
        if axis.given:
            return axis.options
        parents = [p for p in self._earlier_set(axis, settings) if self._may_move(axis, p)]
        if not parents:
            return axis.options
        shown = await self._survey.prober.look({p.key: settings[p.key] for p in parents})
        if shown is None or axis.key not in shown:
            return axis.options if axis.options and not self.dependent(axis) else None
        options = real_options(shown[axis.key], axis.fields[0])
        if {o.value for o in options} == {o.value for o in axis.options}:
            for parent in parents:
                self._unmoved.setdefault((axis, parent), set()).add(settings[parent.key])
        elif not any((axis, parent) in self._parents for parent in parents[-1:]):
            self._parents.update((axis, parent) for parent in parents)
        return options

    def _may_move(self, axis: Choice, parent: Choice) -> bool:
        unmoved = len(self._unmoved.get((axis, parent), ()))
        return (axis, parent) in self._parents or not axis.options or unmoved < _LOOKS_TO_TRUST

    def _earlier_set(self, axis: Choice, settings: Settings) -> list[Choice]:
        earlier = [c for c in self._choices if self._places[c.key] < self._places[axis.key]]
        return [
            p for p in earlier if settings.get(p.key, p.fields[0].default) != p.fields[0].default
        ]

    async def suggested(self, axis: Text) -> Suggestions:
        """What the box itself offers as one types. Boxes for the same values share one answer."""
        if listed := axis.fields[0].options:
            return Suggestions(tuple(option.value for option in listed), whole=True)
        if axis.fields[0].data_type is not DataType.TEXT or not any(
            map(str.isalpha, "".join(axis.values[:1]))
        ):
            return Suggestions((), whole=False)
        name = ("suggestions", axis.concept.type if axis.concept else axis.key)
        return await self._survey.agenda.once(name, lambda: self._sweep_suggestions(axis))

    async def _sweep_suggestions(self, axis: Text) -> Suggestions:
        found: dict[str, None] = {}
        sizes: dict[str, int] = {}
        failed: list[str] = []

        async def look(start: str) -> None:
            shown = await self._survey.prober.look({axis.key: (start,)}, suggest=axis.key)
            if shown is None:
                failed.append(start)
            options = (shown or {}).get(axis.key, ())
            sizes[start] = len(options)
            found.update(dict.fromkeys(filter(None, map(_to_type, options))))

        starts = [fold(value) for value in axis.values]
        each = self._survey.agenda.each
        for start in dict.fromkeys(
            ["a", "s", "l", "an", "san", *(start[:3] for start in starts[:2])]
        ):
            if not found:
                await look(start)
        length = min((len(start) for start, size in sizes.items() if size), default=0)
        if length == 1:
            await each(ascii_lowercase, look)
            # Lists of the greatest length may have been cut short there.
            most, times = max(Counter(sizes.values()).items())
            limit = most if most >= 5 and (times > 2 or most % 5 == 0 or most in (6, 8)) else None
            cut = [start for start in ascii_lowercase if sizes[start] == limit]
            pairs = [start + letter for start in cut for letter in ascii_lowercase]
            if len(pairs) > _MOST_LOOKS:
                pairs = [start + letter for start in cut for letter in "aeiou"]
            await each(pairs, look)
            whole = len(pairs) == 26 * len(cut) and all(sizes[pair] != limit for pair in pairs)
            return Suggestions(tuple(found), whole and not failed)
        if length:
            common = [a + b for a in "sbmcalpdhtrnkfgvw" for b in "aeoi"] if length == 2 else []
            await each(dict.fromkeys([*(start[:length] for start in starts), *common]), look)
        return Suggestions(tuple(found), whole=False)


def _to_type(option: Option) -> str:
    code = _CODE.search(option.text)
    return (code[1] or code[2]) if code else option.text.strip()
