"""Who wrote the records that are not among the papers: retracted, undated or of another type.

Such a record is no evidence of expertise, but it shows that its authors know each other.
"""

import polars as pl

from coscout.names.compare import Fit, given_fit
from coscout.names.index import NameIndex
from coscout.names.normalise import is_east_asian
from coscout.records.tables import LEFT_OUT, Records

_ABOUT = ("record", "position", "reason", "paper_id", "year", "title", "doi", "pmid")
ACQUAINTANCES = pl.Schema(
    {name: LEFT_OUT[name] for name in _ABOUT}
    | {"size": pl.UInt32(), "person": pl.UInt32(), "likeliest": pl.Boolean(), "sure": pl.Boolean()}
)


def find_acquaintances(
    records: Records, persons: pl.Series, ids: pl.Series, names: NameIndex | None = None
) -> pl.DataFrame:
    """A row for each person whom a left-out byline may mean, by own id, ORCID or name.

    `likeliest` marks those who fit it best, and `sure` someone who alone does.
    """
    bylines = records.left_out.with_columns(size=pl.len().over("record"))
    bylines = bylines.filter(pl.col("size") > 1)
    if bylines.is_empty():
        return ACQUAINTANCES.to_frame()
    keyed = bylines.with_row_index("byline")
    by_id = keyed.join(ids.to_frame("own_id").with_row_index("person"), on="own_id")
    unowned = keyed.filter(pl.col("own_id").is_null())
    orcids = records.authorships.select("orcid", person=persons).drop_nulls().unique()
    by_orcid = unowned.join(orcids, on="orcid")
    found = pl.concat(
        [
            *(rows.select("byline", "person", fit=0) for rows in (by_id, by_orcid)),
            _by_name(unowned, persons, names or NameIndex.of(records.authorships)),
        ]
    )
    best = pl.col("fit") == pl.col("fit").min().over("byline")
    found = found.group_by("byline", "person").agg(pl.min("fit")).with_columns(likeliest=best)
    found = found.with_columns(sure=pl.col("likeliest") & (pl.sum("likeliest").over("byline") == 1))
    return keyed.join(found, on="byline").sort("byline", "person").select(ACQUAINTANCES.names())


def _by_name(bylines: pl.DataFrame, persons: pl.Series, names: NameIndex) -> pl.DataFrame:
    """The same given names fit best, then the same first name, then one that is compatible."""
    words = pl.col("words")
    about = "family", "words", pl.col("fit") & int(Fit.VARIANT), words.str.head(1).alias("initial")
    sought = NameIndex.of(bylines).table.filter(pl.col("fit") < int(Fit.PART))
    sought = sought.select(*about, byline=bylines["byline"].gather(sought["authorship"]))
    known = names.table.filter(pl.col("family").is_in(sought["family"].implode()))
    known = known.select(*about, person=persons.gather(known["authorship"])).unique()
    pairs = sought.join(known, on=["family", "initial"])
    ranks = [_rank(*row) for row in pairs.select("family", "words", "words_right").iter_rows()]
    fit = 2 * pl.lit(pl.Series(ranks, dtype=pl.Int32)) + (pl.col("fit") | pl.col("fit_right"))
    return pairs.select("byline", "person", fit=fit).drop_nulls()


def _rank(family: str, given: str, other: str) -> int | None:
    first, other_first = given.split()[:1], other.split()[:1]
    if given_fit(first, other_first, is_east_asian(family)) is None:
        return None
    return 1 + (given != other) + (first != other_first)
