"""`coscout organisations`: list them, look one up, and correct them."""

from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout.cli.authors import confirm
from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, Top
from coscout.cli.output import print_table, say, show
from coscout.cli.overwriting import protecting_inputs
from coscout.report.wording import counted

if TYPE_CHECKING:
    import polars as pl

organisations = typer.Typer(name="organisations", invoke_without_command=True)

Name = Annotated[str, typer.Argument(metavar="ORGANISATION", help="A name, acronym or ROR id.")]
SHOWN_SPELLINGS = 3


@organisations.callback()
@protecting_inputs
def list_all(
    context: typer.Context,
    top: Top = 30,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """List the organisations with their people and spellings, or join and part them.

    `--output` writes them all.
    """
    if context.invoked_subcommand is None:
        listed = coscout.Project(project).organisations()
        show(listed, output, lambda table: _print(table, top), "The papers have no addresses.")
    elif project != DEFAULT_PROJECT or output is not None:
        raise coscout.CoscoutError(f"Put the options after `{context.invoked_subcommand}`.")


@organisations.command()
@protecting_inputs
def search(
    text: Annotated[list[str], typer.Argument(metavar="NAME", help="Any name, or its start.")],
    top: Top = 30,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """Find organisations by any of their names, an acronym or a ROR id."""
    found = coscout.Project(project).organisations(" ".join(text))
    show(found, output, lambda table: _print(table, top), "None matches. Try one word of the name.")


@organisations.command("show")
@protecting_inputs
def show_organisation(
    name: Name, top: Top = 10, project: ProjectFolder = DEFAULT_PROJECT, output: Output = None
) -> None:
    """An organisation's people, topics, partners and spellings. `--output` writes its people."""
    about = coscout.Project(project).organisation(name)
    if output is not None:
        show(about.people, output)
        return
    say(about.name + (f"  https://ror.org/{about.ror}" if about.ror else ""), "bold")
    sizes = counted(len(about.people), "person", "people"), counted(about.papers, "paper")
    say(", ".join(filter(None, (about.city, about.country, *sizes))))
    if len(about.topics):
        say(f"Topics: {'; '.join(about.topics['topic'])}")
    for relation in about.related["relation"].head(top):
        say(f"{relation}.", "dim")
    for title, table in (
        ("People", about.people["author_id", "name", "papers", "last_year"]),
        ("Partners", about.partners),
        ("Written as", about.spellings),
    ):
        if len(table):
            print_table(table.head(top), f"\n{title}")


@organisations.command()
def join(
    name: Name,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="What is to count as the first.")],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Make one organisation of two. The first keeps its name."""
    confirm(coscout.Project(project).join_organisations(name, other), project)


@organisations.command()
def part(
    name: Name,
    other: Annotated[
        str, typer.Argument(metavar="OTHER", help="One of its spellings, units or relatives.")
    ],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Make a spelling or a unit an organisation of its own, or end a relation between two."""
    confirm(coscout.Project(project).part_organisations(name, other), project)


def _print(table: "pl.DataFrame", top: int) -> None:
    import polars as pl

    shown = table.head(top).select("organisation", "country", "people", "papers", "spellings")
    spellings = [
        "; ".join(some[:SHOWN_SPELLINGS])
        + (f" and {len(some) - SHOWN_SPELLINGS:,} more" if len(some) > SHOWN_SPELLINGS else "")
        for some in shown["spellings"].to_list()
    ]
    print_table(shown.with_columns(spellings=pl.Series(spellings)))
    if len(table) > top:
        say(f"and {len(table) - top:,} smaller: --top N lists more, --output FILE all.", "dim")
