"""Joining the records with the answer to who is who."""

from collections.abc import Iterable

import polars as pl

from coscout.corpus.acquaintances import find_acquaintances
from coscout.corpus.corpus import Corpus
from coscout.names.index import NameIndex
from coscout.records import Records
from coscout.text import Bags, make_bags

BULKY_COLUMNS = ("abstract", "references")
BYLINE_COLUMNS = ("paper", "position", "name", "family", "given", "orcid", "corresponding")
_FROM_THE_FUTURE = ("citations",)  # counted after any cutoff
_DOUBT = pl.Schema({"probability": pl.Float32(), "reason": pl.String()})


def assemble(
    records: Records,
    bags: Bags,
    author_ids: pl.Series,
    *,
    aliases: pl.DataFrame | None = None,
    doubts: pl.DataFrame | None = None,
    dismissed: pl.DataFrame | None = None,
    hidden: Iterable[str] = (),
    names: NameIndex | None = None,
) -> Corpus:
    """Number the people behind `author_ids`, which has one id for each authorship.

    The frames name people by id: `aliases` (alias, author_id), `doubts` (author_id, other_id,
    probability, reason) and `dismissed` (author_id, candidate_id).
    """
    rows = author_ids.to_frame("id").with_row_index()
    first = rows.select(pl.col("index").min().over(pl.col("id").hash())).to_series()
    debut = first == rows["index"]
    person = (debut.cum_sum() - 1).gather(first).alias("person")
    ids = author_ids.filter(debut).to_frame("author_id")
    numbers = ids.with_row_index("person")

    def numbered(table: pl.DataFrame | None, rest: pl.Schema, **columns: str) -> pl.DataFrame:
        if table is None or table.is_empty():
            return pl.DataFrame(schema=dict.fromkeys(columns, pl.UInt32()) | rest)
        for number, id_column in columns.items():
            lookup = numbers.select(
                pl.col("person").alias(number), pl.col("author_id").alias(id_column)
            )
            table = table.join(lookup, on=id_column, maintain_order="left").drop(id_column)
        return table.select(*columns, *rest)

    return Corpus(
        *link_tables(records, person),
        bags,
        ids.with_columns(hidden=pl.col("author_id").is_in(list(hidden))),
        numbered(aliases, pl.Schema({"alias": pl.String()}), person="author_id"),
        numbered(doubts, _DOUBT, a="author_id", b="other_id"),
        numbered(dismissed, pl.Schema(), person="author_id", candidate="candidate_id"),
        find_acquaintances(records, person, ids["author_id"], names),
        records.registered,
    )


def from_own_ids(records: Records) -> Corpus:
    """The corpus of records in which every author has the user's own id."""
    return assemble(records, make_bags(records.papers), records.authorships["own_id"])


def link_tables(
    records: Records, person: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """A corpus's papers, authorships and affiliations, given the person of each authorship."""
    papers, authorships, places = records.papers, records.authorships, records.affiliations
    year = papers["year"]
    sizes = authorships["paper"].unique_counts()
    return (
        papers.drop(*BULKY_COLUMNS, *_FROM_THE_FUTURE, strict=False).with_columns(size=sizes),
        authorships.select(*BYLINE_COLUMNS, year=year.gather(authorships["paper"]), person=person),
        places.with_columns(
            year=year.gather(places["paper"]), person=person.gather(places["authorship"])
        ),
    )
