"""The `oxpath` spider's arguments, checked."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from deepcrawl.arguments import Arguments
from deepcrawl.errors import InputError, suggestion
from deepcrawl.lexicon import fold
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.oxpath.browsing.navigator import Browser
from deepcrawl.oxpath.files import Row, read_rows
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.binding import is_file, only_fills
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.oxpath.wrapper import Wrapper

logger = logging.getLogger(__name__)

OPTIONS = (
    *("wrapper", "expr", "values", "browser", "allow", "ca", "login"),
    *("summary", "require", "max_records"),
)
_SECRET = re.compile(r"pass(?:w|$| )|pwd|secret|token|api ?key|\bpin\b")


@dataclass(frozen=True, slots=True)
class WrapperJob:
    wrapper: Wrapper
    rows: list[Row]  # each has every variable
    sites: tuple[Site, ...]  # that the first row opens
    allowed: tuple[str, ...]
    browser: Browser
    ca: str | None
    login: str | None
    summary: Path | None
    require_complete: bool
    max_records: int | None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> WrapperJob:
        wrapper = _wrapper(given)
        # A wrapper's own $login is a variable, not the option of that name.
        shared = {n: v for n, v in given.items() if n in wrapper.variables and n not in OPTIONS[:3]}
        _check_names((name for name in given if name not in shared), wrapper)
        options = Arguments({name: value for name, value in given.items() if name not in shared})
        table = read_rows(options["values"]) if "values" in options else [{}]
        rows = list(_completed(table, shared, wrapper, "values" in options))
        allowed = options.hosts("allow")
        return cls(
            wrapper=wrapper,
            rows=rows,
            sites=_sites(wrapper, rows[0], allowed),
            allowed=allowed,
            browser=options.read("browser", Browser, "auto, always or never") or Browser.AUTO,
            ca=options.get("ca"),
            login=options.get("login"),
            summary=options.path("summary"),
            require_complete=options.says("require", "complete"),
            max_records=options.whole("max_records"),
        )

    @property
    def wrapper_id(self) -> str:
        return blake2b(self.wrapper.source.text.encode(), digest_size=4).hexdigest()

    @property
    def id(self) -> str:
        described = repr((self.wrapper.source.text, [public(row) for row in self.rows]))
        return blake2b(described.encode(), digest_size=8).hexdigest()


def public(row: Row) -> dict[str, str]:
    """The values as they may be stored and exported."""
    kept = ((name, str(value)) for name, value in row.items() if not _SECRET.search(fold(name)))
    return {name: without_secrets(text) if "://" in text else text for name, text in kept if text}


def _wrapper(given: Mapping[str, Any]) -> Wrapper:
    if ("wrapper" in given) == ("expr" in given):
        raise InputError("Give either -a wrapper=FILE or -a expr=EXPRESSION.")
    if "expr" in given:
        return Wrapper(str(given["expr"]))
    wrapper = given["wrapper"]
    return wrapper if isinstance(wrapper, Wrapper) else Wrapper.read(wrapper)


def _check_names(names: Iterable[str], wrapper: Wrapper) -> None:
    for name in names:
        if name not in OPTIONS:
            hint = suggestion(name, (*wrapper.variables, *OPTIONS))
            raise InputError(f"The wrapper has no variable '{name}'.{hint}")


def _completed(table: list[Row], shared: Row, wrapper: Wrapper, has_file: bool) -> Iterator[Row]:
    """The column 'Flying from' binds $flying_from. A cell that a row lacks is empty."""
    by_words = {fold(variable): variable for variable in wrapper.variables}
    columns = dict.fromkeys(name for row in table for name in row)
    names = {c: c if c in wrapper.variables else by_words.get(fold(c), c) for c in columns}
    # A field may be one that no row sets, unless its column could be there under a wrong name.
    is_sparse = has_file and set(names.values()) <= set(wrapper.variables)
    for variable in wrapper.variables:
        if variable in shared or variable in names.values():
            continue
        if not (is_sparse and only_fills(wrapper.tree, variable)):
            how = "Name a column so, or add" if has_file else "Add"
            raise InputError(f"The variable '{variable}' has no value. {how} -a {variable}=VALUE")
        logger.warning("No row has a value for $%s, so its field is left as it is.", variable)
    blank: Row = dict.fromkeys(wrapper.variables, "")
    for row in table:
        own = {names[column]: value for column, value in row.items()}
        yield blank | shared | {n: v for n, v in own.items() if v != "" or n not in shared}


def _sites(wrapper: Wrapper, row: Row, allowed: tuple[str, ...]) -> tuple[Site, ...]:
    docs = [node for node in tree.descendants(wrapper.bound(row)) if isinstance(node, tree.Doc)]
    with wrapper.source.pointing():
        if not docs:
            raise WrapperError('no page is opened; start with doc("ADDRESS")', 0)
    urls = (doc.url.text for doc in docs if isinstance(doc.url, tree.Literal))
    # The sites come first: the first one is what -a login= and -a ca= are for.
    ordered = sorted(urls, key=is_file)
    return tuple(
        Site(url, "files") if is_file(url) else Site.parse(url, allowed) for url in ordered
    )
