"""`coscout conflicts`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout import progress
from coscout.cli.calls import Years, write_sheets
from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, open_project
from coscout.cli.output import say, show

if TYPE_CHECKING:
    import polars as pl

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
        show(_by_pair(found), None)
    for person in check.people.filter(pl.col("note").is_not_null()).iter_rows(named=True):
        state = "Look at" if person["checked"] else "Unchecked"
        progress.note(f"{state}: {person['role']} {person['written']} ({person['note']}).")
    counts = check.pairs["result"].value_counts().sort("result").rows()
    tally = "; ".join(f"{result}: {count:,}" for result, count in counts)
    say(f"Pairs, by papers and addresses of {check.since}-{check.until}. {tally.capitalize()}.")
    if output is None and len(check.conflicts):
        say("--output FILE lists every paper and organisation.", "dim")


def _by_pair(found: "pl.DataFrame") -> "pl.DataFrame":
    """A row for each kind of conflict of a pair, with its plainest evidence and how much more."""
    import polars as pl

    plainest = pl.col("note").is_not_null().arg_min()
    more = pl.when(pl.len() > 1).then(pl.format("and {} more", pl.len() - 1))
    told = pl.concat_str(
        pl.col("evidence").get(plainest).str.strip_chars_end("."),
        pl.format("({})", pl.col("year").get(plainest)),
        pl.format("[{}]", pl.col("note").get(plainest)),
        more,
        separator=" ",
        ignore_nulls=True,
    )
    pairs = found.group_by("applicant_id", "reviewer_id", "applicant", "reviewer", "kind")
    return pairs.agg(evidence=told).sort("applicant", "reviewer", "kind", "evidence")[:, 2:]
