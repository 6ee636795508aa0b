"""Whether a run looked where a record was last seen, and so may call it gone."""

from collections import Counter
from collections.abc import Set

from sqlalchemy import Connection, case, distinct, func, select

from deepcrawl.probing.model import Ending, Status
from deepcrawl.results.model import Answer
from deepcrawl.store import tables
from deepcrawl.store.reading import query_key

_pages, _queries, _forms = tables.pages.c, tables.queries.c, tables.forms.c


class Coverage:
    def __init__(self, connection: Connection, run: int) -> None:
        summaries = select(_forms.summary).where(_forms.run == run, _forms.summary.is_not(None))
        self._complete = {
            summary["id"]: summary["covered"]
            for summary in connection.scalars(summaries)
            if summary["status"] == Status.COMPLETE
        }
        self._connection, self._run = connection, run
        self._by_number = _exhausted_queries(connection, run, self._complete.keys())
        self._exhausted = set(self._by_number.values())
        # The user's file of values may have been edited, and `covered` would read the same.
        arguments = select(tables.runs.c.arguments).where(tables.runs.c.id == run)
        self._by_words = "values" not in connection.execute(arguments).scalar_one()

    def includes(self, form: str, query: str, covered: str) -> bool:
        """`covered` is what the form's harvest covered when it last showed the record."""
        now = self._complete.get(form)
        return (self._by_words and now in ("", covered)) or (form, query) in self._exhausted

    def witnesses(self) -> dict[tuple[str, int], str]:
        """By form and record: a query that showed it and ran to its end. A capped one, which may
        have shown it first, can never prove it gone."""
        sightings = tables.sightings.c
        shown = (
            select(_pages.query, sightings.record)
            .join_from(tables.sightings, tables.pages, _pages.number == sightings.page)
            .where(sightings.run == self._run, _pages.run == self._run)
            .order_by(sightings.page.desc())  # the earliest wins, as it is the widest
        )
        found = ((self._by_number.get(q), record) for q, record in self._connection.execute(shown))
        return {(asked[0], record): asked[1] for asked, record in found if asked}


def _exhausted_queries(
    connection: Connection, run: int, complete: Set[str]
) -> dict[int, tuple[str, str]]:
    """Those that showed all their matches: to the end, with no cap and no shifting order."""
    sightings = tables.sightings.c
    shown = (
        select(_pages.query, func.count(), func.count(distinct(sightings.record)))
        .join_from(tables.sightings, tables.pages, _pages.number == sightings.page)
        .where(sightings.run == run, _pages.run == run)
        .group_by(_pages.query)
    )
    counts = {query: (rows, different) for query, rows, different in connection.execute(shown)}
    unclear = _pages.capped | _pages.answer.not_in((Answer.ROWS.value, Answer.NONE.value))
    said = (
        select(_pages.query, func.max(case((_pages.exact, _pages.total))))
        .where(_pages.run == run)
        .group_by(_pages.query)
        .having(func.max(case((unclear, 1), else_=0)) == 0)
    )
    totals = dict(connection.execute(said).all())
    queries = connection.execute(select(tables.queries).where(_queries.run == run)).mappings().all()
    longest: Counter[str] = Counter()
    for query in queries:
        longest[query["form"]] = max(longest[query["form"]], counts.get(query["number"], (0, 0))[0])
    exhausted = {}
    for query in queries:
        rows, different = counts.get(query["number"], (0, 0))
        if query["ending"] == Ending.LAST_PAGE and query["number"] in totals:
            total = totals[query["number"]]
            below_any_cap = rows == different and (
                rows < longest[query["form"]] or query["form"] in complete
            )
            if below_any_cap if total is None else different >= total:
                exhausted[query["number"]] = query["form"], query_key(query["values"])
    return exhausted
