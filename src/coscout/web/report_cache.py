"""Backtests and studies, cached in the project's folder until the project changes."""

from pathlib import Path
from typing import Literal

from coscout.errors import CoscoutError
from coscout.project import Project
from coscout.report.tables import write_file

FOLDER = "reports"
KEY_LENGTH = 12
ANY_KEY = "[0-9a-f]" * KEY_LENGTH
Report = Literal["backtest", "study"]


def discard_reports(project: Project) -> None:
    for kept in (project.path / FOLDER).glob(f"{ANY_KEY}-*.*"):
        kept.unlink()


class ReportCache:
    """The reports on the project as it is now. A report counts once its JSON is there."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._digest = project.evidence_digest()
        self._key, self._folder = self._digest[:KEY_LENGTH], project.path / FOLDER

    def path(self, report: Report, ending: str) -> Path:
        return self._folder / f"{self._key}-{report}.{ending}"

    def status(self, report: Report) -> Literal["current", "outdated", "absent"]:
        if self.path(report, "json").is_file():
            return "current"
        return "outdated" if any(self._folder.glob(f"{ANY_KEY}-{report}.json")) else "absent"

    def check_unchanged(self) -> None:
        if self.project.evidence_digest() != self._digest:
            raise CoscoutError("The project was changed meanwhile. Try again under Field.")

    def complete(self, report: Report, summary: str) -> None:
        """Add the JSON to a report's other files, and delete its earlier runs."""
        write_file(self.path(report, "json"), summary)
        for kept in self._folder.glob(f"{ANY_KEY}-{report}.*"):
            if not kept.name.startswith(self._key):
                kept.unlink()
