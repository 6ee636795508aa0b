"""Controls that act on the rows of a list. They often share a <form> with its filters."""

from collections.abc import Iterator, Sequence

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.datatypes import SAMPLED_OPTIONS
from deepcrawl.schema.model import Control, Role


def is_command(name: str) -> bool:
    said = [word for word in words(name) if not word.isdigit()]
    return "command" in vocabulary("kinds").equal(" ".join(said[-1:]))


def lists_actions(slot: Slot) -> bool:
    if not slot.is_choice or not is_command(slot.names):
        return False
    lists = vocabulary("kinds")
    return any("write" in lists.within(option.text) for option in slot.options[:SAMPLED_OPTIONS])


def set_row_actions_aside(slots: Sequence[Slot], interface: Interface) -> None:
    of_records = (slot for slot in slots if slot.first.element in interface.of_records)
    for slot in (*filter(lists_actions, slots), *_in_rows(slots, interface.dom), *of_records):
        slot.role = Role.UNRELATED


def _in_rows(slots: Sequence[Slot], dom: Dom) -> Iterator[Slot]:
    """A lone tick box that opens a table's head selects all its rows. Those below select one."""
    lists = {
        dom.closest(slot.element, {"table"})
        for slot in slots
        if slot.is_tick_box and _heads_a_list(slot, dom)
    }
    if lists:
        for slot in slots:
            in_head = dom.closest(slot.element, {"thead"}) >= 0
            if dom.closest(slot.element, {"table"}) in lists and (
                slot.control is Control.CHECKBOX or not in_head
            ):
                yield slot


def _heads_a_list(slot: Slot, dom: Dom) -> bool:
    cell = dom.closest(slot.element, {"td", "th"})
    if cell < 0 or (dom.elements[cell].tag != "th" and dom.closest(cell, {"thead"}) < 0):
        return False
    named = vocabulary("fields").within(f"{slot.names} {slot.first.get('id', 'title')}")
    return not slot.first.name or "everything" in named or "toggle" in words(slot.names)
