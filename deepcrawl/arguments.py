"""Reading a spider's `-a NAME=VALUE` arguments. A wrong one raises InputError."""

from collections.abc import Callable, Mapping
from pathlib import Path

from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import host_of

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Arguments(dict[str, str]):
    def __init__(self, given: Mapping[str, object]) -> None:
        super().__init__({name: str(value).strip() for name, value in given.items()})
        for name, value in self.items():
            if not value:  # often a shell variable that was never set
                raise InputError(f"-a {name}= has no value.")

    def read[T](self, name: str, convert: Callable[[str], T], wanted: str) -> T | None:
        try:
            return convert(self[name]) if name in self else None
        except ValueError, KeyError:
            raise InputError(f"-a {name}={self[name]} is not {wanted}.") from None

    def whole(self, name: str) -> int | None:
        return self.read(name, _positive, "a whole number above zero")

    def flag(self, name: str) -> bool:
        return bool(self.read(name, lambda text: _FLAGS[text.lower()], "true or false"))

    def says(self, name: str, word: str) -> bool:
        """For an argument that has one possible value."""
        return bool(self.read(name, {word: True}.__getitem__, f"'{word}'"))

    def path(self, name: str) -> Path | None:
        return Path(self[name]).expanduser() if name in self else None

    def hosts(self, name: str) -> tuple[str, ...]:
        return tuple(host_of(Site.parse(host).url) for host in listed(self.get(name, "")))


def listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _positive(text: str) -> int:
    if (number := int(text.replace(",", ""))) < 1:
        raise ValueError(text)
    return number
