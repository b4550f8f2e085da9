"""`coscout experts`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.listings import print_experts
from coscout.cli.output import show
from coscout.cli.text_input import Text, TextFile, given_text


@options.with_filters(without="other_organisation")
def experts(
    text: Text = None,
    file: TextFile = None,
    top: options.Top = 10,
    no_conflicts_with: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Find reviewers: no conflict with these applicants."),
    ] = None,
    years: options.ConflictYears = 5,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """Who knows most about a subject, with their best papers on it."""
    found = coscout.Project(project).experts(
        given_text(text, file) or "",
        top,
        filters=filters,
        no_conflicts_with=no_conflicts_with,
        years=years,
    )
    show(found, output, print_experts, "Nobody who passes the filters has written on that.")
