"""`coscout demo`."""

from typing import Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.build import describe
from coscout.cli.listings import print_partners
from coscout.cli.output import say


def demo(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    papers: Annotated[int, typer.Option(metavar="N", help="The size of the field.")] = 4000,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed, another field.")] = 1,
) -> None:
    """Try coscout on a synthetic medical field, offline."""
    built = coscout.Project(project).build_demo(papers, seed)
    describe(built, project)
    authors = built.authors().filter(last_year=built.summary().now)
    someone = authors.sort("papers", "author_id", descending=True).row(
        len(authors) // 100, named=True
    )
    say("")
    print_partners(built.recommend(someone["author_id"], top=5))
    say("\nThese people and papers are synthetic, and show nothing about accuracy.", "yellow")
    say(f"Next: coscout serve{options.project_flag(project)}", "dim")
