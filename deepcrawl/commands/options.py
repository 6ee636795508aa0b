"""Options that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path

from deepcrawl.store.location import DATABASE, Location, locate, state_folder

_SETTINGS = {"DEEPCRAWL_DIR": "dir", DATABASE: "database"}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or "://" in name:  # the text is not repeated, as it may hold a password
        raise argparse.ArgumentTypeError("it takes NAME=VALUE")
    return name, value


def add_pairs(
    parser: argparse.ArgumentParser,
    flag: str,
    purpose: str,
    read: Callable[[str], tuple[str, str]] = _pair,
) -> None:
    """-a or -s, as a crawl takes them."""
    parser.add_argument(
        flag,
        dest={"-a": "arguments", "-s": "settings"}[flag],
        type=read,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=purpose,
    )


def add_store_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dir", help="the crawl's DEEPCRAWL_DIR")
    add("--database", metavar="URL", help=f"a store in PostgreSQL; default: ${DATABASE}")
    add_pairs(parser, "-s", "either of those two, written as for a crawl", _store_setting)


def store_of(args: argparse.Namespace) -> Location:
    given = vars(args) | dict(args.settings)
    return locate(given["database"], given["dir"])


def folder_of(args: argparse.Namespace) -> Path:
    """It holds the archives and documents, even of a store in PostgreSQL."""
    return state_folder(dict(args.settings).get("dir", args.dir))


def _store_setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if name not in _SETTINGS or not value:
        raise argparse.ArgumentTypeError(f"the only settings are {' and '.join(_SETTINGS)}")
    return _SETTINGS[name], value
