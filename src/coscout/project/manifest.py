"""`coscout.json`, the one file that says what a project folder holds now."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from coscout.errors import CoscoutError, Damaged, Remedy
from coscout.files.atomic import HeldOpen, patiently, replacing
from coscout.project.provenance import Provenance
from coscout.project.settings import Settings

FORMAT = 2
MANIFEST = "coscout.json"
PENDING = "coscout.pending.json"  # a finished change, while the manifest is held open
CORRECTIONS = "corrections.toml"
QUERIES = "queries.json"
DOWNLOADS = "downloads"  # unfinished ones
PARTS = "parts"
SOURCE_ID_LENGTH = 8
CHECKSUMS = "checksums.json"
SPARE = ".spare"  # marks a part that is not yet in use, or no longer


@dataclass(frozen=True)
class Part:
    """A folder that is written once and never changed."""

    folder: str  # relative to the project
    sizes: dict[str, int]  # of each file, to notice damage without reading it

    @property
    def of_format_1(self) -> bool:
        return CHECKSUMS not in self.sizes

    def resized(self, project: Path) -> str | None:
        """The first file that is missing or has another size."""
        for name, size in self.sizes.items():
            path = project / self.folder / name
            if not path.is_file() or path.stat().st_size != size:
                return f"{self.folder}/{name}"
        return None

    def changed(self, project: Path, *names: str) -> str | None:
        """The first of the named files, or of all, whose content is not as it was written.

        Format 1 stored no checksums, so only the sizes of its files can be compared.
        """
        folder = project / self.folder
        if self.of_format_1:
            return self.resized(project)
        name = CHECKSUMS
        try:
            stored = json.loads((folder / CHECKSUMS).read_bytes())
            for name in names or stored:
                if checksum(folder / name) != stored[name]:
                    return f"{self.folder}/{name}"
        except (OSError, ValueError, KeyError, TypeError):
            return f"{self.folder}/{name}"
        return None


@dataclass(frozen=True)
class StoredSource:
    """What was read from one export file."""

    name: str
    part: Part
    background: bool = False
    provenance: Provenance = field(default_factory=Provenance)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "StoredSource":
        provenance = Provenance.from_json(stored.get("provenance", {}))
        return replace(cls(**stored), part=Part(**stored["part"]), provenance=provenance)


@dataclass(frozen=True)
class Manifest:
    settings: Settings = field(default_factory=Settings)
    sources: dict[str, StoredSource] = field(default_factory=dict)  # by digest of the content
    parts: dict[str, Part] = field(default_factory=dict)
    corrections: str = ""  # digest of the corrections that the parts reflect
    trained_on: int = 0  # papers when the model was trained
    format: int = FORMAT
    removed: dict[str, StoredSource] = field(default_factory=dict)  # last; they can be put back

    @classmethod
    def read(cls, project: Path) -> "Manifest":
        path = project / MANIFEST
        if not path.is_file() and stored_sources(project):
            raise Damaged(f"{path} is missing; if it was renamed, give it that name again")
        if not path.is_file():
            raise CoscoutError(f"There is no project in {project}.", Remedy.BUILD)
        try:
            stored = json.loads(patiently(path.read_bytes))
            if stored["format"] > FORMAT:
                raise CoscoutError(
                    f"{project} has format {stored['format']}, and this coscout reads up to "
                    f"{FORMAT}. Upgrade coscout to open it."
                )
            return cls(
                Settings(**stored["settings"]),
                {d: StoredSource.from_json(each) for d, each in stored["sources"].items()},
                {name: Part(**part) for name, part in stored["parts"].items()},
                stored["corrections"],
                stored["trained_on"],
                stored["format"],
                {d: StoredSource.from_json(each) for d, each in stored.get("removed", {}).items()},
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise Damaged(f"{path} cannot be read: {error}") from None

    def write(self, project: Path) -> None:
        """Switch the project to this state, in one step."""
        try:
            with replacing(project / MANIFEST, otherwise=project / PENDING) as draft:
                draft.write_text(json.dumps(asdict(self), indent=1), "utf-8")
        except HeldOpen:
            if not (project / PENDING).exists():
                raise
            raise HeldOpen(
                f"{project / MANIFEST} is open in another program, or read-only. The change is "
                "kept, and takes effect once you close that file."
            ) from None

    def folders(self, project: Path) -> set[Path]:
        """Of all its parts and sources."""
        parts = [*self.parts.values(), *(source.part for source in self.sources.values())]
        return {project / part.folder for part in parts}

    def check_current(self, project: Path) -> None:
        """Refuse a manifest that a sync client or a backup has put back over a later one."""
        if unlisted := self.unlisted(project):
            raise Damaged(f"{project / MANIFEST} is older than the source {unlisted[0]}")

    def unlisted(self, project: Path) -> list[Path]:
        """Sources that a later manifest than this one had in use.

        Those without checksums are what an interrupted build of format 1 left over.
        """
        others = set(stored_sources(project)) - self.folders(project)
        return sorted(folder for folder in others if (folder / CHECKSUMS).exists())


def stored_sources(project: Path) -> list[Path]:
    """The folders of all sources that have been in use and were never taken out."""
    folders = project.glob(f"{PARTS}/source-*")
    return sorted(f for f in folders if not (f / SPARE).exists() and any(f.glob("*.json")))


def checksum(path: Path) -> int:
    """The CRC-32 of a file."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def corrections_digest(project: Path) -> str:
    path = project / CORRECTIONS
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""
