"""Databases' own ids for a record, which survive in links when reference managers pass it on."""

import re

_ACCESSIONS = {
    "WOS": r"\b(?:WOS|ISI):([0-9A-Z]{15})",
    "scopus": r"\b(2-s2\.0-\d+)(?!\d)",
    "embase": r"embase\.com\S*[?&]id=(L\d+)",
    "openalex": r"openalex\.org/(W\d+)",
    "lens": r"lens\.org/((?:\d{3}-){4}\d\d[\dX])",
}
_ACCESSION = re.compile("|".join(_ACCESSIONS.values()))
_CITATIONS = re.compile(r"(?:[Cc]ited [Bb]y|Times Cited(?: in [A-Za-z ]+)?) ?:? *(\d+)")
_DATABASES = tuple(_ACCESSIONS)
_PMID = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|PUBMED |PMID: ?|MEDLINE:)(\d{1,9})\b")


def find_source_id(text: str) -> str | None:
    """The first id in the text, after its database's name: "scopus:2-s2.0-85189760133"."""
    match = _ACCESSION.search(text)
    if match is None or match.lastindex is None:
        return None
    return f"{_DATABASES[match.lastindex - 1]}:{match[match.lastindex]}"


def find_pmid(text: str) -> str | None:
    match = _PMID.search(text)
    return match[1] if match else None


def find_citations(note: str) -> str | None:
    """The count in a note such as "Cited By: 12"."""
    match = _CITATIONS.search(note)
    return match[1] if match else None


def database_of(text: str) -> str:
    """What stands before a format's name, such as "Scopus "; empty if no id tells."""
    names = {"WOS": "Web of Science ", "scopus": "Scopus ", "embase": "Embase "}
    platforms = {"ovidweb.cgi": "Ovid ", "EBSCOhost": "EBSCO "}
    platform = next((name for sign, name in platforms.items() if sign in text), "")
    return names.get((find_source_id(text) or "").partition(":")[0], platform)
