"""A user's own sheet: a row for each paper, or a row for each author of each paper."""

import re
from collections.abc import Iterable, Iterator

from coscout.records.draft import ITEM, PART, Row, items
from coscout.records.formats.author_lists import split_authors
from coscout.records.formats.vendors import Cells, Vendor
from coscout.records.formats.wos import ADDRESS_IN_CELL

_COPIED = ("own_id", "doi", "pmid", "year", "title", "abstract", "venue")
_ADDRESS = re.compile(ADDRESS_IN_CELL)

OWN_SHEET = Vendor(
    "a sheet",
    "",
    {
        "authors": "author full names | authors | author | author names | author name | author(s) | "
        "author list | autoren | auteurs | autores | name",
        "year": "year | publication year | pub year | year published | year of publication | "
        "jahr | année | año | date | publication date | published",
        "title": "title | article title | paper title | document title | titel | titre | título",
        "abstract": "abstract | abstract note",
        "venue": "venue | journal | source title | publication title | journal name | source",
        "doi": "doi",
        "pmid": "pmid | pubmed id",
        "own_id": "paper_id",
        # Every sheet counts from 1, so a plain id holds only within its own.
        "number": "id | paper | article id | publication id | record",
        "types": "type | types | document type | publication type",
        "keywords": "keywords | author keywords | manual tags",
        "addresses": "affiliations | affiliation | addresses | address | organisation | "
        "organization | institution",
        "author_ids": "author_id | author ids",
        "orcids": "orcid | orcids",
    },
    lambda cells: {},
)


def papers(rows: Iterable[tuple[Row, Cells]]) -> Iterator[Row]:
    """The draft's rows. Where every row has one author, the rows of one paper are its byline."""
    rows = list(rows)
    semicolons = sum(";" in cells["authors"] for _, cells in rows) * 5 > len(rows)
    bylines = [split_authors(cells["authors"], commas_within=semicolons) for _, cells in rows]
    if sum(len(names) > 1 for names in bylines) * 5 > len(rows):
        for (place, cells), names in zip(rows, bylines, strict=True):
            yield place | _paper(cells) | _listed(cells, names)
        return
    gathered: dict[object, list[tuple[Row, Cells]]] = {}
    for place, cells in rows:
        key = next(
            (cells[name] for name in ("own_id", "doi", "pmid", "number", "title") if cells[name]),
            None,
        )
        gathered.setdefault((key, cells["year"]) if key else place["line"], []).append(
            (place, cells)
        )
    for group in gathered.values():
        (place, first), authors = group[0], {cells["authors"]: cells for _, cells in group}.values()
        if len(authors) == 1:
            yield from (
                at | _paper(cells) | _listed(cells, split_authors(cells["authors"], semicolons))
                for at, cells in group
            )
            continue
        yield (
            place
            | _paper(first)
            | {
                "names": items(cells["authors"] for cells in authors),
                "own_ids": items(cells["author_ids"] for cells in authors),
                "orcids": items(cells["orcids"] for cells in authors),
                "affiliations": items(cells["addresses"].replace(";", PART) for cells in authors),
            }
        )


def _paper(cells: Cells) -> Row:
    keywords = cells["keywords"]
    return {name: cells[name] for name in _COPIED} | {
        "types": cells["types"].replace(";", ITEM),
        "keywords": keywords.replace(";" if ";" in keywords else ",", ITEM),
    }


def _listed(cells: Cells, names: list[str]) -> Row:
    return {
        "names": items(names),
        "own_ids": cells["author_ids"].replace(";", ITEM),
        "orcids": cells["orcids"].replace(";", ITEM),
        "addresses": items(_ADDRESS.findall(cells["addresses"])),
    }
