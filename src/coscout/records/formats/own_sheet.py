"""A user's own sheet: a row for each paper, or a row for each author of each paper."""

import re
from collections.abc import Iterator

from coscout.records.formats.author_lists import split_authors
from coscout.records.formats.sheet_rows import Cells
from coscout.records.formats.vendors import Vendor
from coscout.records.formats.wos import ADDRESS_IN_CELL
from coscout.records.staging import ITEM, PART, Row, items

StagedRows = list[tuple[Row, Cells]]

_COPIED = ("own_id", "doi", "pmid", "year", "title", "abstract", "venue", "citations")
_PAPER_KEYS = ("own_id", "doi", "pmid", "number", "title")
_ADDRESS = re.compile(ADDRESS_IN_CELL)
_COMMA = re.compile(",? (?:and|&) |, ?")
_WORD = r"[^\W\d_][a-zß-ÿ'’][\w'’-]*+(?<!\b[JS]r)"
_SINGLE_WORDS = re.compile(rf"{_WORD}(?:(?:{_COMMA.pattern}){_WORD}){{2,}}")
_HABIT = 0.2  # what this share of the rows does is the sheet's way of writing

OWN_SHEET = Vendor(
    "own sheet",
    "",
    {
        "authors": "author full names | authors | author | author names | author name | "
        "author(s) | author list | autoren | auteurs | autores | 作者 | 著者 | авторы | "
        "name",
        "family": "last name | family name | surname",
        "given": "first name | given name | given names | forename",
        "first": "first author | lead author",
        "others": "co-authors | other authors",
        "year": "year | publication year | pub year | year published | year of publication | "
        "published year | jahr | année | año | ano | 年份 | год | date | "
        "publication date | published",
        "title": "title | article title | paper title | document title | titel | titre | título | "
        "题名 | 标题 | название",
        "abstract": "abstract | abstract note",
        "venue": "venue | journal | source title | publication title | journal name | "
        "journal title | source",
        "citations": "citations | times cited | cited by | cites | citation count",
        "doi": "doi",
        "pmid": "pmid | pubmed id",
        "own_id": "paper_id",
        # Every sheet counts from 1, so a plain id holds only within its own.
        "number": "id | paper | article id | publication id | record",
        "types": "type | types | document type | publication type | item type",
        "keywords": "keywords | author keywords | manual tags",
        "addresses": "affiliations | affiliation | addresses | address | organisation | "
        "organization | institution | author affiliations | author address | institutions",
        "author_ids": "author_id | author ids",
        "orcids": "orcid | orcids",
    },
    None,
    ("authors", "family", "others"),
)


def papers(rows: StagedRows) -> Iterator[Row]:
    """The staged rows. Where rows hold one author each, those of one paper are its byline."""
    semicolons = sum(";" in cells["authors"] for _, cells in rows) > _HABIT * len(rows)
    families = _listed_families([cells["authors"] for _, cells in rows])
    bylines = [_names(cells, semicolons, families) for _, cells in rows]
    for (_, cells), names in zip(rows, bylines, strict=True):
        cells["authors"] = cells["authors"] or "; ".join(names)
    for group in _gathered(rows, bylines):
        authors = [rows[at][1] for at in group]
        if len({(cells["authors"], cells["author_ids"]) for cells in authors}) > 1:
            yield rows[group[0]][0] | _paper(authors[0]) | _byline_of_rows(authors)
            continue
        for at, cells in zip(group, authors, strict=True):
            yield rows[at][0] | _paper(cells) | _byline_of_cells(cells, bylines[at])


def _listed_families(cells: list[str]) -> set[str]:
    """The names in cells like "Berg, Li, Wu", if the sheet lists family names alone.

    "Berg, Jan, Li, Xin" looks the same, but never has an odd number of words.
    """
    lists = [_COMMA.split(cell) for cell in cells if _SINGLE_WORDS.fullmatch(cell)]
    odd = sum(len(words) % 2 for words in lists)
    return {word for words in lists for word in words} if odd > _HABIT * len(lists) else set()


def _names(cells: Cells, semicolons: bool, families: set[str]) -> list[str]:
    if families and families.issuperset(words := _COMMA.split(cells["authors"])):
        return words
    if cells["authors"]:
        return split_authors(cells["authors"], commas_within=semicolons)
    if cells["family"]:
        return [f"{cells['family']}, {cells['given']}"]
    return split_authors(cells["first"], commas_within=True) + split_authors(cells["others"])


def _gathered(rows: StagedRows, bylines: list[list[str]]) -> list[list[int]]:
    """The rows of each paper."""
    gathered: dict[object, list[int]] = {}
    for at, (_, cells) in enumerate(rows):
        key = next((cells[name] for name in _PAPER_KEYS if cells[name]), None)
        gathered.setdefault((key, cells["year"]) if key else at, []).append(at)
    lists_authors = sum(len(names) > 1 for names in bylines) > _HABIT * len(rows)
    repeats_papers = len(rows) - len(gathered) > _HABIT * len(rows)
    if repeats_papers and not lists_authors:
        return list(gathered.values())
    return [[at] for at in range(len(rows))]


def _paper(cells: Cells) -> Row:
    keywords = cells["keywords"]
    return {
        **{name: cells[name] for name in _COPIED},
        "types": cells["types"].replace(";", ITEM),
        "keywords": keywords.replace(";" if ";" in keywords else ",", ITEM),
    }


def _byline_of_cells(cells: Cells, names: list[str]) -> Row:
    return {
        "names": items(names),
        "own_ids": cells["author_ids"].replace(";", ITEM),
        "orcids": cells["orcids"].replace(";", ITEM),
        "addresses": items(_ADDRESS.findall(cells["addresses"])),
    }


def _byline_of_rows(rows: list[Cells]) -> Row:
    """An author may have a row for each address."""
    places: dict[tuple[str, str], list[str]] = {}
    orcids: dict[tuple[str, str], str] = {}
    for cells in rows:
        author = cells["authors"], cells["author_ids"]
        places.setdefault(author, []).extend(cells["addresses"].split(";"))
        orcids[author] = orcids.get(author) or cells["orcids"]
    return {
        "names": items(name for name, _ in places),
        "own_ids": items(own_id for _, own_id in places),
        "orcids": items(orcids.values()),
        "affiliations": items(items(each, PART) for each in places.values()),
    }
