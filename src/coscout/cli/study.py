"""`coscout study`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.cli.options import DEFAULT_PROJECT, ProjectFolder, Scheduler, open_project, parse_years
from coscout.cli.output import say, show


def study(
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the report.")
    ] = Path("coscout-study"),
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
    beta: Annotated[float, typer.Option(metavar="X", help="Katz's damping of each step.")] = 0.005,
    length: Annotated[
        int, typer.Option(metavar="N", help="The longest walk of Katz and PropFlow.")
    ] = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="For samples, folds and intervals.")] = 1,
    scheduler: Scheduler = None,
) -> None:
    """Repeat the study of Yu et al. (2014) on your field, as a report with tables and figures.

    The two windows default to the last six full years.
    """
    from coscout.ranking.protocol import span

    windows = [None if years is None else parse_years(years) for years in (t1, t2)]
    result = open_project(project).study(
        *windows, output=output, max_authors=max_authors, beta=beta, length=length, seed=seed
    )
    counts, plan = result.counts, result.plan
    say(
        f"{counts['authors']:,} authors published in both {span(plan.t1)} and {span(plan.t2)}. "
        f"Of {counts['possible_links']:,} pairs two hops apart, {counts['new_links']:,} linked.\n"
    )
    measures = ["precision", "recall", "f1", "auc"]
    show(
        result.accuracy.select("labels", "model", *measures),
        None,
        title="On a balanced sample",
        formats=dict.fromkeys(measures, ".3f"),
    )
    precision = result.all_candidates["positive_precision"][0]
    say(f"\nAmong all pairs, {precision:.1%} of the links that logistic predicts did appear.")
    if result.origin.synthetic:
        say("These papers are synthetic.")
    say(f"Open {output / 'report.html'}; its tables, figures and data are beside it.")
