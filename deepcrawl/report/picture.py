"""A form as a drawing, made from the stored boxes of its fields and labels."""

from collections.abc import Iterator
from dataclasses import dataclass

from deepcrawl.inspection.overlay import outlines
from deepcrawl.schema.model import Control, Field, Form, Group
from deepcrawl.schema.tokens import Box

_MARGIN = 8
_LETTER = 6.6  # pixels, on average, at the drawing's size of text


@dataclass(frozen=True, slots=True)
class Shape:
    kind: str  # group, label, or a kind of control
    box: Box
    text: str = ""

    @property
    def words(self) -> str:
        """As many as fit, when they are squeezed a little."""
        room = int((self.box.right - self.box.left) / _LETTER * 1.4)
        return self.text if len(self.text) <= room else f"{self.text[: max(room - 1, 0)]}…"

    @property
    def length(self) -> float:
        return len(self.words) * _LETTER


@dataclass(frozen=True, slots=True)
class Picture:
    frame: Box
    shapes: list[Shape]


def picture_of(form: Form) -> Picture | None:
    if not (shapes := list(_shapes(form.tree))):
        return None
    groups = [Shape("group", each.box) for each in outlines(form.tree) if each.kind == "group"]
    left, top, right, bottom = Box.around(shape.box for shape in groups + shapes)
    frame = Box(left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN)
    return Picture(frame, groups + shapes)


def _shapes(node: Group | Field) -> Iterator[Shape]:
    if isinstance(node, Group):
        for child in node.children:
            yield from _shapes(child)
    elif node.box:
        yield Shape(node.control.value, Box(*node.box), _content(node))
    if node.label and node.label_box and node.label_box != getattr(node, "box", None):
        yield Shape("label", Box(*node.label_box), node.label)


def _content(field: Field) -> str:
    if field.control is Control.TEXT:
        return field.placeholder
    if field.control is Control.SELECT:
        chosen = [option for option in field.options if option.value in field.default]
        return next((option.text for option in (*chosen, *field.options)), "")
    mark = "○" if field.control is Control.RADIO else "☐"
    return "  ".join(f"{mark} {option.text}" for option in field.options) * (len(field.options) > 1)
