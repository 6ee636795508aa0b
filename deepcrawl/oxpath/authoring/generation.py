"""A wrapper for a learned form. It asks a few of the form's queries again, for example pages."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from deepcrawl.errors import DeepcrawlError
from deepcrawl.oxpath.authoring.cells import Example, best_rule
from deepcrawl.oxpath.authoring.examples import ExamplePage
from deepcrawl.oxpath.authoring.learned import Asked, Learned
from deepcrawl.oxpath.authoring.lists import record_paths
from deepcrawl.oxpath.authoring.pagers import action_for, next_paths
from deepcrawl.oxpath.authoring.paths import selected
from deepcrawl.oxpath.authoring.search import Search, declining
from deepcrawl.oxpath.authoring.spelling import assembled, identifier, loading, paging
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.wrapper import Wrapper
from deepcrawl.results.reader import ResultReader

_WHOLE_PAGE = "/.:<page>[.:<html=page-content()>:<url=current-url()>]"
_MOST_QUERIES = 6
_MOST_PAGES = 8  # of one query
_MOST_ROUNDS = 3


@dataclass
class Generated:
    text: str
    rows: list[dict[str, str]]  # the form's queries, as values for the variables
    checked: int  # the records on which it was compared with the `forms` spider's reading
    doubts: list[str] = field(default_factory=list)


class Generator:
    def __init__(self, learned: Learned, settings: Mapping[str, Any]) -> None:
        self._learned = learned
        self._settings = settings
        self._reader = ResultReader(learned.template)
        self._doubts: list[str] = []

    def generate(self) -> Generated:
        opening = [loading(self._learned.recipe.url)]
        form_page = self._rendered(opening)
        if refusal := declining(form_page):
            opening += refusal
            form_page = self._rendered(opening)
        search = Search(self._learned, opening, form_page)
        step, walks = self._paged(search)
        pages = [page for walk in walks for page in walk]
        # A list that grows shows its earlier records again, so only its last state is read.
        pairs = [pair for walk in walks for pair in pairwise(walk) if pair[0].records]
        grows = pairs and all(_rows(b)[: len(a.records)] == _rows(a) for a, b in pairs)
        star = [paging(*step, "[last()]" if grows else self._bound(pages))] if step else []
        steps = [*search.lines, *star, f"{self._record_path(pages)}:<record>"]
        text = assembled(steps, self._predicates(pages))
        Wrapper(text, "the generated wrapper")
        rows = {tuple(row.items()): row for row in map(search.row, self._learned.queries)}
        checked = sum(len(page.records) for page in pages)
        return Generated(text, list(rows.values()), checked, list(dict.fromkeys(self._doubts)))

    def _paged(self, search: Search) -> tuple[tuple[str, str] | None, list[list[ExamplePage]]]:
        """Later pages can prove the step to the next page wrong, so it is found in rounds."""
        queries = _telling(self._learned.queries)
        rows = [search.row(query) for query in queries]
        step, walks = None, self._walks(search.lines, rows)
        if not any(page.records for walk in walks for page in walk):
            raise DeepcrawlError(
                "These steps reach no record with the stored queries. If the site has changed, "
                f"crawl it again; else finish them by hand.\n{assembled(search.lines)}"
            )
        seen: list[ExamplePage] = []
        for _ in range(_MOST_ROUNDS):
            seen += [page for walk in walks for page in walk]
            if step == (step := self._step(seen, any(query.pages > 1 for query in queries))):
                break
            assert step
            walks = self._walks([*search.lines, paging(*step, f"{{0,{_MOST_PAGES}}}")], rows)
        if any(len(walk) <= _MOST_PAGES and walk[-1].onward is not None for walk in walks):
            self._doubts.append("the step to the next page stops before some lists end")
        return step, walks

    def _step(self, pages: list[ExamplePage], is_paged: bool) -> tuple[str, str] | None:
        if paths := next_paths([(page.view, page.onward) for page in pages]):
            view, control = next((p.view, p.onward) for p in pages if p.onward is not None)
            return paths[0].path, action_for(control, view)
        return (f"({self._record_path(pages)})[last()]", "mouseover") if is_paged else None

    def _bound(self, pages: list[ExamplePage]) -> str:
        """The spider ends a list at rows that it has seen. A star would go on under new links."""
        queries = self._learned.queries
        if not any(query.looped for query in queries) or any(
            page.records and page.onward is None for page in pages
        ):
            return ""
        size = max(len(page.records) for page in pages)
        most = math.ceil(max(query.rows for query in queries) / size)
        self._doubts.append(f"the site's lists have no end, so each is cut at {most} pages")
        return f"{{0,{most - 1}}}"

    def _record_path(self, pages: list[ExamplePage]) -> str:
        wanted = [(page.view, [elements[0] for elements, _ in page.records]) for page in pages]
        path = record_paths(wanted)[0].path
        if any(selected(path, view) != elements for view, elements in wanted):
            self._doubts.append("the path to the records does not select exactly the records")
        return path

    def _predicates(self, pages: list[ExamplePage]) -> list[str]:
        records = [(page.view, *record) for page in pages for record in page.records]
        stored = frozenset().union(*(query.columns for query in self._learned.queries))
        predicates = []
        for name in dict.fromkeys(name for *_, row in records for name in row):
            examples = [Example(view, own, row.get(name, "")) for view, own, row in records]
            rule, wrong = best_rule(examples)
            if rule:
                predicates.append(rule.predicate(identifier(name, ())))
                if wrong:
                    self._doubts.append(f"'{name}' differs in {wrong} of {len(records)} records")
            elif wrong or name in stored:
                self._doubts.append(f"'{name}' is left out: no path to it was found")
        return predicates

    def _rendered(self, steps: list[str]) -> View:
        (page,) = self._fetched(steps, [{}], browser="always")
        return View(parse_with_comments(page["html"], page["url"]))

    def _walks(self, steps: list[str], rows: list[dict[str, str]]) -> list[list[ExamplePage]]:
        numbered = [{**row, "example number": str(number)} for number, row in enumerate(rows)]
        by_row = groupby(self._fetched(steps, numbered), lambda page: page["_source"]["query"])
        return [
            [ExamplePage.read(self._reader, page["html"], page["url"]) for page in pages]
            for _, pages in by_row
        ]

    def _fetched(
        self, steps: list[str], rows: list[dict[str, str]], **options: str
    ) -> list[dict[str, Any]]:
        wrapper = Wrapper(assembled([*steps, _WHOLE_PAGE]))
        arguments = self._learned.access | options
        pages: list[dict[str, Any]] = []
        try:
            pages.extend(wrapper.run(rows, settings=self._settings, **arguments))
        except DeepcrawlError as error:
            if not pages:
                raise
            self._doubts.append(f"some example pages were lost:\n{error}")
        return pages


def _rows(page: ExamplePage) -> list[dict[str, str]]:
    return [row for _, row in page.records]


def _telling(queries: list[Asked]) -> list[Asked]:
    """A few queries that between them show every column, a last page, and no record."""
    fruitful = [query for query in queries if query.records] or queries
    chosen = [max(fruitful, key=lambda query: (query.pages <= _MOST_PAGES, query.pages))]
    chosen += [
        max(fruitful, key=lambda query: query.pages),
        min(queries, key=lambda q: (q.pages, q.records)),
    ]
    while len(chosen) < _MOST_QUERIES:
        known = frozenset().union(*(query.columns for query in chosen))
        chosen.append(
            max(fruitful, key=lambda q: (len(q.columns - known), q not in chosen, q.records))
        )
    return list({query.values: query for query in chosen}.values())
