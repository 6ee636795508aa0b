"""The trained parameters, as plain data. `deepcrawl train` writes the same files."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

Weights = dict[str, float]


@dataclass(frozen=True, slots=True)
class Models:
    labels: Weights
    headings: Weights


@cache
def shipped_models() -> Models:
    import tomllib

    priors = tomllib.loads((files(__name__) / "priors.toml").read_text(encoding="utf-8"))
    return Models(priors["labels"], priors["headings"])
