"""deepcrawl inspect: the forms, records and next link of pages."""

import argparse
import asyncio
import json
import sys
from contextlib import aclosing
from pathlib import Path

from deepcrawl.commands.streams import drop_output
from deepcrawl.errors import InputError
from deepcrawl.inspection import Inspection, Inspector
from deepcrawl.inspection.as_json import page_json
from deepcrawl.models import default_models, load_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", nargs="+", metavar="PAGE", help="a URL, or a saved file (no scripts, no network)")
    add("--json", action="store_true", help="print one line of JSON a page")
    add("--html", type=Path, metavar="FILE", help="write screenshots with the forms drawn on them")
    add("--models", metavar="FILE", help="models from `deepcrawl train`")
    add("--domain", metavar="NAME", help="cut segments with this domain's HMM, if there is one")
    add("--chromium", metavar="PATH", help="the browser to render with")


def run(args: argparse.Namespace) -> int:
    if args.html:
        _check_target(args.html)
    try:
        kept, failed = asyncio.run(_inspect_all(args))
    except BrokenPipeError:
        drop_output()
        return 0
    if args.html:
        _write_overlay(kept, args.html)
    return int(failed)


def _check_target(target: Path) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target} is not a file in a folder that exists.")
    # `--html a.html b.html` is easily typed for two pages.
    if target.exists() and b"<title>deepcrawl inspect</title>" not in target.read_bytes()[:1000]:
        raise InputError(f"--html takes the file to write, and {target} is another page.")


async def _inspect_all(args: argparse.Namespace) -> tuple[list[Inspection], bool]:
    models = load_models(args.models) if args.models else default_models()
    kept, failed = [], False
    async with (
        Inspector(models=models, domain=args.domain, chromium=args.chromium) as inspector,
        aclosing(inspector.inspect_all(args.pages, screenshot=bool(args.html))) as inspections,
    ):
        async for found in inspections:
            failed |= found.error is not None
            if args.json:
                print(json.dumps(page_json(found)), flush=True)
            else:
                _draw(found)
            if args.html:
                kept.append(found)
    return kept, failed


def _draw(found: Inspection) -> None:
    from rich.console import Console

    from deepcrawl.inspection.terminal import drawing, printable

    if found.error:
        print(f"deepcrawl: {printable(found.error, 500)}", file=sys.stderr)
    else:
        Console(width=None if sys.stdout.isatty() else 200).print(drawing(found))


def _write_overlay(inspections: list[Inspection], target: Path) -> None:
    from deepcrawl.inspection.overlay import overlay_html

    try:
        target.write_text(overlay_html(inspections), encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None
    print(f"Wrote {target}", file=sys.stderr)
