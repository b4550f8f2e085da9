"""RIS, from databases and reference managers. Each uses the tags in its own way."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from coscout.records.draft import ITEM, PART, Row, drafted, items
from coscout.records.formats.accessions import database_of, find_pmid, find_source_id
from coscout.records.formats.author_lists import embase_addresses
from coscout.records.formats.tagged import Dialect, Fields, each_record
from coscout.records.pieces import Format, Piece

_DIALECT = Dialect(re.compile(rb"([A-Z][A-Z0-9]) (?: -|-\s)"), 5, b"\n   ", "TY", "ER")
_SIGNATURE = re.compile(r"^TY {1,2}- ", re.MULTILINE)
# A2 (editors, or cited authors) and Y2 (the date of access) are left out on purpose.
_TAGS = (
    *("TY", "M3", "TI", "T1", "AB", "N2", "T2", "JF", "JO", "JA", "J2", "PY", "Y1", "DA", "KW"),
    *("AU", "A1", "AI", "AD", "C1", "M1", "M2", "DO", "DI", "L3", "L2", "UR", "AN", "ID"),
    *("C2", "C3", "C5", "C6", "DB", "DP", "N1"),
)
_NAMED_ORCID = re.compile(r"(.*?); ORCID: *(\S+)")


def recognise(head: str) -> Format | None:
    if not _SIGNATURE.search(head):
        return None
    return Format(f"{database_of(head)}RIS", read_ris, re.compile(rb"[\r\n](?=TY  ?- )"))


def read_ris(pieces: Sequence[Piece]) -> pl.DataFrame:
    return drafted(
        [place | _record(fields) for place, fields in each_record(pieces, _DIALECT, _TAGS)]
    )


def _record(fields: Fields) -> Row:
    values = defaultdict(list)
    for tag, value in fields:
        values[tag].append(value)

    def each(*tags: str) -> list[str]:
        return [value for tag in tags for value in values.get(tag, ())]

    def first(*tags: str) -> str | None:
        return next(iter(each(*tags)), None)

    links = " ".join(each("AN", "UR", "L2", "C3"))
    source_id = find_source_id(links)
    # Web of Science keeps A1 for groups, where Ovid and Embase keep their authors.
    from_wos = bool(source_id and source_id.startswith("WOS:"))
    authors = "AU" if from_wos or "AU" in values else "A1"
    return _byline(fields, authors) | {
        "source_id": source_id,
        "doi": next((text for text in each("DO", "DI", "L3", "M3", "UR") if "10." in text), None),
        "pmid": find_pmid(links) or _pmid(values, source_id),
        "year": items(each("PY", "Y1", "DA", "C6"), " "),
        "title": first("TI", "T1"),
        "abstract": first("AB", "N2"),
        "venue": first("JF", "T2", "JO", "JA", "J2"),
        "types": items(_types(values)),
        "keywords": items(word.lstrip("*") for word in each("KW")),
        "groups": items(each("A1")) if authors == "AU" else None,
        "named_orcids": items(f"{m[1]}/{m[2]}" for m in map(_NAMED_ORCID.match, each("AI")) if m),
    }


def _types(values: dict[str, list[str]]) -> list[str]:
    """M3 is the finer type, but PsycInfo keeps subjects there and others a DOI."""
    finer = [kind for kind in values.get("M3", ()) if re.fullmatch(r"[A-Za-z ;-]{3,40}", kind)]
    return [kind for text in finer for kind in text.split(";")] or values.get("TY", [])


def _pmid(values: dict[str, list[str]], source_id: str | None) -> str | None:
    """A bare number is a PMID only where the database is known to put one."""
    database = (source_id or "").partition(":")[0]
    provider = " ".join(values.get("DB", []) + values.get("DP", []))
    tag = {"scopus": "C2", "embase": "C5"}.get(database)
    if tag is None and "Embase" not in provider:
        tag = (
            "ID"
            if "Ovid MEDLINE" in provider
            else "AN"
            if re.search("PubMed|NLM", provider)
            else None
        )
    return next(iter(values.get(tag or "", ())), None)


def _byline(fields: Fields, authors: str) -> Row:
    """AD lines are never paired with authors by their order: they are tied to nobody."""
    names: list[str] = []
    places: list[list[str]] = []
    addresses: list[str] = []
    previous = ""
    for tag, value in fields:
        if tag == authors:
            names.append(value.replace(ITEM, " "))
            places.append([])
        elif tag == "C1" and previous == authors:  # OpenAlex: each author's addresses follow them
            places[-1].append(value.replace(ITEM, " "))
            continue
        elif tag in ("AD", "M1", "M2"):
            addresses += _addresses(tag, value, names)
        previous = tag
    if len(places) > 1 and not any(places[:-1]):  # C1 after the whole list is somebody else's field
        addresses, places = addresses + [each for each in places[-1] if "," in each], []
    return {
        "names": items(names),
        "affiliations": items(items(each, PART) for each in places),
        "addresses": items(addresses),
    }


def _addresses(tag: str, value: str, names: list[str]) -> list[str]:
    """Embase and Ovid name the authors before an address; M1 and M2 may hold anything else."""
    if value.startswith("(") and ") " in value:
        return [embase_addresses(value.replace(ITEM, "\n"))]
    name, colon, address = value.replace(ITEM, " ").partition(": ")
    if colon and name in names[:200]:
        return [f"[{name}] {address}"]
    return [value] if tag == "AD" and "," in value else []
