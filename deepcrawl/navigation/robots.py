"""What a robots.txt allows, by RFC 9309."""

from protego import Protego

from deepcrawl.errors import RefusedError
from deepcrawl.navigation.urls import without_secrets

_MAX_SIZE = 500 * 1024


class Robots:
    def __init__(self, agent: str, status: int, text: str) -> None:
        self._agent = agent
        self._status = status
        self._rules = Protego.parse(text[:_MAX_SIZE].lstrip("\ufeff") if status == 200 else "")

    @property
    def delay(self) -> float:
        return float(self._rules.crawl_delay(self._agent) or 0)

    def check(self, url: str) -> None:
        if self._status >= 500 or self._status == 429:
            raise RefusedError(
                f"its robots.txt answers with status {self._status}, which closes the site for now"
            )
        if not self._rules.can_fetch(url, self._agent):
            raise RefusedError(f"robots.txt forbids {without_secrets(url)}")
