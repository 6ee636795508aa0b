"""Places in JSON data."""

from collections.abc import Iterable, Iterator
from typing import Any

Pointer = tuple[str | int, ...]


def leaves(data: Any, at: Pointer = ()) -> Iterator[tuple[Pointer, Any]]:
    """Every scalar with its place. A list of scalars is one leaf."""
    if isinstance(data, dict) and data:
        for key, value in data.items():
            if type(value) is str:  # the commonest case, at half the cost
                yield (*at, key), value
            else:
                yield from leaves(value, (*at, key))
    elif isinstance(data, list) and any(isinstance(item, dict | list) for item in data):
        for index, item in enumerate(data):
            yield from leaves(item, (*at, index))
    else:
        yield at, data


def grown_from(found: Iterable[tuple[Pointer, Any]]) -> Any:
    """The data that has these leaves."""
    branches: dict[str | int, list[tuple[Pointer, Any]]] = {}
    leaf = None
    for pointer, value in found:
        if pointer:
            branches.setdefault(pointer[0], []).append((pointer[1:], value))
        else:
            leaf = value
    if not branches:
        return leaf
    if all(isinstance(key, int) for key in branches):
        return [grown_from(branches[index]) for index in sorted(branches)]
    return {key: grown_from(branch) for key, branch in branches.items()}


def at(data: Any, pointer: Pointer) -> Any:
    """What is at the place; None if there is no such place."""
    try:
        for step in pointer:
            if isinstance(data, str):
                return None
            data = data[step]
    except LookupError, TypeError:
        return None
    return data
