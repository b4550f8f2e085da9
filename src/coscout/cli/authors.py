"""`coscout authors`: look people up and correct them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, Top, flag, project_flag
from coscout.cli.output import print_table, say, show
from coscout.cli.overwriting import protecting_inputs
from coscout.errors import CoscoutError
from coscout.report import wording

if TYPE_CHECKING:
    import polars as pl

authors = typer.Typer(name="authors", help="Look people up and correct them.", no_args_is_help=True)

Person = Annotated[str, typer.Argument(metavar="PERSON", help="A name, ORCID or id.")]
Other = Annotated[str, typer.Argument(metavar="OTHER", help="A name, ORCID or id.")]
ListName = Annotated[str, typer.Argument(metavar="NAME", help="The name of a kept list.")]
SHOWN_COAUTHORS, SHOWN_DOUBTS, SHOWN_CANDIDATES = 8, 30, 4


@authors.command()
@protecting_inputs
def search(
    text: Annotated[list[str], typer.Argument(metavar="NAME", help="A name, or its start.")],
    top: Top = 20,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """Find people by name, in either order and with or without accents."""
    found = coscout.Project(project).search(" ".join(text), top)
    columns = ["author_id", "name", "organisation", "papers", "years", "recent_title"]
    empty = "Nobody matches. Try the family name alone, or its first letters."
    show(found, output, lambda people: print_table(_with_years(people)[columns]), empty)


@authors.command()
@protecting_inputs
def match(
    people: Annotated[Path, typer.Argument(metavar="LIST", help="A file, or a kept list's name.")],
    keep: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the list in the project by this name.")
    ] = None,
    project: ProjectFolder = DEFAULT_PROJECT,
    output: Output = None,
) -> None:
    """Who each line of a list of people is, with the evidence.

    Every option that takes a list takes the name of a kept one.
    """
    opened = coscout.Project(project)
    matched = opened.match(people, keep=keep)
    columns = ["number", "written", "author_id", "name", "organisation", "papers", "evidence"]
    show(matched, output, lambda table: print_table(table[columns]))
    doubtful = matched.filter("doubtful")
    for line in [] if output else doubtful.head(SHOWN_DOUBTS).iter_rows(named=True):
        say(f"\n{line['number']}. {line['written']}: {line['evidence']}", "bold")
        for who in line["candidates"][:SHOWN_CANDIDATES]:
            place = who["organisation"] or "no address"
            say(f"  {who['author_id']}  {who['name']}; {place}; {wording.career(who)}")
    found = matched["author_id"].count()
    say(f"\nFound {found:,} of {len(matched):,}; {len(doubtful):,} to look at.")
    name, where = keep or opened.list_named(str(people)), project_flag(project)
    if len(doubtful) and name:
        say(f'Settle one with: coscout authors choose "{name}" NUMBER ID{where}', "dim")
    elif len(doubtful):
        say("To settle them once, keep the list: add --keep NAME.", "dim")


@authors.command()
def choose(
    name: ListName,
    line: Annotated[str, typer.Argument(metavar="LINE", help="Its number, or the name as listed.")],
    person: Annotated[str | None, typer.Argument(metavar="PERSON", help="Who is meant.")] = None,
    nobody: Annotated[bool, flag("--nobody", "They are not in the project.")] = False,
    reopen: Annotated[bool, flag("--reopen", "Withdraw the choice.")] = False,
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Say who a line of a kept list is."""
    if (person is not None) + nobody + reopen != 1:
        raise CoscoutError("Give one of PERSON, --nobody and --reopen.")
    opened = coscout.Project(project)
    if reopen:
        opened.reopen(name, line)
    else:
        opened.choose(name, line, person)
    say(f"Saved. {wording.counted(int(opened.match(name)['doubtful'].sum()), 'line')} to look at.")


@authors.command()
@protecting_inputs
def lists(project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """The lists of people that the project keeps."""
    empty = "No list is kept yet. `coscout authors match FILE --keep NAME` keeps one."
    show(coscout.Project(project).lists(), output, empty=empty)


@authors.command()
def forget(name: ListName, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Delete a kept list with its choices."""
    coscout.Project(project).forget_list(name)
    say(f"The list {name} is deleted.")


@authors.command("show")
@protecting_inputs
def show_person(
    person: Person, top: Top = 20, project: ProjectFolder = DEFAULT_PROJECT, output: Output = None
) -> None:
    """A person's names, organisations, topics and papers, and why they are one person.

    `--top` is the number of papers, the newest first. `--output` writes them all.
    """
    opened = coscout.Project(project)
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
            print_table(_with_years(table).select(columns), f"\n{title}")
    say("\nPapers", "bold")
    for paper in who.papers.head(top).iter_rows(named=True):
        tie, probability = paper["tie"], paper["probability"]
        tied = f"the model, {wording.chance(probability)}" if probability else tie
        say(f"{paper['year']}  {paper['title'] or 'No title'}")
        say(f"      {paper['paper_id']}" + (f"  tied by {tied}" if tied else ""), "dim")
        if paper["evidence"]:
            say(f"      {paper['evidence']}", "dim")
    if len(who.papers) > top:
        say(
            f"and {len(who.papers) - top:,} earlier: --top {len(who.papers)} lists them all.", "dim"
        )


@authors.command()
@protecting_inputs
def review(top: Top = 10, project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """Pairs who may be one person, those with most papers at stake first."""
    show(coscout.Project(project).review(top), output, _print_pairs, "No doubtful cases are left.")


def _print_pairs(pairs: "pl.DataFrame") -> None:
    for pair in pairs.iter_rows(named=True):
        why = wording.same_person(pair["reason"], pair["probability"])
        say(f"One person? {wording.capitalised(why)}: {pair['evidence']}", "bold")
        for who in wording.both_people(pair):
            author_id, place = who["author_id"], who["organisation"] or "no address"
            say(f"  {author_id}  {who['name']}; {place}; {wording.career(who)}")
            if title := who["recent_title"]:
                say(f"  {' ' * len(author_id)}  {wording.shortened(title)}", "dim")
        say("")
    say("Answer with `coscout authors merge ID ID` or `coscout authors separate ID ID`.")


@authors.command()
def merge(
    person: Person,
    others: Annotated[list[str], typer.Argument(metavar="OTHER", help="Who is the same.")],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Make one person of several. All their ids keep working."""
    done = coscout.Project(project).merge(person, *others)
    confirm(done, project, f"Their id is {done.author_ids[0]}.")


@authors.command()
def split(
    person: Person,
    papers: Annotated[list[str], typer.Argument(metavar="PAPER", help="Ids, DOIs or PMIDs.")],
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Take papers that are a namesake's from a person, and make one new person of them."""
    done = coscout.Project(project).split(person, papers)
    confirm(done, project, f"The new person is {done.author_ids[0]}.")


@authors.command()
def separate(person: Person, other: Other, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Say that two people are different. They leave the review and are never joined."""
    confirm(coscout.Project(project).separate(person, other), project)


@authors.command()
def hide(person: Person, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Leave a person out of every result."""
    confirm(coscout.Project(project).hide(person), project)


@authors.command()
def dismiss(person: Person, other: Other, project: ProjectFolder = DEFAULT_PROJECT) -> None:
    """Never suggest OTHER to PERSON again."""
    confirm(coscout.Project(project).dismiss(person, other), project)


@authors.command()
@protecting_inputs
def corrections(project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """List your corrections. They are kept in the project's corrections.toml."""
    made = coscout.Project(project).corrections()
    columns = ["number", "made", "description", "status", "author_ids"]
    show(made, output, lambda table: print_table(table[columns]), "There are no corrections yet.")


@authors.command()
def undo(
    number: Annotated[
        int | None, typer.Argument(metavar="NUMBER", help="By default the latest.")
    ] = None,
    project: ProjectFolder = DEFAULT_PROJECT,
) -> None:
    """Withdraw a correction."""
    done = coscout.Project(project).undo(number)
    say(f"Undid correction {done.number}: {done.description}.")


def confirm(done: "coscout.Corrected", project: Path, outcome: str = "") -> None:
    say(f"{done.description}. {outcome}".rstrip())
    say(f"To take it back: coscout authors undo {done.number}{project_flag(project)}", "dim")


def _list(label: str, items: list[tuple[object, ...]]) -> None:
    if items:
        say(f"{label}: " + "; ".join(f"{item} ({n})" if n else str(item) for item, n in items))


def _with_years(table: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    spans = [wording.years(*span) for span in table["first_year", "last_year"].iter_rows()]
    return table.with_columns(years=pl.Series(spans, dtype=pl.String))
