"""`coscout start` and `coscout update`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout import progress
from coscout.choices import BUDGET, LIST_BUDGET, ServiceName
from coscout.cli import options
from coscout.cli.build import describe
from coscout.cli.listings import print_entry, print_partners
from coscout.cli.options import flag
from coscout.cli.output import print_table, say, show
from coscout.errors import CoscoutError
from coscout.report import wording

SHOWN_GROUPS, SHOWN_PAPERS = 30, 10
Organisation = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where they work, to tell namesakes apart.")
]
Mine = Annotated[
    str | None,
    typer.Option(metavar="N,N", help="Which of the listed namesakes they are, such as 1,3-5."),
]
Budget = Annotated[
    int | None,
    typer.Option(metavar="N", help=f"Fetch at most so many records: by default {BUDGET:,}."),
]
Years = Annotated[str | None, typer.Option(metavar="A-B", help="Years, such as 2008-2013.")]


def start(
    person: Annotated[
        str | None, typer.Argument(metavar="PERSON", help="A name or an ORCID.")
    ] = None,
    subject: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Look for partners on this subject.")
    ] = None,
    organisation: Organisation = None,
    mine: Mine = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"Start from a staff list instead, with {LIST_BUDGET:,} records."
        ),
    ] = None,
    years: Years = None,
    budget: Budget = None,
    service: Annotated[
        ServiceName, typer.Option(metavar="NAME", help="Where to look: pubmed or openalex.")
    ] = "pubmed",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
) -> None:
    """From a name to its first suggestions: fetch the papers around a person, and build.

    Names, organisations and the subject are sent to the service, and nothing else.
    """
    opened, span = coscout.Project(project), options.parse_years(years)
    where = options.project_flag(project)
    if (person is None) == (roster is None) or (roster and (subject or mine)):
        raise CoscoutError(
            'Give a name, as in `coscout start "Jane Harlow"`, or else a list with --roster, '
            "which takes no --subject or --mine."
        )
    if roster:
        most = LIST_BUDGET if budget is None else budget
        opened.start_from_list(
            roster, organisation=organisation, years=span, service=service, budget=most
        )
        describe(opened, project)
        say(f'Next: coscout authors match "{roster}"{where}, or coscout serve{where}', "dim")
        return
    found = coscout.find_namesakes(person or "", organisation, service=service, years=span)
    most = BUDGET if budget is None else budget
    author_id = opened.start(found, mine=choose(found, mine), subject=subject, budget=most)
    summary = opened.summary()
    papers = wording.counted(summary.papers + summary.background_papers, "paper")
    say(f"{project} holds {papers}, and these are the first suggestions.", "bold")
    show(opened.recommend(author_id), None, print_partners, "There is nobody to suggest yet.")
    say(f"Next: coscout recommend {author_id}{where}, or coscout serve{where}", "dim")


def choose(found: "coscout.Namesakes", mine: str | None) -> list[str] | None:
    """The papers of the groups that the user names; None where nobody can be asked."""
    groups = found.groups
    likely = groups.filter("likely")["group"]
    guess = "1" if len(likely) == 1 else f"1-{len(likely)}"
    if mine is None:
        shown = groups.head(max(SHOWN_GROUPS, len(likely) + 10))
        say(f"{found.service} has these under {found.name}", "bold")
        for row in shown.iter_rows(named=True):
            lines = [("With", "; ".join(row["coauthors"] or [])), ("Latest", row["recent_title"])]
            print_entry(
                str(row["group"]),
                row["name"],
                wording.career(row),
                row["organisations"] or [],
                lines,
            )
        if more := len(groups) - len(shown):
            progress.note(f"Not shown: {more:,} less likely. --organisation brings yours forward.")
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            progress.note(f"Taking {guess}. To choose others, give their numbers with --mine.")
            return None
        mine = typer.prompt("Which of them are you?", guess)
    if not re.fullmatch(r"[\s,;]*(?:\d{1,4}(?:\s*-\s*\d{1,4})?(?:[\s,;]+|$))+", mine):
        raise CoscoutError(f"Give the numbers of the groups, such as 1,3-5, not {mine!r}.")
    spans = re.findall(r"(\d+)(?:\s*-\s*(\d+))?", mine)
    return found.papers_of(n for a, b in spans for n in range(int(a), int(b or a) + 1))


def update(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    dry_run: Annotated[
        bool, flag("--dry-run", "List what would be sent, and send nothing.")
    ] = False,
) -> None:
    """Fetch what is new, revised or retracted, and say what changed.

    It sends the project's queries again, and the ids of the records that were downloaded.
    """
    opened = coscout.Project(project)
    if not dry_run:
        print_changes(opened.update())
        return
    if len(queries := opened.queries()):
        print_table(queries.select(column for column in queries.drop("fetch") if column.count()))
    downloads = opened.sources()["service", "records"].drop_nulls().group_by("service").sum()
    for service, records in sorted(downloads.rows()):
        say(f"{service} would be asked whether any of its {records:,} records here has changed.")
    if downloads.is_empty():
        say("Nothing in this project was downloaded by coscout, so nothing would be sent.")


def print_changes(changes: "coscout.Changes") -> None:
    for heading, papers in [("New", changes.new), ("Retracted", changes.retracted)]:
        listed = papers if heading == "Retracted" else papers.head(SHOWN_PAPERS)
        if len(papers):
            say(heading, "bold")
        for paper in listed.iter_rows(named=True):
            say(f"  {wording.citation(paper)}")
        if more := len(papers) - len(listed):
            say(f"  and {more:,} more", "dim")
    say(f"{changes.headline}.", "bold")
