"""The queue of sites: Celery on Redis."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deepcrawl.errors import DeepcrawlError, InputError

if TYPE_CHECKING:
    from celery import Celery

TASK = "deepcrawl.crawl_site"
DEFAULT_TAKEOVER = 60
_VARIABLE = "DEEPCRAWL_QUEUE"
_PREFIX = "deepcrawl:"  # or our short visibility timeout would apply to other programs' tasks
_WEEK = 7 * 24 * 3600


def add_queue_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue",
        default=os.environ.get(_VARIABLE),
        metavar="URL",
        help=f"redis://:PASSWORD@HOST:PORT/0; default: ${_VARIABLE}",
    )


@contextmanager
def opened_queue(address: str | None, takeover: float = DEFAULT_TAKEOVER) -> Iterator[Celery]:
    """A site that a worker has held for `takeover` seconds is offered again, in case it died."""
    if not all(map(find_spec, ("celery", "redis"))):
        raise DeepcrawlError("Workers need the extra: pip install '.[workers]'")
    from celery import Celery
    from kombu.exceptions import OperationalError
    from redis import RedisError

    place = _place(address)
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # another program's, which would win over our own settings
    app = Celery("deepcrawl", broker=address, backend=address)
    app.conf.update(
        task_default_queue="sites",
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        worker_max_tasks_per_child=1,  # Twisted runs once a process
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": _PREFIX,
            "visibility_timeout": takeover,
            "unacked_restore_interval": takeover / 4,
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": 30,
        },
        result_backend_transport_options={"global_keyprefix": _PREFIX},
        result_expires=_WEEK,
    )
    try:
        app.backend.client.ping()
        yield app
    except (RedisError, OperationalError) as error:
        raise DeepcrawlError(f"The queue at {place} cannot be used: {error}") from None


def _place(address: str | None) -> str:
    """The address without its password."""
    if not address:
        raise InputError(f"Name the queue with --queue redis://HOST:PORT, or in ${_VARIABLE}.")
    try:
        parts = urlsplit(address)
        whole = "@" not in parts.path + parts.query + parts.fragment and parts.port != 0
        if parts.scheme in ("redis", "rediss") and parts.hostname and whole:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass  # its message could quote the password
    raise InputError(
        "The queue's address is not redis://:PASSWORD@HOST:PORT/0. "
        "In a password, write / as %2F, ? as %3F and # as %23."
    )
