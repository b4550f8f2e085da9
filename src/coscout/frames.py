"""Tables on disk, as Parquet.

Polars is handed open files, never paths: it takes "[" and "*" in a path for a pattern, and cannot
spell a path under a locale that is not UTF-8.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl


def save_frame(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file, compression="lz4", statistics=False)


def load_frame(path: Path, without: Sequence[str] = ()) -> pl.DataFrame:
    with path.open("rb") as file:
        return pl.scan_parquet(file).drop(without).collect()
