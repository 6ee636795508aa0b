import pytest

from benchmarks.simulation.site import TODAY, Crawl
from deepcrawl.domains.profile import load_profile
from deepcrawl.probing.scope import Scope


@pytest.fixture
def harvest():
    """Runs a planner against a simulated site. Keywords other than the named ones make the scope."""

    def run(site, domain=None, page_text="", most_requests=20_000, **scope):
        profile = load_profile(domain) if domain else None
        crawl = Crawl(site, Scope(TODAY, **scope), profile, page_text, most_requests)
        crawl.verdict = crawl.run()
        return crawl

    return run
