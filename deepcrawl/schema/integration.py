"""TreeIntegrator: the tree of text tokens merged into the tree of fields."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.models import Models
from deepcrawl.schema.affinity import affinities
from deepcrawl.schema.conditions import find_conditions
from deepcrawl.schema.datatypes import set_data_type
from deepcrawl.schema.field_tree import semantic_order
from deepcrawl.schema.interfaces import Interface
from deepcrawl.schema.labels import assign_labels
from deepcrawl.schema.roles import set_roles
from deepcrawl.schema.slots import Slot, slots_of
from deepcrawl.schema.spans import Nesting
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


def integrate_trees(interface: Interface, models: Models) -> Schema:
    every = slots_of(interface)
    slots, unseen = semantic_order(every), [slot for slot in every if not slot.box]
    assign_labels(interface, every, models.labels)
    _set_data_types(interface, every)
    set_roles(slots)
    set_roles(unseen)
    conditions = find_conditions(slots, interface.dom)
    labels = {slot.label: place for place, slot in enumerate(slots) if slot.label}
    labels |= {span.label: span.start for span in conditions if span.label}
    schema = Schema(
        interface, slots, unseen, Nesting(len(slots)), TextTree(interface, slots, labels)
    )
    for span in conditions:
        schema.groups.add(span)
    _do_merge(schema, schema.text_tree.compute_token_tree(models.headings))
    for span in affinities(slots, conditions):
        schema.groups.add(span)
    return schema


def _set_data_types(interface: Interface, slots: Sequence[Slot]) -> None:
    labels = {slot.label for slot in slots}
    loose = {text.order: text.text for text in interface.texts if text not in labels}
    for slot in slots:
        set_data_type(slot, after=loose.get(slot.last_order + 1, ""))


def _do_merge(schema: Schema, headings: Sequence[Heading]) -> None:
    """A heading labels the group with exactly the fields of its scope, which is made if need be."""
    slots = schema.slots
    for heading in reversed(headings):  # inner ones first: the nearer of two texts is the label
        span = heading.span
        scope = slots[span.start : span.end]
        span.condition = all(slot.is_tick_box for slot in scope)
        if len(span) == len(slots) and not span.condition and not schema.groups.get(0, len(slots)):
            schema.title = schema.title or heading.text
        elif len(span) == 1 or schema.groups.add(span):
            for slot in scope:
                slot.heading = slot.heading or heading.text.text
