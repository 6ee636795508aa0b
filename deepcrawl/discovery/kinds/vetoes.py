"""Signs that a form must be left alone, however much it looks like a search."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl

from deepcrawl.discovery.kinds.buttons import (
    UNSAFE_METHODS,
    WRITING,
    button_cues,
    is_submit,
    opening,
)
from deepcrawl.schema.controls.row_actions import is_command, lists_actions
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.model import Control, Kind, Role
from deepcrawl.schema.tokens import ControlToken
from deepcrawl.schema.trees.integration import Schema

_STATEMENT = re.compile(r"\s*(select\s.+\sfrom|insert into|delete from|prefix \w*:)", re.I | re.S)
_ONE_ITEM = re.compile(r"[a-z]/\d+(/[a-z_-]*)?/?$", re.IGNORECASE)
_SEARCH_BUTTON = frozenset({"button: search", "caption: search"})


class Veto(NamedTuple):
    reason: str
    kind: Kind | None = None  # None leaves the kind to the model


def veto(schema: Schema, button: ControlToken | None, found: set[str]) -> Veto | None:
    """`found` is the form's evidence."""
    slots = schema.own_slots
    return (
        _by_fields(slots, found)
        or _by_buttons(schema, button, found)
        or _by_command(schema, slots, found)
        or _by_setting(schema, slots, found)
        or _by_purpose([slot for slot in slots if slot.role is Role.FILTER], slots, found)
    )


def _by_fields(slots: list[Slot], found: set[str]) -> Veto | None:
    types = {slot.first.type for slot in slots}
    if "password" in types:
        return Veto("it asks for a password")
    if "file" in types and not (found >= _SEARCH_BUTTON and len(types) > 1):
        return Veto("it uploads a file")
    for slot in slots:
        if slot.control is Control.TEXT:
            cues = slot.cues("kinds")
            if cues & {"code", "search"} == {"code"} or _STATEMENT.match(slot.first.value[:2000]):
                return Veto("it runs code", Kind.OTHER)
            if slot.first.get("autocomplete").startswith("cc-"):
                return Veto("it asks for a payment card", Kind.ORDER)
    if "method: GET" not in found and any(map(_asks_about_the_visitor, slots)):
        return Veto("it asks for the visitor's own details")
    if not found >= _SEARCH_BUTTON:
        if "textarea" in types and "action: search" not in found:
            return Veto("it takes a text of several lines")
        if "method: GET" not in found and any(map(_asks_for_email, slots)):
            return Veto("it asks for an e-mail address")
    return None


def _asks_about_the_visitor(slot: Slot) -> bool:
    own = "own_details" in slot.cues("kinds") or (slot.first.required and _asks_for_email(slot))
    return own and slot.role is Role.FILTER and slot.control is Control.TEXT


def _asks_for_email(slot: Slot) -> bool:
    asks = slot.first.type == "email" or "email" in slot.cues()
    return asks and slot.control is Control.TEXT and "search" not in slot.cues("kinds")


def _by_buttons(schema: Schema, button: ControlToken | None, found: set[str]) -> Veto | None:
    """With no button that searches, Enter would press the first one."""
    others = [each for _, each in schema.interface.buttons if is_submit(each)]
    if not others and "method: GET" not in found:
        others = [each for _, each in schema.interface.buttons if each.type == "button"]
    if _serves_a_writing_form(schema, button, found):
        return Veto("its search only helps to fill in a form that is saved")
    if button and ("button: search" in found or "method: GET" in found):
        return None
    for each in others:
        cues, called = button_cues(each), f' "{each.caption[:30]}"' * bool(words(each.caption))
        if "export" in cues and not button:
            return Veto(f"its button{called} exports", Kind.OTHER)
        if cues & (WRITING | {"code"}):
            return Veto(f"its button{called} does something other than search")
        if not button and is_submit(each) and each.box and "search" not in cues:
            return Veto(f"its button{called} does something other than search")
    return None


def _serves_a_writing_form(schema: Schema, button: ControlToken | None, found: set[str]) -> bool:
    """As "Find address" does in a registration, and "View results" in a poll."""
    if not button or "method: POST" not in found or any(slot.apart for slot in schema.slots):
        return False
    submits = [button_cues(each) for _, each in schema.interface.buttons if is_submit(each)]
    if any("poll" in cues for cues in submits):
        return all(slot.control is not Control.TEXT for slot in schema.own_slots)
    return button.type == "button" and bool(submits) and all(cues & WRITING for cues in submits)


def _by_command(schema: Schema, slots: list[Slot], found: set[str]) -> Veto | None:
    """A command in the address, a hidden input or a list of actions."""
    lists, form = vocabulary("kinds"), schema.interface.form
    filters = "button: search" in found or found >= {"plainly GET", "an option for all"}
    changing = {"changes"} if filters else {"changes", "may_change"}
    if form and form.declared_method in UNSAFE_METHODS:
        return Veto(f"it is sent by {form.declared_method}")
    address = (form.written_action if form else "").partition("?")
    asked = [value for name, value in parse_qsl(address[2]) if is_command(name)]
    last_step = address[0].rstrip("/").rpartition("/")[2].partition(".")[0]
    if any(lists.equal(" ".join(words(each)[:1])) & changing for each in (last_step, *asked)):
        return Veto("its address names a change")
    for hidden in schema.interface.hidden:
        value = hidden.value[:40] if is_command(hidden.name) else ""
        if value.upper() in UNSAFE_METHODS or lists.within(value) & changing:
            return Veto(f"its hidden field {hidden.name[:30]} says {value}")
    for slot in filter(lists_actions, slots):
        chosen = " ".join(text for _, text, _, selected in slot.first.options if selected)
        if not filters or "write" in lists.within(chosen):
            return Veto("it applies an action to rows", Kind.OTHER)
    return None


def _by_setting(schema: Schema, slots: list[Slot], found: set[str]) -> Veto | None:
    """What the form stands under, or is sent to."""
    interface, lists = schema.interface, vocabulary("kinds")
    is_get = "plainly GET" in found
    at_a_login = found & {"action: recovery", "action: login", "heading: recovery"}
    if at_a_login and not is_get and len(slots) == 1 and found & {"asks: email", "labels: account"}:
        return Veto("it finds an account to recover", Kind.RECOVERY)
    if found >= _SEARCH_BUTTON or "button: shows" in found:
        return None
    for text in (*interface.context[-1:], *interface.texts[:1]):
        if text.heading and _heads_a_change(text.text.rstrip("? ").rpartition("?")[2], found):
            return Veto(f'it stands under the heading "{text.text[:40]}"')
    if "button: search" in found:
        return None
    for slot in slots:
        asked = slot.label_text if slot.control is Control.TEXT else ""
        if opening(asked) & {"rewrites"} and "search" not in lists.within(asked):
            return Veto(f'its field "{asked[:30]}" adds or changes something')
    if interface.form and not is_get and _ONE_ITEM.search(interface.form.written_action):
        return None if "action: search" in found else Veto("it is sent to one item's address")
    return None


def _heads_a_change(heading: str, found: set[str]) -> bool:
    lists, verb = vocabulary("kinds"), opening(heading)
    said, second = lists.within(heading), lists.equal(" ".join(words(heading)[1:2]))
    if "settings" in said:
        return True
    if "edits" in verb or (verb & {"write", "acts"} and "determiner" in second):
        return "search" not in said or "method: GET" not in found  # "Modify your search"
    if "plainly GET" in found or "helper" in lists.equal(heading):
        return False
    return "new" in verb or ("booking" in said and "a journey" not in found)


def _by_purpose(filters: list[Slot], slots: list[Slot], found: set[str]) -> Veto | None:
    if not filters:
        if found & {"role: sort", "role: page_size"} and "method: none" not in found:
            return None
        if any(slot.role is Role.UNRELATED for slot in slots):
            return Veto("it saves or subscribes")
        return Veto("it has no field that chooses rows")
    if "button: search" in found:
        return None
    switches = len(filters) <= 3 and all("switch" in slot.cues("kinds") for slot in filters)
    if switches and "an option for all" not in found:
        return Veto("it switches the language, currency or look", Kind.OTHER)
    if all("coupon" in slot.cues("kinds") for slot in filters):
        return Veto("it redeems a code", Kind.ORDER)
    if len(filters) == 1 and _jumps(filters[0], found):
        return Veto("it goes to one page or item", Kind.OTHER)
    return None


def _jumps(slot: Slot, found: set[str]) -> bool:
    lists = vocabulary("kinds")
    values = [option.value for option in slot.options[1:20] if option.value]
    if slot.is_choice and values and all(v.startswith(("/", "http:", "https:")) for v in values):
        return True
    if "search" in slot.cues("kinds") or "action: search" in found:
        return False
    named = lists.equal(" ".join(words(slot.names)[-1:]))
    typed_id = slot.control is Control.TEXT and "identifier" in named
    return typed_id or bool(found & {"button: jump", "labels: jump", "form: jump"})
