import pytest

from deepcrawl.cli import main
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


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Runs a command in this process, which spares a start-up, and gives its exit status."""

    def run(*words):
        monkeypatch.setattr("sys.argv", ["deepcrawl", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    monkeypatch.chdir(tmp_path)
    return run
