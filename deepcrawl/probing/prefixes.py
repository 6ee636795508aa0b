"""Sweeps a box that matches the start of a name, lengthening only the prefixes that overflow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from string import ascii_lowercase, digits

from deepcrawl.lexicon import fold
from deepcrawl.probing.axes import Text
from deepcrawl.probing.caps import Fit, Gauge
from deepcrawl.probing.matching import Matching, Mode
from deepcrawl.probing.region import Drain, Gap, Region, Tally, missing_in
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.walk import Walk
from deepcrawl.results.model import Row

_SEPARATORS = " '-"
_RARE_LETTERS = "éöøåäüáóçšžłæíúčñđþ"
_RARE_MARKS = ".,&’"
_LONGEST = 24
_DRY_STARTS = 700


@dataclass
class PrefixSweep:
    survey: Survey
    gauge: Gauge
    drain: Drain
    axis: Text
    matching: Matching
    _letters: Counter[str] = field(default_factory=Counter)
    _pairs: Counter[str] = field(default_factory=Counter)
    _folds_accents: bool = False

    async def run(self, region: Region, prefix: str = "") -> list[Gap]:
        """Drains every longer prefix. Letters that the rows reveal on the way are tried too."""
        if not self._letters:
            self._read(self.survey.prober.sample, "")
        gaps: list[Gap] = []
        tried: set[str] = set()
        dry = 0

        async def visit(longer: str) -> None:
            nonlocal dry
            if not region.moot and dry < _DRY_STARTS:
                found = self.survey.prober.found
                gaps.extend(await self._visit(region, longer))
                dry = 0 if self.survey.prober.found > found else dry + 1

        for rare in (False, True):
            while fresh := [p for p in self._longer(prefix, region, rare=rare) if p not in tried]:
                if region.moot or dry >= _DRY_STARTS:
                    break
                tried.update(batch := fresh[:200])
                await self.survey.agenda.each(batch, visit, width=4)
        if dry >= _DRY_STARTS:
            gaps.append(Gap(f"the unlikeliest beginnings of {self.axis.label} were not tried"))
        return gaps

    def described(self) -> str:
        return f"{self.axis.label} starting with a letter or a digit"

    def _longer(self, prefix: str, region: Region, *, rare: bool) -> list[str]:
        letters = dict.fromkeys([*ascii_lowercase, *sorted(self._letters)])
        short = region.tallies and region.tallies[-1].short
        least = 1 if self.matching.padding else self.survey.least_length(self.axis)
        more = max(least - len(prefix) - len(self.matching.wildcard), 1)
        if rare and more == 1 and (short or not prefix):
            letters |= dict.fromkeys(_RARE_LETTERS + digits + (_RARE_MARKS if prefix else ""))
        if rare or prefix:
            letters |= dict.fromkeys(_SEPARATORS)
        usable = [c for c in letters if not (self._folds_accents and fold(c) not in (c, ""))]
        tails = ("".join(tail) for tail in product(usable, repeat=min(more, 3)))
        longer = [prefix + tail for tail in tails if self._plausible(prefix + tail)]
        return sorted(longer, key=lambda text: -self._likelihood(text))

    def _plausible(self, text: str) -> bool:
        word_only = self.matching.mode is Mode.WORD_PREFIX and " " in text
        return text[0] != " " and "  " not in text and not word_only

    def _likelihood(self, text: str) -> float:
        return min(self._pairs[a + b] + 0.01 * self._letters[b] for a, b in pairwise(f"^{text}"))

    def _read(self, rows: Sequence[Row], prefix: str) -> None:
        for row in rows:
            name = row.get(self.matching.column or "", "").lower()[:_LONGEST]
            self._letters.update(c for c in name if c not in "*%_?")
            self._pairs.update(a + b for a, b in pairwise(f"^{name}"))
            if self.matching.mode is Mode.PREFIX and prefix.isascii() and prefix.isalpha():
                self._folds_accents |= fold(name).startswith(prefix) and not name.startswith(prefix)

    async def _visit(self, region: Region, prefix: str) -> list[Gap]:
        typed = self.matching.typed(prefix, self.survey.least_length(self.axis))
        part = region.narrowed({self.axis.key: (typed,)})
        if prefix.endswith(" ") and not self.matching.wildcard:
            # Sites trim what is typed, so a space counts only with a letter after it.
            spaced = self._letters[" "] or (region.tallies and region.tallies[-1].short)
            return await self.run(region, prefix) if spaced else []
        reading = await self.gauge.measure(part, divisible=True)
        walk = reading.walk
        self._read(walk.rows, prefix)
        if reading.fit is Fit.REFUSED:
            return []
        if reading.fit is not Fit.OVERFLOW:
            return await self.drain(part)
        parent = region.tallies[-1].walk if region.tallies else None
        if (
            parent
            and not prefix[-1].isalnum()
            and walk.mirrors(parent)
            and not self._starts(walk, prefix)
        ):
            return []  # the site ignores that mark
        return await self.lengthen(part, prefix, walk)

    def _starts(self, walk: Walk, prefix: str) -> bool:
        column = self.matching.column or ""
        return any(row.get(column, "").lower().startswith(prefix) for row in walk.rows)

    async def lengthen(self, part: Region, prefix: str, walk: Walk) -> list[Gap]:
        tally = Tally.of(walk, self.survey.prober.pinned)
        inner = replace(part, tallies=(*part.tallies, tally))
        column = self.matching.column or ""
        names = [fold(row.get(column, "")) for row in walk.rows]
        exact = sum(fold(prefix) in (name, name.split(" ")[0]) for name in names)
        self.gauge.release(walk)
        rest = inner.narrowed({}, self.axis)
        # When one name fills the page, a second field is more use than a longer prefix.
        if names and exact == len(names) and rest.axes and not await self.drain(rest):
            return []
        gaps = await self.run(inner, prefix) if len(prefix) < _LONGEST else []
        if tally.met or inner.moot or (tally.short and tally.short <= missing_in(gaps)):
            return [] if tally.met else gaps
        # No longer prefix matches a name that is the prefix itself.
        if tally.short or tally.strays or (not walk.ids and (len(prefix) > 2 or walk.refused)):
            gaps = await self.drain(rest)
            if tally.met or not gaps:
                return []
        reason = (
            f"a capped {self.axis.label} was lengthened, and no total shows that none was missed"
        )
        return gaps or [Gap(reason, tally.short)]
