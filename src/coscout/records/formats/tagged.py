"""Text in which a tag starts each field: Web of Science, MEDLINE and RIS."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from coscout.records.draft import CUT_OFF, ITEM, Row
from coscout.records.pieces import Piece

Fields = list[tuple[str, str]]


@dataclass(frozen=True)
class Dialect:
    tag_line: str  # how a line with a tag begins; any other line continues the field above
    width: int  # of a tag
    first: str
    last: str | None = None
    dash: bool = True  # between tag and value


def split_fields(
    pieces: Sequence[Piece], dialect: Dialect, wanted: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The records (record, piece, line, problem) and their wanted fields (record, tag, value).

    A field's lines are joined as the items of a list. Text between records is ignored.
    """
    lines = pl.concat(_lines(piece) for piece in pieces)
    text = pl.col("text")
    tagged = text.str.contains(dialect.tag_line) | (
        pl.col("piece") != pl.col("piece").shift()
    ).fill_null(True)
    lines = lines.with_columns(tagged=tagged)
    heads = lines.filter("tagged").select(
        "piece", "line", tag=text.str.head(dialect.width).str.strip_chars_end()
    )
    tag = pl.col("tag")
    opens = (tag == dialect.first) | (pl.col("piece") != pl.col("piece").shift())
    if dialect.last:
        opens |= tag.shift() == dialect.last
    heads = heads.with_columns(record=opens.fill_null(True).cum_sum(), wanted=tag.is_in(wanted))
    records = _records(heads, dialect, [piece.number for piece in pieces if piece.last])

    field = lines["tagged"].cum_sum() - 1
    after_tag = text.str.slice(dialect.width)
    if dialect.dash:
        after_tag = after_tag.str.strip_chars_start().str.strip_prefix("-")
    values = (
        lines.select("text", "tagged", field=field)
        .filter(heads["wanted"].gather(field))
        .select(
            pl.col("field").set_sorted(),
            value=pl.when("tagged").then(after_tag).otherwise(text).str.strip_chars(),
        )
        .filter(pl.col("value") != "")
        .group_by("field", maintain_order=True)
        .agg(pl.col("value").str.join(ITEM))
    )
    return records, heads.select("record", "tag")[values["field"]].with_columns(values["value"])


def _lines(piece: Piece) -> pl.DataFrame:
    lines = pl.Series("text", [piece.text()]).str.split("\n").explode()
    return lines.to_frame().with_columns(
        piece=pl.lit(piece.number, pl.UInt32),
        line=pl.int_range(piece.line, piece.line + len(lines)),
    )


def _records(heads: pl.DataFrame, dialect: Dialect, final_pieces: list[int]) -> pl.DataFrame:
    tag = pl.col("tag")
    spans = heads.group_by("record", maintain_order=True).agg(
        pl.col("piece", "line").first(),
        opened=tag.first() == dialect.first,
        closed=tag.last() == (dialect.last or tag.last()),
        wanted=pl.col("wanted").sum(),
    )
    # A record that lost its first line still counts, but a stray tag between records does not.
    spans = spans.filter(pl.col("opened") | (pl.col("closed") & (pl.col("wanted") > 1)))
    ends_file = pl.col("piece").is_in(final_pieces) & pl.col("piece").is_last_distinct()
    problem = (
        pl.when(ends_file)
        .then(pl.lit(CUT_OFF))
        .otherwise(pl.lit(f"the record has no {dialect.last} line"))
    )
    return spans.select("record", "piece", "line", problem=pl.when(~pl.col("closed")).then(problem))


def each_record(
    pieces: Sequence[Piece], dialect: Dialect, wanted: Sequence[str]
) -> Iterator[tuple[Row, Fields]]:
    """Each record's place and problem, as the start of its draft, and its fields in order."""
    records, fields = split_fields(pieces, dialect, wanted)
    grouped: dict[int, Fields] = {record: [] for record in records["record"].to_list()}
    for record, tag, value in zip(*(column.to_list() for column in fields), strict=True):
        if record in grouped:
            grouped[record].append((tag, value))
    yield from zip(records.drop("record").iter_rows(named=True), grouped.values(), strict=True)
