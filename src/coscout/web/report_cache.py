"""Reports that took long to make, kept in the project's folder for as long as they hold."""

from pathlib import Path
from typing import Literal

from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.project import Project

FOLDER = "reports"
MARK_LENGTH = 12
ANY_MARK = "[0-9a-f]" * MARK_LENGTH
Report = Literal["backtest", "study"]


class ReportCache:
    """The reports on the project as it is now. A report counts once its JSON is there."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._digest = project.evidence_digest()
        self._mark, self._folder = self._digest[:MARK_LENGTH], project.path / FOLDER

    def path(self, report: Report, ending: str) -> Path:
        return self._folder / f"{self._mark}-{report}.{ending}"

    def status(self, report: Report) -> Literal["current", "outdated", "absent"]:
        if self.path(report, "json").is_file():
            return "current"
        return "outdated" if any(self._folder.glob(f"{ANY_MARK}-{report}.json")) else "absent"

    def check_unchanged(self) -> None:
        if self.project.evidence_digest() != self._digest:
            raise CoscoutError("The project was changed meanwhile. Try again under Field.")

    def complete(self, report: Report, summary: str) -> None:
        """Add the JSON to a report's other files, and delete its earlier runs."""
        with replacing(self.path(report, "json")) as draft:
            draft.write_text(summary, "utf-8")
        for kept in self._folder.glob(f"{ANY_MARK}-{report}.*"):
            if not kept.name.startswith(self._mark):
                kept.unlink()
