"""The settings and components of our spiders, merged with a project's."""

from typing import Any

from scrapy.core.downloader.handlers._base_http import _auto_connection_limit
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from deepcrawl import USER_AGENT
from deepcrawl.settings import FEED_EXPORTERS

# Only the command line overrides these.
_SAFETY: dict[str, Any] = {
    "ROBOTSTXT_OBEY": True,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "COOKIES_DEBUG": False,
}
# A project's own value wins over these.
_DEFAULTS: dict[str, Any] = {
    "USER_AGENT": USER_AGENT,
    # Each host has its own limit and pace. Above the limit on connections, Scrapy warns.
    "CONCURRENT_REQUESTS": min(_auto_connection_limit() or 1024, 1024),
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "CONCURRENT_ITEMS": 1,  # a page is exported before the next is read
    "ITEM_PROCESSOR": "deepcrawl.pipelines.pages.PagePipelines",
    "RESPONSE_MAX_ACTIVE_SIZE": 128 * 2**20,
    "DOWNLOAD_MAXSIZE": 64 * 2**20,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_TIMEOUT": 90,
    "RETRY_TIMES": 40,  # the host policy ends them sooner
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    "URLLENGTH_LIMIT": 0,
    "FEED_MODE": "append",
    "FEED_EXPORT_ENCODING": "utf-8",
    "LOGSTATS_INTERVAL": 0,
    "LOG_VERSIONS": [],
    "PLAYWRIGHT_BROWSER_PROVIDER": "deepcrawl.navigation.handlers.PooledBrowser",
    "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
    "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 90_000,
    "PLAYWRIGHT_DOWNLOAD_TIMEOUT": 3_000,
}
_COMPONENTS: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "deepcrawl.middlewares.tickets.TicketMiddleware": 1,
        "deepcrawl.middlewares.schema.SchemaMiddleware": 10,
        "deepcrawl.middlewares.sessions.SessionsMiddleware": 650,
        "deepcrawl.middlewares.politeness.PolitenessMiddleware": 950,
        "deepcrawl.middlewares.render.RenderMiddleware": 960,
        # The host policy does their work, for the browser too.
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    },
    "ITEM_PIPELINES": {
        "deepcrawl.pipelines.types.TypesPipeline": 10,
        "deepcrawl.pipelines.emit.EmitPipeline": 990,
    },
    "DOWNLOAD_HANDLERS_BY_NAME": {
        "deepcrawl_browser": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
    },
    "DOWNLOAD_HANDLERS": dict.fromkeys(("file", "data", "ftp", "ftps", "s3")),
    "FEED_STORAGES": dict.fromkeys(("", "file"), "deepcrawl.feeds.storage.PublishedFile"),
    "FEED_EXPORTERS": FEED_EXPORTERS,
}
_CONSOLES = {
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
}
_CHATTY = ("scrapy", "scrapy-playwright", "asyncio")
_OURS = SETTINGS_PRIORITIES["addon"]


def apply_defaults(settings: BaseSettings) -> None:
    quiet = not is_set(settings, "LOG_LEVEL")
    settings.setdict(_SAFETY, "spider")
    settings.setdict(_DEFAULTS, _OURS)
    for name, ours in _COMPONENTS.items():
        merge(settings, name, ours)
    # Scrapy imports a console, with its web server, only to find that it is off.
    off = {console for switch, console in _CONSOLES.items() if not settings.getbool(switch)}
    usual = settings.getdict("EXTENSIONS_BASE")
    settings.set("EXTENSIONS_BASE", {k: v for k, v in usual.items() if k not in off}, _OURS)
    if quiet:
        settings.set("LOG_LEVEL", "INFO", _OURS)
        settings.set("LOG_FORMAT", "%(asctime)s %(levelname)s %(message)s", _OURS)
        levels = {"deepcrawl": "INFO"} | dict.fromkeys(_CHATTY, "WARNING")
        levels |= {"scrapy.statscollectors": "INFO"} if is_set(settings, "STATS_DUMP") else {}
        merge(settings, "LOG_LEVELS", levels)


def is_set(settings: BaseSettings, name: str) -> bool:
    """Whether the user has given the setting a value."""
    return (settings.getpriority(name) or 0) > _OURS


def merge(settings: BaseSettings, name: str, ours: dict[str, Any]) -> None:
    """Add our entries to a dict setting. The user's own entries win."""
    # One above: Scrapy applies the project's settings once more after a spider's.
    settings.set(name, ours | settings.getdict(name), (settings.getpriority(name) or 0) + 1)
