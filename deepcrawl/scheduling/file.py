"""A schedule's TOML file, read and checked."""

import json
import re
import shlex
import sys
import tomllib
from collections.abc import Mapping
from datetime import UTC, date, datetime, tzinfo
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    ValidationError,
    model_validator,
)
from tzlocal import get_localzone
from w3lib.encoding import html_to_unicode

from deepcrawl.errors import InputError, suggestion
from deepcrawl.job import Job
from deepcrawl.scheduling.cron import Cron
from deepcrawl.store.location import DATABASE, Location, locate, state_folder

_NAME = re.compile(r"\w[\w-]*")
_PLACEHOLDER = re.compile(r"\{([^}]*)\}")
_TIMES_TO_COMPARE = 50


def _as_typed(value: Any) -> str:
    """A TOML value, as it would stand after -a or -s."""
    if isinstance(value, list):
        return ",".join(map(_as_typed, value))
    return str(value) if isinstance(value, str | date) else json.dumps(value, default=str)


def _words(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    words = shlex.shlex(value, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else "\\"  # there it parts a path
    return list(words)


Typed = Annotated[str, BeforeValidator(_as_typed)]


class OnFailure(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    command: Annotated[list[str], BeforeValidator(_words)] = []
    webhook: HttpUrl | None = None


class ScheduledJob(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    cron: str
    timezone: str | None = None
    spider: Literal["forms", "oxpath"] = "forms"
    arguments: dict[str, Typed] = Field(min_length=1)
    settings: dict[str, Typed] = {}
    export: str | None = None
    append: bool = False
    missed: Literal["run", "skip"] = "run"
    keep: int | None = Field(None, gt=0, strict=True)
    on_failure: OnFailure = OnFailure()

    @cached_property
    def times(self) -> Cron:
        return Cron(self.cron, _zone(self.timezone))

    @property
    def store(self) -> Location:
        return locate(self.settings.get(DATABASE), self.settings.get("DEEPCRAWL_DIR"))

    @property
    def state_folder(self) -> Path:
        return state_folder(self.settings.get("DEEPCRAWL_DIR"))

    def export_for(self, slot: datetime) -> str | None:
        local = slot.astimezone(self.times.zone)
        known = {"job": self.name, "date": f"{local:%Y-%m-%d}", "time": f"{local:%H%M%S}"}
        if self.export is None:
            return None
        if "%" in self.export or set(_PLACEHOLDER.findall(self.export)) - known.keys():
            raise ValueError("export can hold {job}, {date} and {time}, and no other { } or %")
        export = _PLACEHOLDER.sub(lambda found: known[found[1]], self.export)
        return str(Path(export).expanduser()) if export.startswith("~") else export

    @model_validator(mode="after")
    def _check(self) -> Self:
        slots = list(islice(self.times.after(datetime.now(UTC)), _TIMES_TO_COMPARE))
        exports = set(map(self.export_for, slots))
        overwrites = self.export and not self.append and len(exports) < len(slots)
        if overwrites and "only" in self.arguments:
            raise ValueError(
                "each run's changes would overwrite the last's; put {date} and {time} in export, "
                "or set append = true"
            )
        if "summary" in self.arguments:
            raise ValueError("it takes no summary argument; each run's is kept beside its log")
        try:
            locate(self.settings.get(DATABASE), None)
            if self.spider == "forms":
                Job.parse(self.arguments)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return self


def read_schedule(path: Path) -> list[ScheduledJob]:
    """Keys above the first job are the defaults of every job."""
    try:
        shared = tomllib.loads(html_to_unicode(None, path.read_bytes())[1])
    except OSError as error:
        raise InputError(f"The schedule {path} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The schedule {path} is not TOML: {error}.") from None
    jobs = shared.pop("jobs", None)
    if not jobs or not isinstance(jobs, dict) or not all(type(j) is dict for j in jobs.values()):
        raise InputError(f"The schedule {path} needs a table [jobs.NAME] for each job.")
    return [_job(path, name, shared, own) for name, own in jobs.items()]


def _job(path: Path, name: str, shared: Mapping[str, Any], own: Mapping[str, Any]) -> ScheduledJob:
    if not _NAME.fullmatch(name):
        raise InputError(f"In {path}, a job's name can hold letters, digits, _ and -: '{name}'.")
    merged = {**shared, **own, "name": name}
    for key in ("arguments", "settings"):
        if isinstance(shared.get(key), dict) and isinstance(own.get(key), dict):
            merged[key] = shared[key] | own[key]
    try:
        return ScheduledJob.model_validate(merged)
    except ValidationError as invalid:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        known = OnFailure.model_fields if error["loc"][1:] else ScheduledJob.model_fields
        said = f"unknown key '{key}'.{suggestion(str(error['loc'][-1]), known)}"
    else:
        said = f"{key}{': ' * bool(key)}{error['msg'].removeprefix('Value error, ')}"
        said += "." * (not said.endswith("?"))
    raise InputError(f"In {path}, job {name}: {said}")


def _zone(name: str | None) -> tzinfo:
    if name is None:
        return get_localzone()
    if name.upper() == "UTC":
        return UTC
    zones = {zone.lower(): zone for zone in available_timezones()}
    if (known := zones.get(name.strip().lower().replace(" ", "_"))) is None:
        raise ValueError(f"'{name}' is not a time zone such as Europe/Oslo")
    return ZoneInfo(known)
