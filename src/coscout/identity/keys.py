"""The identities of Yu et al. (2014): a person is a name, or a name at an organisation."""

import polars as pl

from coscout.identity.grouping import Grouping, first_rows
from coscout.records import Records
from coscout.spelling import fold_all


def group_by_own_ids(records: Records) -> Grouping:
    """For records in which everyone has the user's own id."""
    bylines = records.authorships
    tie = pl.repeat("your id", len(bylines), eager=True)
    return Grouping.certain(first_rows(bylines.select("own_id")), tie)


def group_by_key(records: Records, *, with_organisation: bool) -> Grouping:
    """Group by folded full name and, if asked, the organisation of the byline's first address.

    Namesakes on one paper are told apart by their order in it. Own ids are final; a byline without
    one joins the only own id that has its key, unless that id is on the same paper.
    """
    bylines = records.authorships
    keys = bylines.select(fold_all(bylines["name"]).str.replace_all(" ", "", literal=True))
    if with_organisation:
        keys = keys.with_columns(first_organisations(records))
    keyed = bylines.select("paper", "own_id", key=pl.Series(first_rows(keys)))
    own_id = pl.col("own_id")
    if bylines["own_id"].count():
        sole = pl.when(own_id.drop_nulls().n_unique() == 1).then(own_id.min()).over("key")
        keyed = keyed.with_columns(sole=own_id.fill_null(sole)).with_columns(
            pl.when(pl.len().over("paper", "sole") == 1)
            .then("sole")
            .otherwise(own_id)
            .alias("own_id")
        )
    turn = pl.col("key").cum_count().over("paper", "key", "own_id")
    groups = keyed.select(
        own_id, *(pl.when(own_id.is_null()).then(c) for c in ("key", turn.alias("turn")))
    )
    rule = "name and organisation" if with_organisation else "name"
    tie = bylines.select(pl.when(own_id.is_null()).then(pl.lit(rule)).otherwise(pl.lit("your id")))
    return Grouping.certain(first_rows(groups), tie.to_series())


def first_organisations(records: Records) -> pl.Series:
    """The folded organisation of each byline's first address; null where there is none."""
    first = records.affiliations.drop_nulls("authorship").unique("authorship", keep="first")
    unknown = pl.repeat(None, len(records.authorships), dtype=pl.String, eager=True)
    return unknown.scatter(first["authorship"], fold_all(first["organisation"])).alias(
        "organisation"
    )
