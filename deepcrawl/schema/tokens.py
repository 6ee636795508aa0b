"""A rendered page as plain data: text, image and field tokens with their bounding boxes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

BUTTON_TYPES = frozenset({"submit", "image", "button", "reset", "link"})


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def shares_row(self, other: Box) -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.4 * min(self.height, other.height)

    def shares_column(self, other: Box) -> bool:
        return min(self.right, other.right) > max(self.left, other.left)

    def mirrored(self) -> Box:
        return Box(-self.right, self.top, -self.left, self.bottom)


class Style(NamedTuple):
    """The paper's text-style. Texts with equal styles form one cluster."""

    size: float
    weight: float
    slant: str
    colour: str
    background: str
    family: str


class Element(NamedTuple):
    parent: int  # -1 at the root
    tag: str
    role: str
    names: str  # its id and classes


@dataclass(slots=True, eq=False)
class TextToken:
    """One text node, or an image with its alternative text."""

    text: str
    element: int
    box: Box | None  # None: it cannot be seen
    style: Style
    form: int  # the place in Snapshot.forms of the form around it, or -1
    flow: int  # changes at each line break and control
    block: int  # the block element that lays it out
    label: int  # the <label> around it, or -1
    spaced: bool  # white space comes before it
    link: bool
    image: bool


@dataclass(slots=True, eq=False)
class ControlToken:
    """A field, a hidden input, a button, or a link that runs a script."""

    type: str  # an input's type, "select", "textarea" or "link"
    name: str
    value: str
    xpath: str
    element: int
    box: Box | None
    form: int  # the place in Snapshot.forms of its owner, or -1
    caption: str  # the text on a button or an ARIA tick box
    attributes: dict[str, str]
    options: list[tuple[str, str, bool, bool]]  # value, text, disabled, selected
    labels: list[int]  # the elements that markup names as its label
    group: int  # the ARIA group around it, or -1
    group_label: str
    checked: bool
    multiple: bool
    required: bool
    readonly: bool
    disabled: bool
    widget: bool  # made with ARIA roles; not a native control
    opener: str  # what to click to see it, if it is in a closed panel or tab

    def get(self, *names: str) -> str:
        """The values of these attributes, joined."""
        return " ".join(self.attributes[name] for name in names if name in self.attributes)


@dataclass(frozen=True, slots=True)
class FormElement:
    index: int | None  # None inside a shadow root, which document.forms leaves out
    xpath: str
    element: int
    action: str
    written_action: str
    method: str  # what the browser would use
    declared_method: str  # what markup states, for the browser or for a script; may be empty
    name: str
    title: str


@dataclass(frozen=True, slots=True)
class Snapshot:
    url: str
    title: str
    language: str
    right_to_left: bool
    forms: tuple[FormElement, ...]
    tokens: tuple[TextToken | ControlToken, ...]  # in document order
    elements: tuple[Element, ...]  # the tokens' elements and ancestors, parents first

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Snapshot:
        styles = [
            Style(float(size), float(weight), *rest) for size, weight, *rest in data["styles"]
        ]
        tokens: list[TextToken | ControlToken] = []
        for token in data["tokens"]:
            box = token["box"] and Box(*token["box"])
            if "type" in token:
                tokens.append(ControlToken(**token | {"box": box}))
            else:
                tokens.append(TextToken(**token | {"box": box, "style": styles[token["style"]]}))
        return cls(
            url=data["url"],
            title=data["title"],
            language=data["language"],
            right_to_left=data["right_to_left"],
            forms=tuple(FormElement(**form) for form in data["forms"]),
            tokens=tuple(tokens),
            elements=tuple(Element(*element) for element in data["elements"]),
        )
