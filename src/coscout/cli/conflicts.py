"""`coscout conflicts`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.output import print_table, save_sheets, say
from coscout.report import wording

if TYPE_CHECKING:
    import polars as pl

_LIST = "by name, ORCID or id: one a line, a sheet, or a kept list's name."


def conflicts(
    applicants: Annotated[Path, typer.Option(metavar="LIST", help=f"The applicants, {_LIST}")],
    reviewers: Annotated[Path, typer.Option(metavar="LIST", help=f"The reviewers, {_LIST}")],
    years: options.ConflictYears = 5,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
) -> None:
    """Who must not review whom: joint papers and shared organisations.

    A pair is clear only if no byline that could be either stands beside the other's. A name that
    is not found is unchecked. An .xlsx output also lists every pair and every person.
    """
    import polars as pl

    check = coscout.Project(project).conflicts(applicants, reviewers, years)
    if output is not None:
        save_sheets(check.sheets(), output)
    elif len(found := check.findings):
        print_table(_by_pair(found))
    for person in check.people.filter(pl.col("note").is_not_null()).iter_rows(named=True):
        state = "Look at" if person["checked"] else "Unchecked"
        progress.note(f"{state}: {person['role']} {person['written']} ({person['note']}).")
    counts = check.pairs["result"].value_counts().sort("result").rows()
    tally = "; ".join(f"{result}: {count:,}" for result, count in counts)
    years_checked = wording.years(check.since, check.until)
    say(f"Pairs, by papers and addresses of {years_checked}. {tally.capitalize()}.")
    if output is None and len(check.conflicts):
        say("--output FILE lists every paper and organisation.", "dim")


def _by_pair(found: "pl.DataFrame") -> "pl.DataFrame":
    """A row for each pair and kind of conflict: one piece of evidence, and a count of the rest."""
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
    pairs = found.group_by("applicant_number", "reviewer_number", "applicant", "reviewer", "kind")
    return pairs.agg(evidence=told).sort("applicant", "reviewer", "kind", "evidence")[:, 2:]
