"""PubMed's own text format, also known as MEDLINE and .nbib."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import polars as pl

from coscout.records.cleaning.document_types import RETRACTED
from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats.tagged import Dialect, Fields, each_record
from coscout.records.staging import CUT_OFF, ITEM, PART, Row, items, staged

_DIALECT = Dialect(re.compile(rb"([A-Z][A-Z0-9 ]{3})-"), 5, b" \n      ", "PMID")
_SIGNATURE = re.compile(r"^PMID- +\d+ *\n+[A-Z][A-Z ]{3}- ", re.MULTILINE)
# Groups, editors and collaborators end the author before them, and have addresses of their own.
_NOT_AUTHORS = ("CN", "FED", "ED", "FIR", "IR", "FPS", "PS")
_TAGS = (
    *("PMID", "LR", "DP", "DEP", "CTDT", "TI", "TT", "BTI", "AB", "JT", "TA", "PT", "MH", "OT"),
    *("LID", "AID", "SO", "FAU", "AU", "AUID", "AD", "RIN", "ROF", *_NOT_AUTHORS),
)


def recognise(head: str) -> Format | None:
    return _MEDLINE if _SIGNATURE.search(head) else None


def read_medline(chunks: Sequence[Chunk]) -> pl.DataFrame:
    rows: list[Row] = []
    ending = {chunk.number for chunk in chunks if chunk.last}
    records = each_record(chunks, _DIALECT, _TAGS)
    for number, group in groupby(records, lambda record: record[0]["chunk"]):
        own = list(group)
        rows += [place | _record(fields) for place, fields in own]
        if number in ending and _is_cut_off([fields for _, fields in own]):
            rows[-1]["problem"] = CUT_OFF
    return staged(rows)


def _is_cut_off(records: list[Fields]) -> bool:
    """No line closes a record, but PubMed ends each with its source, unless it is a book."""
    *earlier, last = (any(tag in ("SO", "BTI") for tag, _ in fields) for fields in records[-4:])
    return not last and bool(earlier) and all(earlier)


def _record(fields: Fields) -> Row:
    values = defaultdict(list)
    for tag, value in fields:
        values[tag].append(value.replace(ITEM, " "))

    def first(*tags: str) -> str | None:
        return next((values[tag][0] for tag in tags if values[tag]), None)

    return _byline(fields) | {
        "pmid": first("PMID"),
        "doi": next(
            (each for each in values["AID"] + values["LID"] if each.endswith("[doi]")), None
        ),
        "revised": f"001 {first('LR') or ''}",
        "year": first("CTDT", "DP", "DEP"),
        "title": first("TI", "TT", "BTI"),
        "abstract": first("AB"),
        "venue": first("JT", "BTI", "TA"),
        "types": items([*values["PT"], *(RETRACTED for _ in values["RIN"])]),
        "retracts": items(re.findall(r"PMID: *(\d+)", " ".join(values["ROF"]))),
        "keywords": items(word.lstrip("*") for word in values["OT"]),
        "mesh": items(heading.partition("/")[0].lstrip("*") for heading in values["MH"]),
        "groups": items(values["CN"]),
    }


def _byline(fields: Fields) -> Row:
    """The order of the lines is all that ties an address or an ORCID to its author."""
    names: list[str] = []
    orcids: list[str] = []
    places: list[list[str]] = []
    # Before 2014 the first author's address could stand above the names.
    addresses: list[str] = []
    above, previous, is_author = addresses, "", False
    for tag, lines in fields:
        if tag == "FAU" or (tag == "AU" and previous != "FAU"):
            name = lines.replace(ITEM, " ")
            only_family = tag == "FAU" and "," not in name
            addresses, is_author = [] if names else above, True
            names.append(f"{name}," if only_family else name)
            orcids.append("")
            places.append(addresses)
        elif tag in _NOT_AUTHORS:
            addresses, is_author = [], False
        elif tag == "AD":
            addresses.append(lines.replace(ITEM, " "))
        elif tag == "AUID" and is_author and lines.startswith("ORCID"):
            orcids[-1] = lines.removeprefix("ORCID").lstrip(": ").replace(ITEM, "")
        previous = tag
    return {
        "names": ITEM.join(names),
        "orcids": ITEM.join(orcids),
        "affiliations": ITEM.join(map(PART.join, places)),
    }


_MEDLINE = Format("PubMed MEDLINE text", read_medline, re.compile(rb"[\r\n](?=PMID- )"))
