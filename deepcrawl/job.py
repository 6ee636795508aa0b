"""The `forms` spider's arguments, checked and normalised."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from pathlib import Path
from typing import Any

from deepcrawl.arguments import Arguments, listed
from deepcrawl.corrections.overrides import Overrides
from deepcrawl.corrections.pins import Pins, load_pins
from deepcrawl.domains.profile import Profile, load_profile
from deepcrawl.errors import InputError, suggestion
from deepcrawl.navigation.site import Site
from deepcrawl.probing.scope import Scope
from deepcrawl.probing.wishes.files import load_wishes
from deepcrawl.seeds import read_seeds

ARGUMENTS = (
    *("url", "seeds", "domain", "allow", "ca", "form", "key", "summary", "require"),
    *("values", "days", "since", "until", "plan", "accept_terms", "login", "only", "fresh"),
    *("details", "files", "archive", "recipe"),
    *("max_requests", "max_records", "max_queries", "max_time"),
)
_NOT_OF_THE_JOB = frozenset({"summary", "require", "url", "seeds", "only", "fresh"})
_A_DATE = "a date such as 2024-03-31"
_MOST_DAYS = 100_000  # the calendar has ends
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    arguments: dict[str, str]  # normalised, and without credentials
    sites: tuple[Site, ...]  # none: the bundled ones
    profile: Profile | None
    scope: Scope
    forms: frozenset[str]  # the ids of the only forms to harvest
    key: tuple[str, ...]
    summary: Path | None
    require_complete: bool
    plan: bool
    only_changes: bool
    since_last: bool
    fresh: bool
    accept_terms: bool
    ca: str | None
    login: str | None
    details: bool
    files: frozenset[str]  # the endings of the documents to fetch
    archive: bool
    pins: Pins
    overrides: Overrides
    max_requests: int | None
    max_records: int | None
    max_seconds: float | None

    @classmethod
    def parse(
        cls, given: Mapping[str, Any], spider: str = "forms", overrides: Overrides | None = None
    ) -> Job:
        _check_names(given)
        arguments = Arguments(given)
        read, whole, flag = arguments.read, arguments.whole, arguments.flag
        today = date.today()
        profile = load_profile(arguments["domain"]) if "domain" in arguments else None
        pins = load_pins(arguments["recipe"]) if "recipe" in arguments else Pins()
        if pins.url and "url" not in arguments and "seeds" not in arguments:
            arguments["url"] = pins.url
        _check_one_site(arguments)
        sites = _sites(arguments, profile)
        if "recipe" in arguments:  # the same job, from whichever folder it is run
            arguments["recipe"] = str(Path(arguments["recipe"]).expanduser().resolve())
        since_last = arguments.get("since", "").lower() == "last"
        since = None if since_last else read("since", _day, f"'last' or {_A_DATE}")
        until = read("until", _day, _A_DATE)
        if since and until and since > until:
            raise InputError(f"-a since={since} is after -a until={until}.")
        if (days := whole("days")) and days > _MOST_DAYS:
            raise InputError(f"-a days={days} is over {_MOST_DAYS:,}.")
        wishes = load_wishes(arguments["values"], today) if "values" in arguments else None
        normal = {name: text for name, text in arguments.items() if name not in _NOT_OF_THE_JOB}
        normal |= {"sites": " ".join(sorted(map(str, sites)))}
        return cls(
            id=blake2b(repr((spider, sorted(normal.items()))).encode(), digest_size=8).hexdigest(),
            arguments=normal,
            sites=sites,
            profile=profile,
            scope=Scope(today, days, since, until, (), wishes, whole("max_queries")),
            forms=frozenset(listed(arguments.get("form", pins.form or "").lower())),
            key=tuple(map(pins.learned_name, listed(arguments.get("key", "")) or pins.key)),
            summary=arguments.path("summary"),
            require_complete=arguments.says("require", "complete"),
            plan=flag("plan"),
            only_changes=arguments.says("only", "changes"),
            since_last=since_last,
            fresh=flag("fresh"),
            accept_terms=flag("accept_terms"),
            ca=arguments.get("ca"),
            login=arguments.get("login"),
            details=flag("details"),
            files=read("files", _endings, "a list of endings such as pdf,docx") or frozenset(),
            archive=flag("archive"),
            pins=pins,
            overrides=overrides or Overrides(),
            max_requests=whole("max_requests"),
            max_records=whole("max_records"),
            max_seconds=read("max_time", _seconds, "a time such as 90s, 20m or 2h"),
        )


def _check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in ARGUMENTS:
            hint = suggestion(name, ARGUMENTS) or f" The arguments are {', '.join(ARGUMENTS)}."
            raise InputError(f"Unknown argument '{name}'.{hint}")


def _check_one_site(arguments: Mapping[str, str]) -> None:
    for name in ("ca", "login"):
        if name in arguments and ("url" not in arguments or "seeds" in arguments):
            raise InputError(f"-a {name}= is for one site, so it needs -a url= and no seeds.")


def _sites(arguments: Arguments, profile: Profile | None) -> tuple[Site, ...]:
    allowed = arguments.hosts("allow")
    sites = [Site.parse(arguments["url"], allowed)] if "url" in arguments else []
    if "seeds" in arguments:
        sites += read_seeds(arguments["seeds"], allowed)
    if not sites and profile:
        sites = [Site.parse(seed, allowed) for seed in profile.seeds]
    return tuple({site.url: site for site in sites}.values())


def _endings(text: str) -> frozenset[str]:
    endings = frozenset(part.lstrip("*.") for part in re.split(r"[,;\s]+", text.lower()) if part)
    plain = all(re.fullmatch(r"[a-z0-9]{1,5}", ending) for ending in endings)
    if not endings or not plain or endings & {"true", "false", "yes", "no", "all"}:
        raise ValueError(text)
    return endings


def _day(text: str) -> date:
    return date.fromisoformat(re.sub("[/.]", "-", text))


def _seconds(text: str) -> float:
    if (found := re.fullmatch(r"(\d+(?:\.\d+)?)\s*([smh]?)", text.lower())) is None:
        raise ValueError(text)
    return float(found[1]) * _UNITS[found[2]]
