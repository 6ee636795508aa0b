"""The options by which a command is told where the store is."""

import argparse

from deepcrawl.store.location import DATABASE, Location, locate

_SETTINGS = {"DEEPCRAWL_DIR": "dir", DATABASE: "database"}


def add_store_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dir", help="the crawl's DEEPCRAWL_DIR")
    add("--database", metavar="URL", help=f"a store in PostgreSQL; default: ${DATABASE}")
    add(
        "-s",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="either of those two, written as for a crawl",
    )


def store_of(args: argparse.Namespace) -> Location:
    given = vars(args) | dict(args.settings)
    return locate(given["database"], given["dir"])


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if name not in _SETTINGS or not value:
        raise argparse.ArgumentTypeError(f"the only settings are {' and '.join(_SETTINGS)}")
    return _SETTINGS[name], value
