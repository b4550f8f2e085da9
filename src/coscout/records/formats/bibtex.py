"""BibTeX, plain and as Web of Science and Scopus write it. An entry's key is no identity."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from coscout.records.draft import CUT_OFF, ITEM, Row, drafted, items
from coscout.records.formats import scopus
from coscout.records.formats.accessions import database_of, find_pmid, find_source_id
from coscout.records.formats.latex import plain_text
from coscout.records.pieces import Format, Piece

_SIGNATURE = re.compile(r"^[ \t]*@\w+\s*[{(][^=@]*,\s*[\w-]+\s*=", re.MULTILINE)
# Keys may repeat, or hold commas and quotes, so each is replaced before parsing.
_KEY = re.compile(
    r"(?im)^([ \t]*@(?!string|comment|preamble)\w+[ \t]*\{)[^=\n{}]*,(?=[ \t]*(?:$|[\w-]+\s*=))"
)
_AND_OR_BRACE = re.compile(r"[{}]|\s+(?:and|AND)\s+")
_CONTACT = re.compile(r"(.*?) \((?:Corresponding|Reprint) Author\), ", re.IGNORECASE)


def recognise(head: str) -> Format | None:
    if not _SIGNATURE.search(head):
        return None
    return Format(f"{database_of(head)}BibTeX", read_bibtex, re.compile(rb"[\r\n](?=@\w+\s*\{)"))


def read_bibtex(pieces: Sequence[Piece]) -> pl.DataFrame:
    return drafted([row for piece in pieces for row in _rows(piece)])


def _rows(piece: Piece) -> Iterator[Row]:
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # failures become problems
    text = _KEY.sub(lambda key: f"{key[1]}{key.start()},", piece.text())
    blocks = Splitter(text).split().blocks
    strings: dict[str, str] = {}
    for block in blocks:
        place: Row = {"piece": piece.number, "line": piece.line + (block.start_line or 0)}
        entry: Any = block
        while getattr(entry, "ignore_error_block", None) is not None:  # a repeated field or key
            entry = entry.ignore_error_block
        if isinstance(entry, model.String):
            strings[entry.key.lower()] = _value(entry.value, strings)
        elif isinstance(entry, model.Entry):
            fields = {each.key.lower(): each.value for each in reversed(entry.fields)}
            yield place | _record(entry.entry_type, fields, strings)
        elif isinstance(entry, model.ParsingFailedBlock):
            cut_off = piece.last and block is blocks[-1]
            yield place | {"problem": CUT_OFF if cut_off else "its braces or commas are amiss"}


def _value(raw: str, strings: dict[str, str]) -> str:
    """A field less its outer braces or quotes, with @string names and # worked out."""
    if raw.startswith("{") and " # " not in raw:
        return raw[1:-1]
    parts = [part.strip() for part in re.split(r"(?<!\\)#", raw)]
    value = "".join(
        part[1:-1] if part[:1] in ('"', "{") else strings.get(part.lower(), part) for part in parts
    )
    return value[: max(len(raw), 100_000)]  # names that double each other would grow without end


def _record(kind: str, fields: dict[str, str], strings: dict[str, str]) -> Row:
    def raw(*names: str) -> str:
        return next((_value(fields[name], strings) for name in names if name in fields), "")

    def lines(*names: str) -> list[str]:
        return [line.strip() for line in plain_text(raw(*names)).split("\n")]

    def text(*names: str) -> str:
        return " ".join(lines(*names))

    links = f"{text('unique-id')} {text('url')}"
    source_id = find_source_id(links)
    from_wos = "unique-id" in fields
    names, groups = _names(raw("author"))
    keywords = "; ".join(map(text, ("author_keywords", "keywords", "keywords-plus")))
    row: Row = {
        "source_id": source_id,
        "doi": text("doi") or (text("url") if "doi.org/" in links else None),
        "pmid": text("pmid", "pubmed_id") or find_pmid(links),
        "year": text("year", "date", "earlyaccessdate"),
        "title": text("title"),
        "abstract": text("abstract"),
        "venue": text("journal", "journaltitle", "booktitle"),
        "types": (source_id and text("document_type", "type").replace(";", ITEM)) or kind,
        "keywords": keywords.replace(
            ";" if source_id or ";" in text("keywords") else ",", ITEM
        ).replace(";", ITEM),
        "names": items(names),
        "groups": items(groups),
    }
    if not from_wos:
        return row | {
            "addresses": text("affiliations", "affiliation").replace(";", ITEM),
            "references": scopus.references(text("references")),
        }
    return (
        row
        | _wos_addresses(lines("affiliation"), names)
        | {
            "references": items(line.removesuffix(".") for line in lines("cited-references")),
            "named_orcids": items(lines("orcid-numbers")),
            "named_researcher_ids": items(lines("researcherid-numbers")),
            "emails": text("author-email"),
        }
    )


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
