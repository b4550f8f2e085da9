"""Reports that took long to make, kept in the project's folder until its papers change."""

import hashlib
from pathlib import Path

from coscout.atomic import replacing
from coscout.project import Project

FOLDER = "reports"


class Shelf:
    """The reports on the project's present files and settings."""

    def __init__(self, project: Project) -> None:
        made_from = (sorted(project.sources()["id"]), project.summary().settings)
        self._mark = hashlib.sha256(repr(made_from).encode()).hexdigest()[:12]
        self._folder = project.path / FOLDER

    def path(self, name: str) -> Path:
        return self._folder / f"{self._mark}-{name}"

    def has(self, name: str) -> bool:
        return self.path(name).is_file()

    def put(self, name: str, text: str) -> None:
        self._folder.mkdir(exist_ok=True)
        with replacing(self.path(name)) as draft:
            draft.write_text(text, "utf-8")
        for outdated in self._folder.glob(f"{'[0-9a-f]' * len(self._mark)}-*"):
            if not outdated.name.startswith(self._mark):
                outdated.unlink()
