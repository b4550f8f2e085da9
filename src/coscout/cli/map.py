"""`coscout map`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.choices import Level
from coscout.cli import options
from coscout.cli.output import print_table, say

LevelOption = Annotated[
    Level, typer.Option(metavar="WHAT", help="people, organisations, countries or topics.")
]


@options.with_filters(without="other_organisation")
def map(  # the command's name
    level: LevelOption = "people",
    size: Annotated[
        int | None, typer.Option(metavar="N", help="How many to show. By default, what is legible.")
    ] = None,
    years: Annotated[
        str | None, typer.Option(metavar="A-B", help="The papers' years. By default, the last ten.")
    ] = None,
    predicted: Annotated[
        bool, options.flag("--predicted", "Draw predicted links in the .svg too.")
    ] = False,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: Annotated[
        Path,
        options.output_option(
            "A folder for map.html, map.svg and map.xlsx, or one .html, .svg or table.", "PATH"
        ),
    ] = Path("coscout-map"),
    *,
    filters: "coscout.Filters",
) -> None:
    """Draw the field's people, organisations, countries or topics in named clusters.

    With filters, the map is of the papers of the people who pass them.
    """
    from coscout.report.maps import map_files

    map_files(output)
    span = options.parse_years(years)
    found = coscout.Project(project).map(level, size, years=span, filters=filters)
    paths = found.save(output, predicted)
    say(f"{found.caption}\n")
    print_table(found.clusters["cluster", "name", "leaders", "members", "papers"])
    say(f"\nWrote {', '.join(str(path) for path in paths)}.")
