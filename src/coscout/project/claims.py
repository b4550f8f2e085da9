"""Which of the papers under a name are its bearer's: corrections that travel with a download."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from coscout.identity import Anchor, Correction, append_correction, in_force, read_corrections
from coscout.project.manifest import CORRECTIONS

if TYPE_CHECKING:
    from coscout.project.folder import Folder

CLAIMS = ".corrections.toml"


def write_claims(download: Path, bylines: Mapping[str, Anchor], own: Collection[str]) -> None:
    """The bylines of the `own` papers are one person, and the others are not that person."""
    mine = tuple(byline for paper, byline in bylines.items() if paper in own)
    others = tuple(byline for paper, byline in bylines.items() if paper not in own)
    if others:
        append_correction(download / CLAIMS, Correction("separate", others, mine))
    if len(mine) > 1:
        append_correction(download / CLAIMS, Correction("merge", mine))


def adopt_claims(folder: "Folder", download: Path, *, undone_too: bool = False) -> None:
    """Make those that the project does not have yet. One that was undone there stays so."""
    for claim in read_corrections(download / CLAIMS):
        made = read_corrections(folder.path / CORRECTIONS)
        known = {(c.action, c.bylines, c.others) for c in (in_force(made) if undone_too else made)}
        if (claim.action, claim.bylines, claim.others) not in known:
            folder.correct(lambda _, entry: entry, claim)
