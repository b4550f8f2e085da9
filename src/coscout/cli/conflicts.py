"""`coscout conflicts`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout import progress
from coscout.cli.calls import Years, write_sheets
from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, open_project
from coscout.cli.output import say, show

_LIST = "by name, ORCID or id: one a line, or a sheet."


def conflicts(
    applicants: Annotated[Path, typer.Option(metavar="FILE", help=f"The applicants, {_LIST}")],
    reviewers: Annotated[Path, typer.Option(metavar="FILE", help=f"The reviewers, {_LIST}")],
    years: Years = 5,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """Who must not review whom: joint papers and shared organisations.

    A name that is ambiguous or not found is unchecked, never clear. An .xlsx output also lists
    every pair and every person.
    """
    import polars as pl

    check = open_project(project).conflicts(applicants, reviewers, years)
    if output is not None:
        write_sheets(check.sheets(), output)
    elif len(found := check.conflicts.drop_nulls("applicant_id")):
        show(found, None, columns=["applicant", "reviewer", "kind", "year", "evidence", "note"])
    for person in check.people.filter(pl.col("note").is_not_null()).iter_rows(named=True):
        state = "Partly checked" if person["checked"] else "Unchecked"
        progress.note(f"{state}: {person['role']} {person['written']} ({person['note']}).")
    counts = check.pairs["result"].value_counts().sort("result").rows()
    tally = "; ".join(f"{result}: {count:,}" for result, count in counts)
    say(f"Pairs, by papers and addresses of {check.since}-{check.until}. {tally.capitalize()}.")
