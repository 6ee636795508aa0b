"""How a form's records are opened, learned on its first rows."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from deepcrawl.details.dossiers.openers import Opener, openers
from deepcrawl.details.dossiers.ownership import Whose
from deepcrawl.details.opening import Opening
from deepcrawl.details.signals import ListNeededInBrowserError, ScriptNeededError, WrongPageError
from deepcrawl.details.tour import Tour
from deepcrawl.errors import BlockedError, FetchError

_OPENERS_TRIED = 4
_ROWS_TRIED = 3


@dataclass
class Way:
    opener: Opener | None  # None: the rows themselves offer all that is wanted
    rendered: bool = False  # in the browser
    in_turn: bool = False  # one record at a time

    @classmethod
    def from_json(cls, data: Any) -> Way:
        return cls(data["opener"] and Opener(**data["opener"]), data["rendered"], data["in_turn"])


async def learn(
    opening: Opening, records: dict[int, str], earlier: Way | None
) -> tuple[Way, dict[int, Tour]]:
    """`records` are ids, by position. Also gives those that were read on the way."""
    listed = opening.listed
    if listed.document is None:
        if earlier is None:
            raise ListNeededInBrowserError
        return earlier, {}
    offered = openers(listed.rows, listed.records, listed.document, listed.names)
    if earlier and earlier.opener and earlier.opener.shape in {opener.shape for opener in offered}:
        return earlier, {}
    fault: FetchError | None = None
    unnamed: tuple[Way, dict[int, Tour]] | None = None
    for opener in offered[:_OPENERS_TRIED]:
        usable = [position for position in records if listed.control(opener, position)]
        for position in usable[:: len(usable) // _ROWS_TRIED or 1][:_ROWS_TRIED]:
            try:
                rendered, tour = await _best_reading(opening, opener, position, records[position])
            except BlockedError:
                raise
            except FetchError as error:
                if isinstance(error, ScriptNeededError):
                    break
                fault = fault or error
                continue
            if tour.whose is Whose.OWN:
                return Way(opener, rendered), {position: tour}
            unnamed = unnamed or (Way(opener, rendered, in_turn=True), {position: tour})
            break
    if unnamed:
        return unnamed
    raise fault or ScriptNeededError("no link or button of its row only shows it")


async def _best_reading(
    opening: Opening, opener: Opener, position: int, record: str
) -> tuple[bool, Tour]:
    """Plain HTTP is trusted once the browser has shown no more."""
    try:
        plain = await opening.tour(opener, position, record, rendered=False, alone=True)
    except WrongPageError, ScriptNeededError:
        if not opening.scripted:
            raise
        return True, await opening.tour(opener, position, record, rendered=True, alone=True)
    if opening.scripted:
        with suppress(FetchError, ListNeededInBrowserError):
            shown = await opening.tour(opener, position, record, rendered=True, alone=True)
            if _values(shown) > _values(plain) or _drawn_later(plain):
                return True, shown
    return False, plain


def _values(tour: Tour) -> int:
    fields = tour.detail().fields.values()
    return sum(len(value) if isinstance(value, list) else bool(value) for value in fields)


def _drawn_later(tour: Tour) -> bool:
    """Whether it holds the placeholders of a script's template."""
    return any(
        "{{" in value or "Loading" in value for value in map(str, tour.dossier.fields.values())
    )
