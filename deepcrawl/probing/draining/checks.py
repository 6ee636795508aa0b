"""Tries to show that a query has more rows than it showed, by reversed and narrower ones."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from enum import Enum, auto

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.region import Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk, first_pages
from deepcrawl.probing.draining.rulers import ruler_for
from deepcrawl.probing.enumerating.options import Options
from deepcrawl.probing.fields.axes import Axis, Choice, Content, DateRange, NumberRange, Text
from deepcrawl.probing.fields.words import closest
from deepcrawl.probing.opening.dateformat import settle_pattern
from deepcrawl.results.model import Row

_OPTIONS_TO_TRY = 12


class Effort(Enum):
    LIGHT = auto()
    THOROUGH = auto()


@dataclass(frozen=True, slots=True)
class Finding:
    more: bool = False
    hiding: Axis | None = None  # a list of which one option showed nothing but other rows
    conclusive: bool = False  # some other query could have shown more


class Checks:
    def __init__(self, survey: Survey, options: Options) -> None:
        self._survey, self._options = survey, options

    async def beyond(self, region: Region, walk: Walk, effort: Effort) -> Finding:
        """Looks for rows of the region that its walk did not show."""
        prober, pages = self._survey.prober, len(walk.lengths)
        if effort is Effort.LIGHT:
            allowance = min(2 * pages + 2, 14) if len(walk.ids) >= 10 else 2
        elif walk.stated is None:
            allowance = 24 + pages
        else:
            allowance = min(3 * pages + 6, 24 + pages // 4)
        shown, conclusive = walk.ids, False  # a set of them could be most of the memory in use
        confirmed: set[int] = set()  # seen again in a smaller answer that was read to its end
        async for axis, settings in self._views(region, walk):
            if allowance <= 0:
                break
            # Another order is worth its pages only if it can be read to the end.
            depth = allowance if axis or 2 * pages <= allowance else 2
            if axis and walk.stated is not None and pages > allowance:
                depth = 2
            view = await prober.ask(region.settings | settings, region.marks, first_pages(depth))
            allowance -= len(view.lengths) or 1
            again = set(view.ids).intersection(shown)
            if not prober.pinned.ids.issuperset(set(view.ids) - again):
                apart = isinstance(axis, Choice) and again <= prober.pinned.ids
                return Finding(more=True, hiding=axis if apart else None)
            if (view.stated or 0) > (walk.stated or len(shown)) + len(prober.pinned.ids):
                return Finding(more=True)
            if len(view.ids) >= 5 and view.ids[:5] == walk.ids[:-6:-1] and axis is None:
                return Finding(conclusive=True)
            conclusive |= bool(view.ids) and view.ids != walk.ids[: len(view.ids)]
            if axis and not view.declined and len(view.ids) < len(shown):
                confirmed.update(view.ids)
            if conclusive and (confirmed | prober.pinned.ids).issuperset(shown):
                break
        return Finding(conclusive=conclusive)

    async def _views(
        self, region: Region, walk: Walk
    ) -> AsyncIterator[tuple[Axis | None, Settings]]:
        orders = [order.settings for order in self._survey.space.orders]
        for settings in orders[:2]:
            yield None, settings
        rows = walk.rows or self._survey.prober.sample
        axes = [axis for axis in region.axes if axis not in self._survey.useless]
        for axis in sorted(axes, key=_by_promise):
            for settings in await self._parts(region, axis, rows):
                yield axis, settings
        for settings in orders[2:6]:
            yield None, settings

    async def _parts(self, region: Region, axis: Axis, rows: list[Row]) -> list[Settings]:
        if isinstance(axis, Choice):
            options = await self._options.of(axis, region.settings) or ()
            return [{axis.key: (option.value,)} for option in options[:_OPTIONS_TO_TRY]]
        if isinstance(axis, DateRange) and not await settle_pattern(
            self._survey, region, axis, rows
        ):
            return []
        if isinstance(axis, NumberRange | DateRange):
            ruler = ruler_for(self._survey, axis, region.settings)
            if not (points := sorted(ruler.points(rows))):
                return []
            middle = points[len(points) // 2]
            return [ruler.write(middle - 1, ruler.last), ruler.write(ruler.first, middle + 1)]
        if isinstance(axis, Text) and axis.content is not Content.CODE:
            held = "".join(region.settings.get(axis.key, ())).strip("*%")
            columns = self._survey.prober.text_columns()
            cells = [
                row.get(c, "") for c in closest(axis.label, columns) or columns for row in rows
            ]
            words = [w for cell in cells for w in cell.split()[:1] if w.isalpha() and len(w) > 2]
            longer = [w for w in words if fold(w).startswith(fold(held)) and fold(w) != fold(held)]
            return [{axis.key: (word,)} for word in list(dict.fromkeys(reversed(longer)))[:4]]
        return []


def _by_promise(axis: Axis) -> int:
    if isinstance(axis, Choice):
        return len(axis.options) if len(axis.options) > 1 else 500
    return 1000 if isinstance(axis, Text) else 6
