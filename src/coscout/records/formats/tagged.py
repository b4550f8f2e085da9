"""Text in which a tag starts each field: Web of Science, MEDLINE and RIS.

Tags are found in the bytes, with array operations, so that only the wanted fields are ever touched.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.records.decoding import to_utf8
from coscout.records.draft import CUT_OFF, ITEM, PART, Row
from coscout.records.pieces import Piece

Fields = list[tuple[str, str]]

_ITEM, _PART = ITEM.encode(), PART.encode()
_ODD_WRAP = re.compile(rb"\n[\s\x1f]*")


@dataclass(frozen=True)
class Dialect:
    tag: re.Pattern[bytes]  # matches a line's start up to its value; other lines continue a field
    width: int  # how much of a line that takes
    wrap: bytes  # what usually stands between two lines of a field
    first: str
    last: str | None = None
    bulky: tuple[str, ...] = ()  # tags that a brief reading leaves unread


def split_fields(
    pieces: Sequence[Piece], dialect: Dialect, wanted: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The records (record, piece, line, problem) and their wanted fields (record, tag, value).

    A field's lines are joined as the items of a list. Text between records is ignored.
    """
    fields = pl.concat(_fields(piece, dialect, wanted) for piece in pieces)
    tag = pl.col("tag")
    opens = (tag == dialect.first) | (pl.col("piece") != pl.col("piece").shift())
    if dialect.last:
        opens |= tag.shift() == dialect.last
    fields = fields.with_columns(record=opens.fill_null(True).cum_sum())
    records = _records(fields, dialect, [piece.number for piece in pieces if piece.last])
    return records, fields.filter(pl.col("value") != "").select("record", "tag", "value")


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


def _fields(piece: Piece, dialect: Dialect, wanted: Sequence[str]) -> pl.DataFrame:
    """(piece, line, tag, value) of the wanted fields and of those that open and close records."""
    data = piece.plain_bytes()
    tagged = _tagged_lines(data, dialect).with_columns(end=pl.col("start").shift(-1))
    kept = tagged.filter(pl.col("tag").is_in([*wanted, dialect.first, dialect.last]))
    unread = pl.col("tag").is_in(dialect.bulky if piece.brief else ())
    starts, ends = kept.select(
        start=pl.when(unread).then("start").otherwise(pl.col("start") + pl.col("skip")),
        end=pl.when(unread).then(pl.col("start") + 1).otherwise(pl.col("end").fill_null(len(data))),
    )
    spans = zip(starts.to_list(), ends.to_list(), strict=True)
    joined = _PART.join([data[start:end].strip() for start, end in spans])
    joined = joined.replace(dialect.wrap, _ITEM)
    if b"\n" in joined:
        joined = _ODD_WRAP.sub(_ITEM, joined)
    values = to_utf8(b"\n" + joined.replace(_PART, b"\n") + b"\n", piece.file)
    return kept.select("tag", line=pl.col("line") + piece.line).with_columns(
        piece=pl.lit(piece.number, pl.UInt32),
        value=pl.read_lines(values).to_series().slice(1, kept.height),
    )


def _tagged_lines(data: bytes, dialect: Dialect) -> pl.DataFrame:
    """(line, start, tag, skip): each line with a tag, and how many bytes precede its value."""
    codes = np.frombuffer(data, np.uint8)
    starts = np.concatenate(([0], np.flatnonzero(codes[:-1] == ord("\n")) + 1))[: len(codes)]
    lines = np.flatnonzero(codes[starts] - np.uint8(ord("A")) < 26)
    starts = starts[lines]
    heads = np.zeros(len(starts), np.uint64)
    for at in range(dialect.width):
        code = np.where(starts + at < len(codes), codes.take(starts + at, mode="clip"), ord("\n"))
        heads |= code.astype(np.uint64) << np.uint64(8 * at)
    found = pl.DataFrame({"line": lines.astype(np.int64), "start": starts, "head": heads})
    tags = [
        (head, match[1].decode().rstrip(), match.end())
        for head in found["head"].unique().to_list()
        if (match := dialect.tag.match(head.to_bytes(dialect.width, "little")))
    ]
    schema = {"head": pl.UInt64, "tag": pl.String, "skip": pl.Int64}
    known = pl.DataFrame(tags, schema=schema, orient="row")
    return found.join(known, on="head", maintain_order="left")


def _records(fields: pl.DataFrame, dialect: Dialect, final_pieces: list[int]) -> pl.DataFrame:
    tag = pl.col("tag")
    spans = fields.group_by("record", maintain_order=True).agg(
        pl.col("piece", "line").first(),
        opened=tag.first() == dialect.first,
        closed=tag.last() == (dialect.last or tag.last()),
        fields=pl.len(),
    )
    # A record that lost its first line still counts, but a stray tag between records does not.
    spans = spans.filter(pl.col("opened") | (pl.col("closed") & (pl.col("fields") > 2)))
    ends_file = pl.col("piece").is_in(final_pieces) & pl.col("piece").is_last_distinct()
    unclosed = f"the record has no {dialect.last} line"
    problem = pl.when(ends_file).then(pl.lit(CUT_OFF)).otherwise(pl.lit(unclosed))
    return spans.select("record", "piece", "line", problem=pl.when(~pl.col("closed")).then(problem))
