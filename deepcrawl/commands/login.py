"""deepcrawl login: log in to a site in a visible browser, and save the session for crawls."""

import argparse
import asyncio
from pathlib import Path

from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.login import watch_login, write_login
from deepcrawl.files import check_writable
from deepcrawl.navigation.site import Site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", help="the site's home or login page")
    parser.add_argument("-O", "--output", type=Path, default=Path("login.json"), metavar="FILE")
    parser.add_argument("--chromium", metavar="PATH", help="default: one on PATH")


def run(args: argparse.Namespace) -> int:
    site = Site.parse(args.url)
    check_writable(args.output, "login file")
    asyncio.run(_log_in(site, args.output, args.chromium))
    print(f"Saved to {args.output}. Keep it as you would a password. To use it:")
    print(f"deepcrawl crawl forms -a url={site} -a login={args.output} -O out.jsonl")
    return 0


async def _log_in(site: Site, path: Path, chromium: str | None) -> None:
    async with (
        async_playwright() as playwright,
        await launch(playwright.chromium, chromium, headless=False) as browser,
    ):
        print("Log in, then close the window.", flush=True)
        write_login(path, await watch_login(browser, site), site)
