"""Who is who in a research field, who will write with whom, and who should."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coscout.advice import Circle, Conflicts, Pair, Team
    from coscout.advice.assignment.result import Assignment
    from coscout.advice.collaborators import Collaborators
    from coscout.corpus import AmbiguousName, Filters
    from coscout.download import Download, fetch_openalex, fetch_pubmed
    from coscout.errors import CoscoutError
    from coscout.network import link_features
    from coscout.places.directory import AmbiguousOrganisation
    from coscout.project import Project
    from coscout.project.contents import Summary
    from coscout.project.corrections import Corrected
    from coscout.project.namesakes import Namesakes, find_namesakes
    from coscout.project.organisations import Organisation
    from coscout.project.profiles import Profile
    from coscout.project.refreshing import Changes
    from coscout.project.settings import Settings
    from coscout.project.starting import fetch_around
    from coscout.records import Account, inspect
    from coscout.report.maps import FieldMap
    from coscout.report.outlook import OutlookReport
    from coscout.report.reports import BacktestReport, StudyReport
    from coscout.report.task import Task
    from coscout.study.past import Past

# Loaded on first use, so that the command starts without Polars or Numba.
_HOMES = {
    "project": "Project",
    "corpus": "Filters AmbiguousName",
    "errors": "CoscoutError",
    "records": "inspect Account",
    "download": "fetch_pubmed fetch_openalex Download",
    "network": "link_features",
    "advice": "Circle Conflicts Pair Team",
    "advice.assignment.result": "Assignment",
    "advice.collaborators": "Collaborators",
    "project.contents": "Summary",
    "project.corrections": "Corrected",
    "project.organisations": "Organisation",
    "places.directory": "AmbiguousOrganisation",
    "project.namesakes": "Namesakes find_namesakes",
    "project.refreshing": "Changes",
    "project.starting": "fetch_around",
    "project.profiles": "Profile",
    "project.settings": "Settings",
    "report.maps": "FieldMap",
    "report.outlook": "OutlookReport",
    "report.reports": "BacktestReport StudyReport",
    "report.task": "Task",
    "study.past": "Past",
}

__all__ = [
    "Account", "AmbiguousName", "AmbiguousOrganisation", "Assignment", "BacktestReport", "Changes",
    "Circle", "Collaborators", "Conflicts", "Corrected", "CoscoutError", "Download", "FieldMap",
    "Filters", "Namesakes", "Organisation", "OutlookReport", "Pair", "Past", "Profile", "Project",
    "Settings", "StudyReport", "Summary", "Task", "Team", "fetch_around", "fetch_openalex",
    "fetch_pubmed", "find_namesakes", "inspect", "link_features",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"coscout.{home}"), name)
    raise AttributeError(f"module 'coscout' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
