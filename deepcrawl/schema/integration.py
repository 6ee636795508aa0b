"""TreeIntegrator: the tree of text tokens merged into the tree of fields."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.models import Models
from deepcrawl.schema.affinity import affinities, are_alike
from deepcrawl.schema.conditions import find_conditions
from deepcrawl.schema.datatypes import set_data_type
from deepcrawl.schema.field_tree import (
    gather_operators,
    like_stretches,
    semantic_order,
    stands_apart,
)
from deepcrawl.schema.interfaces import Interface
from deepcrawl.schema.labels import assign_labels
from deepcrawl.schema.roles import set_roles
from deepcrawl.schema.slots import Slot, slots_of
from deepcrawl.schema.spans import Nesting, Span
from deepcrawl.schema.text_tree import Heading, TextTree
from deepcrawl.schema.texts import Text


@dataclass(slots=True)
class Schema:
    """A schema tree, still with its tokens."""

    interface: Interface
    slots: list[Slot]  # the visible ones, in semantic order
    unseen: list[Slot]
    groups: Nesting
    text_tree: TextTree
    title: Text | None = None

    @property
    def own_slots(self) -> list[Slot]:
        """The fields by which to judge the form's purpose."""
        return [slot for slot in self.slots if not slot.apart] or self.unseen


def integrate_trees(interface: Interface, models: Models) -> Schema:
    every = slots_of(interface)
    slots, unseen = semantic_order(every), [slot for slot in every if not slot.box]
    assign_labels(interface, every, models.labels)
    _set_data_types(interface, every)
    set_roles(slots)
    set_roles(unseen)
    gather_operators(slots)
    conditions = find_conditions(slots, interface.dom)
    labels = {slot.label: place for place, slot in enumerate(slots) if slot.label}
    labels |= {span.label: span.start for span in conditions if span.label}
    schema = Schema(
        interface, slots, unseen, Nesting(len(slots)), TextTree(interface, slots, labels)
    )
    for span in conditions:
        schema.groups.add(span)
    _do_merge(schema, schema.text_tree.compute_token_tree(models.headings))
    _post_process(schema, conditions)
    return schema


def _set_data_types(interface: Interface, slots: Sequence[Slot]) -> None:
    labels = {slot.label for slot in slots}
    loose = {text.order: text.text for text in interface.texts if text not in labels}
    for slot in slots:
        set_data_type(slot, after=loose.get(slot.last_order + 1, ""))


def _post_process(schema: Schema, conditions: Sequence[Span]) -> None:
    """The paper drops the rows that only save space. Here a group with no label needs a reason."""
    related = [False] * len(schema.slots)
    for span in sorted(affinities(schema.slots, conditions), key=len, reverse=True):
        if not any(related[span.start : span.end]) and schema.groups.add(span):
            related[span.start : span.end] = [True] * len(span)
    for start, end in like_stretches(schema.slots):
        if not any(related[start:end]) and stands_apart(
            schema.slots, start, end, schema.interface.dom
        ):
            schema.groups.add(Span(start, end))


def _do_merge(schema: Schema, headings: Sequence[Heading]) -> None:
    """A heading labels the group with exactly the fields of its scope, which is made if need be."""
    slots = schema.slots
    for heading in sorted(headings, key=lambda each: (each.end - each.start, -each.score)):
        span = heading.span
        scope = slots[span.start : span.end]
        span.condition = are_alike(scope)
        if (
            len(span) == len(slots)
            and not slots[0].is_tick_box
            and not schema.groups.get(0, len(slots))
        ):
            schema.title = schema.title or heading.text
        elif len(span) == 1 or schema.groups.add(span):
            if len(span) == 1:
                scope[0].caption = scope[0].caption or heading.text
            for slot in scope:
                slot.heading = slot.heading or heading.text.text
