"""A search site over a simulated database, and a driver that runs a planner against it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from random import Random

import numpy as np

from benchmarks.simulation.facets import (
    Category,
    Facet,
    Given,
    Ints,
    RefusalError,
    Texts,
    one,
    select,
)
from deepcrawl.domains.profile import Profile
from deepcrawl.probing.model import Ending, Lookup, PageSeen, Query, Values, Verdict
from deepcrawl.probing.planner import Planner
from deepcrawl.probing.scope import Scope
from deepcrawl.results.model import Answer, Column, Listing, Row, Total
from deepcrawl.schema.model import Form, Group, Kind, Option, Role

TODAY = date(2026, 3, 2)
Page = tuple[Listing, list[int], bool]


@dataclass
class Site:
    size: int
    facets: list[Facet]
    page_size: int = 10
    cap: int | None = None
    cap_style: str = "stated"  # or "silent", or "refuses": no rows until the search is narrowed
    totals: str = "exact"  # or "none", "estimate", or "capped": it counts only what it shows
    sorts: tuple[str, ...] = ()  # "number", or names of facets
    sorted_by: str = ""  # the facet of the default order; else an arbitrary one
    unstable: bool = False  # ties fall differently on each page
    pinned: int = 0  # advertisements, which are not in the database
    pinned_on_every_page: bool = True
    seed: int = 0
    requests: int = 0

    @cached_property
    def form(self) -> Form:
        groups = [Group(facet.label, tuple(facet.fields())) for facet in self.facets]
        if self.sorts:
            orders = {
                f"{key} {way}": f"{key} {way}" for key in self.sorts for way in ("asc", "desc")
            }
            groups.append(
                Group(None, (select("sort", "Sort", {"": "Best"} | orders, role=Role.SORT),))
            )
        tree = Group(None, tuple(groups))
        return Form(
            0,
            "//form",
            "http://site.test/",
            "GET",
            tuple(tree.leaves()),
            (),
            tree,
            kind=Kind.SEARCH,
        )

    @cached_property
    def _arbitrary(self) -> Ints:
        return np.random.default_rng(self.seed).permutation(self.size)

    @cached_property
    def _columns(self) -> tuple[Column, ...]:
        return (Column("number"), *(Column(facet.name) for facet in self.facets if facet.displayed))

    def _given(self, values: Values) -> Given:
        return {item.key: item.default for item in self.form.fields} | dict(values)

    def offers(self, lookup: Lookup) -> dict[str, tuple[Option, ...]]:
        given = self._given(lookup.values)
        self.requests += 1
        boxes = [f for f in self.facets if f.name == lookup.suggest and isinstance(f, Texts)]
        if boxes:
            start = one(given, boxes[0].name).upper()
            texts = [t for t in boxes[0].texts if boxes[0].suggests and t.upper().startswith(start)]
            return {boxes[0].name: tuple(Option(text, text) for text in texts[:10])}
        lists = (facet for facet in self.facets if isinstance(facet, Category))
        return {f.name: tuple(Option(*item) for item in f.options(given).items()) for f in lists}

    def takes(self, query: Query) -> bool:
        given = self._given(query.values)
        lists = (f for f in self.facets if isinstance(f, Category) and f.name in dict(query.values))
        return all(one(given, facet.name) in facet.options(given) for facet in lists)

    def ordered(self, rows: Ints, sort: str, shake: int = 0) -> Ints:
        name, _, way = sort.partition(" ")
        sign = -1 if way == "desc" else 1
        if name == "number":
            return np.sort(rows)[::sign]
        ties = self._arbitrary[rows].astype(float)
        if shake:
            ties += np.random.default_rng([self.seed, shake]).normal(0, self.size / 20, len(rows))
        keys = [
            facet.values[rows] for facet in self.facets if facet.name == (name or self.sorted_by)
        ]
        return rows[np.lexsort([ties, *(sign * key for key in keys)])]

    def matching(self, values: Values) -> Ints:
        rows, given = None, self._given(values)
        for facet in self.facets:
            rows = facet.keep(rows, given)
        return np.arange(self.size) if rows is None else rows

    def pages(self, query: Query) -> Iterator[Page]:
        self.requests += 1
        try:
            rows = self.matching(query.values)
        except RefusalError as refusal:
            yield Listing(Answer.REJECTED, message=str(refusal)), [], False
            return
        capped = self.cap is not None and len(rows) > self.cap
        if capped and self.cap_style == "refuses":
            yield (
                Listing(Answer.TOO_MANY, total=self._total(len(rows)), message="Too many."),
                [],
                False,
            )
            return
        if not len(rows):
            yield Listing(Answer.NONE), [], False
            return
        sort = one(dict(query.values), "sort")
        shown = self.ordered(rows, sort)[: self.cap]
        for start in range(0, len(shown), self.page_size):
            self.requests += bool(start)
            if self.unstable:
                shown = self.ordered(rows, sort, shake=self.requests)[: self.cap]
            ads = self.pinned if self.pinned_on_every_page or not start else 0
            page = [*range(-ads, 0), *shown[start : start + self.page_size].tolist()]
            said = capped and self.cap_style == "stated"
            cells = [self._cells(row) for row in page]
            listing = Listing(Answer.ROWS, cells, self._columns, self._total(len(rows)), said)
            yield listing, page, start + self.page_size < len(shown)

    def _total(self, count: int) -> Total | None:
        if self.totals == "estimate":
            return Total(int(float(f"{count * 0.8:.1g}")), exact=False)
        if self.totals == "capped" and self.cap_style != "refuses":
            return Total(min(count, self.cap or count))
        return Total(count) if self.totals == "exact" else None

    def _cells(self, row: int) -> Row:
        cells = {facet.name: facet.cell(max(row, 0)) for facet in self.facets if facet.displayed}
        return {"number": f"R{row:07}"} | cells

    def reachable(self, row: int) -> bool:
        """Whether the narrowest query that matches the row is sure to show it, in some order."""
        alike = np.flatnonzero(np.logical_and.reduce([facet.alike(row) for facet in self.facets]))
        if self.cap is None or len(alike) <= self.cap:
            return True
        sorts = ["", *(f"{key} {way}" for key in self.sorts for way in ("asc", "desc"))]
        steady = [sort for sort in sorts if not self.unstable or sort.startswith("number")]
        shown = (self.ordered(alike, sort)[: self.cap] for sort in steady)
        return self.cap_style != "refuses" and any(row in rows for rows in shown)


@dataclass
class Crawl:
    """Runs steps a few at a time, and advances them in a seeded random order."""

    site: Site
    scope: Scope = field(default_factory=lambda: Scope(TODAY))
    profile: Profile | None = None
    page_text: str = ""
    most_requests: int = 10**6
    seen: set[int] = field(default_factory=set)
    steps: list[Query | Lookup] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.planner = Planner(self.site.form, self.profile, self.scope, self.page_text)

    def run(self) -> Verdict:
        chance = Random(self.site.seed)
        flying: list[Iterator[None]] = []
        while self.site.requests < self.most_requests:
            steps = self.planner.propose(4 - len(flying))
            self.steps += steps
            flying += map(self._perform, steps)
            if not flying:
                return self.planner.verdict()
            step = chance.choice(flying)
            if next(step, "ended"):
                flying.remove(step)
        return self.planner.verdict("the requests ran out")

    def _perform(self, step: Query | Lookup) -> Iterator[None]:
        if isinstance(step, Lookup):
            self.planner.looked_up(step, self.site.offers(step))
            return
        if not self.site.takes(step):
            self.planner.finished(step, Ending.UNFILLABLE)
            return
        for number, (listing, rows, has_next) in enumerate(self.site.pages(step), 1):
            new = [row not in self.seen for row in rows]
            self.seen.update(rows)
            page = PageSeen(number, listing, rows, new, has_next)
            if not self.planner.saw_page(step, page) and has_next:
                self.planner.finished(step, Ending.STOPPED)
                return
            yield
        self.planner.finished(step, Ending.LAST_PAGE)

    @property
    def missing(self) -> list[int]:
        return [row for row in range(self.site.size) if row not in self.seen]

    @property
    def queries(self) -> list[dict[str, str]]:
        asked = (step for step in self.steps if isinstance(step, Query))
        return [{key: ",".join(values) for key, values in q.values if any(values)} for q in asked]
