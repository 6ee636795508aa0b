"""Segments by the HMM alone, by the schema tree alone, and by both."""

from collections.abc import Iterable, Sequence

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text, tidy
from deepcrawl.schema.datatypes import DATE_PARTS
from deepcrawl.schema.model import Control, DataType, Role, Segment
from deepcrawl.schema.roles import make_operator
from deepcrawl.schema.trees.integration import Schema
from deepcrawl.schema.trees.spans import Span
from deepcrawl.segments.components import (
    Component,
    Condition,
    components_of,
    conditions_of,
    states_of,
    symbol_of,
)
from deepcrawl.segments.layers import Position, Symbol, Tag, TwoLayerHmm


def by_hmm(schema: Schema, model: TwoLayerHmm) -> list[Segment]:
    """The paper's method: it sees neither the labels nor the groups of the tree."""
    components = components_of(schema.interface, schema.slots)
    tags = model.tag([symbol_of(component) for component in components])
    return _segments(conditions_of(components, tags, model.cut(tags)))


def by_tree(schema: Schema) -> list[Segment]:
    return _segments(_with_stray_operators(tree_conditions(schema)))


def by_both(schema: Schema, model: TwoLayerHmm) -> list[Segment]:
    """Viterbi, held to what the tree knows, settles the fields that the tree is unsure of.

    What it finds goes back into the tree, as operators and groups.
    """
    conditions = tree_conditions(schema)
    if doubtful := _doubtful(conditions):
        _settle(schema, conditions, doubtful, model)
    return by_tree(schema)


def _doubtful(conditions: Sequence[Condition]) -> set[Slot]:
    """Lone choices beside a text box, some of whose options read like an operator's."""
    return {
        slot
        for place, condition in enumerate(conditions)
        if len(condition.slots) == 1
        and symbol_of(slot := condition.slots[0]) is Symbol.HALF_MATCHING_CHOICE
        and any(map(_takes_text, conditions[max(0, place - 1) : place + 2]))
    }


def _settle(
    schema: Schema, conditions: Sequence[Condition], doubtful: set[Slot], model: TwoLayerHmm
) -> None:
    components = components_of(schema.interface, schema.slots)
    tags, positions = states_of(components, conditions)
    known_tags = [None if c in doubtful else tag for c, tag in zip(components, tags, strict=True)]
    tags = model.tag([symbol_of(component) for component in components], known_tags)
    operators = {
        component
        for component, tag in zip(components, tags, strict=True)
        if tag is Tag.OPERATOR and component in doubtful
    }
    places = {slot: place for place, slot in enumerate(schema.slots)}
    cut = model.cut(tags, _known_positions(components, positions, operators))
    for condition in conditions_of(components, tags, cut):
        found = [slot for slot in condition.slots if slot in operators]
        for slot in found:
            make_operator(slot)
        held = sorted(places[slot] for slot in condition.slots)
        if found and held[-1] - held[0] == len(held) - 1:
            schema.groups.add(Span(held[0], held[-1] + 1, condition=True))


def _known_positions(
    components: Sequence[Component], positions: Sequence[Position], operators: set[Slot]
) -> list[Position | None]:
    """Open from the field before each new operator to the field after it."""
    known: list[Position | None] = list(positions)
    fields = [place for place, each in enumerate(components) if isinstance(each, Slot)]
    for rank, place in enumerate(fields):
        if components[place] in operators:
            start, end = fields[max(0, rank - 1)], fields[min(len(fields) - 1, rank + 1)] + 1
            known[start:end] = [None] * (end - start)
    return known


def tree_conditions(schema: Schema) -> list[Condition]:
    """Each outermost condition of the tree, and each field outside one."""
    spans = list(schema.groups)
    outermost = {span.start: span for span in reversed(spans) if span.condition}
    opened = {span.start: span.label for span in spans if span.label}
    found = []
    place = 0
    while place < len(schema.slots):
        span = outermost.get(place) or Span(place, place + 1)
        slots = schema.slots[span.start : span.end]
        operators = {slot for slot in slots if slot.role is Role.OPERATOR}
        namer = _namer(slots)
        attribute = span.label or (_own_name(namer, opened.get(place)) if namer else None)
        found.append(Condition(attribute, slots, operators, namer))
        place = span.end
    return found


def _namer(slots: Sequence[Slot]) -> Slot | None:
    """The field whose label names the whole condition. That of a range's end or a part does not."""
    if slots[0].picks_attribute and len(slots) > 1:
        return None
    lead, *rest = [slot for slot in slots if slot.role is not Role.OPERATOR] or slots
    if rest and (lead.bound or lead.data_type in DATE_PARTS or rest[0].is_tick_box):
        return None
    return lead


def _own_name(slot: Slot, group_label: Text | None) -> Text | None:
    if slot.role is Role.SORT:
        return slot.label or group_label
    if slot.caption and slot.label:
        # In "Language: dentists who speak [ ]", the nearer text is the paper's text operator.
        names = slot.caption.text.endswith(":") and not slot.label.text.endswith(":")
        if names or slot.is_tick_box:
            return slot.caption
    return slot.label


def _takes_text(condition: Condition) -> bool:
    return any(
        slot.control is Control.TEXT
        and slot.data_type is DataType.TEXT
        and slot.role is Role.FILTER
        for slot in condition.slots
    )


def _with_stray_operators(conditions: list[Condition]) -> list[Condition]:
    """An operator that stands apart from every operand serves the form's first text box."""
    served = next(filter(_takes_text, conditions), None)
    if not served:
        return conditions
    strays = {each: None for each in conditions if len(each.operators) == len(each.slots)}
    for stray in strays:
        served.slots += stray.slots
        served.operators |= stray.operators
    return [condition for condition in conditions if condition not in strays]


def _segments(conditions: Iterable[Condition]) -> list[Segment]:
    segments = []
    for condition in conditions:
        operands = [slot for slot in condition.slots if slot not in condition.operators]
        namer = condition.named_by or (
            operands[0] if len(condition.slots) == len(operands) == 1 else None
        )
        unseen = namer.markup_label if namer else ""
        segments.append(
            Segment(
                tidy(condition.attribute.text if condition.attribute else unseen),
                tuple(slot.key for slot in condition.slots if slot in condition.operators),
                tuple(slot.key for slot in operands),
            )
        )
    return segments
