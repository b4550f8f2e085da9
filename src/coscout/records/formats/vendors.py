"""Each database's sheet as data: its headings, and what its cells need beyond copying."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from coscout.records.draft import ITEM, Row, items
from coscout.records.formats import openalex, scopus
from coscout.records.formats.author_lists import embase_addresses, embase_contacts, split_authors
from coscout.records.kinds import RETRACTED

Cells = dict[str, str]

_BETWEEN_TERMS = re.compile(r",(?!(?<=\d,)\d)")  # but not in "1,25 dihydroxyvitamin D"
_ENDS_IN_INITIALS = re.compile(r" (?:\w{0,3}[^\Wa-z\d]|[JS]r|\d\w\w)$")


@dataclass(frozen=True)
class Vendor:
    """`columns` gives each field's possible headings, the best first, parted by " | ".

    A field named as a draft's column is copied; `finish` adds to and overrides those.
    """

    name: str
    marks: str  # headings, any of which only this vendor has
    columns: Mapping[str, str]
    finish: Callable[[Cells], Row] | None  # None: rows are read together, not one by one
    authors: tuple[str, ...] = ("authors",)  # fields, one of which a sheet must have


def _semicolons(*cells: str) -> str:
    return ";".join(cells).replace(";", ITEM)


def _scopus(cells: Cells) -> Row:
    return scopus.finish(cells) | {"keywords": _semicolons(cells["keywords"], cells["index"])}


def _pubmed(cells: Cells) -> Row:
    """Commas part persons, and a semicolon sets off a group, which may have commas of its own."""
    names, groups = [], []
    for run in cells["authors"].removesuffix(".").split("; "):
        text = run.partition(". Electronic address")[0]
        listed = split_authors(text)
        if " " not in text or any(map(_ENDS_IN_INITIALS.search, listed[:2])):
            names += listed
        else:
            groups.append(text)
    return {"names": items(names), "groups": items(groups)}


def _embase(cells: Cells) -> Row:
    return {
        "source_id": cells["source_id"] and f"embase:{cells['source_id']}",
        "names": items(split_authors(cells["authors"])),
        "addresses": embase_addresses(cells["addresses"]),
        "contacts": embase_contacts(cells["contact"]),
        "keywords": _BETWEEN_TERMS.sub(
            ITEM, items(cells[name] for name in ("keywords", "index", "drugs"))
        ),
    }


def _lens(cells: Cells) -> Row:
    return {
        "source_id": cells["source_id"] and f"lens:{cells['source_id']}",
        "names": items(openalex.family_first(name.strip()) for name in cells["authors"].split(";")),
        "keywords": _semicolons(cells["keywords"]),
        "mesh": _semicolons(cells["mesh"]),
        "references": items(f"lens:{each}" for each in cells["references"].split("; ") if each),
    }


def _dimensions(cells: Cells) -> Row:
    """Authors are "Family, Given (address; address); …". Addresses may hold brackets too."""
    addresses, depth, start, name = [], 0, 0, ""
    linked = cells["linked"]
    for bracket in re.finditer(r"[()]", linked):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 1 and bracket[0] == "(":
            name, start = linked[start : bracket.start()].rpartition(";")[2], bracket.end()
        elif depth == 0:
            addresses += [f"[{name}] {each}" for each in linked[start : bracket.start()].split(";")]
            start = bracket.end()
    return {
        "source_id": cells["source_id"] and f"dimensions:{cells['source_id']}",
        "names": _semicolons(cells["authors"]),
        "addresses": items(addresses),
        "mesh": _semicolons(cells["mesh"]),
    }


def _openalex(cells: Cells) -> Row:
    """The author lists are parallel, but those of addresses and institutions are not."""

    def listed(name: str) -> list[str]:
        return ["" if each == "None" else each for each in cells[name].split("|")]

    names, raw = listed("authors"), listed("raw_names")
    if len(raw) == len(names) or not cells["authors"]:
        names = [
            written or shown for written, shown in zip(raw, names + [""] * len(raw), strict=False)
        ]
    retracted = RETRACTED if cells["retracted"].lower() == "true" else None
    return {
        "source_id": openalex.work_id(cells["source_id"]),
        "names": items(map(openalex.family_first, names)),
        "openalex_ids": items(map(openalex.author_id, listed("author_ids"))),
        "corresponding_marks": items(
            "yes" if each.lower() == "true" else None for each in listed("corresponding")
        ),
        "inferred_orcids": items(listed("inferred_orcids")),
        "addresses": items(listed("addresses")),
        "types": items([cells["types"], retracted]),
        "keywords": items(listed("keywords")),
        "references": openalex.references(listed("references")),
        "cut": "yes" if len(names) == openalex.LISTED_AUTHORS else None,
    }


_WOS_HEADINGS = {
    "UT": "UT (Unique WOS ID) | UT (Unique ID)", "DI": "DOI", "PM": "Pubmed Id",
    "PY": "Publication Year", "EA": "Early Access Date", "EY": "Early Access Year",
    "TI": "Article Title", "AB": "Abstract", "SO": "Source Title", "DT": "Document Type",
    "DE": "Author Keywords", "ID": "Keywords Plus", "CR": "Cited References",
    "CA": "Group Authors", "GP": "Book Group Authors", "AU": "Authors", "AF": "Author Full Names",
    "C3": "Affiliations", "TC": "Times Cited, WoS Core | Times Cited, All Databases",
    "C1": "Addresses", "RP": "Reprint Addresses", "EM": "Email Addresses", "OI": "ORCIDs",
    "RI": "Researcher Ids",
}  # fmt: skip

WOS_TAB = Vendor(
    "Web of Science table",
    "PT | UT | AU | AF",
    {tag: tag for tag in _WOS_HEADINGS},
    None,
    ("AU", "AF"),
)
VENDORS = (
    WOS_TAB,
    Vendor(
        "Web of Science Excel",
        "UT (Unique WOS ID) | UT (Unique ID) | Keywords Plus | Reprint Addresses | "
        "Times Cited, WoS Core | Times Cited, All Databases | Book Group Authors",
        _WOS_HEADINGS,
        None,
        ("AU", "AF"),
    ),
    Vendor(
        "Scopus CSV",
        "EID | Author(s) ID | Author Ids | Authors with affiliations | Art. No.",
        {
            "authors": "Authors", "full_names": "Author full names",
            "author_ids": "Author(s) ID | Author Ids", "linked": "Authors with affiliations",
            "addresses": "Affiliations", "contact": "Correspondence Address",
            "title": "Title | Titles | Document title", "year": "Year", "venue": "Source title",
            "doi": "DOI", "pmid": "PubMed ID", "source_id": "EID", "link": "Link",
            "abstract": "Abstract", "keywords": "Author Keywords", "index": "Index Keywords",
            "references": "References", "types": "Document Type", "citations": "Cited by",
        },
        _scopus,
        ("authors", "full_names"),
    ),
    Vendor(
        "PubMed CSV",
        "Journal/Book | NIHMS ID",
        {
            "authors": "Authors", "title": "Title", "year": "Publication Year",
            "venue": "Journal/Book", "doi": "DOI", "pmid": "PMID",
        },
        _pubmed,
    ),
    Vendor(
        "Embase table",
        "PUI | Medline PMID | Embase Accession ID | Embase Link | Emtree Medical Index Terms",
        {
            "authors": "Author Names", "addresses": "Author Addresses", "title": "Title",
            "year": "Publication Year | Date of Publication", "venue": "Source title",
            "doi": "DOI", "pmid": "Medline PMID", "source_id": "PUI", "abstract": "Abstract",
            "types": "Publication Type", "keywords": "Author Keywords",
            "index": "Emtree Medical Index Terms (Major Focus)",
            "contact": "Correspondence Address",
            "drugs": "Emtree Drug Index Terms (Major Focus)",
        },
        _embase,
    ),
    Vendor(
        "Lens CSV",
        "Lens ID",
        {
            "authors": "Author/s", "title": "Title", "year": "Publication Year | Date Published",
            "venue": "Source Title", "doi": "DOI", "pmid": "PMID", "source_id": "Lens ID",
            "abstract": "Abstract", "types": "Publication Type", "keywords": "Keywords",
            "mesh": "MeSH Terms", "references": "References", "citations": "Citing Works Count",
        },
        _lens,
    ),
    Vendor(
        "Dimensions table",
        "Authors (Raw Affiliation) | Authors Affiliations | Dimensions URL",
        {
            "authors": "Authors", "title": "Title", "year": "PubYear | Publication Year",
            "linked": "Authors (Raw Affiliation) | Authors Affiliations",
            "venue": "Source title | Source title/Anthology title", "doi": "DOI", "pmid": "PMID",
            "source_id": "Publication ID", "abstract": "Abstract", "mesh": "MeSH terms",
            "types": "Document Type | Publication Type", "citations": "Times cited",
        },
        _dimensions,
    ),
    Vendor(
        "OpenAlex CSV",
        "authorships.author.display_name | authorships.raw_author_name | authorships.author.id | "
        "primary_location.source.display_name | Work ID",
        {
            "authors": "authorships.author.display_name | Author | Authors",
            "raw_names": "authorships.raw_author_name",
            "author_ids": "authorships.author.id | Author IDs",
            "inferred_orcids": "authorships.author.orcid | ORCID | ORCIDs",
            "addresses": "authorships.raw_affiliation_strings | "
            "authorships.institutions.display_name | Institution",
            "title": "title | display_name", "year": "publication_year | Year | publication_date",
            "venue": "primary_location.source.display_name | Source", "doi": "doi",
            "pmid": "ids.pmid | PMID | PubMed ID", "source_id": "id | Work ID",
            "abstract": "abstract", "types": "type", "retracted": "is_retracted | Retracted",
            "keywords": "keywords.display_name | Keyword", "references": "referenced_works",
            "citations": "cited_by_count | Citation count",
            "corresponding": "authorships.is_corresponding",
        },
        _openalex,
        ("authors", "raw_names"),
    ),
)  # fmt: skip
