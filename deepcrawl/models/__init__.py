"""The trained parameters, as plain data. `deepcrawl train` writes a file of the same shape."""

import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from deepcrawl.errors import InputError
from deepcrawl.schema.model import Kind
from deepcrawl.segments.layers import TwoLayerHmm

Weights = dict[str, float]

GENERAL = "general"
_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Models:
    labels: Weights  # of a text as a field's label
    headings: Weights  # of a text as a group's label
    kinds: dict[Kind, Weights]
    segments: dict[str, TwoLayerHmm]  # GENERAL, and by domain

    def to_json(self) -> str:
        data = {
            "format": _FORMAT,
            "labels": self.labels,
            "headings": self.headings,
            "kinds": self.kinds,
            "segments": {domain: model.to_json() for domain, model in self.segments.items()},
        }
        return json.dumps(data, ensure_ascii=False, indent=1, sort_keys=True) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Models:
        data = json.loads(text)
        if data["format"] != _FORMAT:
            raise ValueError(f"its format is {data['format']}, not {_FORMAT}")
        return cls(
            _weights(data["labels"]),
            _weights(data["headings"]),
            {kind: _weights(data["kinds"][kind]) for kind in Kind},
            {
                domain: TwoLayerHmm.from_json(data["segments"][domain])
                for domain in (GENERAL, *data["segments"])
            },
        )


def _weights(table: Mapping[str, Any]) -> Weights:
    return {name: float(weight) for name, weight in table.items()}


def score(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items()])


def default_models() -> Models:
    """The file that the environment variable DEEPCRAWL_MODELS names, else the shipped one."""
    return load_models(os.environ.get("DEEPCRAWL_MODELS") or None)


@cache
def load_models(path: str | None = None) -> Models:
    file = Path(path).expanduser() if path else files(__name__) / "forms.json"
    try:
        return Models.from_json(file.read_text(encoding="utf-8"))
    except OSError as error:
        raise InputError(f"The models file {file} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{file} is not a file written by deepcrawl train: {cause}.") from None


def priors() -> dict[str, Any]:
    """The weights before training."""
    return tomllib.loads((files(__name__) / "priors.toml").read_text(encoding="utf-8"))
