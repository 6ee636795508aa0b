"""deepcrawl recipe: what was learned about a site's form, as a file in which to correct it."""

import argparse
import sys
from pathlib import Path

from deepcrawl.commands.learning import learn
from deepcrawl.commands.options import add_pairs, add_store_options, store_of
from deepcrawl.corrections.draft import draft
from deepcrawl.domains.profile import bundled_profiles, load_profile
from deepcrawl.errors import InputError
from deepcrawl.files import check_writable
from deepcrawl.navigation.site import Site
from deepcrawl.store.lessons import lesson_about, sample_rows

_BUDGET = {"max_records": 500}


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
    site, store = Site.parse(args.url), store_of(args)
    lesson = lesson_about(store, site, args.form) or learn(args, _BUDGET | dict(args.arguments))
    if lesson is None:
        raise InputError(
            f"No form of {site.name} gave records, so nothing was learned. A recipe can also be "
            'written by hand, starting with: records = "CSS or XPath".'
        )
    domain = lesson.arguments.get("domain")
    named = (
        profile for profile in bundled_profiles() if profile.name == lesson.learned.get("profile")
    )
    profile = load_profile(domain) if domain else next(named, None)
    text = draft(str(site), lesson.learned, sample_rows(store, lesson), profile)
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
