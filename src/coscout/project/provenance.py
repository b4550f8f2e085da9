"""What tells one source from another: where it came from, when, and what it holds."""

import os
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Self

import polars as pl

from coscout.files.origin import Origin, origin_of
from coscout.records import Source

PROVENANCE = "provenance.json"  # in a source's part, for when the manifest is lost


@dataclass(frozen=True)
class Provenance:
    format: str | None = None
    records: int | None = None
    first_year: int | None = None
    last_year: int | None = None
    first_title: str | None = None
    added: str | None = None  # as 2026-01-31; format 1 did not store it
    folder: str | None = None  # the name of the folder or archive that held the file
    origin: Origin | None = None  # of a download

    @classmethod
    def of_content(cls, source: Source, **known: Any) -> Self:
        held = source.records.select(
            first_year=pl.min("year"),
            last_year=pl.max("year"),
            first_title=pl.col("title").drop_nulls().first().str.head(200),
        )
        return cls(source.format, source.found, **held.row(0, named=True), **known)

    @classmethod
    def of_file(cls, source: Source, root: Path | None = None) -> Self:
        """For a source that was read just now, and is named relative to `root` if that is given."""
        path = Path(os.fsdecode(source.name.encode()))  # a name is UTF-8, whatever the locale
        parent = (path if root else path.resolve()).parent.name
        folder = os.fsencode(parent).decode(errors="replace") or None
        file = root / path if root else path
        origin = origin_of(file) if file.is_file() else None  # a pipe cannot be read twice
        return cls.of_content(source, added=date.today().isoformat(), folder=folder, origin=origin)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), origin=Origin.from_json(stored.get("origin")))
