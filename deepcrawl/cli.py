"""The deepcrawl command: our own commands, and every Scrapy command from any folder."""

import argparse
import os
import sys
from importlib import import_module

from deepcrawl.commands.streams import use_utf8
from deepcrawl.errors import DeepcrawlError

# Listed here, not read from the modules, so that --help imports nothing heavy.
COMMANDS = {
    "check": "parse an OXPath wrapper, fetching nothing",
    "demo": "serve the bundled sample sites",
    "enqueue": "put sites on the workers' queue",
    "export": "write the records of a stored run as JSONL, CSV, XLSX or Parquet",
    "inspect": "show the forms, records and next link of pages, submitting nothing",
    "login": "log in to a site in a visible browser, and save the session for -a login=",
    "recipe": "write what was learned about a site's form, as a file in which to correct it",
    "record": "make an OXPath wrapper by working a site in a browser",
    "report": "write one HTML page about the stored runs",
    "schedule": "run the crawls of a TOML file at their times",
    "train": "fit the models that understand forms to your own labelled pages",
    "worker": "crawl sites from a queue into PostgreSQL, beside other workers",
    "wrapper": "print what the forms spider learned about a site as an OXPath wrapper",
}
_USAGE = """\
usage: deepcrawl COMMAND [options]

  crawl     get the records behind a site's search forms:
            deepcrawl crawl forms -a url=URL -O out.jsonl
{commands}

Every other Scrapy command works too. `deepcrawl COMMAND --help` lists a command's options."""


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "--help"
    if name in ("-h", "--help"):
        print(_USAGE.format(commands="\n".join(f"  {n:<9} {t}" for n, t in COMMANDS.items())))
    elif name in COMMANDS:
        sys.exit(_run_own(name, sys.argv[2:]))
    else:
        _run_scrapy()


def _run_own(name: str, argv: list[str]) -> int:
    use_utf8()
    command = import_module(f"deepcrawl.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"deepcrawl {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    try:
        status: int = command.run(parser.parse_args(argv))
    except DeepcrawlError as error:
        print(f"deepcrawl: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _run_scrapy() -> None:
    from scrapy.cmdline import execute

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "deepcrawl.settings")
    execute()
