"""Running the spider in a process of its own. Twisted runs once a process; this can run again."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deepcrawl.errors import DeepcrawlError
from deepcrawl.oxpath.language.binding import Value

_MAIN = "from deepcrawl.cli import main; main()"


def crawl_command(
    spider: str, arguments: Mapping[str, Any], settings: Mapping[str, Any]
) -> list[str]:
    command = [sys.executable, "-P", "-c", _MAIN, "crawl", spider]
    for flag, pairs in (("-a", arguments), ("-s", settings)):
        for name, value in pairs.items():
            command += [flag, f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    return command


def crawled(
    text: str,
    rows: Iterable[Mapping[str, Value]],
    arguments: Mapping[str, Value],
    settings: Mapping[str, Any],
) -> Iterator[dict[str, Any]]:
    from deepcrawl.oxpath.job import OPTIONS

    options = {name: value for name, value in arguments.items() if name in OPTIONS}
    # In a file, values keep their types, and a password stays out of the list of processes.
    shared = {name: value for name, value in arguments.items() if name not in OPTIONS}
    lines = [json.dumps({**shared, **row}, default=str) for row in rows]
    if not lines:
        return
    with TemporaryDirectory() as name:
        files = {"wrapper": Path(name, "wrapper.oxp")}
        files["wrapper"].write_text(text, encoding="utf-8")
        if "values" in options:
            options |= shared
        else:
            files["values"] = Path(name, "values.jsonl")
            files["values"].write_text("\n".join(lines), encoding="utf-8")
        command = [*crawl_command("oxpath", files | options, settings), "-o", "-:jsonl"]
        with Path(name, "log").open("w+", encoding="utf-8", errors="replace") as log:
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process:
                assert process.stdout
                try:
                    yield from map(json.loads, process.stdout)
                    process.wait()
                finally:
                    process.terminate()
                    process.communicate()  # it must be able to write until it has closed
            log.seek(0)
            if process.returncode:
                raise DeepcrawlError(log.read().strip())
