"""`coscout shortlist`."""

from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.listings import print_entry
from coscout.cli.output import show
from coscout.cli.pair import Person
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    import polars as pl


def shortlist(
    person: Person,
    add: Annotated[
        str | None, typer.Option(metavar="PERSON", help="Put someone on it, or change their note.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A note, with --add.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="PERSON", help="Take someone off.")] = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
) -> None:
    """The partners whom someone means to approach, with notes."""
    if note is not None and add is None:
        raise CoscoutError("Say whom the note is about, with --add PERSON.")
    opened = coscout.Project(project)
    if add is not None:
        opened.add_to_shortlist(person, add, note)
    if remove is not None:
        opened.remove_from_shortlist(person, remove)
    show(opened.shortlist(person), output, _print, "Nobody is on it yet. Use --add PERSON.")


def _print(entries: "pl.DataFrame") -> None:
    for number, row in enumerate(entries.iter_rows(named=True), 1):
        about = [row["organisation"], row["country"], row["candidate_id"]]
        lines = [("Note", *row["note"].splitlines())]
        print_entry(str(number), row["candidate_name"], f"added {row['added']}", about, lines)
