"""A file of addresses, one a line."""

import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site

_COMMENT = re.compile(r"(?:^|\s)(?:#|//\s).*")
_CELL_END = re.compile(r'\t|[,;](?=[,;\s"]|$)')
_HEADINGS = frozenset({"url", "urls", "seed", "seeds", "site", "sites", "address", "website"})


def read_seeds(path: str, allowed: tuple[str, ...]) -> list[Site]:
    try:
        text = html_to_unicode(None, Path(path).expanduser().read_bytes())[1]
    except OSError as error:
        raise InputError(f"The seeds file {path} cannot be read: {error.strerror}.") from None
    sites: list[Site] = []
    for number, line in enumerate(text.splitlines(), 1):
        # A spreadsheet saves a heading, quotes and empty cells with the addresses.
        seed = _CELL_END.split(_COMMENT.sub("", line).strip())[0].strip(" \"'\xa0\x1a")
        is_title = not sites and (seed.lower() in _HEADINGS or not re.search(r"\w[.:]\w|://", seed))
        if not seed or (is_title and seed != "localhost"):
            continue
        try:
            sites.append(Site.parse(seed, allowed))
        except InputError as error:
            raise InputError(f"Line {number} of {path}: {error}") from None
    if not sites:
        raise InputError(f"The seeds file {path} holds no address.")
    return sites
