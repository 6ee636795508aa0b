"""A field left blank may stand for the site's own default, such as 'open' or 'this month'."""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import timedelta
from itertools import zip_longest

from deepcrawl.lexicon import fold
from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.region import Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import first_pages
from deepcrawl.probing.draining.rulers import DateRuler
from deepcrawl.probing.enumerating.options import Options
from deepcrawl.probing.enumerating.periods import day_settings, range_settings
from deepcrawl.probing.fields.axes import Axis, Choice, Content, DateRange, Day, Text
from deepcrawl.probing.opening.dateformat import settle_pattern
from deepcrawl.probing.texts.keywords import seed_words
from deepcrawl.probing.texts.vocabulary import words_in

_MOST_OPTIONS = 10
_SHORT_LIST = 8
_FEW_ROWS = 60
_MOST_WORDS = 12


async def hiding_axis(survey: Survey, options: Options, region: Region) -> Axis | None:
    """An axis of an emptied region of which some value still shows new rows."""
    prober = survey.prober
    async for axis, settings in _trials(survey, options, region):
        found = prober.found
        await prober.ask(region.settings | settings, region.marks, first_pages(1))
        if prober.found > found:
            survey.blank_hides.add(axis)
            return axis
    return None


async def _trials(
    survey: Survey, options: Options, region: Region
) -> AsyncIterator[tuple[Axis, Settings]]:
    lists = []
    for axis in region.axes:
        held = [region.settings.get(field.key, field.default) for field in axis.fields]
        if axis in survey.useless or axis in survey.covered:
            continue
        if isinstance(axis, Choice) and not axis.given:
            lists.append([(axis, value) for value in await _unseen(survey, options, axis, region)])
        elif isinstance(axis, Day):
            for step in (1, 2, 3):
                day = survey.scope.today + timedelta(step if axis.future else -step)
                yield axis, day_settings(axis, day, survey.style) or {}
        elif isinstance(axis, DateRange) and not any(map(any, held)):
            for settings in await _earlier(survey, axis, region):
                yield axis, settings
        elif isinstance(axis, Text) and axis.content in (Content.WORDS, Content.NAME):
            for word in _likely_words(survey, axis, region):
                yield axis, {axis.key: (word,)}
    in_turn = [trial for turn in zip_longest(*lists) for trial in turn if trial]
    for axis, value in in_turn[:_MOST_OPTIONS]:
        yield axis, {axis.key: (value,)}


def _likely_words(survey: Survey, axis: Text, region: Region) -> list[str]:
    """An empty box may show only the latest few, and a wildcard may be taken for a character."""
    prober, boxes = survey.prober, [a for a in region.axes if isinstance(a, Text)]
    few = prober.found <= _FEW_ROWS
    if not (few or any(region.settings.get(axis.key, ())) or len(survey.space.axes) == 1):
        return []
    columns = prober.columns_like(axis.label) or prober.text_columns()
    texts = (" ".join(row.get(column, "") for column in columns) for row in prober.sample)
    counts = Counter(word for text in texts for word in dict.fromkeys(words_in(text)))
    # A word of every row is likelier to be a caption than one that the box searches.
    shown = sorted(counts, key=lambda w: (counts[w] == len(prober.sample), -counts[w]))
    sources = [filter(str.isalpha, shown), *seed_words(survey, axis).values()]
    mixed = (word for turn in zip_longest(*sources[:3]) for word in turn if word)
    usable = dict.fromkeys(w for w in mixed if len(w) >= max(survey.least_length(axis), 2))
    return list(usable)[: max((_MOST_WORDS if few else _MOST_WORDS // 3) // len(boxes), 1)]


async def _unseen(survey: Survey, options: Options, axis: Choice, region: Region) -> list[str]:
    """The options that no row has displayed, the last first, as that is where 'closed' stands."""
    offered = await options.of(axis, region.settings) or ()
    texts = {fold(option.text) for option in offered}
    columns = [set(map(fold, cells)) & texts for cells in survey.prober.cell_values.values()]
    displayed = max(columns, key=len, default=set())
    if not displayed and len(offered) > _SHORT_LIST:
        return []
    return [option.value for option in reversed(offered) if fold(option.text) not in displayed]


async def _earlier(survey: Survey, axis: DateRange, region: Region) -> list[Settings]:
    """Four weeks just outside the dates that were seen."""
    ruler, sample = DateRuler(survey, axis, {}), survey.prober.sample
    days = [ruler.day(point) for point in ruler.points(sample)]
    preset = any(any(field.default) for field in axis.fields)
    recent = days and (survey.scope.today - min(days)).days <= 370
    if not (preset or recent) or not await settle_pattern(survey, region, axis, sample):
        return []
    until = min(days, default=survey.scope.today - timedelta(400)) - timedelta(1)
    until = until if preset or len(sample) == survey.prober.found else until - timedelta(370)
    return [range_settings(axis, until - timedelta(27), until, survey.style)]
