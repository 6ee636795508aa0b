"""How fast forms are understood: python benchmarks/forms.py [FOLDER of saved pages]."""

import asyncio
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.inspection.rendering import Renderer, SavedPage, read_saved
from deepcrawl.schema.forms import understand
from deepcrawl.schema.tokens import Snapshot

SIZES = (10, 100, 500, 2000, 8000)
GENERATED_PAGES, MOST_PAGES = 100, 150
ROWS = (
    "<tr><td>Name {n}:<td><input name=name{n}>",
    "<tr><td>Price {n}<td>from <input name=lo{n} size=5> to <input name=hi{n} size=5>",
    "<tr><td><label for=k{n}>Kind {n}</label><td><select id=k{n} name=k{n}><option>All<option>A"
    "</select>",
    "<tr><td>Title {n}<td><select name=op{n}><option>contains<option>equals</select>"
    "<input name=t{n}>",
    "<tr><th colspan=2>Section {n}<tr><td><td><input type=checkbox name=c{n}> Open only",
)


def generated(fields: int, seed: int = 0) -> str:
    """A search form with about that many fields."""
    choose = random.Random(seed).choice
    rows: list[str] = []
    while fields > 0:
        rows.append(choose(ROWS).format(n=len(rows)))
        fields -= rows[-1].count(" name=")
    return f"<h1>Search</h1><form><table>{''.join(rows)}</table><button>Search</button></form>"


async def snapshots(pages: list[SavedPage]) -> list[tuple[Snapshot, float]]:
    """Each page's snapshot, and the seconds that taking it took."""
    taken = []
    async with Renderer() as renderer:
        for page in pages:
            async with renderer.saved(page) as tab:
                start = time.perf_counter()
                taken.append((await take_snapshot(tab), time.perf_counter() - start))
    return taken


def time_a_form(paths: list[Path]) -> None:
    """Each page is understood once, so that no cache has seen it."""
    times = []
    for snapshot, _ in asyncio.run(snapshots([read_saved(path) for path in paths])):
        start = time.process_time()
        forms = understand(snapshot)
        times += [1000 * (time.process_time() - start) / max(1, len(forms))] * len(forms)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} forms, snapshot to segments: median {median:.1f} ms, 95% {slow:.1f} ms")


def growth(folder: Path) -> None:
    pages = [SavedPage(generated(size), (folder / "page.html").as_uri()) for size in SIZES]
    print("fields  snapshot ms  understanding ms  ms a field")
    for snapshot, taking in asyncio.run(snapshots(pages)):
        start = time.process_time()
        fields = len(understand(snapshot)[0].fields)
        spent = 1000 * (time.process_time() - start)
        print(f"{fields:6}  {1000 * taking:11.0f}  {spent:16.0f}  {spent / fields:10.2f}")


def inspect_rate(paths: list[Path]) -> None:
    command = [
        str(Path(sys.executable).with_name("deepcrawl")),
        "inspect",
        "--json",
        *map(str, paths),
    ]
    start, used = time.perf_counter(), _children_cpu()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    rate = len(paths) / (time.perf_counter() - start)
    print(f"deepcrawl inspect --json, {len(paths)} pages, start-up included: {rate:.1f} a second")
    print(f"{len(paths) / (_children_cpu() - used):.1f} a second of CPU")


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        if not sys.argv[1:]:
            for seed in range(GENERATED_PAGES):
                (folder / f"{seed}.html").write_text(generated(1 + seed % 20, seed))
        if not (paths := sorted(folder.glob("*.html"))):
            sys.exit(f"{folder} has no .html files.")
        paths = random.Random(0).sample(paths, min(len(paths), MOST_PAGES))
        time_a_form(paths)
        growth(Path(scratch))
        inspect_rate(paths)


if __name__ == "__main__":
    main()
