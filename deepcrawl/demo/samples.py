"""The bundled sites, and starting them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date

from deepcrawl.demo.assize import Assize
from deepcrawl.demo.fjord import Fjord
from deepcrawl.demo.ironwood import Ironwood
from deepcrawl.demo.larkfield import Larkfield
from deepcrawl.demo.meridian import Meridian
from deepcrawl.demo.rollbook import Rollbook
from deepcrawl.demo.sample import Sample
from deepcrawl.demo.server import serving
from deepcrawl.demo.skylark import Skylark
from deepcrawl.demo.zephyr import Zephyr
from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site

SAMPLES: tuple[type[Sample], ...] = (
    Fjord,
    Zephyr,
    Meridian,
    Skylark,
    Ironwood,
    Larkfield,
    Rollbook,
    Assize,
)


@contextmanager
def serving_samples(domain: str | None, first_port: int = 0) -> Iterator[dict[Site, Sample]]:
    """The samples of one domain, or all. Each is named for itself, whatever its port."""
    chosen = [sample(date.today()) for sample in SAMPLES if domain in (None, sample.domain)]
    if not chosen:
        raise InputError(f"No sample site is about '{domain}'. Name a site with -a url=URL.")
    with ExitStack() as servers:
        sites = {}
        for number, sample in enumerate(chosen):
            port = first_port and first_port + number
            try:
                url = servers.enter_context(serving(sample, port))
            except (OSError, OverflowError) as error:
                raise InputError(f"Port {port} cannot be used: {error}.") from None
            sites[Site(url, f"sample {sample.name}")] = sample
        yield sites
