"""One export as it was read. A project keeps these, so that files can be added and taken out."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from coscout.files.stored import load_frame, save_frame
from coscout.records.tables import TEXTS
from coscout.records.unread_fields import Unread

RECORDS = pl.Schema(
    {
        "own_id": pl.String(),  # the user's id, which is final
        "source_id": pl.String(),  # the database's, as "WOS:000…", "scopus:2-s2.0-…", "openalex:W…"
        "doi": pl.String(),
        "pmid": pl.String(),
        "revised": pl.String(),  # sorts PubMed's versions of one record
        "year": pl.Int16(),
        "title": pl.String(),
        "abstract": pl.String(),
        "venue": pl.String(),
        "citations": pl.UInt32(),
        "types": TEXTS,
        "keywords": TEXTS,
        "mesh": TEXTS,
        "references": TEXTS,
        "groups": TEXTS,
        "retracts": TEXTS,  # the PMIDs of which it is the retraction notice
        "organisations": TEXTS,  # see `stated_organisations`
        "shortened": pl.Boolean(),  # the export left out some of the authors
    }
)
AUTHORS = pl.Schema(
    {"record": pl.UInt32(), "position": pl.UInt16()}
    | dict.fromkeys(("family", "given", "suffix", "own_id", "orcid", "researcher_id"), pl.String())
    | dict.fromkeys(("scopus_id", "openalex_id", "inferred_orcid", "email"), pl.String())
    | {"corresponding": pl.Boolean()}
)
ADDRESSES = pl.Schema({"record": pl.UInt32(), "position": pl.UInt16(), "address": pl.String()})

AUTHOR = ["record", "position"]  # the key of an author

Tables = tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]  # records, authors, addresses

_TABLES = ("records", "authors", "addresses")
_DESCRIPTION = "source.json"


@dataclass(frozen=True)
class Problem:
    """A record that could not be read."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}"


@dataclass(frozen=True, eq=False)
class Source:
    """The readable records of one file or archive member, before any is merged or left out.

    `authors` and `addresses` are sorted by `record`, a row of `records`, and then by position.
    """

    name: str
    digest: str  # SHA-256 of the unpacked content
    format: str
    records: pl.DataFrame
    authors: pl.DataFrame
    addresses: pl.DataFrame
    problems: tuple[Problem, ...] = ()
    deleted: tuple[str, ...] = ()  # PMIDs that a PubMed update file withdraws
    background: bool = False  # its papers tell about people without widening the field
    not_names: tuple[str, ...] = ()  # what stood in its bylines and cannot be a name
    unread: Unread = ()

    @property
    def found(self) -> int:
        """How many records the file holds, readable or not."""
        return self.records.height + len(self.problems)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for table in _TABLES:
            save_frame(getattr(self, table), folder / f"{table}.parquet")
        description = {key: value for key, value in vars(self).items() if key not in _TABLES}
        (folder / _DESCRIPTION).write_text(json.dumps(description, default=vars), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Source":
        fields = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
        fields["problems"] = tuple(Problem(**problem) for problem in fields["problems"])
        fields["deleted"] = tuple(fields["deleted"])
        fields["not_names"] = tuple(fields.get("not_names", ()))
        fields["unread"] = tuple(map(tuple, fields.get("unread", ())))
        for table in _TABLES:
            fields[table] = load_frame(folder / f"{table}.parquet")
        return cls(**fields)


def stack(tables: Iterable[Tables]) -> Tables:
    """Records, authors and addresses one below the other, with `record` counting on."""
    records: list[pl.DataFrame] = []
    authors: list[pl.DataFrame] = []
    addresses: list[pl.DataFrame] = []
    offset = 0
    for own_records, *numbered in tables:
        records.append(own_records)
        for stacked, table in zip((authors, addresses), numbered, strict=True):
            stacked.append(table.with_columns(table["record"] + offset) if offset else table)
        offset += own_records.height
    if not records:
        return RECORDS.to_frame(), AUTHORS.to_frame(), ADDRESSES.to_frame()
    return pl.concat(records), pl.concat(authors), pl.concat(addresses)


def gathered(table: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """Some rows of a large table, a column at a time. An empty column takes no memory."""
    filled = [column for column in table if column.count()]
    return (
        pl.DataFrame([rows.alias("row"), *(column.rechunk().gather(rows) for column in filled)])
        .with_columns(pl.lit(None, c.dtype).alias(c.name) for c in table if not c.count())
        .select(table.columns)
    )
