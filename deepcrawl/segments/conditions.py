"""Segments read from a schema tree."""

from __future__ import annotations

from collections.abc import Sequence

from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Control, DataType, Role, Segment
from deepcrawl.schema.slots import Slot
from deepcrawl.schema.spans import Span


def segments_of(schema: Schema) -> list[Segment]:
    """Each outermost condition is a segment, and so is each field outside one."""
    slots = schema.slots
    spans = {span.start: span for span in reversed(list(schema.groups)) if span.condition}
    opened = {span.start: span for span in schema.groups if span.label}
    parts: list[tuple[str | None, list[Slot]]] = []
    place = 0
    while place < len(slots):
        span = spans.get(place) or Span(place, place + 1)
        members = slots[span.start : span.end]
        parts.append((_attribute(span, members, opened.get(place)), members))
        place = span.end
    _adopt_stray_operators(parts)
    return [
        Segment(
            attribute,
            operators=tuple(slot.key for slot in members if slot.role is Role.OPERATOR),
            operands=tuple(slot.key for slot in members if slot.role is not Role.OPERATOR),
        )
        for attribute, members in parts
        if members
    ]


def _attribute(span: Span, members: Sequence[Slot], opened: Span | None) -> str | None:
    if span.label:
        return span.label.text
    operands = [slot for slot in members if slot.role is not Role.OPERATOR] or members
    lead = operands[0]
    if len(operands) > 1 and (lead.bound or lead.data_type is not DataType.TEXT):
        return None
    if lead.is_tick_box and lead.heading and not opened and len(members) == 1:
        return lead.label_text or None
    if not lead.label_text and lead.role is Role.SORT and opened and opened.label:
        return opened.label.text
    return lead.label_text or None


def _adopt_stray_operators(parts: list[tuple[str | None, list[Slot]]]) -> None:
    """An operator that stands apart serves the form's first text box."""

    def takes_text(slot: Slot) -> bool:
        plain = slot.control is Control.TEXT and slot.data_type is DataType.TEXT
        return plain and slot.role is Role.FILTER

    served = next((members for _, members in parts if any(map(takes_text, members))), None)
    for _, members in parts:
        if served and all(slot.role is Role.OPERATOR for slot in members):
            served += members
            members.clear()
