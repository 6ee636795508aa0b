"""deepcrawl check: parse wrappers, fetching nothing."""

import argparse
import sys

from deepcrawl.errors import InputError
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.language import tree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a wrapper; - reads the input")
    parser.add_argument("--print", action="store_true", help="print each in the usual layout")


def run(args: argparse.Namespace) -> int:
    failed = False
    for name in args.files:
        try:
            wrapper = Wrapper(sys.stdin.read(), "the input") if name == "-" else Wrapper.read(name)
        except InputError as error:
            print(error, file=sys.stderr)
            failed = True
        else:
            print(wrapper if args.print else _described(wrapper))
    return int(failed)


def _described(wrapper: Wrapper) -> str:
    nodes = tree.descendants(wrapper.tree)
    markers = dict.fromkeys(node.name for node in nodes if isinstance(node, tree.Marker))
    lists = {"Variables": wrapper.variables, "Markers": markers}
    said = "".join(f" {kind}: {', '.join(names)}." for kind, names in lists.items() if names)
    return f"{wrapper.source.name} is valid.{said}"
