"""multipart/form-data bodies of text fields."""

import re
from collections.abc import Iterable

BOUNDARY = "----deepcrawlFormBoundary7MA4YWxkTrZu0gW"
_PART = re.compile(r'\r\nContent-Disposition: form-data; name="([^"]*)".*?\r\n\r\n(.*)\r\n', re.S)


def read_multipart(body: str, content_type: str) -> list[tuple[str, str]]:
    boundary = content_type.partition("boundary=")[2].strip('"')
    parts = map(_PART.fullmatch, body.split(f"--{boundary}"))
    return [(part[1], part[2]) for part in parts if part]


def write_multipart(pairs: Iterable[tuple[str, str]]) -> str:
    parts = (
        f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{_escaped(name)}"\r\n\r\n'
        f"{value.replace(BOUNDARY, '')}\r\n"
        for name, value in pairs
    )
    return f"{''.join(parts)}--{BOUNDARY}--\r\n"


def _escaped(name: str) -> str:
    return name.replace('"', "%22").replace("\r", "%0D").replace("\n", "%0A")
