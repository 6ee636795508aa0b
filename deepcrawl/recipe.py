"""What is known about one form, as plain data."""

from __future__ import annotations

from dataclasses import dataclass

from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Form


@dataclass(frozen=True, slots=True)
class Recipe:
    id: str
    url: str  # of the page that shows the form
    form: Form
    accepts_terms: bool = False
    always: Values = ()  # set in every query, and no concern of the planner's
