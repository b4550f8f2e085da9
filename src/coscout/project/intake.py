"""Reading the files that are to be added to a project."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from coscout import progress
from coscout.errors import CoscoutError, Remedy
from coscout.project.manifest import StoredSource
from coscout.project.provenance import Provenance
from coscout.records import Source, read

_NAMED_REPEATS = 10


class BadFiles(CoscoutError):
    """Some of the files given to a build cannot be read. `faults` has the error of each."""

    def __init__(self, faults: Mapping[Path, CoscoutError]) -> None:
        errors = list(faults.values())
        super().__init__("\n".join(error.cause for error in errors), errors[0].remedy)
        self.faults = faults

    def advised(self, advice: Mapping[Remedy, str]) -> str:
        return "\n".join(error.advised(advice) for error in self.faults.values())


@dataclass(frozen=True)
class Incoming:
    source: Source
    provenance: Provenance


def read_incoming(
    inputs: Sequence[Path | Source], root: Path | None = None, *, background: bool = False
) -> list[Incoming]:
    """The sources among or in `inputs`, named relative to `root` if that is given."""
    paths = [each for each in inputs if isinstance(each, Path)]
    try:
        sources = read(paths) if paths else []
    except CoscoutError as error:
        faults = {paths[0]: error} if len(paths) == 1 else _faults(paths)
        if not faults:
            raise
        raise BadFiles(faults) from None
    sources = [replace(source, background=background) for source in sources]
    named = [_relative(source, root) for source in sources] if root else sources
    framed = [replace(each, background=background) for each in inputs if isinstance(each, Source)]
    today = date.today().isoformat()
    return [_as_marked(source, Provenance.of_file(source, root)) for source in named] + [
        Incoming(source, Provenance.of_content(source, added=today)) for source in framed
    ]


def distinct(added: Sequence[Incoming], held: Mapping[str, StoredSource]) -> dict[str, Incoming]:
    """By digest, the first of each content. Notes name the files that repeat another.

    A file given both as the field's and as background, now or earlier, is the field's.
    """
    field = {digest for digest, source in held.items() if not source.background}
    field |= {each.source.digest for each in added if not each.source.background}
    firsts: dict[str, Incoming] = {}
    repeats = []
    for incoming in added:
        name, digest = incoming.source.name, incoming.source.digest
        source = replace(incoming.source, background=digest not in field)
        if digest in held and held[digest].background == source.background:
            other = held[digest].name
            same = "" if other == name else f"the same as {Path(other).name}, which is "
            if same or not incoming.provenance.origin:  # an updated download repeats its batches
                repeats.append(f"{name} is {same}already in the project.")
        elif digest in firsts:
            repeats.append(
                f"{name} is the same as {firsts[digest].source.name}, so it is read once."
            )
        firsts.setdefault(digest, replace(incoming, source=source))
    if len(repeats) > _NAMED_REPEATS:
        repeats = [f"{len(repeats):,} files are repeats, which add nothing. {repeats[0]}"]
    for repeat in repeats:
        progress.note(repeat)
    return firsts


def _as_marked(source: Source, provenance: Provenance) -> Incoming:
    """A fetch marks the batches that it brought only as background."""
    marked = provenance.origin is not None and provenance.origin.background
    return Incoming(replace(source, background=source.background or marked), provenance)


def _faults(paths: Sequence[Path]) -> dict[Path, CoscoutError]:
    """Reading stops at the first fault, so each path is tried alone."""
    faults = {}
    with progress.task("Checking each file", len(paths)) as advance:
        for path in paths:
            try:
                with progress.listening(progress.Silent()):
                    read(path)
            except CoscoutError as error:
                faults[path] = error
            advance(1)
    return faults


def _relative(source: Source, root: Path) -> Source:
    name = source.name.removeprefix(f"{root}{os.sep}")
    problems = tuple(replace(problem, file=name) for problem in source.problems)
    return replace(source, name=name, problems=problems)
