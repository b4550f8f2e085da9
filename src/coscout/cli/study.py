"""`coscout study`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.output import print_table, say
from coscout.report.wording import percent, years


def study(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: Annotated[Path, options.output_option("The folder for the report.", "DIR")] = Path(
        "coscout-study"
    ),
    t1: Annotated[
        str | None, typer.Option("--t1", metavar="A-B", help="The years that give the features.")
    ] = None,
    t2: Annotated[
        str | None, typer.Option("--t2", metavar="A-B", help="The later years that give the links.")
    ] = None,
    max_authors: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="A paper with more authors makes no links; 0 lifts the limit. "
            "By default, the project's.",
        ),
    ] = None,
    beta: options.Beta = 0.005,
    length: options.Length = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="For samples, folds and intervals.")] = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Repeat the study of Yu et al. (2014) on your field, as a report with tables and figures.

    The two windows default to the last six full years.
    """
    windows = options.parse_years(t1), options.parse_years(t2)
    result = coscout.Project(project).study(
        *windows, output=output, max_authors=max_authors, beta=beta, length=length, seed=seed
    )
    counts, plan = result.counts, result.plan
    say(
        f"{counts['authors']:,} authors published in both {years(*plan.t1)} and {years(*plan.t2)}. "
        f"Of {counts['possible_links']:,} pairs two hops apart, {counts['new_links']:,} linked.\n"
    )
    accuracy = result.accuracy["labels", "model", "precision", "recall", "f1", "auc"]
    print_table(accuracy, "On a balanced sample", floats=".3f")
    precision = result.all_candidates["positive_precision"][0]
    say(f"\nAmong all pairs, {percent(precision)} of the links that logistic predicts did appear.")
    if result.origin.synthetic:
        say("These papers are synthetic.")
    say(f"Open {output / 'report.html'}; its tables, figures and data are beside it.")
