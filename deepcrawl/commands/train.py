"""deepcrawl train: fit the models of form understanding to labelled pages."""

import argparse
import asyncio
from pathlib import Path

from deepcrawl.errors import InputError
from deepcrawl.training.corpus import read_corpus
from deepcrawl.training.fitting import train
from deepcrawl.training.measures import cross_validation, measure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="pages/, trees.jsonl, kinds.jsonl")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the models to write")
    add("--folds", type=int, default=0, metavar="N", help="also cross-validate, by site")
    add("--baum-welch", type=int, default=0, metavar="N", help="rounds on forms that have no tree")
    add("--chromium", metavar="PATH", help="the browser to render with")


def run(args: argparse.Namespace) -> int:
    if args.folds == 1 or min(args.folds, args.baum_welch) < 0:
        raise InputError("--folds takes 2 or more, and --baum-welch 0 or more.")
    if args.output.is_dir() or not args.output.parent.is_dir():
        raise InputError(f"{args.output} is not a file in a folder that exists.")
    corpus = asyncio.run(read_corpus(args.folders, args.chromium))
    if args.folds > (sites := len(corpus.sites())):
        raise InputError(f"{args.folds} folds need as many sites, and the pages are of {sites}.")
    print(f"{len(corpus.trees)} trees and {len(corpus.kinds)} kinds, of {sites} sites", flush=True)
    models = train(corpus, baum_welch=args.baum_welch)
    try:
        args.output.write_text(models.to_json(), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{args.output} cannot be written: {error.strerror}.") from None
    columns = {"fitted": measure([(corpus, models)])}
    if args.folds:
        trials = cross_validation(corpus, args.folds, baum_welch=args.baum_welch)
        columns["cross-validated"] = measure(trials)
    print(" " * 30 + "".join(f"{title:>17}" for title in columns))
    for name in columns["fitted"]:
        print(f"{name:<30}" + "".join(f"{each[name]:>17.3f}" for each in columns.values()))
    print(f"To use these models, set the environment variable DEEPCRAWL_MODELS={args.output}")
    return 0
