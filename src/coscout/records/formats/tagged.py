"""Text in which a tag starts each field: Web of Science, MEDLINE and RIS.

Tags are found in the bytes, with array operations, so that only the wanted fields are ever touched.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask
from coscout.records.files.chunks import Chunk
from coscout.records.files.decoding import to_utf8
from coscout.records.staging import CUT_OFF, ITEM, PART, Row
from coscout.spelling import replaced

Fields = list[tuple[str, str]]

_PART = PART.encode()
_SCANNED_BYTES = 1 << 18  # at a time, which the processor's cache holds
_DASH_FOR_HYPHEN = "  –".encode()  # as a word processor sets it
_DASHED_TAG = re.compile("(?m)^([A-Z][A-Z0-9 ]{3})–".encode())
_ODD_WRAP = r"\n[ \t\n\x1f]*"


@dataclass(frozen=True)
class Dialect:
    tag: re.Pattern[bytes]  # matches a line's start up to its value; other lines continue a field
    width: int  # how much of a line that takes
    wrap: bytes  # what usually stands between two lines of a field
    first: str
    last: str | None = None
    bulky: tuple[str, ...] = ()  # tags that a brief reading leaves unread


def split_fields(
    chunks: Sequence[Chunk], dialect: Dialect, wanted: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The records (record, chunk, line, problem) and their wanted fields (record, tag, value).

    A field's lines are joined as the items of a list. Text between records is ignored.
    """
    fields = pl.concat(_fields(chunk, dialect, wanted) for chunk in chunks)
    tag = pl.col("tag")
    opens = (tag == dialect.first) | (pl.col("chunk") != pl.col("chunk").shift())
    if dialect.last:
        opens |= tag.shift() == dialect.last
    fields = fields.with_columns(record=opens.fill_null(True).cum_sum())
    records = _records(fields, dialect, [chunk.number for chunk in chunks if chunk.last])
    return records, fields.filter(pl.col("value") != "").select("record", "tag", "value")


def each_record(
    chunks: Sequence[Chunk], dialect: Dialect, wanted: Sequence[str]
) -> Iterator[tuple[Row, Fields]]:
    """Each record's place and problem, as the start of its staged row, and its fields."""
    records, fields = split_fields(chunks, dialect, wanted)
    pairs = list(zip(fields["tag"].to_list(), fields["value"].to_list(), strict=True))
    starts = fields["record"].search_sorted(records["record"], "left").to_list()
    ends = fields["record"].search_sorted(records["record"], "right").to_list()
    places = records.drop("record").iter_rows(named=True)
    for place, start, end in zip(places, starts, ends, strict=True):
        yield place, pairs[start:end]


def _fields(chunk: Chunk, dialect: Dialect, wanted: Sequence[str]) -> pl.DataFrame:
    """(chunk, line, tag, value) of the wanted fields and of those that open and close records."""
    data = chunk.plain_bytes()
    if dialect.width > 3 and _DASH_FOR_HYPHEN in data:
        data = _DASHED_TAG.sub(rb"\1-", data)
    lines, starts, heads = _capital_lines(data, dialect.width)
    distinct, kinds = np.unique(heads, return_inverse=True)
    found = [dialect.tag.match(int(head).to_bytes(dialect.width, "little")) for head in distinct]
    tags = [match[1].decode().rstrip() if match else "" for match in found]
    skips = np.array([match.end() if match else 0 for match in found], np.int64)

    def among(some: Sequence[str | None]) -> Mask:
        return np.array([tag in some for tag in tags], bool)[kinds]

    tagged = ~among([""])
    lines, starts, kinds = lines[tagged], starts[tagged], kinds[tagged]
    ends = np.append(starts[1:], len(data))[: len(starts)]
    unread = among(dialect.bulky if chunk.brief else ())
    starts, ends = (
        np.where(unread, starts, starts + skips[kinds]),
        np.where(unread, starts + 1, ends),
    )
    kept = among([*wanted, dialect.first, dialect.last])
    return pl.DataFrame(
        {
            "tag": pl.Series(tags, dtype=pl.String).gather(kinds[kept]),
            "line": lines[kept] + chunk.line,
            "chunk": np.full(kept.sum(), chunk.number, np.uint32),
            "value": _values(data, starts[kept], ends[kept], dialect.wrap, chunk.file),
        }
    )


def _values(data: bytes, starts: Int64s, ends: Int64s, wrap: bytes, file: str) -> pl.Series:
    """The text of each span, with its lines as the items of a list."""
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    joined = _PART.join([b"", *[data[start:end].strip() for start, end in spans], b""])
    text = pl.Series([to_utf8(joined, file)]).cast(pl.String)
    values = text.str.replace_many([wrap.decode()], [ITEM]).str.split(PART).explode()
    return replaced(values.slice(1, len(starts)), "\n", _ODD_WRAP, ITEM)


def _capital_lines(data: bytes, width: int) -> tuple[Int64s, Int64s, Int64s]:
    """The lines that begin with a capital: their numbers, starts, and first bytes as one number."""
    codes = np.frombuffer(data, np.uint8)
    breaks = (
        np.flatnonzero(codes[:-1][at : at + _SCANNED_BYTES] == ord("\n")) + (at + 1)
        for at in range(0, len(codes), _SCANNED_BYTES)
    )
    starts = np.concatenate([[0], *breaks])[: len(codes)]
    lines = np.flatnonzero(codes[starts] - np.uint8(ord("A")) < 26)
    starts = starts[lines]
    heads = np.zeros(len(starts), np.int64)
    for at in range(width):
        code = np.where(starts + at < len(codes), codes.take(starts + at, mode="clip"), ord("\n"))
        heads |= code.astype(np.int64) << 8 * at
    return lines, starts, heads


def _records(fields: pl.DataFrame, dialect: Dialect, final_chunks: list[int]) -> pl.DataFrame:
    tag = pl.col("tag")
    spans = fields.group_by("record", maintain_order=True).agg(
        pl.col("chunk", "line").first(),
        opened=tag.first() == dialect.first,
        closed=tag.last() == (dialect.last or tag.last()),
        fields=pl.len(),
    )
    # A record that lost its first line still counts, but a stray tag between records does not.
    spans = spans.filter(pl.col("opened") | (pl.col("fields") > 2))
    ends_file = pl.col("chunk").is_in(final_chunks) & pl.col("chunk").is_last_distinct()
    unclosed = f"the record has no {dialect.last} line"
    problem = pl.when(ends_file).then(pl.lit(CUT_OFF)).otherwise(pl.lit(unclosed))
    return spans.select("record", "chunk", "line", problem=pl.when(~pl.col("closed")).then(problem))
