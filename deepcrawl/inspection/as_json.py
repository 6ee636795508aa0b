"""An inspection as plain data, in the shape that `deepcrawl inspect --json` prints."""

from dataclasses import asdict
from typing import Any

from deepcrawl.inspection.inspector import Inspection
from deepcrawl.schema.model import Field, Form, Group

Json = dict[str, Any]


def page_json(found: Inspection) -> Json:
    step = found.next and {"href": found.next.href, "text": found.next.text}
    forms = [form_json(form) for form in found.forms]
    for url, framed in found.frames.items():
        forms += [form_json(form) | {"index": None, "frame": url} for form in framed]
    line = {"page": found.page, "forms": forms, "next": step, "records": found.records}
    return line | ({"error": found.error} if found.error else {})


def form_json(form: Form) -> Json:
    names = {field.key: name_of(field) for field in form.fields}
    return {
        "index": form.index,
        "kind": form.kind.value,
        "reason": form.reason,
        "title": form.title,
        "method": form.method,
        "action": form.action,
        "search_button": form.search_button and asdict(form.search_button),
        "tree": _node(form.tree),
        "unseen": [_node(field) for field in form.fields if not field.visible],
        "segments": [
            {
                "attribute": segment.attribute,
                "operators": [names[key] for key in segment.operators],
                "operands": [names[key] for key in segment.operands],
            }
            for segment in form.segments
        ],
    }


def name_of(field: Field) -> str:
    return field.name or (f"#{field.id}" if field.id else field.key)


def _node(node: Group | Field) -> Json:
    if isinstance(node, Group):
        return {"label": node.label, "children": [_node(child) for child in node.children]}
    details = {
        "unit": node.unit,
        "bound": node.bound,
        "required": node.required,
        "default": list(node.default),
        "options": [{"value": option.value, "text": option.text} for option in node.options],
    }
    return {
        "name": name_of(node),
        "label": node.label,
        "control": node.control.value,
        "role": node.role.value,
        "type": node.data_type.value,
        **({"widest": node.widest} if node.widest is not None else {}),
        **{key: value for key, value in details.items() if value},
    }
