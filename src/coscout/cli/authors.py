"""`coscout authors`: look people up and correct them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, Top, open_project
from coscout.cli.output import say, show

if TYPE_CHECKING:
    import polars as pl

    from coscout.project.corrections import Corrected

authors = typer.Typer(name="authors", help="Look people up and correct them.", no_args_is_help=True)

Person = Annotated[str, typer.Argument(metavar="PERSON", help="A name, ORCID or id.")]
Other = Annotated[str, typer.Argument(metavar="OTHER", help="A name, ORCID or id.")]
SHOWN_COAUTHORS = 8
TITLE_LENGTH = 60


@authors.command()
def search(
    text: Annotated[list[str], typer.Argument(metavar="NAME", help="A name, or its start.")],
    top: Top = 20,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """Find people by name, in either order and with or without accents."""
    found = open_project(project).search(" ".join(text), top)
    if found.is_empty() and output is None:
        say("Nobody matches. Try the family name alone, or its first letters.")
    else:
        shown = found if output else _brief(found)
        columns = ("author_id", "name", "organisation", "papers", "years", "recent_title")
        show(shown, output, columns=columns)


@authors.command("show")
def show_person(
    person: Person, top: Top = 20, project: ProjectFolder = DEFAULT_PROJECT, output: Output = None
) -> None:
    """A person's names, organisations, topics and papers, and why they are one person.

    `--top` is the number of papers, the newest first. `--output` writes them all.
    """
    opened = open_project(project)
    who = opened.person(person)
    if output is not None:
        show(who.papers, output)
        return
    say(f"{who.name}  {who.author_id}" + (f"  ORCID {who.orcid}" if who.orcid else ""), "bold")
    _list("Written as", who.names.select("name", "papers").rows())
    _list("Topics", [(topic, None) for topic in opened.topics(who.author_id)["topic"]])
    _list("Writes with", who.coauthors.select("name", "papers").head(SHOWN_COAUTHORS).rows())
    say(who.why)
    places = ("organisation", "country", "papers", "years")
    duplicates = ("author_id", "name", "organisation", "papers", "years", "probability", "reason")
    for title, table, columns in (
        ("Organisations", who.organisations, places),
        ("May be the same person", who.duplicates, duplicates),
    ):
        if len(table):
            say("")
            show(_brief(table), None, title=title, columns=columns, formats={"probability": ".0%"})
    say("")
    say("Papers", "bold")
    for paper in who.papers.head(top).iter_rows(named=True):
        tie, probability = paper["tie"], paper["probability"]
        tied = f"the model, {min(probability, 0.99):.0%}" if probability else tie
        say(f"{paper['year']}  {paper['title'] or 'No title'}")
        say(f"      {paper['paper_id']}" + (f"  tied by {tied}" if tied else ""), "dim")
        if paper["evidence"]:
            say(f"      {paper['evidence']}", "dim")
    if len(who.papers) > top:
        say(
            f"and {len(who.papers) - top:,} earlier: --top {len(who.papers)} lists them all.", "dim"
        )


@authors.command()
def review(top: Top = 10, project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """Pairs who may be one person, those with most papers at stake first."""
    pairs = open_project(project).review(top)
    if output is not None:
        show(pairs, output)
        return
    for pair in pairs.iter_rows(named=True):
        why = pair["reason"] or f"{pair['probability']:.0%} likely"
        say(f"One person? {why[0].upper()}{why[1:]}: {pair['evidence']}", "bold")
        for side, author_id in (("", pair["author_id"]), ("other_", pair["other_id"])):
            place, papers = pair[f"{side}organisation"] or "no address", pair[f"{side}papers"]
            years = _years(pair[f"{side}first_year"], pair[f"{side}last_year"])
            career = f"{papers} paper{'s' * (papers != 1)}, {years}"
            say(f"  {author_id}  {pair[f'{side}name']}; {place}; {career}")
            if title := pair[f"{side}recent_title"]:
                say(f"  {' ' * len(author_id)}  {_short(title)}", "dim")
        say("")
    advice = "Answer with `coscout authors merge ID ID` or `coscout authors separate ID ID`."
    say(advice if len(pairs) else "No doubtful cases are left.")


@authors.command()
def merge(
    person: Person,
    others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="Who is the same.")],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Make one person of several. All their ids keep working."""
    done = open_project(project).merge(person, *others)
    _confirm(done, project, f"Their id is {done.author_ids[0]}.")


@authors.command()
def split(
    person: Person,
    papers: Annotated[list[str], typer.Argument(metavar="PAPER...", help="Ids, DOIs or PMIDs.")],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Take papers that are a namesake's from a person, and make one new person of them."""
    done = open_project(project).split(person, papers)
    _confirm(done, project, f"The new person is {done.author_ids[0]}.")


@authors.command()
def separate(person: Person, other: Other, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Say that two people are different. They leave the review and are never joined."""
    _confirm(open_project(project).separate(person, other), project)


@authors.command()
def hide(person: Person, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Leave a person out of every result."""
    _confirm(open_project(project).hide(person), project)


@authors.command()
def dismiss(person: Person, other: Other, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Never suggest OTHER to PERSON again."""
    _confirm(open_project(project).dismiss(person, other), project)


@authors.command()
def corrections(project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """List your corrections. They are kept in the project's corrections.toml."""
    made = open_project(project).corrections()
    if made.is_empty() and output is None:
        say("There are no corrections yet.")
    else:
        show(made, output, columns=("number", "made", "description", "status", "author_ids"))


@authors.command()
def undo(
    number: Annotated[
        int | None, typer.Argument(metavar="[NUMBER]", help="By default the latest.")
    ] = None,
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Withdraw a correction."""
    done = open_project(project).undo(number)
    say(f"Undid correction {done.number}: {done.description}.")


def _confirm(done: "Corrected", project: Path, outcome: str = "") -> None:
    say(f"{done.description}. {outcome}".rstrip())
    where = "" if project == DEFAULT_PROJECT else f' --project "{project}"'
    say(f"To take it back: coscout authors undo {done.number}{where}", "dim")


def _list(label: str, items: list[tuple[object, ...]]) -> None:
    if items:
        say(f"{label}: " + "; ".join(f"{item} ({n})" if n else str(item) for item, n in items))


def _brief(table: "pl.DataFrame") -> "pl.DataFrame":
    """Titles cut short and years as one span, to fit a terminal."""
    import polars as pl

    if "recent_title" in table.columns:
        titles = [title and _short(title) for title in table["recent_title"]]
        table = table.with_columns(recent_title=pl.Series(titles, dtype=pl.String))
    spans = [_years(*span) for span in table.select("first_year", "last_year").iter_rows()]
    return table.with_columns(years=pl.Series(spans, dtype=pl.String))


def _short(title: str) -> str:
    return title if len(title) <= TITLE_LENGTH else f"{title[: TITLE_LENGTH - 3].rstrip()}..."


def _years(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"
