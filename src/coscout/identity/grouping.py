"""Which bylines are one person, before the user's corrections and before people have ids."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask
from coscout.files.stored import load_frame, save_frame

# What ties a byline to the rest of its person, strongest first.
TIES = pl.Enum(
    [
        "your id",
        "your correction",
        "ORCID",
        "ResearcherID",
        "Scopus id",
        "model",
        "name and organisation",
        "name",
    ]
)
DOUBTS = pl.Schema(
    {"a": pl.Int64(), "b": pl.Int64(), "probability": pl.Float32(), "reason": pl.String()}
)
# For ordering doubts alone: one that the model never judged stands among the even ones.
PRIORITY = pl.col("probability").fill_null(0.5)


@dataclass(frozen=True)
class Grouping:
    """Bylines are named by their row in `Records.authorships`.

    `bylines` has, for each row, `group` (the first row of its person), its `tie` and, where the
    model tied it, a `probability`. `doubts` has rows `a` and `b` of two people who may be one, with
    the model's `probability` or, if it never judged them, the `reason` for the doubt.
    """

    bylines: pl.DataFrame
    doubts: pl.DataFrame

    @classmethod
    def certain(cls, group: Int64s, tie: pl.Series) -> "Grouping":
        """A grouping by a rule that knows no doubt."""
        bylines = pl.DataFrame({"group": group, "tie": tie.cast(TIES)})
        bylines = bylines.with_columns(probability=pl.lit(None, pl.Float32))
        return cls(bylines, DOUBTS.to_frame())

    def save(self, folder: Path) -> None:
        save_frame(self.bylines, folder / "groups.parquet")
        save_frame(self.doubts, folder / "doubts.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Grouping":
        return cls(*(load_frame(folder / f"{name}.parquet") for name in ("groups", "doubts")))


def first_rows(keys: pl.DataFrame) -> Int64s:
    """For each row, the first row with the same values."""
    rows = keys.with_row_index("first_row").select(pl.col("first_row").min().over(keys.columns))
    return rows.to_series().cast(pl.Int64).to_numpy(writable=True)


def has_several(keys: Int64s, values: Int64s) -> Mask:
    """For each pair, whether its key also comes with another value."""
    some = np.empty(keys.max(initial=0) + 1, np.int64)
    some[keys] = values
    several = np.zeros(len(some), bool)
    several[keys[some[keys] != values]] = True
    return several[keys]
