"""deepcrawl record: make a wrapper by working a site in a browser."""

import argparse
import asyncio
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.login import read_login
from deepcrawl.errors import InputError
from deepcrawl.files import check_writable
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import origin_of
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.recording.recorder import Recorder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="the page to start on")
    add("-O", "--output", type=Path, metavar="FILE", help="default: wrapper.oxp, if that is new")
    add("--login", metavar="FILE", help="a browser state, as for -a login=")
    add("--chromium", metavar="PATH", help="default: the one on PATH, or Playwright's")


def run(args: argparse.Namespace) -> int:
    site, target = Site.parse(args.url), (args.output or Path("wrapper.oxp")).expanduser()
    if not args.output and target.exists():
        raise InputError(f"{target} exists. Name the file to write with -O.")
    check_writable(target, "wrapper")
    options: dict[str, Any] = {}
    if args.login:
        options["storage_state"] = read_login(args.login, site)
    if site.credentials:
        username, password = site.credentials
        origin = origin_of(site.url)
        options["http_credentials"] = {"username": username, "password": password, "origin": origin}
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        raise InputError("Recording opens a window, and there is no display here.")
    if not (text := asyncio.run(_record(site, target, args.chromium, options))):
        print("Nothing was recorded.", file=sys.stderr)
        return 1
    print(text, end="")
    flags = [f"wrapper={target}", *(f"{name}=…" for name in Wrapper(text).variables)]
    words = " ".join(f"-a {shlex.quote(flag)}" for flag in flags)
    print(f"Saved. Run it with: deepcrawl crawl oxpath {words} -O out.jsonl", file=sys.stderr)
    return 0


async def _record(site: Site, target: Path, chromium: str | None, options: dict[str, Any]) -> str:
    async with (
        async_playwright() as playwright,
        await launch(playwright.chromium, chromium, headless=False) as browser,
    ):
        recorder = await Recorder.open(browser, site, target, **options)
        try:
            await recorder.run()
        finally:  # closing a window, or Ctrl-C, loses nothing
            if recorder.draft.parts:
                recorder.save()
        return recorder.saved
