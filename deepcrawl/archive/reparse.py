"""Extracting a run again from its archive, into a scratch store."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
from sqlalchemy import Connection, select

from deepcrawl.archive.reading import Entry, read_entry
from deepcrawl.corrections.obeying import missing_column
from deepcrawl.corrections.pins import Pins
from deepcrawl.details.dossiers.dossier import Dossier
from deepcrawl.details.dossiers.ownership import Echoes
from deepcrawl.details.listed import Listed
from deepcrawl.details.tour import same_grid
from deepcrawl.domains.profile import bundled_profiles
from deepcrawl.errors import InputError
from deepcrawl.harvest.identity.keys import Key, choose_key, shows_date
from deepcrawl.harvest.identity.ledger import Asking, Ledger
from deepcrawl.harvest.searching.reading import Reading, steady_cells
from deepcrawl.items import Detail, Identity
from deepcrawl.probing.model import Query
from deepcrawl.recipe import Recipe
from deepcrawl.results.document import Document, parse
from deepcrawl.results.model import Answer, Column, Listing, Row
from deepcrawl.schema.model import Control, DataType
from deepcrawl.store import tables
from deepcrawl.store.details import StoredDetails, details_of
from deepcrawl.store.reading import stored_records
from deepcrawl.store.run import PageEntry, Run

_pages, _queries, _records = tables.pages.c, tables.queries.c, tables.records.c


def reparsed(
    store: Connection, run: int, folder: Path, pins: Pins, key: tuple[str, ...]
) -> Iterator[dict[str, Any]]:
    """`key` is the run's own `-a key=`."""
    if not store.scalar(
        select(_pages.number).where(_pages.run == run, _pages.archive.is_not(None))
    ):
        raise InputError(f"Run {run} has no archive. A crawl keeps one with -a archive=true.")
    forms = store.execute(select(tables.forms).where(tables.forms.c.run == run)).all()
    if pins.form and pins.form not in (ids := [form.id for form in forms]):
        raise InputError(f"The recipe's pin form = '{pins.form}' is none of {', '.join(ids)}.")
    with ExitStack() as stack:
        scratch = Run(
            Path(stack.enter_context(TemporaryDirectory())), "forms", "", {}, date.today()
        )
        stack.callback(scratch.end, "finished")
        ledgers = {site: Ledger(scratch, site) for site in {form.site for form in forms}}
        first = select(_queries.form).where(_queries.run == run).order_by(_queries.number)
        order = list(dict.fromkeys(store.scalars(first)))
        for form in sorted((f for f in forms if f.id in order), key=lambda f: order.index(f.id)):
            own = pins if pins.form in (None, form.id) else Pins()
            _Form(store, form, folder, own, own.key or key, scratch, ledgers[form.site]).reparse()
        with scratch.second_connection() as connection:
            yield from stored_records(connection, scratch.id)


class _Form:
    def __init__(
        self,
        store: Connection,
        form: Any,
        folder: Path,
        pins: Pins,
        key: tuple[str, ...],
        scratch: Run,
        ledger: Ledger,
    ) -> None:
        self._store, self._form, self._folder = store, form, folder
        self._pins, self._scratch, self._ledger = pins, scratch, ledger
        self._learned = learned = form.recipe or {}
        profile = next((p for p in bundled_profiles() if p.name == learned.get("profile")), None)
        self._reading = Reading(profile, learned.get("template"), firm=True, pins=pins)
        self._fields = Recipe.from_json(learned["recipe"]).form.fields if learned else ()
        self._given = tuple(map(pins.learned_name, key))
        self._key: Key | None = None
        self._columns: dict[str, Column] = {}
        self._names: dict[str, None] = {}  # of all columns, those of details too
        self._details = StoredDetails(scratch, of_earlier_runs=False)

    def reparse(self) -> None:
        form, store = self._form, self._store
        self._scratch.start_form(form.id, form.site, form.url, form.language)
        queries = select(tables.queries).where(_queries.run == form.run, _queries.form == form.id)
        askings = {query.number: self._asking(query) for query in store.execute(queries)}
        pages = select(tables.pages).where(_pages.run == form.run, _pages.archive.is_not(None))
        showing: dict[int, list[tuple[str, ...]]] = defaultdict(list)
        for page in store.execute(pages.order_by(_pages.number)).all():
            if page.query in askings and page.answer in (Answer.ROWS, Answer.UNREADABLE):
                self._enter(page, *askings[page.query], showing[page.query])
        self._fail(self._reading.obeying.broken(self._names))
        pins = self._pins.model_dump(mode="json", include={"columns"})
        columns = list(map(asdict, self._columns.values()))
        self._scratch.update_form(form.id, recipe={"columns": columns, "pins": pins})

    def _asking(self, stored: Any) -> tuple[Asking, list[str]]:
        given = stored._mapping["values"]
        values = tuple((key, tuple(texts)) for key, texts in given)
        boxes = {
            f.key
            for f in self._fields
            if f.control is Control.TEXT and f.data_type is DataType.TEXT
        }
        terms = [text for key, texts in values if key in boxes for text in texts if text]
        number = self._scratch.start_query(self._form.id, given, stored.shown)
        occasion, category = map(tuple, stored.marks)
        query, turn = Query(values, occasion, category), next(self._ledger.turns)
        return Asking(number, turn, query, stored.shown, 1, bool(terms)), terms

    def _enter(
        self, page: Any, asking: Asking, terms: list[str], before: list[tuple[str, ...]]
    ) -> None:
        entry, stored = read_entry(self._folder, page.archive), self._shown_on(page.number)
        document, raw = parse(entry.text, entry.url) if entry.is_page else None, None
        if document:
            listing = self._reading.without_secrets(self._reading.read_document(document, terms))
            now = steady_cells(listing)
            grown = len(before) if now[: len(before)] == before else 0  # a list that loads more
            listing, before[:] = replace(listing, rows=listing.rows[grown:]), now
        else:
            listing = self._as_stored(stored)
        if len(stored) == len(listing.rows):
            raw = [record.raw and orjson.loads(record.raw) for record in stored]
        if not listing.rows:
            return
        self._columns |= {column.name: column for column in listing.columns}
        self._names |= dict.fromkeys(self._columns)
        key = self._key_for(listing, asking.query)
        if known := details_of(self._store, self._form.run, [record.id for record in stored]):
            self._add_details(asking, key, listing, document, stored, known)
        again = PageEntry(
            asking.number, page.position, page.url, page.at, listing, None, archive=page.archive
        )
        self._ledger.enter(asking, key, again, raw)

    def _shown_on(self, page: int) -> list[Any]:
        seen, run = tables.sightings.c, self._form.run
        wanted = select(tables.records).join(tables.sightings, _records.number == seen.record)
        wanted = wanted.where(seen.run == run, _records.run == run, seen.page == page)
        return list(self._store.execute(wanted.order_by(seen.position)))

    def _as_stored(self, stored: list[Any]) -> Listing:
        """Only the page's script can turn its data into rows."""
        if self._pins.records and self._pins.records != self._learned["template"].get("selector"):
            self._fail("its rows came as a script's data, so a new pin of records takes a crawl")
        self._reading.obeying.matched |= {"records", "total"}
        columns = tuple(Column(**column) for column in self._learned["columns"])
        blank = dict.fromkeys((column.name for column in columns), "")
        return Listing(Answer.ROWS, [blank | orjson.loads(r.cells) for r in stored], columns)

    def _key_for(self, listing: Listing, query: Query) -> Key:
        if self._key is None:
            names, stored = [c.name for c in listing.columns], self._learned.get("key")
            if self._pins.key:
                self._fail(missing_column("key: ", self._given, names))
            if stored and not (self._given or stored["given"]) and {*names} >= {*stored["columns"]}:
                self._key = Key.from_json(stored)
            else:
                key = choose_key(listing, self._given, {field.name for field in self._fields})
                self._key = replace(key, shows_date=shows_date(listing.rows, query.occasion))
        return self._key

    def _add_details(
        self,
        asking: Asking,
        key: Key,
        listing: Listing,
        document: Document | None,
        stored: list[Any],
        known: dict[Identity, Detail],
    ) -> None:
        listed = Listed(
            listing, document.url if document else "", document, self._reading, Echoes()
        )
        by_id = {record.id: record for record in stored}
        details = {}
        for position, own in self._ledger.foresee(asking, key, listing).items():
            record = by_id.get(own.id) or _likest(listing.rows[position], stored)
            detail = known.get(Identity(record.id, record.content)) if record else None
            details[own] = self._read_again(detail, listed, position) if detail else _UNOPENED
            self._names |= dict.fromkeys(details[own].fields)
        self._details.add(details)

    def _read_again(self, detail: Detail, listed: Listed, position: int) -> Detail:
        """With -a files= alone, a record's page is opened for its documents and nothing else."""
        names = detail.source.get("details_archive", ())
        if not names or not detail.fields.keys() - {"_files"}:
            return detail
        entries: list[Entry] = [read_entry(self._folder, name) for name in names]
        dossier, grids = Dossier(listed.rows[position]), []
        for entry in entries:
            document = parse(entry.text, entry.url)
            sheet = listed.sheet_of(document, position, hidden_panels=not entry.part["clicked"])
            if "tab" in entry.part:
                dossier.add(sheet, entry.part["tab"])
                grids = sheet.grids
            elif (at := entry.part["grid"]) < len(grids) and (
                later := same_grid(sheet, grids[at], at)
            ):
                dossier.extend(grids[at], later)
        files = {name: value for name, value in detail.fields.items() if name == "_files"}
        return detail._replace(fields=dossier.fields | files)

    def _fail(self, reason: str) -> None:
        if reason:
            raise InputError(f"The form {self._form.id} cannot be read again: {reason}.")


_UNOPENED = Detail({}, {}, "the crawl did not open this record")


def _likest(row: Row, stored: list[Any]) -> Any:
    """The one stored record that shares the most cells with a row that is now cut otherwise."""
    cells = set(row.values()) - {""}
    shared = [len(cells.intersection(orjson.loads(record.cells).values())) for record in stored]
    most = max(shared, default=0)
    return stored[shared.index(most)] if most * 2 > len(cells) and shared.count(most) == 1 else None
