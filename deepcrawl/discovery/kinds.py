"""Which forms are searches."""

from __future__ import annotations

from deepcrawl.discovery.kinds_buttons import WRITING, button_cues, is_submit
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Kind, Role
from deepcrawl.schema.tokens import ControlToken


def kind_of(schema: Schema, button: ControlToken | None) -> tuple[Kind, str]:
    slots, form = schema.slots or schema.unseen, schema.interface.form
    lists = vocabulary("kinds")
    types = [slot.first.type for slot in slots]
    if "password" in types:
        return (Kind.LOGIN if len(slots) < 4 else Kind.REGISTRATION), "it asks for a password"
    if "file" in types:
        return Kind.OTHER, "it uploads a file"
    if any("code" in slot.cues("kinds") for slot in slots):
        return Kind.OTHER, "it runs code"
    if "textarea" in types:
        return Kind.CONTACT, "it takes a message"
    if not any(slot.role is Role.FILTER for slot in slots):
        return Kind.OTHER, "it has no field that chooses rows"
    cues = button_cues(button) if button else frozenset()
    if "search" in cues:
        return Kind.SEARCH, "its button searches"
    if any("email" in slot.cues() for slot in slots):
        return Kind.MAILING_LIST, "it asks for an e-mail address"
    others = [button_cues(each) for _, each in schema.interface.buttons if is_submit(each)]
    if not button and any(each & (WRITING | {"export"}) for each in others):
        return Kind.OTHER, "its button does something other than search"
    named = lists.within(form.written_action if form else "").union(
        *(slot.cues("kinds") for slot in slots)
    )
    if "search" in named or (form and form.method == "GET" and not named & WRITING):
        return Kind.SEARCH, "it reads like a search"
    return Kind.OTHER, "nothing shows that it searches"
