"""What is known about one form, as plain data."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from deepcrawl.navigation.urls import without_secrets
from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Form


@dataclass(frozen=True, slots=True)
class Recipe:
    id: str
    url: str  # of the page that shows the form
    form: Form
    accepts_terms: bool = False
    always: Values = ()  # set in every query, and no concern of the planner's

    def as_json(self) -> Any:
        """Without the hidden inputs and addresses' tokens, which belong to one session."""
        form = replace(self.form, hidden=(), action=without_secrets(self.form.action))
        clean = replace(self, url=without_secrets(self.url), form=form)
        return TypeAdapter(Recipe).dump_python(clean, mode="json")

    @classmethod
    def from_json(cls, data: Any) -> Recipe:
        return TypeAdapter(cls).validate_python(data)
