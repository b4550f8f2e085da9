"""`coscout recommend`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.listings import print_partners
from coscout.cli.options import flag
from coscout.cli.output import print_table, save, show
from coscout.cli.text_input import given_text
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    import polars as pl

NEWCOMER = "If you have no paper in the project"


@options.with_filters()
def recommend(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="NAME_OR_ID", help="A name, an ORCID or an id.")
    ] = None,
    everyone: Annotated[
        bool, flag("--all", "For everyone with a paper in the last three years.")
    ] = False,
    top: options.Top = 10,
    needs: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Who knows this: a phrase, or a text file. Repeatable."),
    ] = None,
    leaders: Annotated[
        bool, flag("--leaders", "Only group leaders at other organisations, one for each group.")
    ] = False,
    model: options.Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    about: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What you work on.", rich_help_panel=NEWCOMER)
    ] = None,
    based_at: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where you work.", rich_help_panel=NEWCOMER)
    ] = None,
    beyond_circle: options.BeyondCircle = False,
    scheduler: options.Scheduler = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """Whom someone should write with next, and why."""
    person = " ".join(words) if words else None
    if (person is not None) + everyone + (about is not None) != 1:
        raise CoscoutError(
            "Say for whom, in one way: a name, --all, or --about TEXT if you have no paper here."
        )
    if everyone and needs:
        raise CoscoutError(
            "--needs is for one person. `coscout experts` lists who knows a subject."
        )
    if based_at is not None and about is None:
        raise CoscoutError("--based-at goes with --about. To narrow the list, use --organisation.")
    if about is not None and (beyond_circle or model != "ranker"):
        raise CoscoutError("--model and --beyond-circle need a person with papers, not --about.")
    opened, texts = coscout.Project(project), [given_text(t, None) or "" for t in needs or ()]
    among: dict[str, Any] = {"filters": filters, "leaders": leaders}
    how: dict[str, Any] = among | {"model": model, "beyond_circle": beyond_circle}
    pieces: Iterable[pl.DataFrame]
    if about is not None:
        about = given_text(about, None) or ""
        pieces = [opened.recommend_newcomer(about, based_at, top, needs=texts, **among)]
    elif person is not None:
        pieces = [opened.recommend(person, top, needs=texts, **how)]
    else:
        pieces = opened.recommend_all_in_pieces(top, **how)
    if output is not None:
        save(pieces, output)
    else:
        _print(pieces, everyone, narrowed=beyond_circle or filters != coscout.Filters())
    if about is None:
        progress.note(opened.describe_model(model))


def _print(pieces: "Iterable[pl.DataFrame]", everyone: bool, narrowed: bool) -> None:
    import polars as pl

    columns = ["author_id", "author_name", "rank", "candidate_name", "organisation", "chance"]
    found = pl.concat(piece[columns] if everyone else piece for piece in pieces)
    empty = f"There is nobody to suggest. Try {'fewer filters' if narrowed else 'more papers'}."
    show(found, None, print_table if everyone else print_partners, empty)
