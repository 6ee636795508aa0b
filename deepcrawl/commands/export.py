"""deepcrawl export: write the records of a stored run, with no new crawl."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import orjson
from sqlalchemy import Connection

from deepcrawl.arguments import listed
from deepcrawl.commands.options import add_store_options, folder_of, store_of
from deepcrawl.commands.streams import drop_output
from deepcrawl.corrections.columns import renamed
from deepcrawl.corrections.pins import Pins, load_pins
from deepcrawl.errors import InputError, suggestion
from deepcrawl.feeds.tables.table import FORMATS, Table, check_format, files_beside, write_table
from deepcrawl.files import is_stream, replacing
from deepcrawl.store.database import reading
from deepcrawl.store.history import History
from deepcrawl.store.reading import (
    StoredRun,
    column_pins,
    run_numbered,
    stored_records,
    stored_runs,
)
from deepcrawl.store.traces import traces
from deepcrawl.wording import counted

_FORMATS = ("jsonl", *FORMATS)
_WHAT = {"history": "the history", "queries": "the queries", "reparse": "the records, read again,"}
_ALIASES = {"jl": "jsonl", "jsonlines": "jsonl", "ndjson": "jsonl"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-O",
        "--output",
        type=Path,
        metavar="FILE",
        help="the file to write; default: standard output",
    )
    add("--format", help=f"{', '.join(_FORMATS)}; default: by the file's ending, or jsonl")
    add("--run", type=int, metavar="N", help="default: the latest run that has records")
    add("--all", action="store_true", help="that run of every job, as workers make one a site")
    add("--history", action="store_true", help="every version of each record of the run's job")
    add("--queries", action="store_true", help="a row for each query, with what became of it")
    add("--reparse", action="store_true", help="extract the records again, from the run's archive")
    add("--recipe", metavar="FILE", help="for --reparse; default: the run's own, as it is now")
    add("--list", action="store_true", help="list the stored runs, and write no records")
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    output = None if args.output in (None, Path("-")) else args.output
    name = _format(args.format, output)
    if args.history + args.queries + args.reparse > 1:
        raise InputError("Only one of --history, --queries and --reparse can be given.")
    if args.recipe and not args.reparse:
        raise InputError("--recipe goes with --reparse.")
    with reading(store_of(args)) as store:
        runs = stored_runs(store)
        if args.list:
            print(*map(_described, runs), sep="\n")
            return 0
        chosen = _chosen(runs, args.run, args.all, fruitless_too=args.queries or args.reparse)
        records = chain.from_iterable(_records(store, each, args) for each in chosen)
        try:
            _write(records, name, output)
        except BrokenPipeError:
            drop_output()
            return 0
        except OSError as error:
            raise InputError(
                f"{output or 'The export'} cannot be written: {error.strerror}."
            ) from None
    place = f" to {output}" if output else ""
    for each in chosen:
        unfinished = "" if each.state == "finished" else f", which is not finished ({each.state})"
        what = next((said for flag, said in _WHAT.items() if getattr(args, flag)), _count(each))
        print(f"Wrote {what}{place} from run {each.id}{unfinished}.", file=sys.stderr)
    return 0


def _records(
    store: Connection, stored: StoredRun, args: argparse.Namespace
) -> Iterator[dict[str, Any]]:
    if args.history:
        pins = column_pins(store, stored.id)
        store.rollback()  # the history is brought up to date, which writes
        versions = History(store, stored.job).records()
        return (renamed(v, pins.get(v["_source"]["form"], {})) for v in versions)
    if args.reparse:
        from deepcrawl.archive.reparse import reparsed

        recipe = args.recipe or stored.arguments.get("recipe")
        pins_now = load_pins(recipe) if recipe else Pins()
        key = listed(stored.arguments.get("key", ""))
        return reparsed(store, stored.id, folder_of(args), pins_now, key)
    return (traces if args.queries else stored_records)(store, stored.id)


def _format(given: str | None, output: Path | None) -> str:
    name = (given or (output.suffix[1:] if output else "jsonl")).lower()
    name = _ALIASES.get(name, name)
    if name not in _FORMATS:
        said = (
            f"Unknown format '{name}'.{suggestion(name, _FORMATS)}"
            if name
            else f"{output} has no ending."
        )
        raise InputError(f"{said} --format takes {', '.join(_FORMATS)}.")
    if output is None and name in ("xlsx", "parquet") and sys.stdout.isatty():
        raise InputError(f"The format {name} is not text. Name a file with -O.")
    check_format(name)
    return name


def _chosen(
    runs: list[StoredRun], wanted: int | None, every_job: bool, *, fruitless_too: bool
) -> list[StoredRun]:
    if every_job and wanted is not None:
        raise InputError("--all and --run cannot go together.")
    if wanted is not None:
        return [run_numbered(runs, wanted)]
    if not (usable := [stored for stored in runs if stored.records or fruitless_too]):
        raise InputError("No run in the store has records.")
    return list({stored.job: stored for stored in usable}.values()) if every_job else usable[-1:]


def _count(stored: StoredRun) -> str:
    return counted(stored.records, "record")


def _described(stored: StoredRun) -> str:
    arguments = " ".join(f"{key}={value}" for key, value in stored.arguments.items())
    facts = f"{stored.id:>4}  {stored.started}  {stored.state:<11} {_count(stored):>17}"
    return f"{facts}  {stored.spider} {arguments}"


@contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with output.open("wb") if is_stream(output) else replacing(output) as file:
            yield file


def _write(records: Iterable[dict[str, Any]], name: str, output: Path | None) -> None:
    if name == "jsonl":
        with _opened(output) as file:
            file.writelines(orjson.dumps(r, option=orjson.OPT_APPEND_NEWLINE) for r in records)
        return
    is_file = output is not None and not is_stream(output)
    with Table(lists_apart=is_file or name == "xlsx") as table, _opened(output) as file:
        for record in records:
            table.add(record)
        write_table(table, name, file)
        for path, child in files_beside(table, name, output) if output else ():
            with _opened(path) as beside:
                write_table(child, name, beside)
