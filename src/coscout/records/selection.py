"""What becomes of each record: which paper it is a copy of, and whether that paper is kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.places.registry.table import SHIPPED
from coscout.records.cleaning import document_types
from coscout.records.deduplication.matching import group_copies, suspects
from coscout.records.retractions import is_retracted
from coscout.records.source import Source, Tables, gathered

KEPT = "papers"
_FULL_GIVEN_NAME = r"\p{L}\p{Ll}|[\p{Lo}]|[A-Z]{4}"


@dataclass(frozen=True)
class Selection:
    """Which papers to keep, and the user's own names for organisations."""

    types: Sequence[str] = ()  # document types; none means all
    keep_retracted: bool = False
    keep_errata: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)  # a spelling, and its organisation
    registry: Path = SHIPPED  # the table of organisations that addresses are matched to

    def __post_init__(self) -> None:
        types = self.types or ()
        if not isinstance(types, list | tuple) or not all(map(_is_text, types)):
            raise CoscoutError('Give document types as a list, such as ["article", "review"].')
        aliases = self.aliases
        if not isinstance(aliases, Mapping) or not all(
            map(_is_text, [*aliases, *aliases.values()])
        ):
            raise CoscoutError("Give aliases as a mapping from spellings to their organisations.")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def decide(sources: Sequence[Source], tables: Tables, selection: Selection) -> pl.DataFrame:
    """A row for each record of the stacked sources.

    `best` is the record whose byline its paper takes, and `rank` orders a paper's copies from that
    one. `fate` is the field of `Account` that counts it. The best copy's row has the paper's year,
    types and richness.
    """
    records = _described(sources, tables)
    found = suspects(records.filter(~pl.col("withdrawn")))
    records = records.with_columns(best="record", rank=pl.lit(0, pl.UInt32))
    if not found.is_empty():
        copies = _ranked_copies(found, tables)
        pooled = copies.group_by(record="best").agg(
            pl.col("year", "full_names", "linked", "any_address", "abstract", "references").max(),
            pl.col("erratum", "retracted").any(),
            pl.col("background").all(),
            pl.col("types").explode().unique().sort(),
        )
        records = records.update(copies.select("record", "best", "rank"), on="record")
        records = records.update(pooled, on="record")
    return records.with_columns(fate=_fate(selection, records))


def _described(sources: Sequence[Source], tables: Tables) -> pl.DataFrame:
    """Each record's keys and how rich it is."""
    records, authors, addresses = tables
    bylines = authors.group_by("record").agg(
        first=pl.col("family").first(),
        authors=pl.len(),
        full_names=(
            pl.col("given").str.contains(_FULL_GIVEN_NAME) | pl.col("own_id").is_not_null()
        ).sum(),
        one_letter=(
            (pl.col("family").str.contains(r"^[A-Z]\.?$")) & pl.col("own_id").is_null()
        ).sum(),
    )
    linked = addresses.group_by("record").agg(
        linked=pl.col("position").drop_nulls().n_unique(), any_address=pl.lit(True)
    )
    formats = pl.DataFrame(
        [(source.format, source.background, source.records.height) for source in sources],
        schema={"format": pl.String, "background": pl.Boolean, "count": pl.UInt32},
        orient="row",
    ).select(pl.col("format", "background").repeat_by("count").explode())
    deleted = pl.Series([pmid for source in sources for pmid in source.deleted], dtype=pl.String)
    return (
        records.select(
            *("own_id", "source_id", "doi", "pmid", "revised", "year", "title", "venue"),
            *("types", "shortened"),
            abstract=pl.col("abstract").is_not_null(),
            references=pl.col("references").list.len() > 0,
            erratum=document_types.is_erratum(),
            retracted=is_retracted(records),
            # Deleting a PMID withdraws PubMed's record of a paper, not another database's.
            withdrawn=pl.col("pmid").is_in(deleted.implode()).fill_null(False)
            & pl.all_horizontal(pl.col("own_id", "source_id").is_null()),
        )
        .hstack(formats)
        .with_row_index("record")
        .join(bylines, on="record", how="left", maintain_order="left")
        .join(linked, on="record", how="left", maintain_order="left")
        .with_columns(
            pl.col("authors", "full_names", "one_letter", "linked").fill_null(0),
            pl.col("any_address").fill_null(False),
        )
    )


def _ranked_copies(found: pl.DataFrame, tables: Tables) -> pl.DataFrame:
    """Those of the `suspects` that do have copies, with `best` and `rank`."""
    abstract = pl.col("types").list.contains("meeting abstract")
    genre = pl.when("erratum").then(pl.lit("erratum")).when(abstract).then(pl.lit("abstract"))
    found = found.with_columns(genre=genre, content=fingerprints(found["record"], tables))
    found = found.sort(
        "own_id", "source_id", "pmid", "doi", "title", "content", "format", nulls_last=True
    )
    found = found.with_columns(paper=group_copies(found)).filter(pl.len().over("paper") > 1)
    superseded = (pl.col("revised") < pl.col("revised").max().over("paper", "pmid")).fill_null(
        False
    )
    richest_first = found.sort(
        pl.col("own_id").is_not_null() & (pl.col("authors") > 0),
        ~superseded,
        *("authors", "full_names", "linked", "abstract"),
        descending=True,
        maintain_order=True,
    )
    return richest_first.with_columns(
        best=pl.col("record").first().over("paper"),
        rank=pl.int_range(pl.len(), dtype=pl.UInt32).over("paper"),
    )


def fingerprints(wanted: pl.Series, tables: Tables) -> pl.Series:
    """A hash of all that each wanted record holds, to break ties whatever the files' order."""
    records, *others = tables
    found = pl.DataFrame({"record": wanted, "content": gathered(records, wanted).hash_rows()})
    for table in others:
        rows = table.filter(pl.col("record").is_in(wanted.implode()))
        place = pl.int_range(pl.len()).over("record")
        hashes = rows.with_columns(record=place).hash_rows()
        mixed = (
            rows.select("record", part=hashes).group_by("record").agg(pl.col("part").bitwise_xor())
        )
        found = found.join(mixed, on="record", how="left", maintain_order="left").select(
            "record", pl.col("content") ^ pl.col("part").fill_null(0)
        )
    return found["content"]


def _wanted_types(selection: Selection, records: pl.DataFrame) -> list[str]:
    """A type that is neither a usual one nor in any record is a slip, and would lose papers."""
    typed = pl.Series(list(selection.types), dtype=pl.String)
    wanted = pl.select(document_types.document_type(pl.lit(typed))).to_series().to_list()
    present = records["types"].explode().drop_nulls().unique().sort().to_list()
    for written, kind in zip(selection.types, wanted, strict=True):
        if kind not in present and not (
            kind in document_types.USUAL and set(wanted) & set(present)
        ):
            raise CoscoutError(
                f"No record has the type {written}. The types are: {', '.join(present) or 'none'}."
            )
    return wanted


def _fate(selection: Selection, records: pl.DataFrame) -> pl.Expr:
    wanted = _wanted_types(selection, records) if selection.types else []
    typed = pl.col("types").list.eval(pl.element().is_in(wanted)).list.any()
    reasons = {
        "deleted": pl.col("withdrawn"),
        "merged": pl.col("best") != pl.col("record"),
        "not_papers": document_types.is_only(
            [kind for kind in document_types.NOT_PAPERS if kind not in wanted]
        ),
        "without_authors": pl.col("authors") == 0,
        "undated": pl.col("year").is_null(),
        "errata": pl.col("erratum") & (not selection.keep_errata),
        "retracted": pl.col("retracted") & ~pl.col("erratum") & (not selection.keep_retracted),
        "other_types": ~typed if wanted else document_types.is_only(document_types.BY_PRODUCTS),
    }
    return pl.coalesce(
        *(pl.when(test).then(pl.lit(fate)) for fate, test in reasons.items()), pl.lit(KEPT)
    )
