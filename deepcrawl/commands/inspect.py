"""deepcrawl inspect: the forms, records and next link of pages."""

from __future__ import annotations

import argparse
import asyncio
import json

from deepcrawl.inspection import Inspector
from deepcrawl.inspection.as_json import page_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", nargs="+", metavar="PAGE", help="a URL or a saved file")
    parser.add_argument("--json", action="store_true", help="print one line of JSON a page")


def run(args: argparse.Namespace) -> int:
    return asyncio.run(_inspect_all(args))


async def _inspect_all(args: argparse.Namespace) -> int:
    failed = False
    async with Inspector() as inspector:
        for page in args.pages:
            found = await inspector.inspect(page)
            failed |= found.error is not None
            print(json.dumps(page_json(found), indent=None if args.json else 1), flush=True)
    return int(failed)
