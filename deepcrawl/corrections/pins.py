"""What a recipe file may say, and reading one."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from charset_normalizer import from_bytes
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from deepcrawl.corrections.selectors import compiled
from deepcrawl.errors import InputError, suggestion
from deepcrawl.schema.model import DataType, Role

_MOST_BYTES = 1_000_000
_ORDERS = {"dm": "dmy", "md": "mdy"}


def _selector(text: str) -> str:
    compiled(text)
    return text


def _name(text: str) -> str:
    if not text.strip() or text.startswith("_"):
        raise ValueError("a name is not empty, and does not start with an underscore")
    return text


def _lowered(given: Any) -> Any:
    return given.strip().lower() if isinstance(given, str) else given


def _order(given: Any) -> Any:
    """DD/MM/YYYY says the same as dmy."""
    if not isinstance(given, str):
        return given
    letters = "".join(dict.fromkeys(re.sub(r"[-/. ]", "", given.lower())))
    return _ORDERS.get(letters, letters)


def _listed(given: Any) -> Any:
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else given


Selector = Annotated[str, AfterValidator(_selector)]
Kind = Literal["text", "number", "money", "quantity", "date", "time", "duration"]
_LOWERED = BeforeValidator(_lowered)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FieldPin(_Table):
    role: Annotated[Role | None, _LOWERED] = None
    type: Annotated[DataType | None, _LOWERED] = None
    concept: Annotated[str | None, _LOWERED] = None
    date_format: str | None = None


class ColumnPin(_Table):
    name: Annotated[str, AfterValidator(_name)] | None = None
    type: Annotated[Kind | None, _LOWERED] = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, BeforeValidator(_order)] = None
    decimal: Literal[".", ","] | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.date_order and self.type not in (None, "date"):
            raise ValueError(f"date_order is for dates, and its type is {self.type}")
        return self


class Pins(_Table):
    url: str | None = None
    form: Annotated[str | None, _LOWERED] = None
    records: Selector | None = None
    next: Selector | None = None
    total: Selector | None = None
    key: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    fields: dict[str, FieldPin] = {}
    columns: dict[str, ColumnPin] = {}

    def learned_name(self, name: str) -> str:
        """Of a column that may have been renamed."""
        return next((own for own, pin in self.columns.items() if pin.name == name), name)


def load_pins(path: str) -> Pins:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"The recipe {path} cannot be read: {error.strerror}.") from None
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or len(content) > _MOST_BYTES:
        raise InputError(f"The recipe {path} is not a TOML file of at most 1 MB.")
    text = str(decoded).removeprefix("\ufeff")
    try:
        pins = Pins.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The recipe {path} is not valid TOML: {error}.") from None
    except ValidationError as errors:
        raise InputError(f"The recipe {path} is wrong: {_explained(errors, text)}") from None
    names = [pin.name for pin in pins.columns.values() if pin.name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"The recipe {path} is wrong: two columns are named '{twice}'.")
    return pins


def _explained(errors: ValidationError, text: str) -> str:
    error = errors.errors()[0]
    keys = [key for key in error["loc"] if isinstance(key, str) and not key.startswith("function")]
    place = f"{'.'.join(keys)}{_line_of(keys, text)}"
    if error["type"] == "extra_forbidden":
        tables: dict[str, type[_Table]] = {"fields": FieldPin, "columns": ColumnPin}
        known = list(tables.get(keys[0], Pins).model_fields)
        hint = suggestion(keys[-1], known) or f" The keys there are {', '.join(known)}."
        return f"{place} is no key of a recipe.{hint}"
    if error["type"] == "model_type":
        if keys[-1] in Pins.model_fields:
            return f"{place} has to stand above the first [table]."
        return f'{place} takes a table, such as {{ type = "text" }}.'
    return f"{place}: {error['msg'].removeprefix('Value error, ')}."


def _line_of(keys: list[str], text: str) -> str:
    plain, at = re.sub(r"(?m)^[ \t]*#.*", "", text), 0
    for key in keys:
        if not (
            found := re.compile(rf"""(?<![\w-]){re.escape(key)}["']?\s*[=.\]]""").search(plain, at)
        ):
            return ""
        at = found.end() - 1
    return f" (line {plain.count(chr(10), 0, at) + 1})"
