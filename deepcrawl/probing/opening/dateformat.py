"""Finds how an optional date range wants its dates, when nothing on the page says so."""

from dataclasses import replace
from datetime import date, timedelta

from deepcrawl.probing.asking.region import Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import first_pages
from deepcrawl.probing.draining.rulers import DateRuler
from deepcrawl.probing.fields.axes import DateRange
from deepcrawl.probing.fields.dates import patterns_shown
from deepcrawl.results.model import Answer, Row


def unmistakable(day: date, step: int) -> date:
    """The nearest day in that direction whose number cannot be a month's."""
    while day.day <= 12:
        day += timedelta(step)
    return day


async def settle_pattern(survey: Survey, region: Region, axis: DateRange, rows: list[Row]) -> bool:
    if survey.style.sure:
        return True
    return await survey.agenda.once("pattern", lambda: _try_patterns(survey, region, axis, rows))


async def _try_patterns(survey: Survey, region: Region, axis: DateRange, rows: list[Row]) -> bool:
    """The right pattern gives rows for a window that has some, and none for one that has none."""
    ruler, today = DateRuler(survey, axis, {}), survey.scope.today
    days = sorted(ruler.day(point) for point in ruler.points(rows)) or [
        date(1950, 1, 1),
        today,
    ]
    full = unmistakable(days[0] - timedelta(1), -1), unmistakable(days[-1] + timedelta(1), 1)
    empty = (date(1901, 1, 13), date(1901, 1, 14)) if axis.high else (date(2099, 1, 13),) * 2
    patterns, tried = list(survey.space.patterns), set()
    while patterns:
        if (pattern := patterns.pop(0)) in tried:
            continue
        tried.add(pattern)
        answers = []
        for ends in (full, empty):
            settings = dict(region.settings)
            for box, day in zip((axis.low, axis.high), ends, strict=True):
                settings |= (box.write(day, pattern) or {}) if box else {}
            answers.append(await survey.prober.ask(settings, region.marks, first_pages(1)))
            if not answers[0].productive:
                patterns[:0] = patterns_shown(answers[0].message, today)
                break
        else:
            if (
                not survey.prober.pinned.own(answers[1])
                and answers[1].answer is not Answer.TOO_MANY
            ):
                survey.style = replace(survey.style, pattern=pattern, sure=True)
                return True
    return False
