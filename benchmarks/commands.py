"""Every command that reads the store, and each export format: python benchmarks/commands.py"""

import subprocess
import time
from tempfile import TemporaryDirectory

from race import BIN
from race_sites import Plain

from deepcrawl.demo.server import serving

SIZES = (1_000, 100_000)
FORMATS = ("jsonl", "csv", "parquet", "xlsx")
# In this order, on one store.
COMMANDS = (
    "--help",
    *(f"crawl forms -a url=URL -O out.{ending} -s DEEPCRAWL_DIR={ending}" for ending in FORMATS),
    "crawl forms -a url=URL -a only=changes -O first.jsonl",
    *(f"export -O again.{ending}" for ending in FORMATS),
    "export --queries -O queries.csv",
    "report",
    "recipe URL",
    "wrapper URL",
    "inspect URLsearch",
    "crawl forms -a url=URL -a only=changes -O second.jsonl",
    "report",
    "export --history -O history.jsonl",
)


def seconds(rows):
    with serving(Plain(rows)) as url, TemporaryDirectory() as folder:
        for command in COMMANDS:
            words, started = command.replace("URL", url).split(), time.perf_counter()
            subprocess.run([BIN / "deepcrawl", *words], cwd=folder, capture_output=True, check=True)
            yield time.perf_counter() - started


if __name__ == "__main__":
    columns = [list(seconds(rows)) for rows in SIZES]
    print(*(f"{rows:>8,}" for rows in SIZES), " rows")
    for command, *times in zip(COMMANDS, *columns, strict=True):
        print(*(f"{each:6.2f} s" for each in times), f" {command}")
