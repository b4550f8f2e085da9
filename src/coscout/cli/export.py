"""`coscout export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import coscout
from coscout.cli import options
from coscout.cli.output import print_table, say, show
from coscout.errors import CoscoutError


def export(
    what: Annotated[
        Literal["papers", "authorships", "authors", "network"],
        typer.Argument(metavar="WHAT"),
    ],
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: Annotated[
        Path | None,
        options.output_option(
            "A table: .csv, .xlsx, .json or .parquet. "
            "The network: .graphml (Gephi, Cytoscape) or .txt (VOSviewer)."
        ),
    ] = None,
    years: Annotated[
        str | None, typer.Option(metavar="A-B", help="The network of these years only.")
    ] = None,
) -> None:
    """Write the project's papers, authorships, authors or co-authorship network."""
    opened = coscout.Project(project)
    if what == "network":
        span = options.parse_years(years)
        for path in opened.export_network(output or Path("network.graphml"), years=span):
            say(f"Wrote {path}.")
    elif years:
        raise CoscoutError("--years applies to the network only.")
    elif what == "papers":
        show(
            opened.papers(), output, lambda t: print_table(t["paper_id", "year", "title", "venue"])
        )
    else:
        show(opened.authors() if what == "authors" else opened.authorships(), output)
