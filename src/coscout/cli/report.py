"""`coscout report`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.output import print_table, say
from coscout.report.wording import counted, years


def report(
    organisation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whom it is about. With --roster, where they work."),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="LIST", help="A file of its people, or a kept list.")
    ] = None,
    peer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Compare with this organisation. Repeatable."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: Annotated[Path, options.output_option("The folder for the report.", "DIR")] = Path(
        "coscout-report"
    ),
) -> None:
    """One page for a dean: groups, who should meet, partners, strengths, and people on the move."""
    made = coscout.Project(project).report(
        organisation, roster, peers=peer or (), title=title, output=output
    )
    people, papers = counted(len(made.people), "person", "people"), made.figures["papers"][0]
    say(f"{made.title}: {people} with {counted(papers, 'paper')} in {years(*made.years)}.\n")
    if len(made.groups):
        print_table(made.groups["name", "leaders", "members", "papers"])
    if len(made.unsettled):
        progress.note(
            f"To check on the list: {counted(len(made.unsettled), 'name')}. The report ends with "
            "them, and `coscout authors match` settles them."
        )
    say(f"\nOpen {output / 'report.html'}. Its tables are in {output / 'report.xlsx'}.")
