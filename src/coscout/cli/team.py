"""`coscout team`."""

from typing import Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.listings import print_members
from coscout.cli.options import flag
from coscout.cli.output import print_table, save_sheets, say
from coscout.cli.text_input import Text, TextFile, given_text
from coscout.report import wording


@options.with_filters()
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
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A topic to cover besides the text's. Repeatable."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="TOPIC", help="A topic of the text to leave out. Repeatable."),
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="PERSON", help="Must have a seat. Repeatable.")
    ] = None,
    min_organisations: Annotated[
        int, typer.Option(metavar="N", min=0, help="At least so many organisations.")
    ] = 0,
    early_career: Annotated[
        bool, flag("--early-career", "Keep a seat for an early-career person.")
    ] = False,
    cover_first: Annotated[
        bool, flag("--cover-first/--ties-first", "Cover the topics, or let ties count as much.")
    ] = True,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """People who together cover a call, and have worked or are likely to work together.

    An .xlsx output has sheets of members, topics and ties; the other formats hold the members.
    """
    chosen = coscout.Project(project).team(
        given_text(text, file),
        size,
        lead=lead,
        topics=topic or (),
        include=include or (),
        min_organisations=min_organisations,
        early_career=early_career,
        cover_first=cover_first,
        require=require or (),
        ignore=ignore or (),
        filters=filters,
    )
    if output is None:
        _print(chosen)
    else:
        save_sheets(chosen.sheets(), output)
    if chosen.uncovered:
        say(f"\nNot covered: {'; '.join(chosen.uncovered)}.")
        if chosen.topics.filter(covered=False)["papers_in_corpus"].sum():
            say("To cover more, raise --size, or --ignore the topics that matter less.", "dim")


def _print(chosen: "coscout.Team") -> None:
    import polars as pl

    print_members(chosen.members, chosen.topics)
    if len(chosen.topics):
        paper = pl.col("papers").list.first().map_elements(wording.citation, pl.String)
        absent = pl.lit("(no paper in this corpus has this topic)")
        topics = chosen.topics.select(
            topic=pl.when("required").then(pl.format("{} (required)", "topic")).otherwise("topic"),
            depth="coverage",
            best_member="name",
            their_paper=pl.when(papers_in_corpus=0).then(absent).otherwise(paper),
        )
        print_table(topics, f"\nTopics: {wording.percent(chosen.coverage)} covered", floats=".2f")
    ties = chosen.ties.filter((pl.col("joint_papers") > 0) | (pl.col("chance") >= 0.01))
    if len(ties):
        columns = ["name", "other", "joint_papers", "last_year", "chance"]
        print_table(ties.select(name for name in columns if ties[name].count()), "\nTies")
    elif len(chosen.ties):
        say("\nNo two members have written together.")
