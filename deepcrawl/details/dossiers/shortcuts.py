"""Many sites answer a search that has one match with that record's own page, and no list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from deepcrawl.details.dossiers.grids import name_of
from deepcrawl.details.dossiers.sheet import Sheet
from deepcrawl.results.model import Answer, Column, Listing, Row

Shape = tuple[str, frozenset[str]]  # a path without what names a record, and its parameters

_PAGES_TO_LEARN_ON = 20
_NUMBERED = re.compile(r"[^/]*\d[^/]*")
_IDENTIFIER = re.compile(r"(?=.*\d)\S{4,}")
_ANY_PAGE: Shape = ("/*", frozenset())


@dataclass
class Shortcuts:
    """What one form's addresses tell: those of its lists, and those that its rows link to."""

    _lists: set[str] = field(default_factory=set)  # paths
    _links: dict[Shape, str] = field(default_factory=dict)  # to the column that has such links
    _pages: int = 0

    def copy(self) -> Shortcuts:
        return Shortcuts(set(self._lists), dict(self._links), self._pages)

    def note_list(self, url: str, listing: Listing) -> None:
        if len(listing.rows) < 2:
            return
        self._lists.add(_path(url))
        self._pages += 1
        for column in listing.columns if self._pages <= _PAGES_TO_LEARN_ON else ():
            urls = [row[column.name] for row in listing.rows[:10]] if column.link else []
            if urls and all(urls) and len(set(urls)) == len(urls):
                self._links.setdefault(_shape(urls[0]), column.name)

    def may_be_record(self, url: str) -> bool:
        return _path(url) not in self._lists and bool(self._link_column(url) or _identifiers(url))

    def record(self, url: str, sheet: Sheet, said: Listing, typed: Sequence[str]) -> Listing | None:
        """The page as one row; None if it is no record's own. `said` is how it reads as a list."""
        link, own = self._link_column(url), _identifiers(url)
        own -= set() if link else set(typed)  # a list may repeat the search in both places
        shown = {word for heading in sheet.headings for word in heading.split()}
        names_itself = not own.isdisjoint(shown | {pair.value for pair in sheet.pairs})
        readable = said.answer in (Answer.ROWS, Answer.UNREADABLE)
        if link and (names_itself or readable):
            # The usual list at a new address has the usual links.
            is_record = not any(row.get(link) for row in said.rows[1:])
        else:
            is_record = names_itself and len(sheet.pairs) > 1 and said.total is None
        if not is_record or not (sheet.pairs or sheet.headings):
            return None
        return _as_row(url, link or "url", sheet, said.columns)

    def _link_column(self, url: str) -> str:
        shape = _shape(url)
        return "" if shape == _ANY_PAGE else self._links.get(shape, "")


def _as_row(url: str, link: str, sheet: Sheet, known: Sequence[Column]) -> Listing:
    cells: Row = {link: url}
    for pair in sheet.pairs:
        cells.setdefault(name_of(pair.label) or "value", pair.value)
    caption = link.removesuffix("url").removesuffix("_") or "title"
    cells.setdefault(caption, next(iter(sheet.headings), ""))
    columns = {name: Column(name, link=name == link) for name in cells}
    # The known columns come first, and keep their own description.
    columns = {column.name: column for column in (*known, *columns.values(), *known)}
    row = dict.fromkeys(columns, "") | cells
    return Listing(Answer.ROWS, [row], tuple(columns.values()), own_page=True)


def _path(url: str) -> str:
    return _NUMBERED.sub("*", urlsplit(url).path)


def _shape(url: str) -> Shape:
    names = frozenset(name for name, _ in parse_qsl(urlsplit(url).query))
    path = _path(url)
    return path if names else f"{path.rstrip('/').rpartition('/')[0]}/*", names


def _identifiers(url: str) -> set[str]:
    parts = urlsplit(url)
    values = (*map(unquote, parts.path.split("/")), *(value for _, value in parse_qsl(parts.query)))
    return set(filter(_IDENTIFIER.fullmatch, values))
