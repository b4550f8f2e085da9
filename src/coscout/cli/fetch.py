"""`coscout fetch pubmed` and `coscout fetch openalex`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.choices import BUDGET, ServiceName
from coscout.cli import options
from coscout.cli.options import flag
from coscout.cli.output import say
from coscout.cli.start import Budget, Mine, Organisation, Years, choose, print_changes
from coscout.errors import CoscoutError
from coscout.report.wording import counted

fetch = typer.Typer(
    name="fetch", help="Download a field from PubMed or OpenAlex.", no_args_is_help=True
)

Query = Annotated[list[str] | None, typer.Argument(help="What to search for.", metavar="QUERY")]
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
Around = Annotated[
    str | None,
    typer.Option(
        metavar="PERSON",
        help="Get a person's papers and their closest co-authors'. A QUERY is then their subject.",
    ),
]
Complete = Annotated[
    bool,
    flag(
        "--complete",
        "Add people's other papers to a project as background: those of --roster, of --around "
        "and their suggestions, or else of the most active.",
    ),
]
Top = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="So many suggestions or active people: by default 10."),
]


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
    around: Around = None,
    complete: Complete = False,
    organisation: Organisation = None,
    mine: Mine = None,
    top: Top = None,
    budget: Budget = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
) -> None:
    """Download all hits of a PubMed query, however many.

    Run it again to resume, or to get what is new. A key in `NCBI_API_KEY` allows a faster pace.
    """
    from coscout.download import count_pubmed, fetch_pubmed

    words, span = _words(query), options.parse_years(years)
    chosen = _Chosen(around, complete, organisation, mine, top, budget)
    if chosen != _Chosen():
        listed = {"--pmids": pmids, "--dois": dois, "--count": count}
        chosen.fetch("pubmed", words, span, output, roster, project, listed)
    elif count:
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
    around: Around = None,
    complete: Complete = False,
    organisation: Organisation = None,
    mine: Mine = None,
    top: Top = None,
    budget: Budget = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
) -> None:
    """Download the OpenAlex works whose title or abstract matches a query.

    Run it again to resume, or to get what is new. A free key in `OPENALEX_API_KEY` gives ten times
    the daily budget.
    """
    from coscout.download import count_openalex, fetch_openalex

    words, span = _words(query), options.parse_years(years)
    chosen = _Chosen(around, complete, organisation, mine, top, budget)
    if chosen != _Chosen():
        listed = {"--dois": dois, "--count": count}
        chosen.fetch("openalex", words, span, output, roster, project, listed)
    elif count:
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


@dataclass(frozen=True)
class _Chosen:
    """The options of a fetch that chooses its own searches."""

    around: str | None = None
    complete: bool = False
    organisation: str | None = None
    mine: str | None = None
    top: int | None = None
    budget: int | None = None

    def fetch(
        self,
        service: ServiceName,
        query: str | None,
        years: tuple[int, int] | None,
        output: Path | None,
        roster: Path | None,
        project: Path,
        listed: Mapping[str, object],
    ) -> None:
        of_around = {"--organisation": self.organisation, "--mine": self.mine}
        budget = BUDGET if self.budget is None else self.budget
        if self.complete:
            of_query = {"A query": query, "--years": years, "--output": output}
            _refuse("with --complete", {**listed, **of_around, **of_query})
            changes = coscout.Project(project).complete(
                roster, around=self.around, top=self.top or 10, service=service, budget=budget
            )
            print_changes(changes)
        elif self.around is not None:
            _refuse("with --around alone", {**listed, "--roster": roster, "--top": self.top})
            found = coscout.find_namesakes(
                self.around, self.organisation, service=service, years=years
            )
            mine = choose(found, self.mine)
            _report(coscout.fetch_around(found, output, mine=mine, subject=query, budget=budget))
        else:
            raise CoscoutError(
                "--organisation, --mine, --top and --budget go with --around or --complete."
            )


def _refuse(when: str, given: Mapping[str, object]) -> None:
    if unused := [name for name, value in given.items() if value]:
        raise CoscoutError(f"{unused[0]} has no use {when}. Leave it out.")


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
