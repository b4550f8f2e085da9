"""What a project holds, as users see it."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from coscout.corpus import Corpus
from coscout.corpus.calendar import late_note
from coscout.notebooks import Displayed
from coscout.project.manifest import SOURCE_ID_LENGTH, StoredSource
from coscout.project.settings import Settings

_SOURCES = pl.Schema(
    dict.fromkeys(("id", "name", "format"), pl.String)
    | dict.fromkeys(("records", "first_year", "last_year"), pl.Int64)
    | dict.fromkeys(("first_title", "added", "origin", "service", "query"), pl.String)
    | {"from_year": pl.Int64, "to_year": pl.Int64, "downloaded": pl.String}
    | {"background": pl.Boolean}
)


@dataclass(frozen=True)
class Summary(Displayed):
    """A project's size, years and settings."""

    papers: int  # this and the rest are of the field, without background papers
    people: int
    active: int  # with a paper in the last three years
    first_year: int
    last_year: int
    settings: Settings
    now: int  # the present year, which a few papers dated later cannot move
    late_note: str | None  # a sentence that names those papers
    background_papers: int


def summarise(corpus: Corpus, settings: Settings) -> Summary:
    counts = len(corpus.field_years), int(corpus.members.sum()), len(corpus.active())
    years = corpus.first_year, corpus.last_year
    return Summary(
        *counts, *years, settings, corpus.now, late_note(corpus), int((~corpus.in_field).sum())
    )


def sources(stored: Mapping[str, StoredSource]) -> pl.DataFrame:
    rows = []
    for digest, source in stored.items():
        row = vars(source.provenance) | {"id": digest[:SOURCE_ID_LENGTH], "name": source.name}
        row["background"] = source.background
        if origin := source.provenance.origin:
            first, last = origin.years or (None, None)
            row |= {"service": origin.service, "query": origin.query, "downloaded": origin.date}
            row |= {"from_year": first, "to_year": last}
        rows.append(row | {"origin": str(origin) if origin else source.provenance.folder})
    table = pl.DataFrame([[row.get(c) for c in _SOURCES] for row in rows], _SOURCES, orient="row")
    return table.with_columns(pl.col("added", "downloaded").str.to_date("%F")).sort("name", "id")


def affiliations(corpus: Corpus) -> pl.DataFrame:
    rows = corpus.affiliations.drop_nulls(["authorship", "organisation"]).with_row_index()
    records = corpus.organisations.registered.select(
        "ror",
        "city",
        "country",
        institution="organisation",
        organisation=pl.when(pl.col("ror") == pl.col("institution"))
        .then("organisation")
        .otherwise("label"),
    )
    named = rows.select("index", "authorship", ror=pl.col("named").str.split(" ")).explode("ror")
    unmatched = rows.filter(pl.col("ror").is_null() | pl.col("named").is_null())
    unmatched = unmatched.with_columns(institution="organisation")
    named = named.join(records, on="ror", maintain_order="left")
    rows = pl.concat([named, unmatched.select(named.columns)]).sort("index", maintain_order=True)
    rows = rows.unique(["authorship", "organisation"], keep="first", maintain_order=True)
    bylines = corpus.authorships[rows["authorship"]]
    people = corpus.ids[bylines["person"]]
    return rows.select(
        corpus.papers["paper_id"].gather(bylines["paper"]),
        bylines["position"],
        *("organisation", "ror", "institution", "city", "country"),
        people["author_id"],
    ).filter(~people["hidden"])


def authorships(corpus: Corpus) -> pl.DataFrame:
    bylines, people = corpus.authorships, corpus.ids[corpus.authorships["person"]]
    places = corpus.affiliations.group_by("authorship").agg(
        organisations=pl.col("organisation").drop_nulls().unique(maintain_order=True),
        countries=pl.col("country").drop_nulls().unique(maintain_order=True),
        affiliations=pl.col("address"),
    )
    paper_id = corpus.papers["paper_id"].gather(bylines["paper"])
    return (
        bylines.select(paper_id, "position", people["author_id"], "name", "year", "orcid")
        .with_row_index("authorship")
        .filter(~people["hidden"])
        .join(places, on="authorship", how="left", maintain_order="left")
        .drop("authorship")
    )
