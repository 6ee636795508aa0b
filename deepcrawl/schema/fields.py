"""An understood slot, as the Field that the rest of the crawler sees."""

from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import tidy
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.datatypes import date_format
from deepcrawl.schema.model import Control, Field, Option
from deepcrawl.schema.tokens import Box


def field_of(slot: Slot, mirrored: bool, stars_required: bool) -> Field:
    control, label = slot.first, tidy(slot.label_text)
    options = [Option(control.value, label or "", xpath=control.xpath)] * slot.is_tick_box
    shown = next((each for each in slot.controls if each.box), control)
    hints = (slot.heading, control.get("title", "aria-label"), control.get("autocomplete"))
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
        required=_is_required(slot, stars_required),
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
        box=on_page(slot.box, mirrored),
        label_box=on_page(slot.label.box, mirrored) if slot.label else None,
    )


def on_page(box: Box | None, mirrored: bool) -> Box | None:
    return box.mirrored() if box and mirrored else box


def stars_mean_required(interface: Interface) -> bool:
    """They do, unless a footnote of the form gives them another meaning."""
    notes = [text.text for text in interface.texts if text.text.startswith(("* ", "*:"))]
    notes = [note for note in notes if len(note.split()) > 4 and not note.endswith(":")]
    return not notes or any("required_mark" in vocabulary("fields").within(note) for note in notes)


def _default(slot: Slot) -> tuple[str, ...]:
    if slot.control in (Control.RADIO, Control.CHECKBOX):
        return tuple(each.value for each in slot.controls if each.checked)
    if slot.control is Control.SELECT and slot.options:
        return tuple(value for value, _, _, selected in slot.first.options if selected)
    return (slot.first.value,) if slot.first.value else ()


def _is_required(slot: Slot, stars_required: bool) -> bool:
    if any(each.required for each in slot.controls):
        return True
    if slot.is_tick_box:
        return False
    written = [text.text.strip(" :") for text in (slot.label, *slot.marked) if text]
    starred = any(text.startswith("*") or text.endswith("*") for text in written)
    said = "required_mark" in vocabulary("fields").within(" ".join(written))
    return said or (starred and stars_required)


def _length(written: str) -> int | None:
    return int(written) if written.isdecimal() and len(written) < 10 else None
