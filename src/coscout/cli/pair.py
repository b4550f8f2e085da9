"""`coscout pair`."""

from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout.cli import options
from coscout.cli.listings import Lines, Row, print_entry
from coscout.cli.output import save_sheets, say, show
from coscout.report.wording import chance, citation, same_person, years

if TYPE_CHECKING:
    import polars as pl

Person = Annotated[str, typer.Argument(metavar="PERSON", help="A name, an ORCID or an id.")]
LISTED = 10


def pair(
    one: Person,
    other: Person,
    letter: Annotated[
        bool,
        options.flag("--letter", "Draft the letters with which the first can reach the other."),
    ] = False,
    model: options.Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
) -> None:
    """What ties two people together, with the papers behind each claim."""
    if letter:
        show(coscout.Project(project).letters(one, other), output, _print_letters)
        return
    found = coscout.Project(project).pair(one, other, model=model)
    if output is not None:
        save_sheets(found.sheets(), output)
        return
    names = found.people["name"].to_list()
    say(" and ".join(names), "bold")
    if found.same_person or found.same_person_reason:
        why = same_person(found.same_person_reason, found.same_person or 0)
        say(f"They may be one person ({why}): see `coscout authors review`.")
    if found.chance is not None:
        say(f"Chance of a first joint paper in this field in three years: {chance(found.chance)}.")
    large = f"papers of over {found.max_authors} authors"
    common = f"Co-authors in common: {found.common_coauthors:,}"
    if found.through_large_papers:
        common += f", {found.through_large_papers:,} of them only through {large}"
    say(f"{common}.")
    if count := len(found.joint_papers):
        papers = [("", citation(paper)) for paper in found.joint_papers.head(LISTED).to_dicts()]
        print_entry("", "Joint papers", f"{count} in all", [], papers)
    elif found.steps is None:
        aside = f", {large} aside" if found.max_authors else ""
        say(f"No chain of up to six co-authorships links them in this project{aside}.")
    for (chain,), links in found.chains.group_by("chain", maintain_order=True):
        through = " → ".join(links["other_name"][:-1])
        print_entry(str(chain), f"Through {through}", "", [], _links(links))
    headings = {"shared": "Shared topics", "one": f"Only {names[0]}", "other": f"Only {names[1]}"}
    for kind, heading in headings.items():
        if rows := found.topics.filter(kind=kind).to_dicts():
            print_entry("", heading, "", [], map(_topic, rows))
    if len(found.places):
        print_entry("", "Shared places", "", [], _places(found))


def _print_letters(letters: "pl.DataFrame") -> None:
    for row in letters.iter_rows(named=True):
        say(f"To {row['to']}: {row['subject']}", "bold")
        for line in [*row["body"].splitlines(), ""]:
            say(line)


def _links(links: "pl.DataFrame") -> Lines:
    for link in links.to_dicts():
        ends = " and ".join(link[end].split(",")[0] for end in ("name", "other_name"))
        latest, *earlier = link["papers"]
        yield ends, citation(latest) + (f", and {len(earlier)} more" if earlier else "")


def _topic(row: Row) -> list[str]:
    return [row["topic"], *map(citation, row["papers"][:1] + row["other_papers"][:1])]


def _places(found: "coscout.Pair") -> Lines:
    for kind, place, *spans in found.places.head(LISTED).iter_rows():
        yield kind, f"{place} ({years(*spans[:2])} and {years(*spans[2:])})"
