"""Writing files for the user."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from deepcrawl.errors import InputError


def check_writable(path: Path, what: str) -> None:
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise InputError(f"The {what} {path} is a folder.")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"The {what} {path} cannot be written: {folder} is no writable folder.")


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or anything else that a file must not replace."""
    return path.exists() and not path.is_file()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once it is whole."""
    target = path.resolve()  # a link keeps pointing at its file
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        publish(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def publish(partial: Path, target: Path) -> None:
    """Both must be closed, or Windows refuses."""
    if target.exists():
        shutil.copymode(target, partial)
    partial.replace(target)
