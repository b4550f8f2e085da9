"""`coscout fetch pubmed` and `coscout fetch openalex`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.options import flag
from coscout.cli.output import say
from coscout.errors import CoscoutError
from coscout.report.wording import counted

fetch = typer.Typer(
    name="fetch", help="Download a field from PubMed or OpenAlex.", no_args_is_help=True
)

Query = Annotated[list[str] | None, typer.Argument(help="What to search for.", metavar="QUERY")]
Years = Annotated[str | None, typer.Option(metavar="A-B", help="Years, such as 2008-2013.")]
Folder = Annotated[
    Path | None,
    options.output_option("The folder to fill; else one named after the query.", "DIR"),
]
People = Annotated[
    Path | None,
    typer.Option(metavar="LIST", help="Get the papers of these people: a file or a kept list."),
]
Dois = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Get these DOIs: a list, or an export to complete."),
]
Count = Annotated[bool, flag("--count", "Only count the query's hits.")]


@fetch.command()
def pubmed(
    query: Query = None,
    years: Years = None,
    output: Folder = None,
    pmids: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Get these papers: a list, PubMed's summary text, or an export to complete.",
        ),
    ] = None,
    dois: Dois = None,
    roster: People = None,
    count: Count = False,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
) -> None:
    """Download all hits of a PubMed query, however many.

    Run it again to resume, or to get what is new. A key in `NCBI_API_KEY` allows a faster pace.
    """
    from coscout.download import count_pubmed, fetch_pubmed

    words, span = _words(query), options.parse_years(years)
    if count:
        hits = count_pubmed(_query_to_count(words, pmids, dois, roster), years=span)
        say(f"PubMed finds {counted(hits, 'record')}.")
    else:
        _report(
            fetch_pubmed(
                words, output, years=span, pmids=pmids, dois=dois, roster=_people(roster, project)
            )
        )


@fetch.command()
def openalex(
    query: Query = None,
    years: Years = None,
    output: Folder = None,
    dois: Dois = None,
    roster: People = None,
    count: Count = False,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
) -> None:
    """Download the OpenAlex works whose title or abstract matches a query.

    Run it again to resume, or to get what is new. A free key in `OPENALEX_API_KEY` gives ten times
    the daily budget.
    """
    from coscout.download import count_openalex, fetch_openalex

    words, span = _words(query), options.parse_years(years)
    if count:
        hits = count_openalex(_query_to_count(words, dois, roster), years=span)
        say(f"OpenAlex finds {counted(hits, 'work')}.")
    else:
        _report(
            fetch_openalex(words, output, years=span, dois=dois, roster=_people(roster, project))
        )


def _people(roster: Path | None, project: Path) -> Path | list[str] | None:
    """The file, or else the lines of the project's kept list of that name."""
    if roster is None or roster.exists() or not (opened := coscout.Project(project)).exists():
        return roster
    return opened.listed(name) if (name := opened.list_named(str(roster))) else roster


def _words(query: list[str] | None) -> str | None:
    """Join the words, and put back the quotes that the shell took from a phrase among them."""
    if not query or len(query) == 1:
        return query[0] if query else None
    return " ".join(f'"{word}"' if _is_phrase(word) else word for word in query)


def _is_phrase(word: str) -> bool:
    is_plain = not set('"()[]') & set(word) and not {"AND", "OR", "NOT"} & set(word.split())
    return " " in word and is_plain


def _query_to_count(query: str | None, *files: Path | None) -> str:
    if query is None or any(files):
        raise CoscoutError("--count takes a query and years, and no list of papers or people.")
    return query


def _report(done: "coscout.Download") -> None:
    parts = {"downloaded": done.downloaded, "already there": done.already_there}
    parts["not delivered"] = done.missing
    account = ", ".join(f"{number:,} {label}" for label, number in parts.items() if number)
    say(f"Found {counted(done.found, 'record')}: {account}.", "bold")
    say(f'Next: coscout build "{done.folder}"', "dim")
