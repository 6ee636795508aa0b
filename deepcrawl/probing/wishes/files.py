"""Opens a file of values, and hands it to the reader of its format."""

from datetime import date
from pathlib import Path

from charset_normalizer import from_bytes

from deepcrawl.errors import InputError
from deepcrawl.probing.scope import Wishes
from deepcrawl.probing.wishes.lists import read_lists
from deepcrawl.probing.wishes.table import read_table

MOST_BYTES = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def load_wishes(path: str | Path, today: date) -> Wishes:
    file = Path(path).expanduser()
    try:
        with file.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"The values file {path} cannot be read: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"The values file {path} is over {MOST_BYTES // 10**6} MB. Split it.")
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"The values file {path} is not text. Save it as CSV or TOML, in UTF-8.")
    try:
        if file.suffix.lower() == ".toml":
            return read_lists(text, today, file.name)
        return read_table(text, file.name)
    except ValueError as error:
        raise InputError(f"The values file {path} is wrong: {str(error).rstrip('.')}.") from None
