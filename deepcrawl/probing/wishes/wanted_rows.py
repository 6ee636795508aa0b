"""The user's rows of values, with what a query for each would hold, to join answers to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from typing import Any

from deepcrawl.domains.profile import Profile
from deepcrawl.errors import InputError
from deepcrawl.lexicon import fold
from deepcrawl.probing.fields.axes import Day
from deepcrawl.probing.fields.dates import DateBox, usual_patterns
from deepcrawl.probing.fields.option_values import is_lone_checkbox
from deepcrawl.probing.fields.space import Space
from deepcrawl.probing.fields.space_reader import read_space
from deepcrawl.probing.fields.wanted import Listed, Target, bind_wishes, option_for
from deepcrawl.probing.fields.words import title
from deepcrawl.probing.scope import Between, Pattern, Scope, Value, Wishes
from deepcrawl.schema.meaning import concepts_of
from deepcrawl.schema.model import Control, Form

_MISSPELT = 0.85
_LONGEST_PATTERN = 100_000


@dataclass(frozen=True)
class Binding:
    form: Form
    profile: Profile | None
    scope: Scope

    def other_columns(self, wishes: Wishes) -> list[str]:
        """The CSV's columns that are the user's own. A misspelt field is left to be refused."""
        names = [fold(name) for field in self.form.fields for name in (title(field), field.name)]
        unknown = [name for name in wishes.header if not self._names_field(name)]
        others = [n for n in unknown if not get_close_matches(fold(n), names, 1, _MISSPELT)]
        return others if len(others) < len(wishes.header) else []

    def wanted(self, wishes: Wishes, others: Sequence[str]) -> dict[str, Any]:
        """`asks` has each row's values by field key, once for each way of writing dates."""
        tables = (
            [wishes]
            if wishes.header
            else [
                Wishes(
                    wishes.source,
                    header=(wish.name,),
                    rows=tuple((text,) for text in _texts(wish.values)),
                )
                for wish in wishes.lists
                if not isinstance(wish.values, Between)
            ]
        )
        cells, bound = [], []
        for table in tables:
            asked = without(table, others)
            space, (listed,) = self._bound(replace(asked, rows=tuple(dict.fromkeys(asked.rows))))
            values = self._values(asked, listed)
            cells += [dict(zip(table.header, row, strict=True)) for row in table.rows]
            bound += [(listed.targets, values[row]) for row in asked.rows]
        dated = any(isinstance(t.place, DateBox) for targets, _ in bound for t in targets)
        patterns = (
            dict.fromkeys([*space.patterns, *usual_patterns(self.form.language)]) if dated else [""]
        )
        return {"rows": cells, "asks": [[_ask(*row, p) for row in bound] for p in patterns]}

    def _values(self, asked: Wishes, listed: Listed) -> dict[tuple[str, ...], Sequence[Value]]:
        """Each row as the planner has it. Where it drops one as a repeat, half at a time."""
        rows, (run,) = list(dict.fromkeys(asked.rows)), listed.runs
        assert not isinstance(run, Pattern)
        if len(run) == len(rows):
            return dict(zip(rows, run, strict=True))
        halves = (
            replace(asked, rows=tuple(h)) for h in (rows[: len(rows) // 2], rows[len(rows) // 2 :])
        )
        return {
            r: v for half in halves for r, v in self._values(half, self._bound(half)[1][0]).items()
        }

    def _names_field(self, name: str) -> bool:
        try:
            self._bound(Wishes(header=(name,)))
        except InputError:
            return False
        return True

    def _bound(self, wishes: Wishes) -> tuple[Space, list[Listed]]:
        concepts = concepts_of(self.form, self.profile) if self.profile else {}
        scope = replace(self.scope, wishes=wishes)
        space = read_space(self.form, self.profile, concepts, scope, "")
        return space, bind_wishes(space, scope)


def without(wishes: Wishes, columns: Sequence[str]) -> Wishes:
    kept = [at for at, name in enumerate(wishes.header) if name not in columns]
    rows = tuple(tuple(row[at] for at in kept) for row in wishes.rows)
    return replace(wishes, header=tuple(wishes.header[at] for at in kept), rows=rows)


def _texts(values: Sequence[Value | Pattern]) -> list[str]:
    runs = (v if isinstance(v, Pattern) else [str(v)] for v in values)
    finite = (
        r for r in runs if not isinstance(r, Pattern) or 0 < (r.size or 0) <= _LONGEST_PATTERN
    )
    return [text for run in finite for text in run]


def _ask(targets: Sequence[Target], row: Sequence[Value], pattern: str) -> dict[str, str]:
    """A key that starts with "?" has the shown text of an option that the form adds later."""
    ask: dict[str, str] = {}
    for target, value in zip(targets, row, strict=True):
        place = target.place
        if value == "":
            continue
        if isinstance(place, DateBox):
            assert isinstance(value, date)
            daily = isinstance(target.axis, Day) and place is target.axis.box
            written = {} if daily else place.write(value, pattern) or {}
            ask |= {key: "".join(texts) for key, texts in written.items()} or {"?day": str(value)}
        elif place.control is Control.TEXT:
            ask[place.key] = str(value)
        elif is_lone_checkbox(place):
            ask[place.key] = place.options[0].value * (value == "yes")
        elif option := option_for(value, place.options):
            ask[place.key] = option.value
        else:
            ask[f"?{place.key}"] = str(value)
    return ask
