"""Refusing an `--output` that would replace an input or a part of the project."""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path, PureWindowsPath
from typing import Any

from coscout.errors import CoscoutError

WRITTEN = ("output", "scores_output")  # the parameters that name a file to write


def protecting_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Check a command's `output` before it runs. It may replace an earlier result, but no input."""

    @wraps(command)
    def checked(**given: Any) -> None:
        for name in WRITTEN:
            _check_output(given, name)
        command(**given)

    return checked


def _check_output(given: Mapping[str, Any], written: str) -> None:
    output = Path(given.get(written) or ".")
    if not output.is_file():
        return
    others = [value for name, value in given.items() if name != written]
    named = [each for value in others if isinstance(value, list | tuple) for each in value] + others
    paths = [each for each in named if isinstance(each, str | Path) and os.path.isfile(each)]  # noqa: PTH113 (it takes texts too long for a path)
    if any(output.samefile(path) for path in paths):
        raise CoscoutError(f"{output} is read by this command. Name another file to write.")
    if "project" in given:
        _check_project(output, Path(given["project"]))


def _check_project(output: Path, project: Path) -> None:
    from coscout.project.manifest import MANIFEST, PARTS, Manifest

    stored = (f.name == PARTS and f.with_name(MANIFEST).exists() for f in output.resolve().parents)
    if _is_called(output, MANIFEST) or any(stored):
        raise CoscoutError(f"{output} is part of a project. Name another file to write.")
    sources = Manifest.read(project).sources.values()
    names = {part for source in sources for part in PureWindowsPath(source.name).parts}  # / or \
    if any(_is_called(output, name) for name in names):
        raise CoscoutError(f"The project was built from {output.name}. Name another file to write.")


def _is_called(file: Path, name: str) -> bool:
    """Windows and macOS know one file by several spellings, such as in another letter case."""
    other = file.parent / name
    return os.path.isfile(other) and file.samefile(other)  # noqa: PTH113
