"""The ways of telling who is who."""

from typing import get_args

import polars as pl

from coscout.choices import Method
from coscout.identity.grouping import Grouping
from coscout.identity.ids import fresh_ids
from coscout.identity.keys import group_by_key, group_by_own_ids
from coscout.records import Records
from coscout.text import Bags

METHODS: tuple[Method, ...] = get_args(Method)


def group(
    records: Records,
    bags: Bags,
    method: Method = "learned",
    previous: Grouping | None = None,
    analysed: pl.DataFrame | None = None,
) -> Grouping:
    """Group the bylines into people by one of `METHODS`. The user's own ids are final in each.

    `analysed` is the `analyse_names` of the authorships, if that is at hand.
    """
    if not records.authorships["own_id"].has_nulls():
        return group_by_own_ids(records)
    if method == "learned":
        from coscout.identity.model.pipeline import group_by_model

        return group_by_model(records, bags, previous, analysed=analysed)
    return group_by_key(records, with_organisation=method != "name")


def identify(records: Records, bags: Bags, method: Method = "learned") -> pl.Series:
    """The `author_id` of each authorship, as a fresh build without corrections gives it."""
    return fresh_ids(records, group(records, bags, method).bylines["group"].to_numpy())
