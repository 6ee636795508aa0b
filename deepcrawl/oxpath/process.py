"""Running the spider in a process of its own, and reading its records as they come."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import Any

from deepcrawl.errors import DeepcrawlError
from deepcrawl.oxpath.language.binding import Value
from deepcrawl.subcrawl import start_crawl


def crawled(
    text: str,
    rows: Iterable[Mapping[str, Value]],
    arguments: Mapping[str, Value],
    settings: Mapping[str, Any],
) -> Iterator[dict[str, Any]]:
    from deepcrawl.oxpath.job import OPTIONS

    options = {name: value for name, value in arguments.items() if name in OPTIONS}
    # In a file, values keep their types.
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
        with Path(name, "log").open("w+", encoding="utf-8", errors="replace") as log:
            with start_crawl(
                "oxpath", files | options, settings, "-o", "-:jsonl", stdout=PIPE, stderr=log
            ) as process:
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
