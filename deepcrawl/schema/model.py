"""A form as the rest of the crawler sees it: plain data."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal


class Control(StrEnum):
    TEXT = "text"  # any box that is typed into; Field.input_type says which
    SELECT = "select"
    RADIO = "radio"
    CHECKBOX = "checkbox"  # a lone box has one option


class Role(StrEnum):
    FILTER = "filter"  # decides which rows are shown
    OPERATOR = "operator"  # says how or where another field's value matches
    SORT = "sort"  # a sort key or direction
    PAGE_SIZE = "page_size"
    LAYOUT = "layout"  # columns, grouping, view, format, currency, start offset
    UNRELATED = "unrelated"  # no part of the search, so left as it is: "save this search as"


class DataType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    MONEY = "money"
    DATE = "date"
    DAY = "day"
    MONTH = "month"
    MONTH_YEAR = "month_year"
    YEAR = "year"
    TIME = "time"
    BOOLEAN = "boolean"


class Kind(StrEnum):
    SEARCH = "search"
    LOGIN = "login"
    REGISTRATION = "registration"
    RECOVERY = "recovery"
    CONTACT = "contact"
    MAILING_LIST = "mailing_list"
    ORDER = "order"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Option:
    value: str  # what is sent
    text: str  # what is shown
    disabled: bool = False
    xpath: str = ""  # a radio button's or checkbox's own element


@dataclass(frozen=True, slots=True)
class Field:
    """One control, a radio set, or the checkboxes of one name."""

    key: str  # unique in its form and the same on every load
    name: str  # the name attribute; empty if the control has none
    control: Control
    xpath: str  # finds the control again on a fresh load of the page
    label: str | None = None
    input_type: str = "text"  # the type attribute, or "textarea"
    options: tuple[Option, ...] = ()  # for a text box, its datalist
    default: tuple[str, ...] = ()  # the values that it holds when the page has loaded
    multiple: bool = False
    required: bool = False
    readonly: bool = False
    disabled: bool = False
    visible: bool = True
    placeholder: str = ""
    minimum: str = ""
    maximum: str = ""
    min_length: int | None = None
    max_length: int | None = None
    role: Role = Role.FILTER
    widest: str | None = None  # the operator's value that matches most
    data_type: DataType = DataType.TEXT
    unit: str | None = None
    bound: Literal["low", "high"] | None = None  # its end of a range
    id: str = ""
    hint: str = ""  # other words that say what it is for: a heading, a tooltip, a first option
    date_format: str = ""  # as the page writes it: "mm/dd/yyyy", "TT.MM.JJJJ"
    widget: bool = False  # made with ARIA roles: it is worked by clicks, and sends nothing itself
    concept: str = ""  # what the user says that it asks for
    opener: str = ""  # the XPath of what to click to see it, if it is in a closed panel or tab
    box: tuple[int, int, int, int] | None = field(default=None, compare=False)  # for drawing
    label_box: tuple[int, int, int, int] | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Group:
    """An inner node of a schema tree. Its fields are the visible ones, in semantic order."""

    label: str | None
    children: tuple[Group | Field, ...]
    label_box: tuple[int, int, int, int] | None = field(default=None, compare=False)  # for drawing

    def leaves(self) -> Iterator[Field]:
        for child in self.children:
            if isinstance(child, Group):
                yield from child.leaves()
            else:
                yield child


@dataclass(frozen=True, slots=True)
class Segment:
    """One query condition. Operators and operands are field keys."""

    attribute: str | None
    operators: tuple[str, ...]
    operands: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Button:
    xpath: str
    text: str
    name: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Form:
    index: int | None  # its place in document.forms; None for fields with no <form>
    xpath: str
    action: str  # absolute
    method: str  # "GET" or "POST"
    fields: tuple[Field, ...]  # in semantic order, invisible ones too; no hidden inputs
    hidden: tuple[tuple[str, str], ...]  # the hidden inputs' names and values
    tree: Group
    title: str = ""  # a few words that name it to a person
    kind: Kind = Kind.OTHER
    reason: str = ""  # why it is of that kind, as a clause: "it asks for a password"
    search_button: Button | None = None  # None: Enter or a change of value submits it
    language: str = ""  # the page's language tag
    segments: tuple[Segment, ...] = ()  # every visible field is in exactly one
