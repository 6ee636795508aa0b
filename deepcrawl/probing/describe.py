"""A query's values as a person would read them off the form."""

from collections import Counter

from deepcrawl.probing.fields.option_values import is_any, is_lone_checkbox
from deepcrawl.probing.fields.words import title
from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Control, Field, Form, Role


def shown(form: Form, values: Values) -> dict[str, str]:
    """The label and displayed value of each filter that the values set."""
    filters = {field.key: field for field in form.fields if field.role is Role.FILTER}
    titles = Counter(title(field) for field in filters.values())
    described: dict[str, str] = {}
    for key, chosen in values:
        if (field := filters.get(key)) and (text := _displayed(field, chosen)):
            label = title(field)
            if titles[label] > 1:
                end = {"low": "from", "high": "to", None: f"({field.name or key})"}[field.bound]
                label = f"{label} {end}"
            described[label if label not in described else f"{label} ({key})"] = text
    return described


def _displayed(field: Field, chosen: tuple[str, ...]) -> str:
    if field.control is Control.TEXT:
        return ", ".join(chosen)
    if is_lone_checkbox(field):
        return "yes" if chosen else ""
    texts = {o.value: "" if is_any(o, field) else o.text or o.value for o in field.options}
    return ", ".join(filter(None, (texts.get(value, value) for value in chosen)))
