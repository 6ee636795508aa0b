"""Gives each row of a site its id, tells which are new, and commits each page."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count, islice
from typing import Any

from deepcrawl.harvest.identity.keys import Key
from deepcrawl.harvest.identity.twins import Twins
from deepcrawl.items import Identity, NewRecord, joined, steady_names
from deepcrawl.probing.model import Query
from deepcrawl.results.model import Listing, Row
from deepcrawl.store.remains import records_of_site
from deepcrawl.store.run import PageEntry, Run

_ROWS_TO_TRUST = 5


@dataclass
class Asking:
    """One query, as the ledger needs it."""

    number: int  # in the store
    turn: int  # its place among the site's queries since this process started, from 1
    query: Query
    label: dict[str, str]  # its values as in _source
    first_of_form: int  # the turn of its form's first query
    typed: bool  # it has keywords, which change snippets and highlights
    twins: Twins = field(default_factory=Twins)


@dataclass(frozen=True, slots=True)
class Entered:
    numbers: list[int]  # of each row's record in the run
    new_to_form: list[bool]
    records: list[NewRecord]  # new to the site


def _digests(texts: Iterable[str], size: int) -> list[str]:
    return [blake2b(t.encode("utf-8", "replace"), digest_size=size).hexdigest() for t in texts]


class Ledger:
    def __init__(self, run: Run, site_name: str) -> None:
        self._run = run
        self._site = site_name
        # Arrays, not objects: there is an entry for every record of the site.
        self._places: dict[str, int] = {}
        self._numbers, self._contents, self._queries = array("Q"), array("Q"), array("Q")
        self._trusted: dict[Key, bool] = {}  # links that no two rows of a page have shared
        self.turns = count(1)
        self.stored: Counter[str] = Counter()  # by form: the records from before an interruption
        for number, name, content, form in records_of_site(run, site_name) if run.resumed else ():
            self._add([name], [number], [content])
            self.stored[form] += 1

    def __len__(self) -> int:
        return len(self._places)

    def enter(
        self, asking: Asking, key: Key, page: PageEntry, raw: Sequence[Any] | None
    ) -> Entered:
        rows = page.listing.rows
        names, contents = self._identities(asking, key, page.listing)
        asking.twins.count()
        new = self._unknown(names)
        numbers = list(islice(self._run.record_numbers, len(new)))
        self._add(new, numbers, [contents[at] for at in new.values()])
        records = [
            NewRecord(number, name, contents[at], rows[at], raw[at] if raw else None)
            for number, (name, at) in zip(numbers, new.items(), strict=True)
        ]
        entered = self._sighted(asking, names, records)
        self._run.write_page(page, records, entered.numbers)
        return entered

    def foresee(self, asking: Asking, key: Key, listing: Listing) -> dict[int, Identity]:
        """The rows that `enter` would find new, by position. Nothing is entered."""
        names, contents = self._identities(asking, key, listing)
        return {at: Identity(name, contents[at]) for name, at in self._unknown(names).items()}

    def recall(self, asking: Asking, key: Key, listing: Listing, ids: list[str]) -> Entered:
        """Go over a page that was committed before an interruption."""
        _keys(asking, key, listing)
        asking.twins.count()
        return self._sighted(asking, ids, [])

    def _unknown(self, names: list[str]) -> dict[str, int]:
        """The first position of each id that is new to the site."""
        new: dict[str, int] = {}
        for position, name in enumerate(names):
            if name not in self._places:
                new.setdefault(name, position)
        return new

    def _add(self, names: Iterable[str], numbers: list[int], contents: list[str]) -> None:
        self._places.update(zip(names, count(len(self._numbers))))
        self._numbers.extend(numbers)
        self._contents.extend([int(content, 16) for content in contents])
        self._queries.extend([0] * len(numbers))

    def _sighted(self, asking: Asking, names: list[str], records: list[NewRecord]) -> Entered:
        places, new_to_form = [self._places[name] for name in names], []
        for place in places:
            new_to_form.append(self._queries[place] < asking.first_of_form)
            self._queries[place] = asking.turn
        return Entered([self._numbers[place] for place in places], new_to_form, records)

    def _identities(
        self, asking: Asking, key: Key, listing: Listing
    ) -> tuple[list[str], list[str]]:
        """Each row's id, and the hash of its content."""
        keys, texts = _keys(asking, key, listing)
        occasion = "" if key.given or key.shows_date else "\x1f".join(asking.query.occasion)
        prefix = f"{self._site}\x1e{occasion}\x1e"
        distinct = len(set(keys)) == len(keys)
        if key.link and asking.typed and (len(keys) >= _ROWS_TO_TRUST or not distinct):
            self._trusted[key] = self._trusted.get(key, True) and distinct
        names, contents = _digests([prefix + own for own in keys], 10), _digests(texts, 8)
        if key.given or (distinct and self._places.keys().isdisjoint(names)):
            return names, contents
        steady = steady_names(listing.columns)
        above: dict[str, Row] = {}  # on this page
        for at, row in enumerate(listing.rows):
            place, known, overlap = self._places.get(names[at]), above.get(names[at]), False
            if place is not None and self._contents[place] != int(contents[at], 16):
                overlap = (
                    key.link and asking.typed and not known and self._queries[place] != asking.turn
                )
                known = self._run.cells_of(self._numbers[place])
            elif place is not None:
                known = None
            sure = listing.own_page or (overlap and self._trusted.get(key))
            if known and not sure and not _same_row(known, row, key, steady, overlap):
                (names[at],) = _digests([prefix + keys[at] + texts[at]], 10)  # in doubt, keep both
            above.setdefault(names[at], row)
        return names, contents


def _keys(asking: Asking, key: Key, listing: Listing) -> tuple[list[str], list[str]]:
    """Each row's key, and its steady text."""
    texts = [text.rstrip("\x1f") for text in joined(listing.rows, steady_names(listing.columns))]
    keys = list(map(key.of, listing.rows)) if key.columns else [""] * len(texts)
    earlier = iter(asking.twins.earlier([t for t, own in zip(texts, keys, strict=True) if not own]))
    category = "\x1f".join(asking.query.category)
    pairs = zip(texts, keys, strict=True)
    return [own or f"{category}\x1e{text}\x1e{next(earlier)}" for text, own in pairs], texts


def _same_row(known: Row, row: Row, key: Key, steady: Sequence[str], overlap: bool) -> bool:
    """Whether two rows with one key are one. Another form may show other columns of it."""
    shared = [name for name in steady if name in known]
    if key.columns and not key.link and set(shared) <= set(key.columns):
        # Airport 101 and owner 101 have nothing in common but their numbers.
        own, other = (
            {t for n, t in cells.items() if t and n not in key.columns} for cells in (row, known)
        )
        if own and other and own.isdisjoint(other):
            return False
    differing = [name for name in shared if known[name] != row[name]]
    return not differing or (overlap and shared[0] not in differing)
