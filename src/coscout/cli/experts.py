"""`coscout experts`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.cli import options
from coscout.cli.calls import Text, TextFile, Years, call_text, first_paper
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
        shown = found.with_columns(best_paper=first_paper())
        columns = ["rank", "author_id", "name", "organisation", "score", "knows", "best_paper"]
        show(shown, None, columns=columns, formats={"score": ".2f"})
        if no_conflicts_with is not None:
            say(f"Conflicts with the applicants: {found['conflicts'][0]}.")
