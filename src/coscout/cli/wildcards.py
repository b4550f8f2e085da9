"""Wildcards in paths, which the shells of Windows leave to the program."""

import glob
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any


def expanding_paths(command: Callable[..., None]) -> Callable[..., None]:
    """Expand `*` and `?` where a command takes several paths. In a query they stay as typed."""

    @wraps(command)
    def expanded(**given: Any) -> None:
        command(**{name: _expand(value) for name, value in given.items()})

    return expanded


def _expand(value: object) -> object:
    if isinstance(value, list) and all(isinstance(each, Path) for each in value):
        return [match for path in value for match in _matches(path)]
    return value


def _matches(path: Path) -> list[Path]:
    """A path that exists or matches nothing stands for itself. Brackets are part of a name."""
    if {"*", "?"}.isdisjoint(str(path)) or path.exists():
        return [path]
    found = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207 (the pattern may be absolute)
    return sorted(map(Path, found)) or [path]
