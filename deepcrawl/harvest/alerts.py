"""Signs that a site has changed under a crawl: far fewer records, or a column that is gone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_ENOUGH_TO_JUDGE = 10  # records

Summaries = Iterable[Mapping[str, Any]]


def alerts(before: Summaries, now: Summaries, *, same_scope: bool) -> Iterator[str]:
    """By site, since a redesigned form has another id."""
    (had, old_columns), (has, new_columns) = _by_site(before), _by_site(now)
    for site, count in had.items():
        if same_scope and count >= _ENOUGH_TO_JUDGE and has[site] * 2 < count:
            yield f"{site} gave {has[site]:,} records, and {count:,} in the run before"
        lost = ", ".join(name for name in old_columns[site] if name not in new_columns[site])
        if lost and has[site] >= max(_ENOUGH_TO_JUDGE, count / 2):
            yield f"{site} no longer fills these columns: {lost}"


def _by_site(summaries: Summaries) -> tuple[Counter[str], dict[str, dict[str, None]]]:
    records: Counter[str] = Counter()
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    for summary in summaries:
        records[summary["site"]] += summary["records"]
        columns[summary["site"]] |= dict.fromkeys(summary["columns"])
    return records, columns
