"""Telling someone that a scheduled run went wrong."""

import json
import logging
import subprocess
import time
from base64 import b64encode
from dataclasses import asdict
from http.client import HTTPException
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from deepcrawl import USER_AGENT
from deepcrawl.scheduling.file import OnFailure
from deepcrawl.scheduling.journal import Outcome

logger = logging.getLogger(__name__)

_PATIENCE = 60  # seconds
_PAUSES = (0, 1, 10)  # before each try of a webhook


class _NoRedirects(HTTPRedirectHandler):
    """A redirected post would arrive as an empty GET, and pass for delivered."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def notify(how: OnFailure, outcome: Outcome) -> None:
    # Chat services show `text` and obey its markup, so it holds none of a site's words.
    what = "failed" if outcome.status else "needs a look"
    text = f"deepcrawl: {outcome.job} of {outcome.slot} {what}. Its log is {outcome.log}"
    notice = json.dumps({"text": text, **asdict(outcome)}).encode()
    if how.command:
        try:
            subprocess.run(how.command, input=notice + b"\n", timeout=_PATIENCE, check=True)
        except (OSError, subprocess.SubprocessError) as error:
            cause = str(error).replace(str(how.command), how.command[0])  # the rest may be secret
            logger.error("%s: the on_failure command failed: %s", outcome.job, cause)
    if how.webhook and (cause := _post(str(how.webhook), notice)):
        logger.error("%s: the webhook on %s failed: %s", outcome.job, how.webhook.host, cause)


def _post(url: str, notice: bytes) -> str:
    """Why it could not be delivered, or nothing."""
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    headers = {"Content-Type": "application/json", "User-Agent": USER_AGENT}
    if login:
        headers["Authorization"] = f"Basic {b64encode(unquote(login).encode()).decode()}"
    request = Request(parts._replace(netloc=host).geturl(), notice, headers)
    for pause in _PAUSES:
        time.sleep(pause)
        try:
            build_opener(_NoRedirects).open(request, timeout=_PATIENCE).close()
        except (OSError, HTTPException) as error:
            cause = str(error)
        else:
            return ""
    return cause
