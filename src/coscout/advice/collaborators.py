"""A person's recent co-authors, as funders ask for them."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from coscout.corpus import Corpus
from coscout.errors import whole_number
from coscout.notebooks import Displayed
from coscout.spelling import fold_all

# The headings of table 4 of NSF's Collaborators and Other Affiliations template, to the letter.
NSF_COLUMNS = (
    "4",
    "Name:",
    "Organizational Affiliation",
    "Optional  (email, Department)",
    "Last Active",
)
MOST_MONTHS = 1200


@dataclass(frozen=True)
class Collaborators(Displayed):
    """Everyone who wrote with a person in the years from `since` to `until`."""

    author_id: str
    name: str
    table: pl.DataFrame
    """The columns of table 4 of NSF's Collaborators and Other Affiliations form."""
    evidence: pl.DataFrame
    """The same rows: author_id, name, organisation, department, papers, last_year, latest, note."""
    since: int
    until: int
    completed: bool
    """Whether the person's papers outside the field were fetched."""
    caveats: tuple[str, ...]
    """What the list may lack or hold in excess."""

    def sheets(self) -> dict[str, pl.DataFrame]:
        caveats = pl.DataFrame({"caveats": self.caveats})
        return {"table 4": self.table, "evidence": self.evidence, "caveats": caveats}


def list_collaborators(
    corpus: Corpus,
    left_out: pl.DataFrame,
    person: int,
    months: int,
    completed: date | None,
    today: date,
) -> Collaborators:
    """Any joint record counts: background papers, long bylines and the `left_out` records too.

    Records are dated by year, so all of the year in which the period begins is included.
    """
    months = whole_number(months, "The number of months", most=MOST_MONTHS)
    name, own = corpus.people["name"][person], corpus.papers_by(person)
    # A completed record may reach beyond the field's papers.
    fetched = corpus.years[own[~corpus.in_field[own]]].tolist() if completed else []
    last_year = max([corpus.now, *fetched])
    since = (12 * today.year + today.month - 1 - months) // 12
    caveats = [
        f"The record of {name} was completed with their other papers on {completed}."
        if completed
        else f"The record of {name} was not completed: the list has only the co-authors on this "
        "project's papers. Look up the person's other papers before you file it."
    ]
    if last_year < since:
        since = (12 * (last_year + 1) - months) // 12
        caveats.append(
            f"The papers end in {last_year}, over {months} months ago, so the months are counted "
            "back from then. A funder counts from today: add newer papers."
        )
    elif last_year < today.year:
        caveats.append(f"The papers end in {last_year}, so any co-author since then is missing.")
    until = min(last_year, today.year)
    caveats.append(
        f"Papers are dated by year. All from {since} on count, and Last Active is the end of the "
        "year of the latest. Partners on projects and grants are yours to add."
    )
    doubts = corpus.doubts.filter((pl.col("a") == person) | (pl.col("b") == person))
    selves = {person, *doubts["a"], *doubts["b"]}
    joint = pl.concat(
        [_kept(corpus, selves), _left_out(corpus, left_out, selves)], how="diagonal_relaxed"
    )
    joint = joint.filter(pl.col("year").fill_null(since) >= since)
    hidden = pl.col("person").is_in(corpus.ids["hidden"].arg_true().implode()).fill_null(False)
    if count := joint.filter(hidden)["person"].n_unique():
        caveats.append(f"Co-authors who are hidden in this project are not listed: {count:,}.")
    evidence = _by_coauthor(corpus, joint.filter(~hidden), person)
    if count := evidence["organisation"].null_count():
        caveats.append(f"For {count:,} of them the records give no organisation.")
    active = pl.min_horizontal(pl.date("last_year", 12, 31), today)
    cells = pl.repeat("A:", pl.len()), pl.col("name"), pl.col("organisation"), pl.col("department")
    columns = (*cells, pl.when(pl.col("last_year").is_not_null()).then(active))
    table = evidence.select(**dict(zip(NSF_COLUMNS, columns, strict=True)))
    author_id = corpus.ids["author_id"][person]
    span = since, until
    return Collaborators(author_id, name, table, evidence, *span, bool(completed), tuple(caveats))


def _kept(corpus: Corpus, selves: set[int]) -> pl.DataFrame:
    """The others on each paper of the `selves`, with the one (`through`) whose paper it is."""
    is_self = pl.col("person").is_in(selves)
    own = corpus.authorships.filter(is_self).select("paper", through="person")
    others = corpus.authorships.join(own, on="paper").filter(pl.col("person") != pl.col("through"))
    papers = corpus.papers.select("paper_id", "title", "doi", "pmid")[others["paper"]]
    return others.select("person", "through", "year").hstack(papers)


def _left_out(corpus: Corpus, left_out: pl.DataFrame, selves: set[int]) -> pl.DataFrame:
    """`_kept` for records that are not papers. Whoever is on no paper is known by name alone."""
    place, known = ["record", "position"], corpus.acquaintances
    own = known.filter("likeliest", pl.col("person").is_in(selves))
    own = own.select("record", own="position", through="person")
    others = left_out.join(own, on="record").filter(pl.col("position") != pl.col("own"))
    others = others.join(known.filter("sure").select(*place, "person"), on=place, how="left")
    written = pl.concat_str("family", "given", separator=", ", ignore_nulls=True)
    columns = "person", "through", "year", "paper_id", "title", "doi", "pmid", "reason"
    return others.select(*columns, written=pl.when(pl.col("person").is_null()).then(written))


def _by_coauthor(corpus: Corpus, joint: pl.DataFrame, person: int) -> pl.DataFrame:
    people = corpus.people.select("author_id", "name", "organisation")
    departments = (
        corpus.affiliations.join(joint, on="person", how="semi", maintain_order="left")
        .drop_nulls("department")
        .group_by("person", "organisation")
        .agg(pl.col("department").filter(pl.col("year") == pl.max("year")).first())
    )
    surely = pl.col("through") == person
    other_self = people["author_id"].gather(joint["through"])
    joint = (
        joint.hstack(people[joint["person"]])
        .with_columns(pl.col("name").fill_null(pl.col("written")), other_self=other_self)
        .filter(pl.col("person").ne_missing(person))
        .join(departments, on=["person", "organisation"], how="left")
        .sort("year", "paper_id", "author_id", descending=True, nulls_last=True)
    )
    note = pl.concat_str(
        pl.when(~surely.any()).then(pl.format("if {} is the same person", pl.first("other_self"))),
        pl.when(pl.col("reason").is_not_null().all()).then("this record is " + pl.first("reason")),
        separator="; ",
        ignore_nulls=True,
    )
    # Two entries of one name and place would be the same line of the form.
    found = joint.group_by("name", "organisation").agg(
        pl.first("author_id"),
        pl.col("department").drop_nulls().first(),
        papers=pl.n_unique("paper_id"),
        last_year=pl.max("year"),
        latest=pl.struct("title", "year", "doi", "pmid", "paper_id").head(1),
        note=note.replace("", None),
    )
    found = found.sort(fold_all(found["name"]), "name", "organisation")
    return found.select("author_id", pl.exclude("author_id"))
