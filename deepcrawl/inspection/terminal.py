"""An inspection drawn in the terminal. The page's words are always plain text, never markup."""

import re

from rich.console import Group as Stack
from rich.console import RenderableType
from rich.text import Text
from rich.tree import Tree

from deepcrawl.inspection.as_json import name_of
from deepcrawl.inspection.inspector import Inspection
from deepcrawl.schema.model import Control, DataType, Field, Form, Group, Kind, Role

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_OPTIONS_SHOWN, _UNSEEN_SHOWN, _LONGEST = 4, 8, 100


def printable(text: str, longest: int = _LONGEST) -> str:
    """Without the characters that would drive the terminal."""
    text = _UNPRINTABLE.sub("\ufffd", text)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def drawing(found: Inspection) -> RenderableType:
    parts: list[RenderableType] = [Text(printable(found.page, 400), "bold underline")]
    parts += [_form(form, "") for form in found.forms]
    parts += [_form(form, url) for url, forms in found.frames.items() for form in forms]
    if len(parts) == 1:
        parts.append(Text("No forms."))
    if found.records:
        columns = printable(", ".join(found.records[0]), 200)
        parts.append(Text(f"{len(found.records):,} records, with columns {columns}"))
    if found.next:
        parts.append(Text(f"Next page: {printable(found.next.href or found.next.text, 200)}"))
    return Stack(*parts, Text())


def form_heading(form: Form) -> str:
    name = "Fields with no form" if form.index is None else f"Form {form.index}"
    return f"{name}: {form.title}" if form.title else name


def verdict(form: Form) -> str:
    kind = form.kind.replace("_", " ")
    return f"{kind}{'' if form.kind is Kind.SEARCH else ', left alone'}: {form.reason}"


def describe(field: Field) -> str:
    """What was understood of a field, in a few words."""
    shown = [printable(each.text or each.value, 24) for each in field.options[:_OPTIONS_SHOWN]]
    more = len(field.options) - len(shown)
    is_choice = field.control is not Control.TEXT and field.data_type is not DataType.BOOLEAN
    notes = [
        field.control.value if field.control is not Control.TEXT else "box",
        field.data_type.replace("_", " ")
        * (field.data_type not in (DataType.TEXT, DataType.BOOLEAN)),
        f"in {field.unit}" * bool(field.unit),
        f"{field.bound} end" * bool(field.bound),
        field.role.replace("_", " ") * (field.role is not Role.FILTER),
        f"widest '{field.widest}'" * bool(field.widest),
        "required" * field.required,
    ]
    options = f": {' | '.join(shown)}{f' | {more:,} more' * bool(more)}" * (
        is_choice and bool(shown)
    )
    return ", ".join(filter(None, notes)) + options


def _form(form: Form, frame: str) -> Tree:
    title = Text.assemble(
        (printable(form_heading(form)), "bold"),
        (f" in the frame {printable(frame)}" * bool(frame), "dim"),
        "  ",
        (printable(verdict(form)), "green" if form.kind is Kind.SEARCH else "yellow"),
    )
    tree = Tree(title, guide_style="dim")
    _add(tree, Group(None, (form.tree,)) if form.tree.label else form.tree)
    if unseen := [field.label or name_of(field) for field in form.fields if not field.visible]:
        names = ", ".join(unseen[:_UNSEEN_SHOWN]) + ", …" * (len(unseen) > _UNSEEN_SHOWN)
        tree.add(Text(f"not visible: {printable(names, 200)}", "dim"))
    if form.kind is Kind.SEARCH and form.search_button:
        tree.add(Text(f"button: {printable(form.search_button.text) or '(no text)'}", "dim"))
    return tree


def _add(tree: Tree, group: Group) -> None:
    for child in group.children:
        if isinstance(child, Group):
            label = Text(printable(child.label), "bold") if child.label else Text("(group)", "dim")
            _add(tree.add(label), child)
        else:
            label = Text(printable(child.label)) if child.label else Text("(no label)", "dim")
            name, notes = printable(name_of(child)), printable(describe(child), 200)
            tree.add(Text.assemble(label, "  ", (name, "cyan"), "  ", (notes, "dim")))
