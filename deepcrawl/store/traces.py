"""What became of each query of a run, and of each row of the user's values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select

from deepcrawl.lexicon import fold
from deepcrawl.probing.model import Ending
from deepcrawl.results.model import Answer
from deepcrawl.store import tables

_pages, _queries, _records = tables.pages.c, tables.queries.c, tables.records.c
_OUTCOMES = {
    Answer.ROWS: "rows",
    Answer.NONE: "none",
    Answer.TOO_MANY: "capped",
    Answer.REJECTED: "rejected",
}
Ask = Mapping[str, str]


def traces(connection: Connection, run: int) -> Iterator[dict[str, Any]]:
    """Each of the user's rows in turn, with the queries sent for it; then the other queries."""
    pages: dict[int, list[Any]] = defaultdict(list)
    for page in connection.execute(
        select(tables.pages).where(_pages.run == run).order_by(_pages.number)
    ):
        pages[page.query].append(page)

    def trace_of(query: Any) -> dict[str, Any]:
        own = pages[query["number"]]
        return _trace(query, own, _ids(connection, run, [page.number for page in own]))

    for form in connection.execute(select(tables.forms).where(tables.forms.c.run == run)).all():
        own = select(tables.queries).where(_queries.run == run, _queries.form == form.id)
        queries = connection.execute(own.order_by(_queries.number)).mappings().all()
        wanted = form.wanted or {"rows": [], "asks": [[]]}
        joins = max(
            (_joined(queries, asks) for asks in wanted["asks"]), key=lambda j: sum(map(len, j))
        )
        sent_for, others = defaultdict(list), []
        for query, rows in zip(queries, joins, strict=True):
            if not rows:
                others.append(query)
            for row in rows:
                sent_for[row].append(query)
        why = (form.summary or {}).get("reason", "the run did not finish")
        for row, cells in enumerate(wanted["rows"]):
            yield from (cells | trace_of(query) for query in sent_for[row])
            if not sent_for[row]:
                said = why if wanted["asks"][0][row] else "the row has no value to search for"
                source: dict[str, Any] = {"form": form.id, "query": {}, "at": None}
                yield cells | _shaped("not tried", said, None, [], source)
        yield from map(trace_of, others)


def _ids(connection: Connection, run: int, pages: list[int]) -> list[str]:
    seen = tables.sightings.c
    shown = (
        select(_records.id)
        .join_from(tables.sightings, tables.records, _records.number == seen.record)
        .where(seen.run == run, _records.run == run)
        .order_by(seen.position)
    )
    found = (name for page in pages for name in connection.scalars(shown.where(seen.page == page)))
    return list(dict.fromkeys(found))


def _trace(query: Any, pages: Sequence[Any], ids: list[str]) -> dict[str, Any]:
    # A resumed run asks again for a page that was an error.
    first = next((p for p in pages if p.answer in _OUTCOMES), pages[0] if pages else None)
    total = next((page.total for page in pages if page.total is not None), None)
    exact = all(page.exact is not False for page in pages)
    ending, reason = query["ending"], query["detail"] or (first.message if first else "")
    outcome = _OUTCOMES.get(first.answer, "failed") if first else "failed"
    if ending == Ending.UNFILLABLE:
        outcome = "rejected"
    elif ending in (None, Ending.FAILED):
        outcome, reason = "failed", reason or "the run was interrupted"
    elif outcome == "failed":
        reason = reason or "its page could not be read"
    elif outcome == "rows":
        short = ending != Ending.STOPPED and exact and len(ids) < (total or 0)
        if short or any(page.capped for page in pages):
            outcome = "capped"
        elif ending == Ending.STOPPED:
            reason = "its later pages were not fetched"
    source = {"form": query["form"], "query": query["shown"], "at": query["at"]}
    return _shaped(outcome, reason, total, ids, source)


def _shaped(
    outcome: str, reason: str, total: int | None, ids: list[str], source: Any
) -> dict[str, Any]:
    return {"_outcome": outcome, "_reason": reason, "_total": total, "_ids": ids, "_source": source}


def _joined(queries: Sequence[Any], asks: Sequence[Ask]) -> list[list[int]]:
    """For each query, the fullest of the user's rows that it was sent for."""
    # A key with "?" is known only by its shown text. Rows are filed under the first such text.
    index: dict[tuple[str, ...], dict[tuple[Any, ...], list[int]]] = defaultdict(dict)
    by_text = [[fold(text) for key, text in ask.items() if key.startswith("?")] for ask in asks]
    for row, ask in enumerate(asks):
        if ask:
            keys = tuple(key for key in ask if not key.startswith("?"))
            first = next(iter(by_text[row]), None)
            index[keys].setdefault((first, *(ask[key] for key in keys)), []).append(row)
    joins = []
    for query in queries:
        values = {key: "".join(texts) for key, texts in query["values"]}
        said = {*map(fold, (*query["shown"].values(), *values.values(), *query["marks"][0]))}
        rows = [
            row
            for keys, filed in index.items()
            for first in (None, *said)
            for row in filed.get((first, *(values.get(key, "") for key in keys)), ())
            if said.issuperset(by_text[row])
        ]
        most = max((len(asks[row]) for row in rows), default=0)
        joins.append([row for row in rows if len(asks[row]) == most])
    return joins
