"""`coscout backtest`."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer
from rich.text import Text

import coscout
from coscout.choices import ModelName
from coscout.cli import options
from coscout.cli.output import console, plain_table, say

if TYPE_CHECKING:
    from coscout.report.printed_tables import Table

FreezeIdentity = Annotated[
    bool,
    typer.Option(
        "--freeze-identity/--all-years",
        metavar="",
        help="Resolve who is who from the papers up to the cutoff alone, or from all.",
    ),
]


def backtest(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    cutoff: Annotated[
        int | None,
        typer.Option(
            metavar="YEAR",
            help="The last year that the models see. By default, three before the last full one.",
        ),
    ] = None,
    scores: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="An outside model to rank beside ours: author_id, candidate_id and score. "
            "Repeatable. `export task` writes what it may learn from.",
        ),
    ] = None,
    freeze_identity: FreezeIdentity = True,
    top: options.Top = 10,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Advise only so many people, drawn at random.")
    ] = None,
    output: Annotated[
        Path | None,
        options.output_option(
            "Write a page (.html), every table (.xlsx) or the first (.csv, .json, .parquet)."
        ),
    ] = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Show how right the advice would have been in your field's own past, beside simpler rules."""
    from coscout.report.backtest_tables import backtest_tables
    from coscout.report.reports import BACKTEST_SUFFIXES
    from coscout.report.tables import check_output

    if output is not None:
        check_output(output, BACKTEST_SUFFIXES)
    result = coscout.Project(project).backtest(
        cutoff, top=top, sample=sample, models=_named(scores or []), freeze_identity=freeze_identity
    )
    say(result.headline, "bold")
    if output is None:
        for table, _ in backtest_tables(result):
            _print(table)
        say(
            "\nThe figures underneath are 95% intervals, which allow for people writing together.",
            "dim",
        )
    else:
        result.save(output)
        say(f"Wrote {output}.")
    for caveat in result.caveats:
        say(caveat, "dim")


def _named(files: list[Path]) -> dict[str, Path]:
    """Each file under its stem or, if another model has that name, under its path."""
    stems = [*get_args(ModelName), *(file.stem for file in set(files))]
    return {file.stem if stems.count(file.stem) == 1 else str(file): file for file in files}


def _print(table: "Table") -> None:
    grid = plain_table()
    for place, cell in enumerate(table.head[-1]):
        grid.add_column(
            cell.text, justify="left" if place < table.stub else "right", overflow="fold"
        )
    for row in chain.from_iterable(table.groups):
        grid.add_row(
            *(Text.assemble(c.text, (f"\n{c.small}" if c.small else "", "dim")) for c in row)
        )
    say(f"\n{table.caption}")
    console().print(grid)
    if table.note:
        say(table.note, "dim")
