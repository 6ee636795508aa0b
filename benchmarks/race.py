"""Running one crawler as a whole process, and checking its export."""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from race_sites import COLUMNS

from deepcrawl.browser.chromium import find_chromium

BIN = Path(sys.executable).parent
PEERS = Path(__file__).parent / "peers"


@dataclass
class Result:
    seconds: float
    first_record: float  # seconds until the export has its first bytes
    memory: list[tuple[float, float]]  # MB over time: the crawler, and with its browser


def main(description, races):
    by_name = {race.__name__: race for race in races}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("races", nargs="*", metavar="RACE", help=", ".join(by_name))
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of rows or sites")
    args = parser.parse_args()
    for name in args.races or by_name:
        by_name[name](args.scale)


def deepcrawl(*words, state="state"):
    flags = ["-s", f"DEEPCRAWL_DIR={state}", "-O", "out.jsonl"]
    return [BIN / "deepcrawl", "crawl", "forms", *words, *flags]


def scrapy_peer(url, name="with_scrapy"):
    settings = {
        "LOG_LEVEL": "INFO",
        "CONCURRENT_REQUESTS_PER_DOMAIN": 8,  # as deepcrawl's
        "TELNETCONSOLE_ENABLED": False,
        "CHROMIUM": find_chromium() or "",
    }
    flags = [word for pair in settings.items() for word in ("-s", "{}={}".format(*pair))]
    spider = [BIN / "scrapy", "runspider", PEERS / f"{name}.py"]
    return [*spider, "-a", f"url={url}", *flags, "-O", "out.jsonl"]


def crawlee_peer(url):
    return [sys.executable, PEERS / "with_crawlee.py", url, "out.jsonl"]


def run(command, rows):
    """Stops the benchmark unless the export holds exactly these rows."""
    with TemporaryDirectory() as name, (Path(name) / "log").open("w+") as log:
        folder, memory, first = Path(name), [], None
        environment = {**os.environ, "PYTHONPATH": str(PEERS)}
        started = time.perf_counter()
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while not _has_ended(process):
            elapsed = time.perf_counter() - started
            if first is None and any(path.stat().st_size for path in folder.glob("out.jsonl*")):
                first = elapsed
            if elapsed > len(memory):
                memory.append(_memory(process))
        seconds = time.perf_counter() - started
        if process.returncode or _exported(folder / "out.jsonl") != sorted(rows):
            log.seek(0)
            sys.exit(f"{command} did not export the site's rows:\n{log.read()[-3000:]}")
    return Result(seconds, first or seconds, memory)


def _has_ended(process):
    try:
        process.wait(0.02)
    except psutil.TimeoutExpired, subprocess.TimeoutExpired:
        return False
    return True


def _memory(process):
    try:
        sizes = [p.memory_info().rss / 1e6 for p in (process, *process.children(recursive=True))]
    except psutil.NoSuchProcess:
        sizes = [0.0]
    return sizes[0], sum(sizes)


def _exported(path):
    with path.open() as lines:
        return sorted(tuple(map(json.loads(line).get, COLUMNS)) for line in lines)
