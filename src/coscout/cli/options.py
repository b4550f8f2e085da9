"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout import choices
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    from coscout.corpus import Filters
    from coscout.project import Project

DEFAULT_PROJECT = Path("coscout-project")


def _check_output(path: Path | None) -> Path | None:
    if path is not None:
        from coscout.report.tables import check_output

        check_output(path)
    return path


def _use_scheduler(context: typer.Context, address: str | None) -> None:
    if address is not None:
        from coscout.blocks import cluster

        context.with_resource(cluster(address))


ProjectFolder = Annotated[
    Path, typer.Option("--project", "-p", metavar="DIR", help="The project's folder.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        callback=_check_output,
        help="Write the result as .csv, .xlsx, .json or .parquet.",
    ),
]
Top = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many to list.")]
# Declaring `scheduler: Scheduler = None` is all that a command has to do.
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", callback=_use_scheduler, help="Run on this Dask cluster."
    ),
]


def _filter(flag: str, metavar: str | None, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Filters")


Countries = Annotated[list[str] | None, _filter("--country", "NAME", "Works there. Repeatable.")]
Organisations = Annotated[
    list[str] | None, _filter("--organisation", "NAME", "Works there. Repeatable.")
]
OtherOrganisation = Annotated[
    bool, _filter("--other-organisation", None, "Works elsewhere than the person asking.")
]
Roster = Annotated[Path | None, _filter("--roster", "FILE", "Is on this list of people.")]
ActiveSince = Annotated[int | None, _filter("--active-since", "YEAR", "Has a paper since then.")]
Stage = Annotated[
    choices.Stage | None, _filter("--stage", "early|mid|senior", "Is at this career stage.")
]
Exclude = Annotated[list[str] | None, _filter("--exclude", "PERSON", "Leave out. Repeatable.")]


def open_project(folder: Path) -> "Project":
    from coscout.project import Project

    return Project(folder)


def make_filters(
    countries: list[str] | None,
    organisations: list[str] | None,
    other_organisation: bool,
    roster: Path | None,
    active_since: int | None,
    stage: choices.Stage | None,
    exclude: list[str] | None,
) -> "Filters":
    from coscout.corpus import Filters

    places = countries or (), organisations or ()
    return Filters(*places, other_organisation, roster, active_since, stage, exclude or ())


def parse_years(text: str) -> tuple[int, int]:
    """The first and last year of "2008-2013", or of "2013" alone."""
    span = re.fullmatch(r"\s*(\d{4})(?:\s*[-–:]\s*(\d{4}))?\s*", text)
    if span is None or span[1] > (span[2] or span[1]):
        raise CoscoutError(f"Write years as 2008-2013, the earlier first, not as {text!r}.")
    return int(span[1]), int(span[2] or span[1])
