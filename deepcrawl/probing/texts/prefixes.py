"""Sweeps a box that matches the start of a name, lengthening only the prefixes that overflow."""

from dataclasses import dataclass, field, replace

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.region import Drain, Gap, Region, Tally, missing_in
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Fit, Gauge
from deepcrawl.probing.fields.axes import Text
from deepcrawl.probing.fields.words import known, length_in, starters
from deepcrawl.probing.texts.alphabet import LONGEST_PREFIX, Alphabet
from deepcrawl.probing.texts.matching import Matching, Mode

_DRY_STARTS = 1000
_BATCH = 200


@dataclass
class _Level:
    """The prefixes that are one step longer than `prefix`."""

    region: Region
    prefix: str
    tally: Tally | None
    shown_to: str  # the last name shown for the prefix, if they came in order
    gaps: list[Gap] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)
    overflowing: list[tuple[Region, str, Walk]] = field(default_factory=list)
    promised: int = 0  # the rows that the overflowing ones have yet to show
    dry: int = 0

    @property
    def accounted_for(self) -> bool:
        short = self.tally.short if self.tally else None
        due = self.promised + missing_in(self.gaps)
        return self.region.moot or (short is not None and due > 0 and short <= due)

    @property
    def over(self) -> bool:
        return self.accounted_for or self.dry >= _DRY_STARTS


@dataclass
class PrefixSweep:
    survey: Survey
    gauge: Gauge
    drain: Drain
    axis: Text
    matching: Matching

    def __post_init__(self) -> None:
        self._alphabet = Alphabet(starters("names", self.survey.language))

    async def run(self, region: Region, prefix: str = "", shown_to: str = "") -> list[Gap]:
        """Drains every longer prefix. Characters that the rows reveal on the way are tried too."""
        self._alphabet.read(map(self._name, self.survey.prober.sample[: 0 if prefix else None]), "")
        level = _Level(region, prefix, region.tallies[-1] if region.tallies else None, shown_to)
        while True:
            while not level.over and (batch := self._untried(level)):
                await self._try_all(level, batch)
            if not level.overflowing:
                break
            parts, level.overflowing = level.overflowing, []
            await self.survey.agenda.each(parts, lambda part: self._lengthen(level, *part), width=3)
            level.promised = 0
        if level.dry >= _DRY_STARTS or (
            self._missing_length(prefix) > 1 and self._alphabet.accented
        ):
            level.gaps.append(
                Gap(f"the unlikeliest beginnings of {self.axis.label} were not tried")
            )
        return level.gaps

    def _name(self, row: dict[str, str]) -> str:
        return row.get(self.matching.column or "", "")

    def _missing_length(self, prefix: str) -> int:
        least = 1 if self.matching.padding else self.survey.least_length(self.axis)
        return max(least - len(prefix), 1)

    def _untried(self, level: _Level) -> list[str]:
        prefix, more = level.prefix, self._missing_length(level.prefix)
        short = bool(level.tally and level.tally.short)
        longer = self._alphabet.usual(prefix, more)
        # A space is costly: sites trim what is typed, so it counts only with a letter after it.
        spaced = [f"{prefix} "] if prefix and more == 1 else []
        longer = [text for text in dict.fromkeys(longer + spaced) if self._may_start(text, prefix)]
        longer = [text for text in longer if text not in level.tried]
        if not longer and (short or not prefix):
            longer = [text for text in self._alphabet.rare(prefix, more) if text not in level.tried]
        longer.sort(key=lambda text: text < level.shown_to[: len(text)] or " " in text)
        return [text for text in longer if "  " not in text][:_BATCH]

    def _may_start(self, text: str, prefix: str) -> bool:
        if " " not in text[len(prefix) :]:
            return True
        word = text.rpartition(" ")[0]
        usual = word in self._alphabet.first_words or known("particle").equal(word)
        return usual and self.matching.mode is not Mode.WORD_PREFIX

    async def _try_all(self, level: _Level, batch: list[str]) -> None:
        async def attempt(prefix: str) -> None:
            if not level.over:
                level.tried.add(prefix)
                await self._try(level, prefix)

        await self.survey.agenda.each(batch, attempt, width=3)

    async def _try(self, level: _Level, prefix: str) -> None:
        if prefix.endswith(" ") and not self.matching.wildcard:
            level.gaps.extend(await self.run(level.region, prefix))
            return
        typed = self.matching.typed(prefix, self.survey.least_length(self.axis))
        part = level.region.narrowed({self.axis.key: (typed,)})
        reading = await self.gauge.measure(part, divisible=True)
        walk = reading.walk
        self._alphabet.read(map(self._name, walk.rows), prefix)
        level.dry = 0 if walk.productive else level.dry + 1
        if reading.fit is Fit.REFUSED:
            self._refused(level, prefix, walk)
        elif reading.fit is not Fit.OVERFLOW:
            level.gaps.extend(await self.drain(part))
        elif prefix[-1].isalnum() and self._ignores(prefix, walk):
            level.gaps.append(Gap(f"some beginnings of {self.axis.label} showed unrelated rows"))
        elif prefix[-1].isalnum() or not self._ignores_mark(level, prefix, walk):
            level.overflowing.append((part, prefix, walk))
            level.promised += max((walk.stated or 0) - len(walk.ids), 0)

    def _refused(self, level: _Level, prefix: str, walk: Walk) -> None:
        if not (prefix.isascii() and prefix.isalpha()):
            return  # a site may well refuse a character that no name of its has
        if (least := length_in(walk.message) or 0) > len(prefix):
            self.survey.shortest[self.axis.key] = least
        else:
            level.gaps.append(Gap(f"the form refused some beginnings of {self.axis.label}"))

    def _ignores(self, prefix: str, walk: Walk) -> bool:
        """A site that finds nothing may show other rows instead, however long the prefix."""
        start = fold(prefix)
        return 2 * sum(start in fold(" ".join(row.values())) for row in walk.rows) < len(walk.rows)

    def _ignores_mark(self, level: _Level, prefix: str, walk: Walk) -> bool:
        names = [self._name(row).lower() for row in walk.rows]
        unmarked = bool(names) and not any(prefix in name for name in names)
        return unmarked or (not names and level.tally is not None and not level.tally.walk.ids)

    async def _lengthen(self, level: _Level, part: Region, prefix: str, walk: Walk) -> None:
        level.gaps.extend(await self._split(part, prefix, walk))

    async def _split(self, part: Region, prefix: str, walk: Walk) -> list[Gap]:
        tally = Tally.of(walk, self.survey.prober.pinned)
        inner = replace(part, tallies=(*part.tallies, tally))
        names = [fold(self._name(row)) for row in walk.rows]
        self.gauge.release(walk)
        rest = inner.narrowed({}, self.axis)
        # When one name fills the page, a second field is more use than a longer prefix.
        if names and len(set(names)) == 1 and rest.axes and not await self.drain(rest):
            return []
        last = names[-1] if names and names == sorted(names) else ""
        gaps = await self.run(inner, prefix, last) if len(prefix) < LONGEST_PREFIX else []
        if tally.met or inner.moot or (tally.short and tally.short <= missing_in(gaps)):
            return [] if tally.met else gaps
        # No longer prefix matches a name that is the prefix itself.
        if tally.short or tally.strays or (not walk.ids and len(prefix) > 1):
            gaps = await self.drain(rest)
            if tally.met or not gaps:
                return []
        label = self.axis.label
        reason = f"a capped {label} was lengthened, and no total shows that none was missed"
        return gaps or [Gap(reason, tally.short)]
