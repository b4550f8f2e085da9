"""`coscout experts`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.cli import options
from coscout.cli.calls import Text, TextFile, Years, call_text
from coscout.cli.cards import print_experts
from coscout.cli.output import say, show


def experts(
    text: Text = None,
    file: TextFile = None,
    top: options.Top = 10,
    no_conflicts_with: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Find reviewers: no conflict with these applicants."),
    ] = None,
    years: Years = 5,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    country: options.Countries = None,
    organisation: options.Organisations = None,
    roster: options.Roster = None,
    active_since: options.ActiveSince = None,
    stage: options.Stage = None,
    exclude: options.Exclude = None,
) -> None:
    """Who knows most about a subject, with their best papers on it."""
    filters = options.make_filters(
        country, organisation, False, roster, active_since, stage, exclude
    )
    found = options.open_project(project).experts(
        call_text(text, file) or "",
        top,
        filters=filters,
        no_conflicts_with=no_conflicts_with,
        years=years,
    )
    if output is not None:
        show(found, output)
    elif found.is_empty():
        say("Nobody who passes the filters has written on that.")
    else:
        print_experts(found)
        if no_conflicts_with is not None:
            verdict, since, until = found["conflicts", "since", "until"].row(0)
            say(f"\nConflicts with the applicants in {since}-{until}: {verdict}.")
