"""Reading an entry of an archive."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from deepcrawl.archive.writing import PART
from deepcrawl.errors import InputError


@dataclass(frozen=True, slots=True)
class Entry:
    url: str
    text: str
    is_page: bool  # and not a script's data
    part: dict[str, Any]


def read_entry(folder: Path, name: str) -> Entry:
    path, _, offset = name.rpartition("#")
    try:
        with (folder / path).open("rb") as file:
            file.seek(int(offset))
            record = next(ArchiveIterator(file))
            body, headers = record.content_stream().read(), record.rec_headers
    except OSError as error:
        raise InputError(f"The archive {folder / path} cannot be read: {error.strerror}.") from None
    except ArchiveLoadFailed, StopIteration, zlib.error:
        raise InputError(f"The archive {folder / path} is damaged at byte {offset}.") from None
    said = record.http_headers or headers
    if str(len(body)) != said["Content-Length"]:
        raise InputError(f"The archive {folder / path} is cut short after byte {offset}.")
    is_page = said["Content-Type"].startswith("text/html")
    return Entry(
        headers["WARC-Target-URI"], body.decode(), is_page, json.loads(headers[PART] or "{}")
    )
