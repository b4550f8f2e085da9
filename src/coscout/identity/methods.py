"""The ways of telling who is who."""

import polars as pl

from coscout.errors import CoscoutError
from coscout.identity.grouping import Grouping
from coscout.identity.ids import fresh_ids
from coscout.identity.keys import group_by_key, group_by_own_ids
from coscout.records import Records
from coscout.text import Bags

METHODS = ("learned", "name-affiliation", "name")


def group(
    records: Records, bags: Bags, method: str = "learned", previous: Grouping | None = None
) -> Grouping:
    """Group the bylines into people by one of `METHODS`. The user's own ids are final in each."""
    if method not in METHODS:
        raise CoscoutError(f"There is no identity {method!r}. Choose from {', '.join(METHODS)}.")
    if not records.authorships["own_id"].has_nulls():
        return group_by_own_ids(records)
    if method == "learned":
        from coscout.identity.model.pipeline import group_by_model

        return group_by_model(records, bags, previous)
    return group_by_key(records, with_organisation=method != "name")


def identify(records: Records, bags: Bags, method: str = "learned") -> pl.Series:
    """The `author_id` of each authorship, as a fresh build without corrections gives it."""
    return fresh_ids(records, group(records, bags, method).bylines["group"].to_numpy())
