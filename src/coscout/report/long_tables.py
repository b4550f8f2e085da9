"""Writing a table that arrives in pieces and may not fit in memory."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

import polars as pl
import polars.selectors as cs

from coscout import progress
from coscout.atomic import DRAFT_PREFIX, replacing
from coscout.report.tables import TABLE_SUFFIXES, check_output, inert, write_table

LONG_SUFFIXES = (*TABLE_SUFFIXES, ".tsv")
ROWS_AT_ONCE = 500_000


def write_pieces(pieces: Iterable[pl.DataFrame], path: Path) -> int:
    """Like `write_table`, for one or more pieces of a table without lists; gives its rows."""
    suffix = check_output(path, LONG_SUFFIXES)
    if suffix == ".xlsx":
        table = pl.concat(pieces)
        write_table(table, path)
        return len(table)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        if suffix == ".parquet":
            return _write_parquet(pieces, draft)
        with draft.open("wb") as file:
            if suffix == ".json":
                return _write_json(pieces, file)
            return _write_text(pieces, file, "," if suffix == ".csv" else "\t")


def _write_text(pieces: Iterable[pl.DataFrame], file: BinaryIO, separator: str) -> int:
    rows = 0
    for number, piece in enumerate(pieces):
        # Excel needs the byte order mark for accents; a table of numbers is better off without.
        marked = number == 0 and piece.select(cs.string()).width > 0
        with progress.task("Writing"):
            inert(piece).write_csv(
                file, include_header=number == 0, include_bom=marked, separator=separator
            )
        rows += len(piece)
    return rows


def _write_json(pieces: Iterable[pl.DataFrame], file: BinaryIO) -> int:
    rows = 0
    file.write(b"[")
    for piece in pieces:
        for part in piece.iter_slices(ROWS_AT_ONCE):
            file.write(b"," * (rows > 0) + part.write_json()[1:-1].encode())
            rows += len(part)
    file.write(b"]")
    return rows


def _write_parquet(pieces: Iterable[pl.DataFrame], draft: Path) -> int:
    """A Parquet file cannot be added to, so several pieces are written apart and then joined."""
    rows, parts = 0, []
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=draft.parent) as folder:
        for number, piece in enumerate(pieces):
            parts.append(Path(folder, f"{number}.parquet"))
            with parts[-1].open("wb") as file:
                piece.write_parquet(file, compression="snappy")
            rows += len(piece)
        if len(parts) == 1:
            parts[0].replace(draft)
        else:
            with ExitStack() as stack, draft.open("wb") as file:
                opened: list[IO[bytes]] = [stack.enter_context(part.open("rb")) for part in parts]
                pl.scan_parquet(opened).sink_parquet(file, compression="snappy")
    return rows
