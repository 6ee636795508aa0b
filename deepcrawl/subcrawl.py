"""A crawl in a process of its own. Twisted runs only once in each."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

# The words go through a pipe. That keeps passwords out of the list of processes, and Windows
# limits the length of a command line.
_MAIN = (
    "import json, sys; from deepcrawl.cli import main; "
    "sys.argv = ['deepcrawl', *json.load(sys.stdin)]; main()"
)


def start_crawl(
    spider: str,
    arguments: Mapping[str, Any],
    settings: Mapping[str, Any],
    *flags: str,
    label: str = "crawl",
    **options: Any,
) -> subprocess.Popen[bytes]:
    """`label` shows in the list of processes, and `options` are Popen's. It prints UTF-8."""
    words = ["crawl", spider, *flags]
    for flag, pairs in (("-a", arguments), ("-s", settings)):
        for name, value in pairs.items():
            words += [flag, f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _MAIN, label],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        **options,
    )
    pipe, process.stdin = process.stdin, None
    assert pipe
    with suppress(BrokenPipeError), pipe:  # if it has died, its status says so
        pipe.write(json.dumps(words).encode())
    return process
