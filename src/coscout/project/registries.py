"""A registry of organisations that the user has loaded in place of the shipped one."""

import hashlib
from pathlib import Path

import polars as pl

from coscout import progress
from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.places.registry.dump import read_dump, write_table
from coscout.places.registry.table import SHIPPED


def read_registry(dump: str | Path | None) -> pl.DataFrame | None:
    """The table of a dump; None for the shipped one."""
    if dump is None or dump == "shipped":
        return None
    with progress.task("Reading the registry"):
        return read_dump(Path(dump).expanduser())


def keep_registry(project: Path, table: pl.DataFrame | None) -> str:
    """Store the table under a name that derives from its content, and return that name."""
    if table is None:
        return ""
    name = f"registry-{_digest(table.write_ndjson().encode())}.parquet"
    with replacing(project / name) as draft:
        write_table(table, draft)
    return name


def registry_path(project: Path, name: str) -> Path:
    if name and not (project / name).is_file():
        raise CoscoutError(
            f"{project / name}, the registry that was loaded, is missing. Load the dump again, or "
            'go back to the registry "shipped".'
        )
    return project / name if name else SHIPPED


def discard_registries(project: Path, but: str) -> None:
    for path in project.glob("registry-????????????.parquet"):
        if path.name != but:
            path.unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
