"""PubMed's own text format, also known as MEDLINE and .nbib."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from coscout.records.draft import CUT_OFF, ITEM, PART, Row, drafted, items
from coscout.records.formats.tagged import Dialect, Fields, each_record
from coscout.records.pieces import Format, Piece

_DIALECT = Dialect(re.compile(rb"([A-Z][A-Z0-9 ]{3})-"), 5, b" \n      ", "PMID")
_SIGNATURE = re.compile(r"^PMID- +\d+ *\n+[A-Z][A-Z ]{3}- ", re.MULTILINE)
# Groups, editors and collaborators end the author before them, and have addresses of their own.
_NOT_AUTHORS = ("CN", "FED", "ED", "FIR", "IR", "FPS", "PS")
_TAGS = (
    *("PMID", "LR", "DP", "DEP", "CTDT", "TI", "TT", "BTI", "AB", "JT", "TA", "PT", "MH", "OT"),
    *("LID", "AID", "SO", "FAU", "AU", "AUID", "AD", *_NOT_AUTHORS),
)


def recognise(head: str) -> Format | None:
    return _MEDLINE if _SIGNATURE.search(head) else None


def read_medline(pieces: Sequence[Piece]) -> pl.DataFrame:
    rows = []
    for piece in pieces:
        records = list(each_record([piece], _DIALECT, _TAGS))
        rows += [place | _record(fields) for place, fields in records]
        # No line closes a record, but PubMed ends every article with its source and a line break.
        closed = [any(tag in ("SO", "BTI") for tag, _ in fields) for _, fields in records]
        unended = any(closed) or not piece.data.endswith((b"\n", b"\r"))
        if (
            piece.last
            and records
            and not closed[-1]
            and unended
            and (any(closed) or not rows[-1]["names"])
        ):
            rows[-1]["problem"] = CUT_OFF
    return drafted(rows)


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
        "types": items(values["PT"]),
        "keywords": items(word.lstrip("*") for word in values["OT"]),
        "mesh": items(heading.partition("/")[0].lstrip("*") for heading in values["MH"]),
        "groups": items(values["CN"]),
    }


def _byline(fields: Fields) -> Row:
    """The order of the lines is all that ties an address or an ORCID to its author."""
    names: list[str] = []
    orcids: list[str] = []
    places: list[list[str]] = []
    early: list[str] = []  # before 2014 the first author's address could stand above the names
    previous, is_author = "", False
    for tag, value in fields:
        if tag == "FAU" or (tag == "AU" and previous != "FAU"):
            name = value.replace(ITEM, " ")
            names.append(
                f"{name}," if tag == "FAU" and "," not in name and name != "et al." else name
            )
            orcids.append("")
            places.append([] if places else early)
            is_author = True
        elif tag in _NOT_AUTHORS:
            is_author = False
        elif tag == "AD" and (is_author or not (names or previous in _NOT_AUTHORS)):
            (places[-1] if is_author else early).append(value.replace(ITEM, " "))
        elif tag == "AUID" and is_author and value.startswith("ORCID"):
            orcids[-1] = value.removeprefix("ORCID").lstrip(": ").replace(ITEM, "")
        previous = (
            tag if tag not in ("AD", "AUID") else previous if previous in _NOT_AUTHORS else ""
        )
    return {
        "names": items(names),
        "orcids": items(orcids),
        "affiliations": items(items(each, PART) for each in places),
    }


_MEDLINE = Format("PubMed MEDLINE text", read_medline, re.compile(rb"[\r\n](?=PMID- )"))
