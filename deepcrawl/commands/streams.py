"""Standard input and output, for commands that are used in pipes."""

import os
import sys
from io import TextIOWrapper
from typing import TextIO


def use_utf8() -> None:
    """Our files are UTF-8. On Windows, a redirected stream would take the local code page."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def drop_output(stream: TextIO | None = None) -> None:
    """Once the reader, such as `head`, has had enough; else Python complains as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), (stream or sys.stdout).fileno())
