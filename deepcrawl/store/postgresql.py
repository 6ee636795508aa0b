"""What is particular to a store in PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from importlib.util import find_spec
from typing import Any

from sqlalchemy import BigInteger, Connection, Engine, create_engine, event, func, literal, select

from deepcrawl.errors import StoreError
from deepcrawl.store.location import Server

# The server lets go of a vanished machine's locks after a minute; its default is two hours.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}


@contextmanager
def opening(server: Server) -> Iterator[Connection]:
    """A transaction, beside which no other process makes or migrates the store."""
    if not find_spec("psycopg"):
        raise StoreError("A store in PostgreSQL needs the extra: pip install '.[workers]'")
    defaults = {"connect_timeout": 20, "client_encoding": "utf8", **_KEEPALIVES}
    options = {name: value for name, value in defaults.items() if name not in server.url.query}
    engine = create_engine(server.url, paramstyle="format", connect_args=options)
    event.listen(engine, "connect", _tune)
    try:
        with engine.connect() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_key("store"))))
            yield connection
    finally:
        engine.dispose()  # so that no socket is shared with a process that is forked next


@contextmanager
def try_lock(engine: Engine, name: str) -> Iterator[bool]:
    with engine.connect() as connection:
        try:
            held = connection.scalar(select(func.pg_try_advisory_lock(_key(name))))
            connection.commit()
            yield bool(held)
        finally:
            connection.invalidate()  # the lock ends with the session, which a pool would keep


def _key(name: str) -> Any:
    digest = blake2b(f"deepcrawl {name}".encode(), digest_size=8).digest()
    return literal(int.from_bytes(digest, signed=True), BigInteger)


def _tune(connection: Any, _: object) -> None:
    from psycopg.types.string import StrDumperUnknown

    class WithoutNul(StrDumperUnknown):
        """A site's message may hold the one character that a text column cannot."""

        def dump(self, obj: str) -> Any:
            return super().dump(obj.replace("\0", "\ufffd"))

    connection.adapters.register_dumper(str, WithoutNul)
    for name, value in _KEEPALIVES.items():
        connection.execute(f"SET tcp_{name} = {value}")
    connection.commit()
