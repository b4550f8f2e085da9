"""Memoisation of row-by-row analyses between builds, so that an update analyses only new rows."""

import inspect
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from coscout import spelling
from coscout.files.stored import load_frame, save_frame

# Adds columns to distinct keys, in their order. No row's result depends on another row.
Analyser = Callable[[pl.DataFrame], pl.DataFrame]


@dataclass
class Memo:
    """Reads the results that were saved in the folder `earlier`, and collects the new ones."""

    earlier: Path | None = None
    results: dict[str, pl.DataFrame] = field(default_factory=dict)

    def apply(self, analyse: Analyser, keys: pl.DataFrame) -> pl.DataFrame:
        """What `analyse(keys)` gives, computed only for the keys without a saved result."""
        name = f"{analyse.__name__}-{version(analyse)}.parquet"
        if self.earlier and (self.earlier / name).exists():
            saved = load_frame(self.earlier / name)
            unseen = keys.join(saved, on=keys.columns, how="anti")
            known = pl.concat([saved, analyse(unseen)]) if len(unseen) else saved
            self.results[name] = keys.join(known, on=keys.columns, maintain_order="left")
        else:
            self.results[name] = analyse(keys)
        return self.results[name]

    def save(self, folder: Path) -> None:
        while self.results:
            name, table = self.results.popitem()
            save_frame(table, folder / name)


def version(analyse: Analyser) -> str:
    """A checksum of the analyser's package, tables included: any change discards saved results."""
    package = Path(inspect.getfile(analyse)).parent
    files = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    crc = 0
    for path in sorted([*filter(Path.is_file, files), Path(spelling.__file__)]):
        crc = zlib.crc32(path.read_bytes(), crc)
    return f"{crc:08x}"
