"""`coscout recommend`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from coscout import progress
from coscout.cli import options
from coscout.cli.calls import call_text
from coscout.cli.cards import BeyondCircle, Model, print_partners
from coscout.cli.output import save, say, show
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    import polars as pl

NEWCOMER = "If you have no paper in the project"


def recommend(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="NAME_OR_ID", help="A name, an ORCID or an id.")
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="For everyone with a paper in the last three years.")
    ] = False,
    top: options.Top = 10,
    needs: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Partners who know this: a phrase, or a text file."),
    ] = None,
    model: Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    about: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What you work on.", rich_help_panel=NEWCOMER)
    ] = None,
    based_at: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where you work.", rich_help_panel=NEWCOMER)
    ] = None,
    beyond_circle: BeyondCircle = False,
    country: options.Countries = None,
    organisation: options.Organisations = None,
    other_organisation: options.OtherOrganisation = False,
    roster: options.Roster = None,
    active_since: options.ActiveSince = None,
    stage: options.Stage = None,
    exclude: options.Exclude = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Whom someone should write with next, and why."""
    person = " ".join(words) if words else None
    if (person is not None) + everyone + (about is not None) != 1:
        raise CoscoutError(
            "Say for whom, in one way: a name, --all, or --about TEXT if you have no paper here."
        )
    if everyone and needs is not None:
        raise CoscoutError(
            "--needs is for one person. `coscout experts` lists who knows a subject."
        )
    if based_at is not None and about is None:
        raise CoscoutError("--based-at goes with --about. To narrow the list, use --organisation.")
    if about is not None and (beyond_circle or model != "ranker"):
        raise CoscoutError("--model and --beyond-circle need a person with papers, not --about.")
    filters = options.make_filters(
        country, organisation, other_organisation, roster, active_since, stage, exclude
    )
    opened, needs = options.open_project(project), call_text(needs, None)
    if about is not None:
        about = call_text(about, None) or ""
        pieces = iter(
            [opened.recommend_newcomer(about, based_at, top, needs=needs, filters=filters)]
        )
    elif person is not None:
        found = opened.recommend(
            person, top, model=model, filters=filters, beyond_circle=beyond_circle, needs=needs
        )
        pieces = iter([found])
    else:
        pieces = opened.recommend_all_in_pieces(
            top, model=model, filters=filters, beyond_circle=beyond_circle
        )
    if output is not None:
        save(pieces, output)
    else:
        _print(pieces, everyone, narrowed=beyond_circle or filters != type(filters)())
    if about is None:
        progress.note(opened.describe_model(model))


def _print(pieces: "Iterator[pl.DataFrame]", everyone: bool, narrowed: bool) -> None:
    import polars as pl

    columns = ["author_id", "author_name", "rank", "candidate_name", "organisation", "chance"]
    found = pl.concat(piece[columns] if everyone else piece for piece in pieces)
    if found.is_empty():
        say(f"There is nobody to suggest. Try {'fewer filters' if narrowed else 'more papers'}.")
    elif everyone:
        show(found, None, formats={"chance": ".2%"})
    else:
        print_partners(found)
