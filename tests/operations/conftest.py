import pytest

from deepcrawl.store.location import Server
from tests.operations.servers import postgresql_server


@pytest.fixture(scope="session")
def new_database():
    with postgresql_server() as make:
        yield make


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    """Where a new store of either kind can be made."""
    if request.param == "sqlite":
        return tmp_path / "state"
    return Server.parse(request.getfixturevalue("new_database")())
