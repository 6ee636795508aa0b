"""Signs that a form must be left alone, however much it looks like a search."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import parse_qsl

from deepcrawl.discovery.kinds_buttons import WRITING, button_cues, is_submit
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Control, Kind, Role
from deepcrawl.schema.slots import Slot
from deepcrawl.schema.tokens import ControlToken

_STATEMENT = re.compile(r"\s*(select\s.+\sfrom|insert into|delete from|prefix \w*:)", re.I | re.S)
_COMMAND_NAMES = frozenset({"action", "act", "do", "op", "cmd", "task", "mode", "method"})
_UNSAFE_METHODS = frozenset({"put", "patch", "delete"})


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
        or _by_purpose([slot for slot in slots if slot.role is Role.FILTER], slots, found)
    )


def _by_fields(slots: list[Slot], found: set[str]) -> Veto | None:
    types = {slot.first.type for slot in slots}
    if "password" in types:
        return Veto("it asks for a password")
    if "file" in types:
        return Veto("it uploads a file")
    for slot in slots:
        if slot.control is Control.TEXT:
            if "code" in slot.cues("kinds") or _STATEMENT.match(slot.first.value[:2000]):
                return Veto("it runs code", Kind.OTHER)
            if slot.first.get("autocomplete").startswith("cc-"):
                return Veto("it asks for a payment card", Kind.ORDER)
    if not found >= {"button: search", "caption: search"}:
        if "textarea" in types and "action: search" not in found:
            return Veto("it takes a text of several lines")
        if "method: GET" not in found and any(map(_asks_for_email, slots)):
            return Veto("it asks for an e-mail address")
    return None


def _asks_for_email(slot: Slot) -> bool:
    asks = slot.first.type == "email" or "email" in slot.cues()
    return asks and slot.control is Control.TEXT and "search" not in slot.cues("kinds")


def _by_buttons(schema: Schema, button: ControlToken | None, found: set[str]) -> Veto | None:
    """With no button that searches, Enter would press the first one."""
    others = [each for _, each in schema.interface.buttons if is_submit(each)]
    if not others and "method: GET" not in found:
        others = [each for _, each in schema.interface.buttons if each.type == "button"]
    if button and ("button: search" in found or "method: GET" in found):
        return None
    for each in others:
        cues, called = button_cues(each), f' "{each.caption[:30]}"' * bool(words(each.caption))
        if "export" in cues and not button:
            return Veto(f"its button{called} exports", Kind.OTHER)
        if cues & (WRITING | {"code"}):
            return Veto(f"its button{called} does something other than search")
    return None


def _by_command(schema: Schema, slots: list[Slot], found: set[str]) -> Veto | None:
    """A command in the address, a hidden input or a list of actions."""
    lists, form = vocabulary("kinds"), schema.interface.form
    changing = {"changes"} if "button: search" in found else {"changes", "may_change"}
    address = (form.written_action if form else "").partition("?")
    asked = [value for name, value in parse_qsl(address[2]) if _is_command(name)]
    last_step = address[0].rstrip("/").rpartition("/")[2].partition(".")[0]
    if any(lists.equal(" ".join(words(each)[:1])) & changing for each in (last_step, *asked)):
        return Veto("its address names a change")
    for hidden in schema.interface.hidden:
        value = hidden.value[:40] if _is_command(hidden.name) else ""
        if value.lower() in _UNSAFE_METHODS or lists.within(value) & changing:
            return Veto(f"its hidden field {hidden.name[:30]} says {value}")
    for slot in slots:
        commands = slot.is_choice and _is_command(slot.names)
        if commands and any("write" in lists.within(option.text) for option in slot.options[:40]):
            return Veto("it applies an action to rows", Kind.OTHER)
    return None


def _is_command(name: str) -> bool:
    return not _COMMAND_NAMES.isdisjoint(words(name)[-1:])


def _by_purpose(filters: list[Slot], slots: list[Slot], found: set[str]) -> Veto | None:
    if not filters:
        if found & {"role: sort", "role: page_size"} and "method: none" not in found:
            return None
        if any(slot.role is Role.UNRELATED for slot in slots):
            return Veto("it saves or subscribes")
        return Veto("it has no field that chooses rows")
    if "button: search" in found:
        return None
    if len(filters) <= 3 and all("switch" in slot.cues("kinds") for slot in filters):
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
