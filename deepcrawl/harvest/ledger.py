"""Gives each row of a site its id, tells which are new, and commits each page."""

from array import array
from collections import ChainMap, Counter
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import count
from typing import Any

from deepcrawl.harvest.keys import Key
from deepcrawl.items import Identity, NewRecord, steady_names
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
    has_twins: bool = False  # a page of it has shown two equal rows with no key
    occurrences: MutableMapping[int, int] = field(default_factory=dict)  # by the hash of the cells


@dataclass(frozen=True, slots=True)
class Entered:
    ids: list[str]
    new_to_form: list[bool]
    records: list[NewRecord]  # new to the site


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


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
            self._add(name, number, content)
            self.stored[form] += 1

    def __len__(self) -> int:
        return len(self._places)

    def enter(
        self, asking: Asking, key: Key, page: PageEntry, raw: Sequence[Any] | None
    ) -> Entered:
        rows = page.listing.rows
        entered, shown = Entered([], [], []), []
        for position, (name, content) in enumerate(self._identities(asking, key, page.listing)):
            place = self._places.get(name)
            entered.new_to_form.append(place is None or self._queries[place] < asking.first_of_form)
            if place is None:
                place = self._add(name, next(self._run.record_numbers), content)
                row, behind = rows[position], raw[position] if raw else None
                entered.records.append(NewRecord(self._numbers[place], name, content, row, behind))
            self._queries[place] = asking.turn
            entered.ids.append(name)
            shown.append(self._numbers[place])
        self._run.write_page(page, entered.records, shown)
        return entered

    def foresee(self, asking: Asking, key: Key, listing: Listing) -> dict[int, Identity]:
        """The rows that `enter` would find new, by position. Nothing is entered."""
        trial = replace(asking, occurrences=ChainMap({}, asking.occurrences))
        new: dict[str, tuple[int, Identity]] = {}
        for position, (name, content) in enumerate(self._identities(trial, key, listing)):
            if name not in self._places:
                new.setdefault(name, (position, Identity(name, content)))
        return dict(new.values())

    def _identities(self, asking: Asking, key: Key, listing: Listing) -> list[tuple[str, str]]:
        """Each row's id, and the hash of its content."""
        steady = steady_names(listing.columns)
        keys, texts = self._keys(asking, key, listing)
        occasion = "" if key.given or key.shows_date else "\x1f".join(asking.query.occasion)
        prefix = f"{self._site}\x1e{occasion}\x1e"
        if (
            key.link
            and asking.typed
            and (len(keys) >= _ROWS_TO_TRUST or len(set(keys)) < len(keys))
        ):
            self._trusted[key] = self._trusted.get(key, True) and len(set(keys)) == len(keys)
        identities = []
        above: dict[str, Row] = {}  # on this page
        for row, text, own in zip(listing.rows, texts, keys, strict=True):
            name, content = _digest(prefix + own, 10), _digest(text, 8)
            place, known, overlap = self._places.get(name), above.get(name), False
            if place is not None and not key.given and self._contents[place] != int(content, 16):
                overlap = (
                    key.link and asking.typed and not known and self._queries[place] != asking.turn
                )
                known = self._run.cells_of(self._numbers[place])
            elif place is not None or key.given:
                known = None
            sure = listing.own_page or (overlap and self._trusted.get(key))
            if (
                known and not sure and not _same_row(known, row, key, steady, overlap)
            ):  # in doubt, keep both
                name = _digest(prefix + own + text, 10)
            above.setdefault(name, row)
            identities.append((name, content))
        return identities

    def recall(self, asking: Asking, key: Key, listing: Listing, ids: list[str]) -> Entered:
        """Go over a page that was committed before an interruption."""
        self._keys(asking, key, listing)  # it counts the twins
        entered = Entered(ids, [], [])
        for place in map(self._places.__getitem__, ids):
            entered.new_to_form.append(self._queries[place] < asking.first_of_form)
            self._queries[place] = asking.turn
        return entered

    def _add(self, name: str, number: int, content: str) -> int:
        place = self._places[name] = len(self._numbers)
        self._numbers.append(number)
        self._contents.append(int(content, 16))
        self._queries.append(0)
        return place

    def _keys(self, asking: Asking, key: Key, listing: Listing) -> tuple[list[str], list[str]]:
        """Each row's key, and its steady text."""
        steady, rows = steady_names(listing.columns), listing.rows
        texts = ["\x1f".join([row[name] for name in steady]).rstrip("\x1f") for row in rows]
        keys = [key.of(row) for row in rows]
        return keys if all(keys) else self._with_keyless(asking, keys, texts), texts

    def _with_keyless(self, asking: Asking, keys: list[str], texts: list[str]) -> list[str]:
        """Equal rows on one page are two. On two pages they are taken for one row that a shifting
        order showed twice, unless the list is known to hold twins."""
        keyless = [text for text, own in zip(texts, keys, strict=True) if not own]
        asking.has_twins |= len(set(keyless)) < len(keyless)
        category = "\x1f".join(asking.query.category)
        named = []
        for text, own in zip(texts, keys, strict=True):
            if not own:
                earlier = asking.occurrences.get(hash(text), 0) if asking.has_twins else 0
                asking.occurrences[hash(text)] = earlier + 1
                own = f"{category}\x1e{text}\x1e{earlier}"
            named.append(own)
        return named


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
