"""`coscout export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from coscout.cli.options import DEFAULT_PROJECT, ProjectFolder, open_project, parse_years
from coscout.cli.output import say, show
from coscout.errors import CoscoutError


def export(
    what: Annotated[
        Literal["papers", "authorships", "authors", "network"],
        typer.Argument(help="papers, authorships, authors or network."),
    ],
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A table: .csv, .xlsx, .json or .parquet. "
            "The network: .graphml (Gephi, Cytoscape) or .txt (VOSviewer).",
        ),
    ] = None,
    years: Annotated[
        str | None, typer.Option(metavar="A-B", help="The network of these years only.")
    ] = None,
) -> None:
    """Write the project's papers, authorships, authors or co-authorship network."""
    opened = open_project(project)
    if what == "network":
        span = parse_years(years) if years else None
        for path in opened.export_network(output or Path("network.graphml"), years=span):
            say(f"Wrote {path}.")
    elif years:
        raise CoscoutError("--years applies to the network only.")
    elif what == "papers":
        show(opened.papers(), output, columns=["paper_id", "year", "title", "venue"])
    else:
        show(opened.authors() if what == "authors" else opened.authorships(), output)
