"""CSL JSON, as Zotero and other citation processors write it."""

import re

from coscout.records.formats.accessions import find_pmid, find_source_id
from coscout.records.formats.json_fields import Object, children, text, texts
from coscout.records.staging import ITEM, PART, Row, items

KEYS = frozenset({"author", "issued", "container-title"})

_NOTED_PMID = re.compile(r"^PMID: *(\d+)", re.MULTILINE)


def item(record: Object) -> Row:
    """Its `id` is a key in somebody's library, and so no id of the paper."""

    def first(key: str) -> str:
        return next(iter(texts(record, key)), "")

    authors, note = children(record, "author"), first("note")
    noted, kind = _NOTED_PMID.search(note), first("type")
    return {
        "source_id": find_source_id(f"{first('URL')} {note}"),
        "doi": first("DOI") or (first("URL") if "doi.org/" in first("URL") else None),
        "pmid": first("PMID") or (noted[1] if noted else find_pmid(first("URL"))),
        "year": _date(record.get("issued")),
        "title": first("title"),
        "abstract": first("abstract"),
        "venue": first("container-title"),
        "types": "preprint" if kind == "article" and not first("container-title") else kind,
        "keywords": re.sub("[,;]", ITEM, items(texts(record, "keyword"))),
        "names": items(map(_name, authors)),
        "orcids": items(text(author, "ORCID") for author in authors),
        "affiliations": items(items(_places(author), PART) for author in authors),
    }


def _date(issued: object) -> str:
    """A text in which the year is the first of four digits, whichever form the date has."""
    if isinstance(issued, dict):
        issued = [issued.get(key) for key in ("date-parts", "raw", "literal")]
    return str(issued)


def _name(author: Object) -> str | None:
    if not text(author, "family"):
        return text(author, "literal") or text(author, "name") or text(author, "given")
    parts = (text(author, key) for key in ("dropping-particle", "non-dropping-particle", "family"))
    family = " ".join(filter(None, parts))
    if not (given := text(author, "given")):  # a name of one field, or a group
        return family
    return ", ".join(filter(None, (family, given, text(author, "suffix"))))


def _places(author: Object) -> list[str | None]:
    """Crossref adds them to the format."""
    return [text(place, "name") for place in children(author, "affiliation")]
