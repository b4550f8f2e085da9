"""Stored tables and arrays.

Polars is handed open files, never paths: it takes "[" and "*" in a path for a pattern, and cannot
spell a path under a locale that is not UTF-8.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars.exceptions import PanicException, PolarsError

from coscout.errors import Damaged


def save_frame(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file, compression="lz4", statistics=False)


def load_frame(path: Path, without: Sequence[str] = ()) -> pl.DataFrame:
    with _reading(path), path.open("rb") as file:
        return pl.scan_parquet(file).drop(without).collect()


def load_array(path: Path) -> NDArray[Any]:
    """Mapped from disk, so that only what is used is read. A change to it stays in memory."""
    with _reading(path):
        return np.asarray(np.load(path, mmap_mode="c"))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (PolarsError, PanicException, FileNotFoundError, ValueError, EOFError) as error:
        raise Damaged(f"{path} cannot be read") from error
