"""`coscout pair`."""

from typing import TYPE_CHECKING, Annotated

import typer

from coscout.cli import options
from coscout.cli.calls import write_sheets
from coscout.cli.cards import Lines, Model, cite, percent, print_card
from coscout.cli.output import say

if TYPE_CHECKING:
    import polars as pl

    from coscout.advice.partners.pairs import Pair

Person = Annotated[str, typer.Argument(help="A name, an ORCID or an id.")]
LISTED = 10


def pair(
    one: Person,
    other: Person,
    model: Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
) -> None:
    """What ties two people together, with the papers behind each claim."""
    found = options.open_project(project).pair(one, other, model=model)
    if output is not None:
        write_sheets(found.sheets(), output)
        return
    names = found.people["name"].to_list()
    say(" and ".join(names), "bold")
    if found.same_person or found.same_person_reason:
        why = found.same_person_reason or f"{found.same_person:.0%}"
        say(f"They may be one person ({why}): see `coscout authors review`.")
    if found.chance is not None:
        say(f"Chance of a first joint paper in this field in three years: {percent(found.chance)}.")
    large = f"papers of over {found.max_authors} authors"
    common = f"Co-authors in common: {found.common_coauthors:,}"
    if found.through_large_papers:
        common += f", {found.through_large_papers:,} of them only through {large}"
    say(f"{common}.")
    if count := len(found.joint_papers):
        papers = [("", cite(paper)) for paper in found.joint_papers.head(LISTED).to_dicts()]
        print_card("", "Joint papers", f"{count} in all", [], papers)
    elif found.steps is None:
        aside = f", {large} aside" if found.max_authors else ""
        say(f"No chain of up to six co-authorships links them in this project{aside}.")
    for (chain,), links in found.chains.group_by("chain", maintain_order=True):
        through = " → ".join(links["other_name"][:-1])
        print_card(str(chain), f"Through {through}", "", [], _links(links))
    headings = {"shared": "Shared topics", "one": f"Only {names[0]}", "other": f"Only {names[1]}"}
    for kind, heading in headings.items():
        if lines := list(_topics(found, kind)):
            print_card("", heading, "", [], lines)
    if len(found.places):
        print_card("", "Shared places", "", [], _places(found))


def _links(links: "pl.DataFrame") -> Lines:
    for link in links.to_dicts():
        ends = " and ".join(link[end].split(",")[0] for end in ("name", "other_name"))
        latest, *earlier = link["papers"]
        yield ends, cite(latest) + (f", and {len(earlier)} more" if earlier else "")


def _topics(found: "Pair", kind: str) -> Lines:
    for row in found.topics.filter(kind=kind).to_dicts():
        papers = [cite(paper) for paper in (*row["papers"][:1], *row["other_papers"][:1])]
        for place, paper in enumerate(papers):
            yield "" if place else row["topic"], paper


def _places(found: "Pair") -> Lines:
    def span(first: int, last: int) -> str:
        return str(first) if first == last else f"{first}-{last}"

    for kind, place, *years in found.places.head(LISTED).iter_rows():
        yield kind, f"{place} ({span(*years[:2])} and {span(*years[2:])})"
