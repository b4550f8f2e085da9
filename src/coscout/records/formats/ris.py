"""RIS, from databases and reference managers. Each uses the tags in its own way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl

from coscout.records.cleaning.document_types import is_known_type
from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats import scopus
from coscout.records.formats.accessions import (
    database_of,
    find_citations,
    find_pmid,
    find_source_id,
)
from coscout.records.formats.named_addresses import named_addresses, numbered_addresses
from coscout.records.formats.tagged import Dialect, Fields, each_record
from coscout.records.staging import ITEM, PART, Row, items, staged
from coscout.records.unread_fields import (
    ABSTRACTS,
    ADDRESSES,
    FULL_NAMES,
    REFERENCES,
    SAMPLED_RECORDS,
    Unread,
    find_unread,
    is_citation,
    is_organisation,
)

_DIALECT = Dialect(re.compile(rb"([A-Z][A-Z0-9]) (?: -|-\s)"), 5, b"\n   ", "TY", "ER")
_SIGNATURE = re.compile(r"^TY {1,2}- ", re.MULTILINE)
_WITHOUT_TYPE = re.compile(r"^(?:AU|A1|TI|T1)  - .*\n(?:.+\n){0,300}?ER  -", re.MULTILINE)
_LINE = re.compile(r"^([A-Z][A-Z0-9]) {1,2}- (.*)", re.MULTILINE)
# A2 (editors, or cited authors) and Y2 (the date of access) are left out on purpose.
_TAGS = (
    *("TY", "M3", "TI", "T1", "AB", "N2", "T2", "JF", "JO", "JA", "J2", "PY", "Y1", "DA", "KW"),
    *("AU", "A1", "AI", "AD", "C1", "M1", "M2", "DO", "DI", "L3", "L2", "UR", "AN", "ID"),
    *("C2", "C3", "C5", "C6", "DB", "DP", "N1"),
)
_ALWAYS_READ = ("TI", "T1", "T2", "JF", "JO", "JA", "J2", "AB", "N2", "AU", "A1", "A2", "UR", "DB")
_GIVEN_BY = {
    ADDRESSES: ("addresses", "affiliations"),
    ABSTRACTS: ("abstract",),
    REFERENCES: ("references",),
    FULL_NAMES: (),
}
_CHINESE = re.compile("[一-鿿]")
_NOTED_PMID = re.compile(rf"(?:(?:^|{ITEM})PMID: ?|PMID: NLM)(\d{{1,9}})\b")
_OVID_MEDLINE = re.compile(r"ovidweb\.cgi\S*[?&]D=(?:med|prem|mes|pmnm)\w*&(?:\S*&)?AN=(\d{1,8})\b")
_NAMED_ORCID = re.compile(r"(.*?); ORCID: *(\S+)")


def recognise(head: str) -> Format | None:
    if _SIGNATURE.search(head):
        boundary = rb"[\r\n](?=TY  ?- )"
    elif "\nER  -" in head and _WITHOUT_TYPE.search(head):
        boundary = rb"[\r\n]ER  - *(?:\r\n|\r(?=[^\n])|\n)"
    else:
        return None
    name = f"{database_of(head)}RIS"
    return Format(name, read_ris, re.compile(boundary), unread=unread_tags(_sampled(head)))


def read_ris(chunks: Sequence[Chunk]) -> pl.DataFrame:
    return staged(
        [place | record(fields) for place, fields in each_record(chunks, _DIALECT, _TAGS)]
    )


def record(fields: Fields) -> Row:
    """The staging table of RIS fields, into which other formats are translated too."""
    values = defaultdict(list)
    for tag, value in fields:
        values[tag].append(value)

    def each(*tags: str) -> list[str]:
        return [value for tag in tags for value in values.get(tag, ())]

    def first(*tags: str) -> str | None:
        for tag in tags:
            if tag in values:
                return values[tag][0]
        return None

    links = " ".join(each("AN", "UR", "L2", "C3"))
    source_id = find_source_id(links)
    # Web of Science keeps A1 for groups, where Ovid and Embase keep their authors.
    from_wos = bool(source_id and source_id.startswith("WOS:"))
    authors = "AU" if from_wos or "AU" in values else "A1"
    row = _byline(fields, authors)
    if "N1" in values:
        row |= _from_notes(values["N1"])
    return row | {
        "source_id": source_id,
        "doi": next((text for text in each("DO", "DI", "L3", "M3", "UR") if "10." in text), None),
        "pmid": find_pmid(links) or _pmid(values, source_id, links),
        "year": items(each("PY", "Y1", "DA", "C6"), " "),
        "title": first("TI", "T1"),
        "abstract": first("AB", "N2"),
        "venue": first("JF", "T2", "JO", "JA", "J2"),
        "types": items(_types(values)),
        "keywords": ITEM.join(each("KW")).replace(f"{ITEM}*", ITEM).lstrip("*"),
        "references": items(text.replace(ITEM, " ") for text in each("M1") if is_citation(text)),
        "groups": items(each("A1")) if authors == "AU" else None,
        "named_orcids": items(f"{m[1]}/{m[2]}" for m in map(_NAMED_ORCID.match, each("AI")) if m),
    }


def _types(values: dict[str, list[str]]) -> list[str]:
    """M3 is the finer type, but PsycInfo keeps subjects there and others a DOI."""
    finer = [kind for kind in values.get("M3", ()) if re.fullmatch(r"[A-Za-z ;-]{3,40}", kind)]
    kinds = [kind for text in finer for kind in text.split(";")]
    return kinds if any(map(is_known_type, kinds)) else kinds + values.get("TY", [])


def _pmid(values: dict[str, list[str]], source_id: str | None, links: str) -> str | None:
    """A bare number is a PMID only where the database is known to put one."""
    noted = _NOTED_PMID.search(ITEM.join(values.get("N1", ())))
    if found := _OVID_MEDLINE.search(links) or noted:
        return found[1]
    database = (source_id or "").partition(":")[0]
    provider = " ".join(values.get("DB", []) + values.get("DP", []))
    tag = {"scopus": "C2", "embase": "C5"}.get(database)
    if tag is None and not re.search("Embase|PubMed Central", provider):
        if "Ovid MEDLINE" in provider and "AN" not in values:
            tag = "ID"
        elif re.search(r"PubMed|NLM|(?i:medline)|\b(?:cmedm|mdc|mnh)\b", provider):
            tag = "AN"
    return next(iter(values.get(tag or "", ())), None)


def _byline(fields: Fields, authors: str) -> Row:
    """AD lines are never paired with authors by their order: they are tied to nobody."""
    names: list[str] = []
    places: list[list[str]] = []
    others: Fields = []
    previous = ""
    for tag, value in fields:
        if tag == authors:
            names.append(value.replace(ITEM, " "))
            places.append([])
        elif tag == "C1" and previous == authors:  # OpenAlex: each author's addresses follow them
            places[-1].append(value.replace(ITEM, " "))
            continue
        elif tag in ("AD", "M1", "M2", "N1"):
            others.append((tag, value))
        previous = tag
    addresses = [address for tag, value in others for address in _addresses(tag, value, names)]
    if len(places) > 1 and not any(places[:-1]):  # C1 after the whole list is somebody else's field
        addresses, places = addresses + [each for each in places[-1] if "," in each], []
    return {
        "names": ITEM.join(names),
        "affiliations": ITEM.join(map(PART.join, places)),
        "addresses": ITEM.join(addresses),
    }


def _addresses(tag: str, value: str, names: list[str]) -> list[str]:
    """Embase and Ovid name the authors before an address; M1 and M2 may hold anything else."""
    if tag == "N1":
        return numbered_addresses(value.replace(ITEM, " "), names) if "Affiliation" in value else []
    if tag == "M1" and is_citation(value):  # PsycInfo's references begin with names too
        return []
    if named := named_addresses(value, names):
        return named
    if tag != "AD":
        return [value] if "," in value and is_organisation(value) else []
    if _CHINESE.search(value):
        return value.split(";")
    return [value] if "," in value or is_organisation(value) else []


def _from_notes(notes: list[str]) -> Row:
    """Scopus and Web of Science keep these in N1."""
    note = "; ".join(notes).replace(ITEM, " ")
    contact = note.partition("Correspondence Address: ")[2]
    return {"citations": find_citations(note), "contacts": contact and scopus.contacts(contact)}


def unread_tags(records: Iterable[tuple[Row, Fields]]) -> Unread:
    """Of records as they were read, each with its fields whose tags are not always read."""
    found: set[tuple[str, str]] = set()
    records = list(islice(records, SAMPLED_RECORDS))
    for kind, columns in _GIVEN_BY.items():
        lacking = (
            fields
            for row, fields in records
            if not any(str(row.get(column) or "").strip(ITEM) for column in columns)
        )
        held = find_unread(field for fields in lacking for field in _joined(fields))
        found |= {each for each in held if each[0] == kind}
    return tuple(sorted(found))


def _joined(fields: Fields) -> Fields:
    values = defaultdict(list)
    for tag, value in fields:
        values[tag].append(value)
    return [(tag, "; ".join(some)) for tag, some in values.items()]


def _sampled(head: str) -> Iterator[tuple[Row, Fields]]:
    for text in re.split(r"\nER {1,2}-", head, maxsplit=SAMPLED_RECORDS)[:-1]:
        fields = [(tag, value.strip()) for tag, value in _LINE.findall(text)]
        yield record(fields), [field for field in fields if field[0] not in _ALWAYS_READ]
