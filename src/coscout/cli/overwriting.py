"""Refusing an `--output` that would destroy something that the user brought."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from coscout.errors import CoscoutError


def check_overwriting(given: Mapping[str, Any]) -> None:
    """`given` has a command's parameters. An earlier result may be replaced, but no input."""
    output = Path(given.get("output") or ".")
    if not output.is_file():
        return
    others = [value for name, value in given.items() if name != "output"]
    named = [each for value in others if isinstance(value, list | tuple) for each in value] + others
    paths = [each for each in named if isinstance(each, str | Path) and os.path.isfile(each)]  # noqa: PTH113 (it takes texts too long for a path)
    if any(output.samefile(path) for path in paths):
        raise CoscoutError(f"{output} is read by this command. Name another file to write.")
    if "project" in given:
        _check_project(output, Path(given["project"]))


def _check_project(output: Path, project: Path) -> None:
    from coscout.project.manifest import MANIFEST, PARTS, Manifest

    stored = (f.name == PARTS and f.with_name(MANIFEST).exists() for f in output.resolve().parents)
    if output.name == MANIFEST or any(stored):
        raise CoscoutError(f"{output} is part of a project. Name another file to write.")
    sources = Manifest.read(project).sources.values()
    if any(output.name in PurePosixPath(source.name).parts for source in sources):
        raise CoscoutError(f"The project was built from {output.name}. Name another file to write.")
