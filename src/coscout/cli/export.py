"""`coscout export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import coscout
from coscout.cli import options
from coscout.cli.backtest import FreezeIdentity
from coscout.cli.map import LevelOption
from coscout.cli.output import print_table, say, show
from coscout.errors import CoscoutError


@options.with_filters(without="other_organisation")
def export(
    what: Annotated[
        Literal["papers", "authorships", "affiliations", "authors", "network", "task"],
        typer.Argument(metavar="WHAT"),
    ],
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: Annotated[
        Path | None,
        options.output_option(
            "A table: .csv, .xlsx, .json or .parquet. "
            "The network: .graphml (Gephi, Cytoscape) or .txt (VOSviewer). The task: a folder."
        ),
    ] = None,
    years: Annotated[
        str | None, typer.Option(metavar="A-B", help="The network of these years only.")
    ] = None,
    cutoff: Annotated[
        int | None,
        typer.Option(metavar="YEAR", help="The task's last known year, as in `backtest`."),
    ] = None,
    freeze_identity: FreezeIdentity = True,
    level: LevelOption = "people",
    size: Annotated[
        int | None,
        typer.Option(metavar="N", help="The network of the N whom `map` shows, with clusters."),
    ] = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """Write the project's papers, authorships, affiliations, authors or co-authorship network.

    `task` is the backtest's split, for a model of your own.
    """
    opened = coscout.Project(project)
    if what != "task" and (cutoff is not None or not freeze_identity):
        raise CoscoutError("--cutoff and --all-years apply to the task only.")
    if what == "network":
        span = options.parse_years(years)
        target = output or Path("network.graphml")
        for path in opened.export_network(
            target, years=span, level=level, size=size, filters=filters
        ):
            say(f"Wrote {path}.")
    elif years or size or level != "people" or filters != coscout.Filters():
        raise CoscoutError("--years, --level, --size and the filters apply to the network only.")
    elif what == "task":
        folder = output or Path("coscout-task")
        task = opened.task(cutoff, output=folder, freeze_identity=freeze_identity)
        say(
            f"Wrote the task at the end of {task.past.cutoff}. {folder / 'README.md'} describes it."
        )
    elif what == "affiliations":
        show(opened.affiliations(), output)
    elif what == "papers":
        show(
            opened.papers(), output, lambda t: print_table(t["paper_id", "year", "title", "venue"])
        )
    else:
        show(opened.authors() if what == "authors" else opened.authorships(), output)
