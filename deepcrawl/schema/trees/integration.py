"""TreeIntegrator: the tree of text tokens merged into the tree of fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from deepcrawl.models import Models
from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.row_actions import set_row_actions_aside
from deepcrawl.schema.controls.slots import Slot, slots_of
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.datatypes import set_data_type, set_date_parts
from deepcrawl.schema.labelling.labels import assign_labels
from deepcrawl.schema.roles import set_roles
from deepcrawl.schema.trees.affinity import affinities, are_alike
from deepcrawl.schema.trees.columns import gather_columns
from deepcrawl.schema.trees.conditions import find_conditions
from deepcrawl.schema.trees.field_tree import (
    gather_operators,
    like_stretches,
    semantic_order,
    stands_apart,
)
from deepcrawl.schema.trees.ranges import mark_bounds
from deepcrawl.schema.trees.spans import Nesting, Span
from deepcrawl.schema.trees.text_tree import Heading, TextTree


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
    used = {text for slot in every for text in (slot.label, *slot.marked, *slot.option_texts)}
    loose = [text for text in interface.texts if text not in used]
    _read_surroundings(every, loose)
    free = [text for text in loose if text.box and text.has_words]
    columns = gather_columns(slots, free)
    set_roles(slots)
    set_roles(unseen)
    set_row_actions_aside(every, interface)
    if not columns:
        gather_operators(slots)
    conditions = find_conditions(slots, interface.dom)
    mark_bounds(unseen)
    labels = {slot.label: place for place, slot in enumerate(slots) if slot.label}
    labels |= {span.label: span.start for span in conditions if span.label}
    column_headings = {span.label for span in columns}
    text_tree = TextTree(
        interface.dom, slots, labels, [t for t in free if t not in column_headings]
    )
    schema = Schema(interface, slots, unseen, Nesting(len(slots)), text_tree)
    for span in (*conditions, *columns):
        schema.groups.add(span)
    _do_merge(schema, text_tree.compute_token_tree(models.headings))
    _post_process(schema, conditions)
    return schema


def _read_surroundings(slots: Sequence[Slot], loose: Sequence[Text]) -> None:
    """The texts that label nothing still tell of the field before or after them."""
    stream: list[Text | Slot] = [*loose, *slots]
    stream.sort(key=lambda entry: entry.order)
    for one, other in pairwise(stream):
        if bool(one.box) != bool(other.box):
            continue
        if isinstance(one, Slot) and isinstance(other, Text):
            if not one.box or (other.box and other.box.shares_row(one.box)):
                one.after = other.text
        elif isinstance(one, Text) and isinstance(other, Slot):
            other.before = one.text
    for slot in slots:
        set_data_type(slot)
    set_date_parts(slots)


def _do_merge(schema: Schema, headings: Sequence[Heading]) -> None:
    """A heading labels the group with exactly the fields of its scope, which is made if need be."""
    slots = schema.slots
    for heading in sorted(headings, key=lambda each: (each.end - each.start, -each.score)):
        span = heading.span
        scope = slots[span.start : span.end]
        span.condition = are_alike(scope)
        whole = len(span) == len(slots) and not all(slot.is_tick_box for slot in slots)
        if whole and not schema.groups.get(0, len(slots)):
            schema.title = schema.title or heading.text
            continue
        if len(span) == 1:
            scope[0].caption = scope[0].caption or heading.text
            if not scope[0].label_text and heading.recurs:
                scope[0].label = heading.text
        if len(span) == 1 or schema.groups.add(span):
            for slot in scope:
                slot.heading = slot.heading or heading.text.text


def _post_process(schema: Schema, conditions: Sequence[Span]) -> None:
    """The paper drops the rows that only save space. Here a group with no label needs a reason."""
    slots, dom = schema.slots, schema.interface.dom
    for span in _aria_groups(slots):
        schema.groups.add(span)
    related = [False] * len(slots)
    for span in sorted(affinities(slots, conditions), key=len, reverse=True):
        if not any(related[span.start : span.end]) and schema.groups.add(span):
            related[span.start : span.end] = [True] * len(span)
    for span in schema.groups:
        if span.condition:  # its rows are only how its values wrap
            related[span.start : span.end] = [True] * len(span)
    for start, end in like_stretches(slots):
        if not any(related[start:end]) and stands_apart(slots, start, end, dom):
            schema.groups.add(Span(start, end))


def _aria_groups(slots: Sequence[Slot]) -> Iterator[Span]:
    for _, run in groupby(range(len(slots)), key=lambda place: slots[place].first.group):
        places = list(run)
        first = slots[places[0]]
        if first.first.group_label and len(places) < len(slots):
            label = Text.unseen(first.first.group_label, first.order, first.first.group)
            yield Span(places[0], places[-1] + 1, label)
