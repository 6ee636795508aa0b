"""Where a store is: a folder with a SQLite file, or a PostgreSQL database."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from deepcrawl.errors import InputError

if TYPE_CHECKING:
    from sqlalchemy import URL

FILE_NAME = "store.sqlite"
DEFAULT_DIR = ".deepcrawl"
DATABASE = "DEEPCRAWL_DATABASE"  # a setting, and a variable of the environment


@dataclass(frozen=True, slots=True)
class Server:
    url: URL = field(repr=False)

    @classmethod
    def parse(cls, address: str) -> Server:
        """No message repeats the address, which may hold a password."""
        from sqlalchemy import make_url  # every Scrapy command imports this module
        from sqlalchemy.exc import ArgumentError

        try:
            url = make_url(address.strip())
        except ArgumentError, ValueError:
            url = None
        if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
            raise InputError("The database's address is not postgresql://USER:PASSWORD@HOST/NAME.")
        if address.count("@") > 1 or "@" in (url.database or ""):
            raise InputError("In the database's address, write @ in a name or password as %40.")
        return cls(url.set(drivername="postgresql+psycopg"))

    def __str__(self) -> str:
        url = self.url
        return str(url.create("postgresql", host=url.host, port=url.port, database=url.database))


Location = Path | Server


def is_new(location: Location) -> bool:
    """Whether it is a folder in which no crawl has run."""
    return isinstance(location, Path) and not (location / FILE_NAME).is_file()


def locate(database: str | None, folder: str | Path | None) -> Location:
    """What was given for this one command wins over the environment."""
    if address := database or (not folder and os.environ.get(DATABASE)):
        return Server.parse(address)
    return state_folder(folder)


def state_folder(given: str | Path | None) -> Path:
    return Path(given or DEFAULT_DIR).expanduser()
