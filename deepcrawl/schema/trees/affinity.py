"""Neighbours that are asked for together (Rule 1): from and to, make and model, passengers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.datatypes import DATE_PARTS
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.trees.spans import Span


@dataclass(frozen=True, slots=True)
class _Family:
    members: frozenset[str]  # topics that may stand in the run
    needs: tuple[frozenset[str], ...]  # the run has a different member from each of these


def _family(*needs: str, also: str = "") -> _Family:
    wanted = tuple(frozenset(need.split()) for need in needs)
    return _Family(frozenset(also.split()).union(*wanted), wanted)


_FAMILIES = (
    _family("route_start", "route_end"),
    _family("travel_date", "travel_date duration", also="flexible"),
    _family("party", "party rooms"),
    _family("make", "model"),
    _family("person", "person name_part"),
    _family("street", "city postcode", also="region country"),
    _family("city", "postcode", also="region country"),
    _family("password", "password"),
    _family("email", "email"),
    _family("sort", "sort"),
    _family("category", "subcategory"),
    _family("area_choice", "city area_choice"),
    _family("wording", "wording"),
    _family("citation", "citation"),
)
_LONGEST_VALUE = 8  # words
_SURE_TOPICS = frozenset({"year", "money", "make", "model", "email", "phone", "party"})


def affinities(slots: Sequence[Slot], conditions: Sequence[Span]) -> Iterator[Span]:
    """Runs of one family. A condition of several fields counts as one member."""
    widest = {span.start: span for span in sorted(conditions, key=len)}
    members: list[tuple[Span, Cues]] = []
    place = 0
    while place < len(slots):
        span = widest.get(place) or Span(place, place + 1)
        members.append((span, _topics(slots[span.start : span.end], span)))
        place = span.end
    yield from _shared_prefixes(slots)
    for family in _FAMILIES:
        run: list[tuple[Span, Cues]] = []
        for member in [*members, (Span(0, 0), frozenset())]:
            if run and (not member[1] & family.members or _starts_over(family, run, member[1])):
                if _is_complete(family, [topics for _, topics in run]):
                    yield Span(run[0][0].start, run[-1][0].end)
                run = []
            if member[1] & family.members:
                run.append(member)


def _shared_prefixes(slots: Sequence[Slot]) -> Iterator[Span]:
    """Labels that spell out their own heading: 'Paper: size', 'Paper: colour'."""

    def prefix(place: int) -> str:
        before, _, after = slots[place].label_text.partition(":")
        return before.strip().casefold().removesuffix("s") if words(after) else ""

    for shared, run in groupby(range(len(slots)), key=prefix):
        places = list(run)
        if shared:
            yield Span(places[0], places[-1] + 1)


def are_alike(slots: Sequence[Slot]) -> bool:
    """Whether fields under one heading are the values or the parts of one attribute."""
    if all(slot.is_tick_box for slot in slots):
        return all(len(words(slot.label_text)) <= _LONGEST_VALUE for slot in slots)
    stems = {slot.stem for slot in slots}
    parts = all("phone" in slot.cues() for slot in slots) and "area" in "".join(slots[0].stem)
    return parts or (len(stems) == 1 and all(stems))


def _starts_over(family: _Family, run: list[tuple[Span, Cues]], topics: Cues) -> bool:
    """A second make after a model opens a second pair."""
    first, second = family.needs
    pairs_only = not first & second and family.members == first | second
    return pairs_only and len(run) == 2 and bool(topics & family.members)


def _is_complete(family: _Family, run: list[Cues]) -> bool:
    first, second = ({n for n, topics in enumerate(run) if topics & need} for need in family.needs)
    return bool(first and second and len(first | second) > 1)


def _topics(slots: Sequence[Slot], span: Span) -> Cues:
    slot = next((each for each in slots if each.role is not Role.OPERATOR), slots[0])
    if slot.first.type == "password":
        return frozenset({"password"})
    if slot.role is not Role.FILTER:
        return frozenset({slot.role.value})
    lists = vocabulary("fields")
    # The label is believed before the name: "Year" is no model, though it is named model_year.
    said = lists.within(span.label.text if span.label else slot.label_text)
    cues = said if said & _SURE_TOPICS else said | slot.cues()
    if slot.is_tick_box:
        return cues & {"flexible"}
    if not slot.label and len(slot.prompt) < 30:
        cues |= lists.within(slot.prompt)
    topics = set(cues)
    dated = slot.data_type is DataType.DATE or slot.data_type in DATE_PARTS
    if (dated and cues & {"outward", "homeward"}) or (dated and "date" in cues and len(slots) == 1):
        topics = {"travel_date"} if cues & {"outward", "homeward"} else {"date"}
    elif not dated and slot.data_type is DataType.TEXT:
        topics |= {"route_start"} if cues & {"origin", "outward"} else set()
        topics |= {"route_end"} if cues & {"destination", "outward"} else set()
    if "not_person" in said:
        topics -= {"person", "name_part"}
    if "email" in cues:
        topics -= {"street", "person", "name_part"}
    if cues & {"region", "country", "place"} and slot.control is Control.SELECT:
        topics.add("area_choice")
    if slot.control is Control.TEXT and slot.cues("roles") & {
        "match_any",
        "match_all",
        "match_narrow",
        "match_none",
    }:
        topics.add("wording")
    return frozenset(topics)
