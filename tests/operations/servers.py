"""Real Redis and PostgreSQL servers on loopback, and workers that use them."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import redis

from tests.crawling import BIN

PASSWORD = "n0t-f0r-l0gs"


def until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _serving(words, connect, refusal, **options):
    def answers():
        assert process.poll() is None, f"{words[0]} did not start"
        try:
            connect()
        except refusal:
            return False
        return True

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, words)), **quiet, **options) as process:
        try:
            until(answers)
            yield
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def redis_server():
    port = free_port()
    address = f"redis://:{PASSWORD}@127.0.0.1:{port}/0"
    words = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--requirepass", PASSWORD]
    with (
        TemporaryDirectory() as folder,
        redis.from_url(address) as client,
        _serving([*words, "--save", ""], client.ping, redis.ConnectionError, cwd=folder),
    ):
        yield address


@contextmanager
def postgresql_server():
    """Yields a function that makes an empty database, and gives its address."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs, port, numbers = Path(initdb).resolve().parent, free_port(), count()
    address = f"postgresql://crawler:{PASSWORD}@127.0.0.1:{port}"

    def new_database():
        name = f"store{next(numbers)}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    with TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL does not run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)
        setup = "-D data -U crawler --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        subprocess.run(
            [programs / "initdb", *setup.split()], check=True, stdout=subprocess.DEVNULL, **options
        )
        words = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        with _serving(words, new_database, psycopg.OperationalError, **options):
            yield new_database


def deepcrawl(folder, *words, env=None):
    return subprocess.run(
        [BIN / "deepcrawl", *map(str, words)],
        cwd=folder,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=280,
        check=False,
    )


@contextmanager
def started(folder, log, *words, env=None):
    """A command that goes on until it is stopped."""
    with (
        (folder / log).open("ab") as file,
        subprocess.Popen(
            [BIN / "deepcrawl", *map(str, words)],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdout=file,
            stderr=file,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()
