"""deepcrawl wrapper: what the `forms` spider learned about a form, as an OXPath wrapper."""

import argparse
import json
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from deepcrawl.commands.learning import learn
from deepcrawl.commands.options import add_store_options, store_of
from deepcrawl.errors import DeepcrawlError, InputError
from deepcrawl.files import check_writable
from deepcrawl.navigation.site import Site
from deepcrawl.oxpath.authoring.generation import Generator
from deepcrawl.oxpath.authoring.learned import learned_from
from deepcrawl.store.lessons import Lesson, lesson_about
from deepcrawl.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="the site, or the page of its form")
    parser.add_argument("--form", default="", metavar="ID", help="which form, if it has several")
    parser.add_argument(
        "--values",
        type=Path,
        metavar="FILE.jsonl",
        help="write the spider's queries, for -a values=",
    )
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.values:
        if args.values.suffix.lower() != ".jsonl":
            raise DeepcrawlError(
                f"--values writes JSON lines, so {args.values} must end in .jsonl."
            )
        check_writable(args.values, "values file")
    lesson = _lesson(args)
    learned = learned_from(store_of(args), lesson)
    with TemporaryDirectory() as scratch:  # example pages are no run of the user's
        generated = Generator(learned, {"DEEPCRAWL_DIR": scratch}).generate()
    print(generated.text, end="")
    if args.values:
        lines = (f"{json.dumps(row, ensure_ascii=False)}\n" for row in generated.rows)
        args.values.parent.mkdir(parents=True, exist_ok=True)
        args.values.write_text("".join(lines), encoding="utf-8")
    _say(f"Form {learned.recipe.id}, checked on {counted(generated.checked, 'record')}.")
    for doubt in generated.doubts:
        _say(f"Check by hand: {doubt}.")
    if lesson.other_forms:
        _say(f"--form takes the site's other forms: {', '.join(lesson.other_forms)}.")
    pairs = {"wrapper": "FILE", **learned.access}
    pairs |= {"values": str(args.values)} if args.values else generated.rows[0]
    flags = " ".join(f"-a {shlex.quote(f'{name}={value}')}" for name, value in pairs.items())
    _say(f"Save it, then: deepcrawl crawl oxpath {flags} -O out.jsonl")
    return 0


def _lesson(args: argparse.Namespace) -> Lesson:
    site, store = Site.parse(args.url), store_of(args)
    lesson = lesson_about(store, site, args.form)
    if lesson is None and args.form and (other := lesson_about(store, site)):
        ids = ", ".join(sorted([other.form, *other.other_forms]))
        raise InputError(f"{site.name} has no form {args.form}. Its forms are {ids}.")
    if lesson := lesson or learn(args, {}):
        return lesson
    raise DeepcrawlError(f"No form of {site.name} gave records, so there is no wrapper to write.")


def _say(text: str) -> None:
    print(text, file=sys.stderr)
