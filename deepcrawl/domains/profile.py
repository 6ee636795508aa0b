"""What a profile file may say, and how one is found."""

import tomllib
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from deepcrawl.errors import InputError, suggestion


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Concept(_Table):
    """One thing that the subject's forms ask for, such as an origin or a make."""

    words: tuple[str, ...]  # phrases that label such a field
    type: Literal["text", "place", "number", "date"] = "text"
    values: tuple[str, ...] = ()  # to type into a box, likeliest first
    fixed: bool = False  # it adds no rows, so one value is enough: passengers, trip type
    prefer: tuple[str, ...] = ()  # phrases of the option to choose when fixed: "one way"
    differs_from: str | None = None  # a concept that never has the same value
    after: str | None = None  # a date concept that this one follows


class Profile(_Table):
    name: str
    words: tuple[str, ...] = ()  # phrases by which links and pages show the subject
    keywords: tuple[str, ...] = ()  # to start a keyword box with
    dates: Literal["future", "past"] = "past"
    seeds: tuple[str, ...] = ()
    concepts: dict[str, Concept] = {}

    @field_validator("concepts")
    @classmethod
    def _check_references(cls, concepts: dict[str, Concept]) -> dict[str, Concept]:
        for name, concept in concepts.items():
            for other in (concept.differs_from, concept.after):
                if other is not None and other not in concepts:
                    raise ValueError(f"'{other}' in {name} names no concept of the profile")
        return concepts


def bundled_profiles() -> list[Profile]:
    return [_read(file) for _, file in sorted(_bundled_files().items())]


def load_profile(domain: str) -> Profile:
    """The bundled profile of that name, or the file at that path."""
    bundled = _bundled_files()
    name = domain.strip().lower().replace("-", "_").replace(" ", "_")
    if name in bundled:
        return _read(bundled[name])
    if (path := Path(domain).expanduser()).is_file():
        return _read(path)
    if domain.endswith(".toml"):
        raise InputError(f"The profile file {domain} does not exist.")
    hint = " To name a site, use -a url=." if "." in domain else suggestion(name, bundled)
    raise InputError(
        f"Unknown domain '{domain}'.{hint} A domain is a subject: "
        f"{', '.join(sorted(bundled))}, or the path of a profile file."
    )


def _bundled_files() -> dict[str, Traversable]:
    found = files("deepcrawl.domains").iterdir()
    return {f.name.removesuffix(".toml"): f for f in found if f.name.endswith(".toml")}


def _read(file: Traversable) -> Profile:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        return Profile.model_validate({"name": file.name.removesuffix(".toml"), **table})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"The profile {file} is wrong at {key}: {first['msg']}.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"The profile {file} cannot be read: {error}.") from None
