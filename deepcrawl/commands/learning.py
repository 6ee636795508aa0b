"""The short crawl with which `recipe` and `wrapper` get to know a form that the store does not."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

from deepcrawl.commands.options import folder_of, store_of
from deepcrawl.navigation.site import Site
from deepcrawl.store.lessons import Lesson, lesson_about
from deepcrawl.store.location import DATABASE
from deepcrawl.subcrawl import start_crawl

_BUDGET = {"max_requests": 150}


def learn(args: argparse.Namespace, arguments: Mapping[str, object]) -> Lesson | None:
    site, store = Site.parse(args.url), store_of(args)
    said = f"The store knows no such form of {site.name}, so a short crawl comes first."
    print(said, file=sys.stderr)
    where = {"url": args.url} | ({"form": args.form} if args.form else {})
    settings = {"DEEPCRAWL_DIR": str(folder_of(args))}
    if not isinstance(store, Path):
        settings[DATABASE] = store.url.render_as_string(hide_password=False)
    start_crawl("forms", {**_BUDGET, **arguments, **where}, settings, stdout=sys.stderr).wait()
    return lesson_about(store, site, args.form)
