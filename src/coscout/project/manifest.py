"""`coscout.json`, the one file that says what a project folder holds now."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from coscout.atomic import replacing
from coscout.errors import CoscoutError
from coscout.project.settings import Settings

FORMAT = 1
MANIFEST = "coscout.json"
CORRECTIONS = "corrections.toml"


@dataclass(frozen=True)
class Part:
    """A folder that is written once and never changed."""

    folder: str  # relative to the project
    sizes: dict[str, int]  # of each file, to notice damage

    def damage(self, project: Path) -> str | None:
        """The first file that is missing or not as it was written."""
        for name, size in self.sizes.items():
            path = project / self.folder / name
            if not path.is_file() or path.stat().st_size != size:
                return f"{self.folder}/{name}"
        return None


@dataclass(frozen=True)
class StoredSource:
    """What was read from one export file."""

    name: str
    part: Part


@dataclass(frozen=True)
class Manifest:
    settings: Settings = field(default_factory=Settings)
    sources: dict[str, StoredSource] = field(default_factory=dict)  # by digest of the content
    parts: dict[str, Part] = field(default_factory=dict)
    corrections: str = ""  # digest of the corrections that the parts reflect
    trained_on: int = 0  # papers when the model was trained

    @classmethod
    def read(cls, project: Path) -> "Manifest":
        path = project / MANIFEST
        if not path.is_file():
            raise CoscoutError(
                f"There is no project in {project}. Make one with `coscout build FILES`, "
                "or name another folder with --project."
            )
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise CoscoutError(
                    f"{project} has format {stored['format']}, and this coscout reads up to "
                    f"{FORMAT}. Upgrade coscout to open it."
                )
            return cls(
                Settings(**stored["settings"]),
                {
                    digest: StoredSource(source["name"], Part(**source["part"]))
                    for digest, source in stored["sources"].items()
                },
                {name: Part(**part) for name, part in stored["parts"].items()},
                stored["corrections"],
                stored["trained_on"],
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CoscoutError(
                f"{path} is damaged ({error}). Restore it from a backup, or build a new project "
                "and copy the corrections file into it."
            ) from None

    def write(self, project: Path) -> None:
        """Switch the project to this state, in one step."""
        with replacing(project / MANIFEST) as draft:
            draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1), "utf-8")


def corrections_digest(project: Path) -> str:
    path = project / CORRECTIONS
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""
