"""`coscout experts`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.listings import print_experts
from coscout.cli.output import print_table, show
from coscout.cli.text_input import Text, TextFile, given_text
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    import polars as pl


@options.with_filters(without="other_organisation")
def experts(
    text: Text = None,
    file: TextFile = None,
    each: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Answer a sheet of questions, with columns id and text."),
    ] = None,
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
    if each is not None:
        if (text, file, no_conflicts_with) != (None, None, None):
            raise CoscoutError("--each goes without a text, --file and --no-conflicts-with.")
        answers = coscout.Project(project).experts_for_each(each, top, filters=filters)
        show(answers, output, _print_each, "No question has an answer.")
        return
    found = coscout.Project(project).experts(
        given_text(text, file) or "",
        top,
        filters=filters,
        no_conflicts_with=no_conflicts_with,
        years=years,
    )
    show(found, output, print_experts, "Nobody who passes the filters has written on that.")


def _print_each(answers: "pl.DataFrame") -> None:
    columns = "query", "rank", "author_id", "name", "score", "match", "matching_papers"
    print_table(answers[columns], floats=".2f")
