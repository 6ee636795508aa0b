"""A form with the meanings that a recipe gives to its fields."""

from collections.abc import Mapping
from dataclasses import replace

from deepcrawl.corrections.pins import FieldPin
from deepcrawl.domains.profile import Profile
from deepcrawl.errors import PinError
from deepcrawl.lexicon import fold
from deepcrawl.probing.fields.words import title
from deepcrawl.schema.model import Field, Form


def pinned_fields(
    form: Form, pins: Mapping[str, FieldPin], profile: Profile | None
) -> dict[str, Field]:
    """By key. A pin names its field by key, name or label."""
    changed = {}
    for name, pin in pins.items():
        named = [f for f in form.fields if f.key == name] or [
            f for f in form.fields if fold(name) in (fold(f.name), fold(title(f)))
        ]
        if len(named) != 1:
            keys = ", ".join(field.key for field in named or form.fields)
            how_many = "several fields" if named else "no field"
            raise PinError(f"the recipe's pin fields.{name} names {how_many}; there are {keys}")
        if pin.concept and pin.concept not in (profile.concepts if profile else ()):
            known = f"of {', '.join(profile.concepts)}" if profile else "without -a domain="
            raise PinError(f"the recipe's pin fields.{name} names no concept {known}")
        (field,) = named
        changed[field.key] = replace(
            field,
            role=pin.role or field.role,
            data_type=pin.type or field.data_type,
            concept=pin.concept or "",
            date_format=pin.date_format or field.date_format,
        )
    return changed
