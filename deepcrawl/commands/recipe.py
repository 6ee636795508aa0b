"""deepcrawl recipe: what was learned about a site's form, as a file in which to correct it."""

import argparse
import subprocess
import sys
from pathlib import Path

from deepcrawl.commands.options import add_pairs, add_store_options, store_of
from deepcrawl.corrections.draft import draft
from deepcrawl.domains.profile import bundled_profiles, load_profile
from deepcrawl.errors import InputError
from deepcrawl.files import check_writable
from deepcrawl.navigation.site import Site
from deepcrawl.oxpath.process import crawl_command
from deepcrawl.store.database import reading
from deepcrawl.store.lessons import Lesson, lesson_about
from deepcrawl.store.location import Location

_BUDGET = {"max_requests": 150, "max_records": 500}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="the site, or the page of its form")
    add("-o", "--output", type=Path, metavar="FILE", help="a new file; default: standard output")
    add("--form", default="", metavar="ID", help="which form, if the site has several")
    add_pairs(
        parser, "-a", "for the short crawl that comes first if the store does not know the site"
    )
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.output:
        check_writable(args.output, "recipe")
        if args.output.exists():
            raise InputError(f"{args.output} exists already, and may hold your pins.")
    site = Site.parse(args.url)
    lesson = _known(store_of(args), site, args.form) or _learn(args, site)
    domain = lesson.arguments.get("domain")
    named = (
        profile for profile in bundled_profiles() if profile.name == lesson.learned.get("profile")
    )
    profile = load_profile(domain) if domain else next(named, None)
    text = draft(str(site), lesson.learned, lesson.rows, profile)
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(text, encoding="utf-8")
        print(f"Wrote {args.output}. -a recipe={args.output} obeys its pins.", file=sys.stderr)
    else:
        print(text, end="")
    if lesson.other_forms:
        print(
            f"--form takes the site's other forms: {', '.join(lesson.other_forms)}.",
            file=sys.stderr,
        )
    return 0


def _known(store: Location, site: Site, form: str) -> Lesson | None:
    try:
        with reading(store) as connection:
            return lesson_about(connection, site, form)
    except InputError:  # there is no store yet
        return None


def _learn(args: argparse.Namespace, site: Site) -> Lesson:
    print(
        f"The store knows no such form of {site.name}, so a short crawl comes first.",
        file=sys.stderr,
    )
    arguments = _BUDGET | dict(args.arguments) | {"url": args.url}
    given = vars(args) | dict(args.settings)
    settings = {
        f"DEEPCRAWL_{name.upper()}": given[name] for name in ("dir", "database") if given[name]
    }
    command = crawl_command(
        "forms", arguments | ({"form": args.form} if args.form else {}), settings
    )
    subprocess.run(command, stdout=sys.stderr, check=False)
    if lesson := _known(store_of(args), site, args.form):
        return lesson
    raise InputError(
        f"No form of {site.name} gave records, so nothing was learned. A recipe can also be "
        'written by hand, starting with: records = "CSS or XPath".'
    )
