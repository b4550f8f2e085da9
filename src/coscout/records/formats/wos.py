"""Web of Science: its plain text, and its two-letter fields wherever they come from."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats.tagged import Dialect, split_fields
from coscout.records.staging import ITEM, UNENDED, Row, completed, filled, staged

TAGS = (
    *("UT", "DI", "PM", "PY", "EA", "EY", "TI", "AB", "SO", "DT", "DE", "ID", "CR"),
    *("CA", "GP", "AU", "AF", "C1", "C3", "RP", "EM", "OI", "RI", "TC"),
)
ADDRESS_IN_CELL = r"(?:\[[^\[\]]*\]|[^;])+"  # semicolons also part the names in brackets

_DIALECT = Dialect(
    re.compile(rb"([A-Z][A-Z0-9])(?=[ \t\n])"), 3, b"\n   ", "PT", "ER", ("AB", "CR")
)
_BRIEF_TAGS = tuple(tag for tag in TAGS if tag not in ("DE", "ID", "C3", "EM", "OI", "RI", "TC"))
_OWN_HEADER = re.compile(r"^FN (?:Clarivate|Thomson Reuters)", re.MULTILINE)
_ENDS_IN_RECORD = re.compile(rb"[\r\n]ER\s*(?:[PE]\s*)?\Z")
_SIGNATURE = re.compile(
    r"^(?:FN [^\t\n]*\n+(?:VR|PT)|FN .*VR 1|PT [A-Z] *\n+[A-Z][A-Z0-9] [^ ])", re.MULTILINE
)


def recognise(head: str) -> Format | None:
    if not _SIGNATURE.search(head):
        return None
    return replace(_PLAIN_TEXT, read=_read_closed) if _OWN_HEADER.search(head) else _PLAIN_TEXT


def _read_closed(chunks: Sequence[Chunk]) -> pl.DataFrame:
    """Web of Science itself ends a file with EF, where converters may not."""
    unended: list[Row] = [
        {"chunk": chunk.number, "line": chunk.line + chunk.data.count(b"\n"), "problem": UNENDED}
        for chunk in chunks
        if chunk.last and _ENDS_IN_RECORD.search(chunk.data[-200:])
    ]
    staging = read_plain_text(chunks)
    return pl.concat([staging, staged(unended)]).sort("chunk", "line") if unended else staging


def read_plain_text(chunks: Sequence[Chunk]) -> pl.DataFrame:
    records, fields = split_fields(chunks, _DIALECT, _BRIEF_TAGS if chunks[0].brief else TAGS)
    by_tag = fields.partition_by("tag", as_dict=True, include_key=False)
    for (tag,), values in by_tag.items():
        if values["record"].n_unique() < values.height:
            values = values.group_by("record").agg(pl.col("value").str.join(ITEM))
        records = records.join(
            values.rename({"value": tag}), on="record", how="left", maintain_order="left"
        )
    return from_tags(records.drop("record"), between=ITEM)


def from_tags(records: pl.DataFrame, between: str) -> pl.DataFrame:
    """The staging table of records (chunk, line, problem, and any of `TAGS`).

    `between` parts the names, addresses and references: a new line in plain text, where other
    lists have semicolons and wrap anywhere, and a semicolon in sheets.
    """
    records = records.with_columns(
        pl.lit(None, pl.String).alias(tag) for tag in TAGS if tag not in records
    )

    def lines(tag: str) -> pl.Expr:
        return pl.col(tag) if between == ITEM else pl.col(tag).str.replace_all(between, ITEM)

    def names(tag: str) -> pl.Expr:
        """bibliometrix keeps these columns, but writes no space after the semicolon."""
        return (
            lines(tag).str.replace_all(";", ITEM, literal=True) if between != ITEM else lines(tag)
        )

    def semicolons(*tags: str) -> pl.Expr:
        joined = pl.concat_str(tags, separator=";", ignore_nulls=True)
        unwrapped = joined.str.replace_all(f" *{ITEM}", " ")
        return filled(unwrapped.str.replace_all(";", ITEM, literal=True))

    addresses = pl.col("C1")
    if between != ITEM:
        addresses = addresses.str.extract_all(ADDRESS_IN_CELL).list.join(ITEM)
    full, short = names("AF"), names("AU")
    complete = full.str.count_matches(ITEM, literal=True) >= short.str.count_matches(
        ITEM, literal=True
    )
    return completed(
        records.select(
            "chunk", "line", "problem",
            source_id=_accession(pl.col("UT")),
            doi="DI", pmid="PM", citations="TC",
            year=pl.coalesce(filled(pl.col(tag)) for tag in ("PY", "EY", "EA")),
            title="TI", abstract="AB", venue="SO",
            types=semicolons("DT"),
            keywords=semicolons("DE", "ID"),
            references=lines("CR"),
            groups=pl.concat_str(lines("CA"), lines("GP"), separator=ITEM, ignore_nulls=True),
            names=pl.when(complete).then(full).otherwise(pl.coalesce(short, full)),
            short_names=short,
            addresses=addresses,
            organisations=semicolons("C3"),
            contacts=_contacts(pl.col("RP")),
            named_orcids=semicolons("OI"),
            named_researcher_ids=semicolons("RI"),
            emails="EM",
        )
    )  # fmt: skip


def _accession(text: pl.Expr) -> pl.Expr:
    """A UT such as "WOS:000247900000049", where older exports have "ISI:" or no prefix."""
    whole = text.str.strip_chars().str.replace(r"^(?:ISI:)?([0-9A-Z]{15})$", "WOS:${1}")
    return pl.when(whole.str.contains(r"^[A-Z]+:\S+$")).then(whole)


def _contacts(reprint: pl.Expr) -> pl.Expr:
    """Write "A; B (corresponding author), address.; C (…), address." as "[A; B] address" items."""
    parted = reprint.str.replace_all(ITEM, " ", literal=True).str.replace_all(
        ".; ", f".{ITEM}[", literal=True
    )
    return ("[" + parted).str.replace_all(r" \((?:[A-Za-z]+ [Aa]uthor|[^\x00-\x7f]+)\)[,，]", "]")


_PLAIN_TEXT = Format(
    "Web of Science text", read_plain_text, re.compile(rb"[\r\n](?=PT [A-Z])"), in_python=False
)
