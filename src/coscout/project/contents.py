"""What a project holds, as users see it."""

from dataclasses import dataclass

import polars as pl

from coscout.corpus import Corpus
from coscout.corpus.calendar import late_note
from coscout.project.manifest import SOURCE_ID_LENGTH, Manifest
from coscout.project.settings import Settings


@dataclass(frozen=True)
class Summary:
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


def sources(manifest: Manifest) -> pl.DataFrame:
    rows = [
        (digest[:SOURCE_ID_LENGTH], source.name, source.background)
        for digest, source in manifest.sources.items()
    ]
    return pl.DataFrame(rows, ["id", "name", "background"], orient="row").sort("name", "id")


def growth(corpus: Corpus) -> pl.DataFrame:
    bylines = corpus.authorships.filter(corpus.in_field[corpus.authorships["paper"].to_numpy()])
    bylines = bylines.with_columns(new=pl.col("person").is_first_distinct())
    years = bylines.group_by("year").agg(
        papers=pl.n_unique("paper"), authors=pl.n_unique("person"), newcomers=pl.sum("new")
    )
    return years.sort("year")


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
