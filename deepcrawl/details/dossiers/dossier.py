"""All the pages of one record, as columns and lists."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, groupby
from typing import Any

from deepcrawl.details.dossiers.grids import Grid, name_of
from deepcrawl.details.dossiers.sheet import Pair, Sheet
from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.model import Row, unused

_COUNT = re.compile(r"\s*[(\[]?\d+[)\]]?$")
_CONTROL_PREFIX = re.compile(r"^(?:gv|dg|grd|grid|tbl|table|rg|lv)(?: |$)")
_MOST_COLUMNS = 300  # of one record


class Dossier:
    def __init__(self, row: Row) -> None:
        self.fields: dict[str, Any] = {}
        self._row = row
        self._seen: set[tuple[str, str]] = set()
        self._lists: dict[tuple[str, ...], list[tuple[str, list[Row]]]] = {}  # by their headings

    def add(self, sheet: Sheet, tab: str = "") -> None:
        """What an earlier tab showed too is taken once."""
        heading = next(filter(None, sheet.headings), "")
        if heading and not self._seen and heading not in self._row.values():
            self._put(Pair("", "heading", heading), tab)
        sections = groupby(sheet.pairs, lambda pair: pair.section)
        pairs = [pair for _, group in sections for pair in self._fresh(list(group))]
        self._seen.update(map(_fact, sheet.pairs))
        for section, group in groupby(pairs, lambda pair: pair.section):
            self._add_pairs(self._title(section, tab), list(group))
        for section, texts in groupby(sheet.prose, lambda entry: entry[0]):
            pair = Pair("", self._title(section) or "text", " ".join(text for _, text in texts))
            if _fact(pair) not in self._seen:
                self._seen.add(_fact(pair))
                self._put(pair, tab)
        for grid in sheet.grids:
            known = self._lists.setdefault(grid.heads, [])
            title = self._title(*grid.titles, tab, _by_markup(grid)) or "table"
            if not any(first == grid.rows and (first or n == title) for n, first in known):
                name = self._free(title)
                known.append((name, grid.rows))
                self.fields[name] = list(grid.rows)

    def extend(self, first: Grid, later: Grid) -> None:
        """Add a further page of a table."""
        name = next(name for name, rows in self._lists[first.heads] if rows == first.rows)
        self.fields[name] += later.rows

    def _fresh(self, pairs: list[Pair]) -> list[Pair]:
        """Of one section. A new list is taken whole, even where a cell repeats an earlier tab."""
        is_new = [_fact(pair) not in self._seen for pair in pairs]
        start, end = _list_among(pairs)
        if any(is_new[start:end]) and _are_regular(pairs[start:end]):
            is_new[start:end] = [True] * (end - start)
        return list(compress(pairs, is_new))

    def _add_pairs(self, title: str, pairs: list[Pair]) -> None:
        start, end = _list_among(pairs)
        for pair in (*pairs[:start], *pairs[end:]):
            self._put(pair, title)
        if end:
            self.fields[self._free(title or "entries")] = list(_entries(pairs[start:end]))

    def _put(self, pair: Pair, title: str) -> None:
        name = name_of(pair.label) or "value"
        if name in self._row:
            if pair.value in (self._row[name], ""):
                return
            name = f"detail_{name}"
        if len(self.fields) >= _MOST_COLUMNS:
            self.fields.setdefault("other_values", []).append({"label": name, "value": pair.value})
            return
        if name in self.fields and self.fields[name] != "":
            name = self._free(f"{name_of(title)}_{name}" if title else name)
        self.fields[name] = pair.value
        if pair.url and pair.url != self._row.get(f"{name}_url"):
            self.fields[self._free(f"{name}_url")] = pair.url

    def _free(self, wanted: str) -> str:
        name = f"detail_{wanted}" if wanted in self._row else wanted
        return unused(name, self.fields.keys() | self._row.keys())

    def _title(self, *candidates: str) -> str:
        """The first that is a name, and not the record's own data."""
        for text in filter(None, candidates):
            text = _COUNT.sub("", text) if text.endswith((")", "]")) else text
            own = any(len(cell) > 3 and cell in text for cell in self._row.values())
            if not own and text.count(" ") < 5 and not any(map(str.isdigit, text)):
                if name := name_of(text):
                    return name
            elif found := phrases("details", "sections").found_in(text)[:1]:
                return name_of(found[0])
        return ""


def _fact(pair: Pair) -> tuple[str, str]:
    return pair.label, pair.value


def _list_among(pairs: list[Pair]) -> tuple[int, int]:
    """Labels that come round again head the columns of a list. Gives its start and end."""
    counts = Counter(pair.label for pair in pairs)
    repeated = [at for at, pair in enumerate(pairs) if counts[pair.label] > 1]
    return (repeated[0], repeated[-1] + 1) if len(repeated) > 3 else (0, 0)


def _are_regular(pairs: list[Pair]) -> bool:
    """Whether all entries have the same labels. If not, the page's head may have run into them."""
    labels = [pair.label for pair in pairs]
    first = list(dict.fromkeys(labels))
    return labels == first * (len(labels) // len(first))


def _entries(pairs: list[Pair]) -> Iterator[Row]:
    entry: Row = {}
    for pair in pairs:
        if (name := name_of(pair.label) or "value") in entry:
            yield entry
            entry = {}
        entry[name] = pair.value
        if pair.url:
            entry[f"{name}_url"] = pair.url
    yield entry


def _by_markup(grid: Grid) -> str:
    """ctl00_Main_gvParties is "parties"."""
    own = fold((grid.element.get("id") or "").rpartition("_")[2])
    classes = phrases("details", "sections").found_in(grid.element.get("class") or "")
    return _CONTROL_PREFIX.sub("", own) or next(iter(classes), "")
