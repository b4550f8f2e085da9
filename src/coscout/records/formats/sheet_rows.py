"""What the cells of each database's sheet need beyond copying."""

import re
from collections import defaultdict
from itertools import pairwise

from coscout.records.cleaning.document_types import RETRACTED
from coscout.records.formats import openalex, ovid, scopus
from coscout.records.formats.accessions import find_pmid, find_source_id
from coscout.records.formats.author_lists import (
    embase_addresses,
    embase_contacts,
    split_authors,
    split_run_together,
    split_short_names,
)
from coscout.records.staging import ITEM, PART, Row, items

Cells = dict[str, str]

_MOST_LINKED = 1000
_AS_TEXT = re.compile(r'^="(.*)"$')  # how a number is kept from Excel
_BETWEEN_TERMS = re.compile(r",(?!(?<=\d,)\d)")  # but not in "1,25 dihydroxyvitamin D"
_ENDS_IN_INITIALS = re.compile(r" (?:\w{0,3}[^\Wa-z\d]|[JS]r|\d\w\w)$")


def _semicolons(*cells: str) -> str:
    return ";".join(cells).replace(";", ITEM)


def scopus_row(cells: Cells) -> Row:
    # One Chinese interface heads the authors "author keywords".
    keywords = "" if cells["keywords"] == cells["authors"] else cells["keywords"]
    return scopus.finish(cells) | {"keywords": _semicolons(keywords, cells["index"])}


def pubmed_row(cells: Cells) -> Row:
    """Commas part persons, and a semicolon sets off a group, which may have commas of its own."""
    names, groups = [], []
    for run in cells["authors"].removesuffix(".").split("; "):
        text = run.partition(". Electronic address")[0]
        listed = split_authors(text)
        if " " not in text or any(map(_ENDS_IN_INITIALS.search, listed[:2])):
            names += split_short_names(text) if len(listed) == 1 else listed
        else:
            groups.append(text)
    return {"names": items(names), "groups": items(groups)}


def embase_row(cells: Cells) -> Row:
    return {
        "source_id": cells["source_id"] and f"embase:{cells['source_id']}",
        "names": items(split_short_names(cells["authors"])),
        "addresses": embase_addresses(cells["addresses"]),
        "contacts": embase_contacts(cells["contact"]),
        "keywords": _BETWEEN_TERMS.sub(
            ITEM, items(cells[name] for name in ("keywords", "index", "drugs"))
        ),
    }


def lens_row(cells: Cells) -> Row:
    return {
        "source_id": cells["source_id"] and f"lens:{cells['source_id']}",
        "names": items(openalex.family_first(name.strip()) for name in cells["authors"].split(";")),
        "keywords": _semicolons(cells["keywords"]),
        "mesh": _semicolons(cells["mesh"]),
        "references": items(f"lens:{each}" for each in cells["references"].split("; ") if each),
    }


def dimensions_row(cells: Cells) -> Row:
    names = [name.strip() for name in cells["authors"].split(";")]
    written, matched = (_after_names(cells[field], names) for field in ("linked", "matched"))
    organisations, countries = cells["addresses"].split("; "), cells["countries"].split("; ")
    if len(countries) == 1:
        countries *= len(organisations)
    if len(countries) == len(organisations):
        organisations = [", ".join(pair) for pair in zip(organisations, countries, strict=True)]
    contacts = _after_names(cells["contact"], names, in_order=False)
    return {
        "source_id": cells["source_id"] and f"dimensions:{cells['source_id']}",
        "names": items(names),
        "affiliations": items(
            (own or other or "").replace(";", PART)
            for own, other in zip(written, matched, strict=True)
        ),
        "corresponding_marks": items(None if each is None else "yes" for each in contacts),
        "addresses": items(organisations),
        "mesh": _semicolons(cells["mesh"]),
        "references": re.sub(r"; ?(?=\[[^\[\]]*\]\|\[)", ITEM, cells["references"]),
    }


def _after_names(cell: str, names: list[str], in_order: bool = True) -> list[str | None]:
    """Each author's text in "Name (text); Name (text)", in which brackets need not pair up."""
    cell, at, starts = f"; {cell}", 0, {}
    for author, name in enumerate(names[:_MOST_LINKED]):
        if (start := cell.find(f"; {name} (", at)) >= 0:
            starts[start], at = author, start + 1 if in_order else 0
    found: list[str | None] = [None] * len(names)
    for start, end in pairwise([*sorted(starts), len(cell)]):
        text = cell[start + len(names[starts[start]]) + len(";  (") : end]
        found[starts[start]] = text.rpartition(")")[0] if ")" in text else text
    return found


def ovid_row(cells: Cells) -> Row:
    """A cell has a line for each value."""
    lines = {tag: cells[tag].split("\n") for tag in ovid.TAGS}
    return ovid.record({tag: [*filter(None, map(str.strip, some))] for tag, some in lines.items()})


def plain_row(cells: Cells) -> Row:
    """What a sheet needs whose lists have semicolons. Addresses may be one for each author."""
    cells = defaultdict(str, {name: _AS_TEXT.sub(r"\1", cell) for name, cell in cells.items()})
    names = split_authors(cells["authors"], commas_within=cells["authors"].count(",") == 1)
    return {
        "source_id": find_source_id(cells["link"]),
        "doi": cells["doi"],
        "pmid": cells["pmid"].removeprefix("PUBMED ") or find_pmid(cells["link"]),
        "names": items(names),
        **{name: _semicolons(cells[name]) for name in ("types", "keywords", "affiliations")},
        "addresses": _semicolons(cells["addresses"], cells["affiliations"]),
    }


def springer_row(cells: Cells) -> Row:
    return {"names": items(split_run_together(cells["authors"]))}


def publish_or_perish_row(cells: Cells) -> Row:
    """Names are "X Li, Y Wu, ...", and the type may be only that of a linked file."""
    names = split_authors(cells["authors"].replace(",", ";"))
    is_type = cells["types"] not in ("HTML", "PDF", "DOC", "CITATION")
    return {
        "names": items(map(openalex.family_first, names)),
        "types": cells["types"] if is_type else None,
    }


def openalex_row(cells: Cells) -> Row:
    """The author lists are parallel, but those of addresses and institutions are not."""

    def listed(name: str) -> list[str]:
        return ["" if each == "None" else each for each in cells[name].split("|")]

    names, raw = listed("authors"), listed("raw_names")
    if len(raw) == len(names) or not cells["authors"]:
        names = [
            written or shown for written, shown in zip(raw, names + [""] * len(raw), strict=False)
        ]
    if len(types := listed("author_types")) == len(names):
        names = [
            "" if kind in openalex.NOT_PEOPLE else name
            for name, kind in zip(names, types, strict=True)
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
