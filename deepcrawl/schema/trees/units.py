"""Fields that act as one, and how neighbours are joined into larger ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.datatypes import DATE_PARTS
from deepcrawl.schema.model import Role
from deepcrawl.schema.trees.spans import Span

PLACES = frozenset({"city", "place", "postcode", "region", "street"})
_MOST_PARTS = 8


@dataclass(slots=True)
class Unit:
    """A field, or several that already act as one."""

    span: Span
    slots: list[Slot]
    inner: list[Span] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.span.label.text if self.span.label else self.slots[0].label_text

    @property
    def cues(self) -> Cues:
        lists, lead = vocabulary("fields"), self.slots[0]
        return lead.cues() | lists.within(self.label) | lists.within(lead.prompt)

    def has(self, role: Role) -> bool:
        return all(slot.role is role for slot in self.slots)


def units_of(slots: Sequence[Slot]) -> list[Unit]:
    return [Unit(Span(place, place + 1), [slot]) for place, slot in enumerate(slots)]


def join_runs(
    units: list[Unit],
    joins: Callable[[list[Unit], Unit], bool],
    is_condition: Callable[[list[Unit]], bool] = bool,
) -> list[Unit]:
    runs: list[list[Unit]] = []
    for unit in units:
        if runs and len(runs[-1]) < _MOST_PARTS and joins(runs[-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return [join(run, is_condition(run)) for run in runs]


def join(run: list[Unit], condition: bool = True) -> Unit:
    if len(run) == 1:
        return run[0]
    slots = [slot for unit in run for slot in unit.slots]
    span = Span(run[0].span.start, run[-1].span.end, condition=condition)
    lead = run[0]
    if _names_the_whole(lead, run[1:]):
        if lead.span.label:
            span.label, lead.span.label = lead.span.label, None
        else:
            span.label, lead.slots[0].label = lead.slots[0].label, None
            lead.slots[0].lent = True
    for slot in slots:
        slot.heading = slot.heading or (span.label.text if span.label else "")
    # An operator and its operand make no group of their own inside a larger condition.
    kept = [u.span for u in run if u.span.label or not condition or u.has(Role.FILTER)]
    return Unit(span, slots, [each for unit in run for each in unit.inner] + kept)


def _names_the_whole(lead: Unit, rest: list[Unit]) -> bool:
    lists, first = vocabulary("fields"), lead.slots[0]
    if not lead.span.label and (not first.label or first.is_tick_box or len(lead.slots) > 1):
        return False
    if first.side in ("below", "right", "inside") and not lead.span.label:
        return False
    if first.before.endswith(":") and "between" in lists.equal(lead.label):
        return False
    # "From" names a date in parts as a whole, but only one end of a range.
    partial = {"unit", *({"day", "month"} & {first.data_type.value})} | (
        {"opener"} if first.bound or first.data_type not in DATE_PARTS else set()
    )
    if not words(lead.label) or lists.equal(lead.label) & partial:
        return False
    if (
        first.bound
        and "low" in lists.within(lead.label)
        and "between" not in lists.within(lead.label)
    ):
        return False
    return all(
        not (unit.span.label or unit.slots[0].label)
        or "connector" in lists.equal(unit.label)
        or (first.bound and "high" in lists.equal(unit.label))
        or (unit.has(Role.OPERATOR) and unit.slots[0].is_tick_box)
        for unit in rest
    )
