"""From a snapshot to the page's forms, understood."""

from __future__ import annotations

from collections.abc import Mapping

from deepcrawl.discovery.kinds import kind_of
from deepcrawl.discovery.kinds_buttons import search_button, set_apart
from deepcrawl.models import GENERAL, Models, default_models
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.datatypes import date_format
from deepcrawl.schema.integration import Schema, integrate_trees
from deepcrawl.schema.interfaces import Interface, interfaces_of
from deepcrawl.schema.model import Button, Control, Field, Form, Group, Option
from deepcrawl.schema.slots import Slot
from deepcrawl.schema.texts import tidy
from deepcrawl.schema.tokens import Box, ControlToken, Snapshot
from deepcrawl.segments.segmentation import by_both

_TITLE_LENGTH = 60


def understand(
    snapshot: Snapshot, models: Models | None = None, domain: str | None = None
) -> list[Form]:
    """Every form of the page, hidden ones too, then each cluster of fields that has no <form>."""
    models = models or default_models()
    return [understand_interface(each, models, domain) for each in interfaces_of(snapshot)]


def understand_interface(interface: Interface, models: Models, domain: str | None = None) -> Form:
    schema = integrate_trees(interface, models)
    segments = by_both(schema, models.segments.get(domain or GENERAL) or models.segments[GENERAL])
    page, element = interface.page, interface.form
    if button := search_button(schema):
        set_apart(schema, button)
    fields = {slot: _field(slot, page.right_to_left) for slot in schema.slots + schema.unseen}
    kind, reason = kind_of(schema, button, models.kinds)
    return Form(
        index=element.index if element else None,
        xpath=element.xpath if element else next(iter(fields.values())).xpath,
        action=element.action if element and element.written_action else page.url,
        method=element.method if element else "GET",
        fields=tuple(fields.values()),
        hidden=tuple((c.name, c.value) for c in interface.hidden if c.name and not c.disabled),
        tree=_tree(schema, fields),
        title=_title(schema, button.caption if button else ""),
        kind=kind,
        reason=reason,
        search_button=_button(button) if button else None,
        language=page.language,
        segments=tuple(segments),
    )


def _button(control: ControlToken) -> Button:
    return Button(control.xpath, control.caption, control.name, control.value)


def _tree(schema: Schema, fields: Mapping[Slot, Field]) -> Group:
    waiting = list(schema.groups)[::-1]

    def children(start: int, end: int) -> tuple[Group | Field, ...]:
        found: list[Group | Field] = []
        while start < end:
            if waiting and waiting[-1].start == start:
                span = waiting.pop()
                label = tidy(span.label.text) if span.label else None
                found.append(Group(label, children(span.start, span.end)))
                start = span.end
            else:
                found.append(fields[schema.slots[start]])
                start += 1
        return tuple(found)

    top = children(0, len(schema.slots))
    # A group of everything is the root.
    return top[0] if len(top) == 1 and isinstance(top[0], Group) else Group(None, top)


def _field(slot: Slot, mirrored: bool) -> Field:
    control, label = slot.first, tidy(slot.label_text)
    options = [Option(control.value, label or "", xpath=control.xpath)] * slot.is_tick_box
    shown = next((each for each in slot.controls if each.box), control)
    hints = (slot.heading, control.get("title", "aria-label"), control.get("autocomplete"))

    def on_page(box: Box | None) -> Box | None:
        return box.mirrored() if box and mirrored else box

    return Field(
        key=slot.key,
        name=control.name,
        control=slot.control,
        xpath=shown.xpath,
        label=label,
        input_type=control.type,
        options=tuple(options or slot.options),
        default=_default(slot),
        multiple=control.multiple or (slot.control is Control.CHECKBOX and not slot.is_tick_box),
        required=_is_required(slot),
        readonly=control.readonly,
        disabled=all(each.disabled for each in slot.controls),
        visible=slot.box is not None,
        placeholder=control.get("placeholder"),
        minimum=control.get("min"),
        maximum=control.get("max"),
        min_length=_length(control.get("minlength")),
        max_length=_length(control.get("maxlength")),
        role=slot.role,
        widest=slot.widest,
        data_type=slot.data_type,
        unit=slot.unit,
        bound=slot.bound,
        id=control.get("id"),
        hint=" ".join(hint for hint in hints if hint and hint not in ("on", "off")),
        date_format=date_format(slot),
        widget=control.widget,
        opener=control.opener,
        box=on_page(slot.box),
        label_box=on_page(slot.label.box) if slot.label else None,
    )


def _default(slot: Slot) -> tuple[str, ...]:
    if slot.control in (Control.RADIO, Control.CHECKBOX):
        return tuple(each.value for each in slot.controls if each.checked)
    if slot.control is Control.SELECT and slot.options:
        return tuple(value for value, _, _, selected in slot.first.options if selected)
    return (slot.first.value,) if slot.first.value else ()


def _is_required(slot: Slot) -> bool:
    if any(each.required for each in slot.controls):
        return True
    written = " ".join([slot.label.text if slot.label else "", *(t.text for t in slot.marked)])
    starred = written.strip(" :").startswith("*") or (
        "*" in slot.label_text[-3:] and bool(slot.label)
    )
    return not slot.is_tick_box and (
        starred or "required_mark" in vocabulary("fields").within(written)
    )


def _length(written: str) -> int | None:
    return int(written) if written.isdecimal() and len(written) < 10 else None


def _title(schema: Schema, caption: str) -> str:
    interface = schema.interface
    titles = [
        schema.title.text if schema.title else "",
        interface.form.title if interface.form else "",
        *(text.text for text in interface.context[-1:] if text.heading),
        ", ".join(filter(None, (tidy(slot.label_text) for slot in schema.slots[:3]))),
        caption,
        interface.page.title,
    ]
    title = next(filter(None, map(tidy, titles)), "")
    return title if len(title) <= _TITLE_LENGTH else f"{title[: _TITLE_LENGTH - 1]}…"
