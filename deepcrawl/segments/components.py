"""A form as the HMM observes it: its texts and fields in source order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.model import Control, DataType, Role
from deepcrawl.schema.roles import matching_share
from deepcrawl.segments.layers import Position, Symbol, Tag

Component = Text | Slot

_CHOICES = {
    Control.SELECT: Symbol.SELECTION_LIST,
    Control.RADIO: Symbol.RADIO_GROUP,
    Control.CHECKBOX: Symbol.CHECKBOX_GROUP,
}
_LONGEST_NAME = 8  # words


@dataclass(slots=True, eq=False)
class Condition:
    """A segment, still with its tokens."""

    attribute: Text | None
    slots: list[Slot]
    operators: set[Slot]
    named_by: Slot | None = None  # the field whose placeholder or markup names it, if no text does


def components_of(interface: Interface, slots: Sequence[Slot]) -> list[Component]:
    values = {text for slot in slots for text in slot.option_texts}
    found: list[Component] = [
        text for text in interface.texts if text.box and text.has_words and text not in values
    ]
    ordered = sorted([*found, *slots], key=lambda component: component.order)
    # A tick box's name follows it. Put first, it stands where every other attribute name does.
    for place in range(len(ordered) - 2, -1, -1):
        if _is_named_by(ordered[place], ordered[place + 1]):
            ordered[place : place + 2] = ordered[place + 1], ordered[place]
    return ordered


def _is_named_by(tick: Component, text: Component) -> bool:
    if not isinstance(tick, Slot) or not isinstance(text, Text) or not tick.is_tick_box:
        return False
    if tick.marked:
        return text is tick.marked[0]
    beside = tick.box and text.box and tick.box.shares_row(text.box)
    return bool(beside) and text.order == tick.order + 1 and not text.text.endswith(":")


def symbol_of(component: Component) -> Symbol:
    return _field_symbol(component) if isinstance(component, Slot) else _text_symbol(component)


def _field_symbol(slot: Slot) -> Symbol:
    if slot.role is Role.OPERATOR:
        return Symbol.MATCHING_CHOICE
    if slot.is_tick_box:
        return Symbol.TICK_BOX
    if slot.data_type is not DataType.TEXT:
        return Symbol.QUANTITY
    if slot.is_choice:
        half = slot.role is Role.FILTER and matching_share(slot) >= 0.2
        return Symbol.HALF_MATCHING_CHOICE if half else _CHOICES[slot.control]
    other = {"textarea": Symbol.TEXTAREA, "file": Symbol.FILE_INPUT}
    return other.get(slot.first.type, Symbol.TEXTBOX)


def _text_symbol(text: Text) -> Symbol:
    written, lists = text.text.strip("* "), vocabulary("fields")
    whole = lists.equal(written)
    tests = (
        ("between" in whole, Symbol.BETWEEN),
        ("opener" in whole, Symbol.LOWER_LIMIT),
        (bool(whole & {"high", "connector"}), Symbol.UPPER_LIMIT),
        (written.startswith("(") and written.endswith(")"), Symbol.PARENTHESISED),
        (written.endswith(":"), Symbol.COLON_STRING),
        (text.label >= 0, Symbol.MARKED_STRING),
        (bool(text.heading), Symbol.HEADING),
        (text.link or text.image or len(words(written)) > _LONGEST_NAME, Symbol.ASIDE),
        (bool(lists.within(written) & {"example", "remark"}), Symbol.ASIDE),
    )
    return next((symbol for holds, symbol in tests if holds), Symbol.STRING)


def states_of(
    components: Sequence[Component], conditions: Iterable[Condition]
) -> tuple[list[Tag], list[Position]]:
    """The states of both layers that spell out these conditions."""
    places = {component: place for place, component in enumerate(components)}
    tags = [Tag.OPERAND if isinstance(each, Slot) else Tag.TEXT_MISC for each in components]
    owners: dict[int, Condition] = {}
    for condition in conditions:
        for slot in condition.slots:
            owners[places[slot]] = condition
            if slot in condition.operators:
                tags[places[slot]] = Tag.OPERATOR
        if condition.attribute and condition.attribute in places:
            owners[places[condition.attribute]] = condition
            tags[places[condition.attribute]] = Tag.ATTRIBUTE_NAME
    # A segment that is scattered over the source is spelled as its unbroken runs.
    positions = [Position.OUTSIDE] * len(components)
    previous = -1
    for place in sorted(owners):
        if previous >= 0 and owners[previous] is owners[place]:
            opens = positions[previous] is Position.ALONE
            positions[previous:place] = [Position.INSIDE] * (place - previous)
            positions[previous] = Position.BEGIN if opens else Position.INSIDE
            positions[place] = Position.END
        else:
            positions[place] = Position.ALONE
        previous = place
    return tags, positions


def conditions_of(
    components: Sequence[Component], tags: Sequence[Tag], positions: Sequence[Position]
) -> list[Condition]:
    """The conditions that the states spell out. Every field is in exactly one."""
    found: list[Condition] = []
    is_open = False
    for component, tag, position in zip(components, tags, positions, strict=True):
        if not is_open or position not in (Position.INSIDE, Position.END):
            found.append(Condition(None, [], set()))
        is_open = position in (Position.BEGIN, Position.INSIDE)
        current = found[-1]
        if isinstance(component, Slot):
            current.slots.append(component)
            if tag is Tag.OPERATOR:
                current.operators.add(component)
        elif tag is Tag.ATTRIBUTE_NAME and not (current.attribute and current.slots):
            current.attribute = component
    return [condition for condition in found if condition.slots]
