"""`coscout team`."""

from typing import TYPE_CHECKING, Annotated

import typer

from coscout.cli import options
from coscout.cli.calls import Text, TextFile, call_text, first_paper, write_sheets
from coscout.cli.cards import print_members
from coscout.cli.output import say, show

if TYPE_CHECKING:
    from coscout.advice import Team


def team(
    text: Text = None,
    file: TextFile = None,
    size: Annotated[int, typer.Option(metavar="N", help="Seats, the lead's among them.")] = 5,
    lead: Annotated[
        str | None, typer.Option(metavar="PERSON", help="Build the team around this person.")
    ] = None,
    topic: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A topic to cover, in place of the text's. Repeatable."),
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="PERSON", help="Must have a seat. Repeatable.")
    ] = None,
    min_organisations: Annotated[
        int, typer.Option(metavar="N", min=0, help="At least so many organisations.")
    ] = 0,
    early_career: Annotated[
        bool, typer.Option("--early-career", help="Keep a seat for an early-career person.")
    ] = False,
    cover_first: Annotated[
        bool, typer.Option("--cover-first", help="Put covering the topics well ahead of ties.")
    ] = False,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    country: options.Countries = None,
    organisation: options.Organisations = None,
    other_organisation: options.OtherOrganisation = False,
    roster: options.Roster = None,
    active_since: options.ActiveSince = None,
    stage: options.Stage = None,
    exclude: options.Exclude = None,
) -> None:
    """People who together cover a call, and have worked or are likely to work together.

    An .xlsx output has sheets of members, topics and ties; the other formats hold the members.
    """
    filters = options.make_filters(
        country, organisation, other_organisation, roster, active_since, stage, exclude
    )
    chosen = options.open_project(project).team(
        call_text(text, file),
        size,
        lead=lead,
        topics=topic or (),
        include=include or (),
        min_organisations=min_organisations,
        early_career=early_career,
        cover_first=cover_first,
        filters=filters,
    )
    if output is None:
        _print(chosen)
    else:
        write_sheets(chosen.sheets(), output)
    if chosen.uncovered:
        say(f"\nNot covered: {'; '.join(chosen.uncovered)}.")
        if not (cover_first or topic):
            say("To cover more, raise --size, add --cover-first, or name each --topic.", "dim")


def _print(chosen: "Team") -> None:
    import polars as pl

    print_members(chosen.members, chosen.topics)
    if len(chosen.topics):
        topics = chosen.topics.select(
            "topic",
            depth="coverage",
            best_member="name",
            their_paper=pl.when(pl.col("papers_in_corpus") == 0)
            .then(pl.lit("(no paper in this corpus has this topic)"))
            .otherwise(first_paper()),
        )
        title = f"\nTopics: {chosen.coverage:.0%} covered"
        show(topics, None, title=title, formats={"depth": ".2f"})
    ties = chosen.ties.filter((pl.col("joint_papers") > 0) | (pl.col("chance") >= 0.01))
    if len(ties):
        columns = ["name", "other", "joint_papers", "last_year", "chance"]
        columns = [column for column in columns if ties[column].count()]
        show(ties, None, title="\nTies", columns=columns, formats={"chance": ".0%"})
    elif len(chosen.ties):
        say("\nNo two members have written together.")
