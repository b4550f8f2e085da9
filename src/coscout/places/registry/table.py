"""The registry as a table: the shipped one, or one that a user has loaded."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from coscout.files.stored import load_frame
from coscout.spelling import fold_all

if TYPE_CHECKING:
    from coscout.places.registry.index import NameIndex

SHIPPED = Path(__file__).with_name("ror.parquet")

# The records that a project keeps, so that no question needs the whole registry.
REGISTERED = pl.Schema(
    dict.fromkeys(("ror", "label", "name", "city", "country", "kind", "institution"), pl.String())
    | dict.fromkeys(("names", "acronyms", "parents", "related", "successors"), pl.List(pl.String))
    | {"umbrella": pl.Boolean()}
)


@dataclass(frozen=True, eq=False)
class Registry:
    """One row a record, as `dump.make_table` gives them."""

    table: pl.DataFrame

    @cached_property
    def index(self) -> "NameIndex":
        from coscout.places.registry.index import build_index

        return build_index(self.table)

    @cached_property
    def records(self) -> pl.DataFrame:
        """The table with `record` (its row), and with `label` and `institution` never null.

        The institution is the id of what the record counts as: its university, or itself.
        """
        return self.table.with_row_index("record").with_columns(
            label=pl.coalesce("label", "name"), institution=pl.coalesce("part_of", "ror")
        )

    @cached_property
    def cities(self) -> pl.DataFrame:
        """(key, country, records) for each folded name of a city that is nearly always in one."""
        counts = self.table.drop_nulls("city").group_by("city", "country").len("records")
        counts = counts.with_columns(key=fold_all(counts["city"]))
        counts = counts.group_by("key", "country").agg(pl.sum("records"))
        return counts.filter(pl.col("records") > 0.9 * pl.sum("records").over("key"))

    def about(self, ids: pl.Series) -> pl.DataFrame:
        """The records with these ids, and all their parents and successors."""
        ids = ids.drop_nulls().unique()
        kin = pl.concat_list("ror", "institution", "parents", "successors").explode().unique()
        while True:
            rows = self.records.filter(pl.col("ror").is_in(ids.implode()))
            wider = rows.select(kin).to_series()
            if len(wider) <= len(ids):
                return rows.select(REGISTERED.names())
            ids = wider


@lru_cache(2)
def load_registry(path: Path = SHIPPED) -> Registry:
    """A stored table never changes, so it is read once."""
    return Registry(load_frame(path).rechunk())
