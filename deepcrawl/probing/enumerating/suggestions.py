"""What a text box offers as one types."""

import re
from collections import Counter
from dataclasses import dataclass, field
from string import ascii_lowercase

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.fields.axes import Text
from deepcrawl.schema.model import DataType, Option

_MOST_LOOKS = 130
_VOWELS = "aeiouy"
# How names begin, for boxes that want two letters.
_COMMONEST_PAIRS = ("ma", "be", "le", "co", "de")
_PAIRS = [
    *(first + second for first in "sbmclpdhtrnkfgvwy" for second in "aeoiu"),
    *("br", "ch", "cl", "cr", "dr", "fl", "fr", "gl", "gr", "ja", "jo", "ph", "pl", "pr", "qu"),
    *("sc", "sh", "sp", "st", "sw", "th", "tr", "wh", "ab", "al", "am", "ar", "as", "at", "au"),
    *("ea", "ed", "el", "es", "ex", "in", "is", "ol", "or", "os", "ox", "ut", "za", "zu"),
]
_CODE = re.compile(r"\(([A-Z0-9]{3,4})\)|^([A-Z]{3})\b(?= *[-–,:])")


@dataclass(frozen=True, slots=True)
class Suggestions:
    values: tuple[str, ...]
    whole: bool  # the box has no others


async def suggested(survey: Survey, axis: Text, enough: int | None = None) -> Suggestions:
    """All of them, or the first few if `enough`. Boxes for the same values share one answer."""
    box = axis.fields[0]
    if box.options:
        return Suggestions(tuple(option.value for option in box.options), whole=True)
    if box.data_type is not DataType.TEXT or not any(map(str.isalpha, "".join(axis.values[:1]))):
        return Suggestions((), whole=False)
    name = axis.concept.type if axis.concept else axis.key
    typist = await survey.agenda.once(("first suggestions", name), _Typist(survey, axis).begin)
    if enough is not None and (len(typist.found) >= enough or typist.least > 1):
        return Suggestions(tuple(typist.found), whole=False)
    return await survey.agenda.once(("all suggestions", name), typist.sweep)


@dataclass
class _Typist:
    survey: Survey
    axis: Text
    found: dict[str, None] = field(default_factory=dict)
    _sizes: dict[str, int] = field(default_factory=dict)
    _failed: bool = False
    _anywhere: bool = False  # the letters may stand inside a word

    async def begin(self) -> _Typist:
        """Types ever longer beginnings until one is answered."""
        likely = (fold(value)[:3] for value in self.axis.values[:2])
        for start in dict.fromkeys(["a", "s", "l", "an", "san", *likely, *_COMMONEST_PAIRS]):
            if not self.found:
                await self._look(start)
        return self

    @property
    def least(self) -> int:
        """The fewest letters that were answered; 0 if none were."""
        return min((len(start) for start, size in self._sizes.items() if size), default=0)

    async def sweep(self) -> Suggestions:
        if (length := self.least) == 1:
            whole = await self._sweep_letters()
            return Suggestions(tuple(self.found), whole and not self._failed)
        if length:
            known = [fold(value)[:length] for value in self.axis.values]
            common = _PAIRS if length == 2 else []
            await self.survey.agenda.each(dict.fromkeys([*known, *common]), self._look)
        return Suggestions(tuple(self.found), whole=False)

    async def _sweep_letters(self) -> bool:
        each = self.survey.agenda.each
        if self._anywhere:
            await each(_VOWELS, self._look)
            if self._limit() is None:
                return True
        await each(ascii_lowercase, self._look)
        limit = self._limit()
        cut = [start for start in ascii_lowercase if self._sizes[start] == limit]
        pairs = [start + letter for start in cut for letter in ascii_lowercase]
        if len(pairs) > _MOST_LOOKS:
            pairs = [start + letter for start in cut for letter in "aeiou"]
        await each(pairs, self._look)
        return len(pairs) == 26 * len(cut) and all(self._sizes[pair] != limit for pair in pairs)

    def _limit(self) -> int | None:
        """The length of the longest lists, if they may have been cut short there."""
        most, times = max(Counter(self._sizes.values()).items())
        return most if most >= 5 and (times > 2 or most % 5 == 0 or most in (6, 8)) else None

    async def _look(self, start: str) -> None:
        key = self.axis.key
        shown = await self.survey.prober.look({key: (start,)}, suggest=key)
        self._failed |= shown is None
        options = (shown or {}).get(key, ())
        self._sizes[start] = len(options)
        self.found.update(dict.fromkeys(filter(None, map(_to_type, options))))
        texts = [f" {fold(option.text)}" for option in options]
        inside = [text for text in texts if f" {start}" not in text]
        self._anywhere |= 2 * len(inside) > len(texts) and all(start in text for text in inside)


def _to_type(option: Option) -> str:
    code = _CODE.search(option.text)
    return (code[1] or code[2]) if code else option.text.strip()
