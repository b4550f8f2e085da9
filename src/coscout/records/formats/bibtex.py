"""BibTeX, plain and as Web of Science and Scopus write it."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats import scopus
from coscout.records.formats.accessions import (
    database_of,
    find_citations,
    find_pmid,
    find_source_id,
)
from coscout.records.formats.bibtex_entries import entries
from coscout.records.formats.latex import plain_text
from coscout.records.staging import CUT_OFF, ITEM, Row, items, staged

_SIGNATURE = re.compile(r"^[ \t]*@\w+\s*[{(][^=@]{0,300},\s*[\w-]+\s*=", re.MULTILINE)
_AND_OR_BRACE = re.compile(r"[{}]|\s+(?:and|AND)\s+")
_CONTACT = re.compile(r"(.*?) \((?:Corresponding|Reprint) Author\), ", re.IGNORECASE)


def recognise(head: str) -> Format | None:
    if not _SIGNATURE.search(head):
        return None
    return Format(f"{database_of(head)}BibTeX", read_bibtex, re.compile(rb"[\r\n](?=@\w+\s*\{)"))


def read_bibtex(chunks: Sequence[Chunk]) -> pl.DataFrame:
    return staged([row for chunk in chunks for row in _rows(chunk)])


def _rows(chunk: Chunk) -> Iterator[Row]:
    text = chunk.text()
    found = list(entries(text))
    line, counted = chunk.line, 0
    for entry in found:
        line, counted = line + text.count("\n", counted, entry.start), entry.start
        place: Row = {"chunk": chunk.number, "line": line}
        if entry.fields is not None:
            yield place | _record(entry.kind, entry.fields)
        elif chunk.last and entry is found[-1] and not text.rstrip().endswith("\n}"):
            yield place | {"problem": CUT_OFF}
        else:
            yield place | {"problem": "its braces or commas are amiss"}


class _Fields:
    """An entry's fields as plain text. Of several names, the first that is there counts."""

    def __init__(self, fields: dict[str, str]) -> None:
        self._fields = fields

    def lines(self, *names: str) -> list[str]:
        latex = next((self._fields[name] for name in names if name in self._fields), "")
        return [line.strip() for line in plain_text(latex).split("\n")] if latex else []

    def __call__(self, *names: str) -> str:
        return " ".join(self.lines(*names))


def _record(kind: str, fields: dict[str, str]) -> Row:
    text = _Fields(fields)
    links = f"{text('unique-id')} {text('url')}"
    source_id = find_source_id(links)
    names, groups = _names(fields.get("author", ""))
    keywords = text("keywords")
    if not source_id and ";" not in keywords:
        keywords = keywords.replace(",", ";")
    row: Row = {
        "source_id": source_id,
        "doi": text("doi") or (text("url") if "doi.org/" in links else None),
        "pmid": text("pmid", "pubmed_id") or find_pmid(links),
        "year": text("year", "date", "earlyaccessdate"),
        "title": text("title"),
        "citations": text("times-cited") or find_citations(text("note")),
        "abstract": text("abstract"),
        "venue": text("journal", "journaltitle", "booktitle"),
        "types": (source_id and text("document_type", "type").replace(";", ITEM)) or kind,
        "keywords": f"{text('author_keywords')};{keywords};{text('keywords-plus')}".replace(
            ";", ITEM
        ),
        "names": items(names),
        "groups": items(groups),
    }
    if "unique-id" in fields:
        return row | _wos_fields(text, names)
    return row | {
        "addresses": text("affiliations", "affiliation").replace(";", ITEM),
        "references": scopus.references(text("references")),
        "contacts": scopus.contacts(text("correspondence_address", "correspondence_address1")),
    }


def _wos_fields(text: _Fields, names: list[str]) -> Row:
    """Web of Science puts each item of these lists on a line of its own."""
    return _wos_addresses(text.lines("affiliation"), names) | {
        "references": items(line.removesuffix(".") for line in text.lines("cited-references")),
        "named_orcids": items(text.lines("orcid-numbers")),
        "named_researcher_ids": items(text.lines("researcherid-numbers")),
        "emails": text("author-email"),
    }


def _names(field: str) -> tuple[list[str], list[str]]:
    """Persons and groups. Lines wrap within names, so only "and" outside braces parts them."""
    if _is_braced(field := " ".join(field.split())) and " and " in field and ", " in field:
        field = field[1:-1]
    written, depth, start = [], 0, 0
    for mark in _AND_OR_BRACE.finditer(field):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0 and mark[0] != "}":
            written.append(field[start : mark.start()])
            start = mark.end()
    written.append(field[start:])
    is_group = [_is_braced(name) and "," not in name for name in written]
    persons = [_person(name) for name, group in zip(written, is_group, strict=True) if not group]
    return persons, [
        plain_text(name) for name, group in zip(written, is_group, strict=True) if group
    ]


def _person(name: str) -> str:
    """In "Ana {García López}" the braces mark the family name."""
    marked = re.fullmatch(r"([^,{}]+) \{([^{},]+ [^{},]+)\}", name)
    return plain_text(f"{marked[2]}, {marked[1]}" if marked else name)


def _is_braced(text: str) -> bool:
    return bool(re.fullmatch(r"\{(?:[^{}]|\{[^{}]*\})*\}", text))


def _wos_addresses(lines: list[str], names: list[str]) -> Row:
    """Each line is "Family, Given; Family, Given, address", with no mark where the names end."""
    known = set(names)
    addresses, contacts = [], []
    for line in lines:
        if contact := _CONTACT.match(line):
            contacts.append(f"[{contact[1]}] {line[contact.end() :]}")
            continue
        others, _, last = line.rpartition("; ")
        parts = last.split(", ")
        length = next((n for n in (3, 2, 1) if ", ".join(parts[:n]) in known), 2 if others else 0)
        people = "; ".join(filter(None, (others, ", ".join(parts[:length]))))
        addresses.append(f"[{people}] {', '.join(parts[length:])}")
    return {"addresses": items(addresses), "contacts": items(contacts)}
