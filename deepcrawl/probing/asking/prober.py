"""Turns the strategies' questions into steps, and the steps' outcomes into their answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from deepcrawl.probing.asking.agenda import Agenda, Pending
from deepcrawl.probing.asking.pinned import Pinned
from deepcrawl.probing.asking.walk import SAMPLE_SIZE, Appetite, Walk
from deepcrawl.probing.fields.words import closest
from deepcrawl.probing.model import Ending, Lookup, PageSeen, Query, Values
from deepcrawl.results.model import Answer, Column, Row
from deepcrawl.schema.model import Form, Option

Settings = dict[str, tuple[str, ...]]
Offers = dict[str, tuple[Option, ...]]
Reader = Callable[[Sequence[int], Sequence[Row]], None]

_FEW_VALUES = 200


@dataclass(frozen=True, slots=True)
class Marks:
    """The values that tell alike rows apart. Every part of a query carries the query's marks."""

    occasion: tuple[str, ...] = ()
    category: tuple[str, ...] = ()

    @classmethod
    def of(cls, query: Query) -> Marks:
        return cls(query.occasion, query.category)


@dataclass(slots=True)
class _Asked:
    walk: Walk
    outcome: Pending[Walk]
    appetite: Appetite | None
    reader: Reader | None


class Prober:
    """Asks nothing twice, unless the first walk ended sooner than the second asker can use."""

    def __init__(self, form: Form, agenda: Agenda, first: Sequence[str] = ()) -> None:
        self._agenda = agenda
        self._defaults = {field.key: field.default for field in form.fields}
        self._order = {key: n for n, key in enumerate(dict.fromkeys([*first, *self._defaults]))}
        self._queued: dict[Query | Lookup, None] = {}
        self._open: dict[Query, _Asked] = {}
        self._outcomes: dict[tuple[Values, tuple[str, ...]], Pending[Walk]] = {}
        self._lookups: dict[Lookup, Pending[Offers | None]] = {}
        self.queries = self.pages = self.found = self.page_size = 0
        self.dry_queries = self.shut_out = 0  # the lengths of the present runs of them
        self.answers: Counter[Answer] = Counter()
        self.last_refusal = ""
        self.faulty = False
        self.pinned = Pinned()
        self.columns: dict[str, Column] = {}
        self.sample: list[Row] = []
        self.cell_values: dict[str, set[str]] = {}  # of each column, while they are few

    def values(self, settings: Settings) -> Values:
        return tuple(sorted(settings.items(), key=lambda item: self._order.get(item[0], -1)))

    async def ask(
        self,
        settings: Settings,
        marks: Marks,
        appetite: Appetite | None = None,
        reader: Reader | None = None,
        *,
        anew: bool = False,
    ) -> Walk:
        """The walk of a query: to its end, or for as long as `appetite` holds."""
        values = self.values(settings)
        key = tuple(item for item in values if item[1] != self._defaults.get(item[0]))
        query = Query(values, marks.occasion, marks.category)
        while earlier := self._outcomes.get((key, marks.occasion)):
            walk = await earlier
            if earlier is not self._outcomes[key, marks.occasion]:
                continue
            if not anew and not (walk.declined and (appetite is None or appetite(walk))):
                return walk
            query = Query(values, marks.occasion, walk.query.category, walk.query.again + 1)
            break
        asked = self._open[query] = _Asked(Walk(query), Pending(), appetite, reader)
        self._outcomes[key, marks.occasion] = asked.outcome
        self._queued[query] = None
        return await asked.outcome

    def look(self, settings: Settings, suggest: str | None = None) -> Pending[Offers | None]:
        lookup = Lookup(self.values(settings), suggest)
        if lookup not in self._lookups:
            self._lookups[lookup] = Pending()
            self._queued[lookup] = None
        return self._lookups[lookup]

    @property
    def waiting(self) -> bool:
        return bool(self._queued)

    def take(self, limit: int) -> list[Query | Lookup]:
        steps = list(islice(self._queued, max(limit, 0)))
        for step in steps:
            self._begin(step)
        return steps

    def saw_page(self, query: Query, page: PageSeen) -> bool:
        if (asked := self._open.get(query)) is None:
            return False
        self._begin(query)
        walk, ids = asked.walk, page.ids
        walk.add(page)
        self.pages += 1
        self.found += sum(page.new)
        if ids:
            self._note_rows(page)
            if len(walk.lengths) == 1:
                self.pinned.saw_first_page(ids)
            else:
                self.page_size = max(self.page_size, walk.lengths[-2] - len(self.pinned.ids))
            if asked.reader:
                asked.reader(ids, page.listing.rows)
        wanted = asked.appetite is None or asked.appetite(walk)
        walk.declined = bool(ids) and page.has_next and not wanted
        return not walk.declined

    def finished(self, query: Query, ending: Ending, detail: str) -> None:
        if (asked := self._open.get(query)) is None:
            return
        self._begin(query)
        del self._open[query]
        walk = asked.walk
        walk.end(ending, detail)
        self.pinned.saw_walk(walk)
        self.answers[walk.answer if walk.sent else Answer.REJECTED] += 1
        self.faulty |= ending is Ending.FAILED
        self.dry_queries = 0 if any(walk.fresh) else self.dry_queries + 1
        closed = (walk.broken_by or walk.answer) in (Answer.BLOCKED, Answer.LOGIN)
        self.shut_out = self.shut_out + 1 if closed else 0
        if not walk.productive and walk.answer is not Answer.NONE:
            self.last_refusal = walk.message or self.last_refusal
        self._agenda.settle(asked.outcome, walk)

    def looked_up(self, lookup: Lookup, offers: Offers | None) -> None:
        if (outcome := self._lookups.get(lookup)) and not outcome.settled:
            self._begin(lookup)
            self._agenda.settle(outcome, offers)

    def _begin(self, step: Query | Lookup) -> None:
        # A replay reports on steps that this planner was never asked to propose.
        if step in self._queued:
            del self._queued[step]
            self.queries += isinstance(step, Query)

    def _note_rows(self, page: PageSeen) -> None:
        rows = [row for row, new in zip(page.listing.rows, page.new, strict=False) if new]
        self.sample += rows[: SAMPLE_SIZE - len(self.sample)]
        for column in page.listing.columns:
            self.columns[column.name] = column
            seen = self.cell_values.setdefault(column.name, set())
            if len(seen) < _FEW_VALUES:
                seen.update(row.get(column.name, "") for row in rows)

    def columns_like(self, label: str) -> list[str]:
        return closest(label, self.text_columns())

    def text_columns(self) -> list[str]:
        """The columns that hold a record's own words and numbers."""
        return [name for name, c in self.columns.items() if not (c.link or c.image)]
