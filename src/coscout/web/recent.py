"""The projects that this user has opened, and the folder in which new ones are made."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from os import fsencode
from pathlib import Path

from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.files.litter import is_litter
from coscout.files.locks import locked
from coscout.project import Project
from coscout.project.manifest import Manifest
from coscout.project.store import LOCK
from coscout.report.wording import counted, years
from coscout.web.tokens import settings_folder
from coscout.web.uploads import safe_name

KEPT = 20
_LIST = "recent.json"  # when each was last opened, by path, the latest first


@dataclass(frozen=True)
class KnownProject:
    path: Path
    opened: datetime | None

    @property
    def key(self) -> str:
        """What stands for it in a request, since no request may name a folder."""
        return sha256(fsencode(self.path)).hexdigest()[:16]

    @property
    def holds(self) -> str:
        """From the manifest alone, so that listing a project neither loads nor migrates it."""
        try:
            if not Project(self.path).exists():
                return "No papers yet"
            manifest = Manifest.read(self.path)
        except (CoscoutError, OSError):
            return "Cannot be read"
        if manifest.settings.synthetic:
            return "The demo"
        files = [source.provenance for source in manifest.sources.values()]
        dated = [year for file in files for year in (file.first_year, file.last_year) if year]
        if not dated:
            return counted(len(files), "file")
        records = counted(sum(file.records or 0 for file in files), "record")
        return f"{records} of {years(min(dated), max(dated))}"


def projects_folder() -> Path:
    """Not under Documents, which is often synchronised with a cloud."""
    return Path.home() / "coscout projects"


def known_projects() -> list[KnownProject]:
    """Those opened lately that still exist, and then the others in `projects_folder`."""
    opened = _read()
    own = sorted(path.resolve() for path in projects_folder().glob("*"))
    found = []
    for path in dict.fromkeys([*opened, *own]):
        with suppress(OSError):  # on a drive that is away, or closed to this user
            if Project(path).exists() or (path in own and _is_unused(path)):
                found.append(KnownProject(path, opened.get(path)))
    return found


def remember(project: Project) -> None:
    """Put a project first in the list. Where no list can be kept, the app works without one."""
    folder, path = settings_folder(), project.path.resolve()
    with suppress(OSError, CoscoutError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(folder / ".lock", "Waiting for the list of projects"):
            opened = [(path, datetime.now()), *(p for p in _read().items() if p[0] != path)]
            with replacing(folder / _LIST) as draft:
                draft.touch(mode=0o600)
                listed = {str(each): time.isoformat() for each, time in opened[:KEPT]}
                draft.write_text(json.dumps(listed, indent=1), "ascii")


def new_project(name: str) -> Project:
    """An empty folder of that name in `projects_folder`."""
    if not any(map(str.isalnum, name)):
        raise CoscoutError("Give the project a name, such as that of its field.")
    path = projects_folder() / safe_name(
        " ".join(name.split()).replace("/", "-").replace("\\", "-")
    )
    try:
        path.mkdir(0o700, parents=True)
    except FileExistsError:
        raise CoscoutError(f"“{path.name}” exists already. Choose another name.") from None
    except OSError as error:
        raise CoscoutError(f"{path} cannot be made: {error.strerror}.") from None
    return Project(path)


def _is_unused(folder: Path) -> bool:
    """Empty, or with only what a failed build or starting over leaves."""
    names = [file.name for file in folder.iterdir()]
    return LOCK in names or all(map(is_litter, names))


def _read() -> dict[Path, datetime]:
    try:
        listed = json.loads((settings_folder() / _LIST).read_bytes())
        return {Path(path): datetime.fromisoformat(time) for path, time in listed.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
