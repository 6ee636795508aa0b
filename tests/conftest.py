SLOWEST = ("unattended", "scripted", "crawl", "details", "oxpath", "operations")


def pytest_collection_modifyitems(items):
    """The slowest folders first, so that no worker is left alone with one at the end."""
    rank = {folder: place for place, folder in enumerate(SLOWEST)}
    items.sort(key=lambda item: rank.get(item.path.parent.name, len(rank)))
