"""What the planner means to ask, worked out from the form alone."""

import math
from dataclasses import dataclass
from itertools import chain, islice, product

from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.describe import shown
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.enumerating.picks import is_place
from deepcrawl.probing.fields.axes import Axis, Choice, Content, DateRange, Day, Text, Toggle
from deepcrawl.probing.fields.demands import demanded
from deepcrawl.probing.fields.wanted import Listed
from deepcrawl.probing.fields.words import title
from deepcrawl.probing.scope import Pattern
from deepcrawl.wording import counted

_EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Dimension:
    label: str
    count: int | None  # None: only the site's answers will tell
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    constant: dict[str, str]  # set in every query
    cleared: tuple[str, ...]
    dimensions: tuple[Dimension, ...]
    queries: tuple[dict[str, str], ...]  # the first few
    least_queries: int
    open_ended: bool
    budget: int
    reserve: tuple[str, ...]  # used if the widest query is refused or capped

    def __str__(self) -> str:
        lines = []
        if self.constant:
            lines.append(f"Keeps: {_written(self.constant)}")
        if self.cleared:
            lines.append(f"Clears: {', '.join(self.cleared)}")
        for dimension in self.dimensions:
            size = (
                "as the answers require"
                if dimension.count is None
                else counted(dimension.count, "value")
            )
            lines.append(f"Goes through {dimension.label}: {size}")
        lines.append("First queries:")
        lines += [f"  {_written(query) or 'no filter'}" for query in self.queries]
        count = counted(self.least_queries, "query", "queries")
        most = f" and at most {self.budget:,}" * self.open_ended
        lines.append(f"Cost: at least {count}{most}, at one request for each page of rows")
        if self.reserve:
            lines.append(f"If one is refused or capped, more by: {', '.join(self.reserve)}")
        return "\n".join(lines)


def _written(query: dict[str, str]) -> str:
    return ", ".join(f"{label} = {value}" for label, value in query.items())


def preview(survey: Survey, listed: list[Listed], budget: int) -> Plan:
    space = survey.space
    must = demanded(survey, listed)
    axes = [
        *listed,
        *(
            axis
            for axis in space.axes
            if axis in must
            or (is_place(axis) and survey.profile and survey.profile.dates == "future")
        ),
    ]
    if not axes and len(space.axes) == 1 and isinstance(space.axes[0], Text):
        axes = [space.axes[0]]
    dimensions = [_dimension(survey, axis) for axis in axes]
    rivals = [n for n, axis in enumerate(axes) if axis.concept and axis.concept.differs_from]
    combinations = (
        dict(zip((d.label for d in dimensions), values, strict=True))
        for values in product(*(d.examples or ("...",) for d in dimensions))
        if len({values[n] for n in rivals}) == len(rivals)
    )
    counts = [d.count or len(d.examples) or 1 for d in dimensions]
    if len(rivals) == 2:
        counts[rivals[1]] = max(counts[rivals[1]] - 1, 1)
    constant = shown(space.form, tuple(space.widest.items()))
    fields = {field.key: field for field in space.form.fields}
    emptied = [
        k for k in space.widest if k in fields and not shown(space.form, ((k, space.widest[k]),))
    ]
    return Plan(
        constant=constant,
        cleared=tuple(
            title(fields[k]) for k in emptied if shown(space.form, ((k, fields[k].default),))
        ),
        dimensions=tuple(dimensions),
        queries=tuple(islice(combinations, _EXAMPLES)),
        least_queries=math.prod(counts),
        open_ended=any(dimension.count is None for dimension in dimensions),
        budget=budget,
        reserve=tuple(a.label for a in space.axes if a not in axes and not isinstance(a, Toggle)),
    )


def _dimension(survey: Survey, axis: Axis) -> Dimension:
    count: int | None = None
    examples: list[str] = []
    if isinstance(axis, Choice):
        examples = [option.text for option in axis.options]
        count = len(examples) or None
    elif isinstance(axis, Text):
        examples = list(axis.values) if axis.content is Content.VALUE else []
    elif isinstance(axis, Day):
        bounded = axis.days or periods.period(axis, survey.scope)[0]
        examples = [
            *map(str, islice(periods.days_of(axis, survey.scope), None if bounded else _EXAMPLES))
        ]
        count = len(examples) if bounded else None
    elif isinstance(axis, DateRange):
        examples = [periods.in_words(*periods.period(axis, survey.scope))]
    elif isinstance(axis, Listed):
        runs = (
            r if isinstance(r, Pattern) else (", ".join(map(str, row)) for row in r)
            for r in axis.runs
        )
        examples = list(islice(chain.from_iterable(runs), _EXAMPLES))
        sizes = [run.size if isinstance(run, Pattern) else len(run) for run in axis.runs]
        count = None if None in sizes else sum(filter(None, sizes))
    return Dimension(axis.label, count, tuple(examples[:_EXAMPLES]))
