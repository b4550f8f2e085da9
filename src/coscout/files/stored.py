"""Stored tables and arrays.

Polars is handed open files, never paths: it takes "[" and "*" in a path for a pattern, and cannot
spell a path under a locale that is not UTF-8.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
import polars as pl
from polars.exceptions import PanicException, PolarsError

from coscout.errors import Damaged
from coscout.files.mapping import map_array

Stored = TypeVar("Stored")

_MATRIX_PARTS = ("data", "indices", "indptr", "shape")


def save_frame(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file, compression="lz4", statistics=False)


def load_frame(path: Path, without: Sequence[str] = ()) -> pl.DataFrame:
    with _reading(path), path.open("rb") as file:
        return pl.scan_parquet(file).drop(without).collect()


def save_arrays(folder: Path, /, **named: Any) -> None:
    """Save arrays, ints, SciPy CSR matrices and named tuples of these, nested to any depth.

    Each array becomes one file: `name.npy`, or `name.field.npy` for a part of a matrix or tuple.
    """
    for name, value in named.items():
        if parts := _parts(type(value)):
            save_arrays(folder, **{f"{name}.{part}": getattr(value, part) for part in parts})
        else:
            np.save(folder / f"{name}.npy", value)


def load_arrays(folder: Path, name: str, kind: type[Stored]) -> Stored:
    """What `save_arrays` saved as `name`, given its type: `np.ndarray` for a plain array.

    Arrays are memory-mapped, so that only what is used is read. A change to one stays in memory.
    """
    parts = [load_arrays(folder, f"{name}.{part}", inner) for part, inner in _parts(kind).items()]
    if not parts:
        with _reading(path := folder / f"{name}.npy"):
            array = map_array(path)
        return cast(Stored, int(array) if kind is int else array)
    with _reading(folder / name):
        arguments = [tuple(parts[:-1]), tuple(parts[-1])] if _is_matrix(kind) else parts
        return kind(*arguments)


def _parts(kind: type) -> dict[str, Any]:
    """The types of a matrix's or a named tuple's parts, by name. An array or an int has none."""
    if _is_matrix(kind):
        return dict.fromkeys(_MATRIX_PARTS, np.ndarray)
    return get_type_hints(kind) if hasattr(kind, "_fields") else {}


def _is_matrix(kind: type) -> bool:
    return hasattr(kind, "tocsr")  # spares the readers' processes the import of SciPy


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (PolarsError, PanicException, FileNotFoundError, ValueError, EOFError) as error:
        raise Damaged(f"{path} cannot be read") from error
