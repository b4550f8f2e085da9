"""PubMed XML: efetch results, and NLM's baseline and update files.

Each record is cut from the text and parsed alone. So a damaged one costs no other, and the parser
never sees a DTD or an entity's definition.
"""

import html
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import polars as pl

from coscout.records.cleaning.document_types import RETRACTED
from coscout.records.files.chunks import Chunk, Format
from coscout.records.staging import CUT_OFF, PART, Row, items, staged

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_SIGNATURE = re.compile(r"<Pubmed(?:Book)?Article(?:Set)?[\s>/]")
_OPENING = re.compile(r"<(PubmedArticle|PubmedBookArticle|DeleteCitation)(?:\s[^<>]*)?>")
_PMID = re.compile(r"<PMID[^<>]*>\s*(\d+)")
_CITED = re.compile(
    r"<Reference>\s*<Citation>([^<]*)|<ArticleId IdType=\"(pubmed|doi)\">([^<]*)|<Reference>"
)


def recognise(head: str) -> Format | None:
    return _XML if head.lstrip().startswith("<") and _SIGNATURE.search(head) else None


def read_xml(chunks: Sequence[Chunk]) -> pl.DataFrame:
    return staged([row for chunk in chunks for row in _rows(chunk)])


def _rows(chunk: Chunk) -> Iterator[Row]:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    text = chunk.text()
    openings = list(_OPENING.finditer(text))
    limits = [opening.start() for opening in openings[1:]] + [len(text)]
    line, counted, end = chunk.line, 0, 0
    for opening, limit in zip(openings, limits, strict=False):
        start, closing = opening.start(), f"</{opening[1]}>"
        line, counted = line + text.count("\n", counted, start), start
        place: Row = {"chunk": chunk.number, "line": line}
        end = text.rfind(closing, start, limit)
        if end < 0:
            cut_off = chunk.last and limit == len(text) and not text.rstrip().endswith("Set>")
            yield place | {"problem": CUT_OFF if cut_off else f"{closing} is missing"}
        elif opening[1] == "DeleteCitation":
            yield place | {"deleted": items(_PMID.findall(text, start, end))}
        else:
            record, references = _less_references(text[start : end + len(closing)])
            try:
                yield place | _record(etree.fromstring(record, parser)) | {"references": references}
            except etree.XMLSyntaxError as error:
                yield place | {"problem": f"its XML is damaged ({error.msg.split(', line')[0]})"}
    in_set = chunk.line > 1 or "ArticleSet" in text[: openings[0].start() if openings else 0]
    if chunk.last and in_set and end > 0 and "ArticleSet>" not in text[end:]:
        yield {"chunk": chunk.number, "line": line + text.count("\n", counted), "problem": CUT_OFF}


def _less_references(record: str) -> tuple[str, str]:
    """References are half of a recent record and need no tree: each is its PMID, DOI or text."""
    start, end = record.find("<ReferenceList"), record.rfind("</ReferenceList>")
    if start < 0 or end < start:
        return record, ""
    cited: list[str] = []
    for citation, kind, identifier in _CITED.findall(record, start, end):
        if not kind:
            cited.append(citation)
        elif cited and kind == "pubmed":
            cited[-1] = f"pmid:{identifier.strip()}"
        elif cited and not cited[-1].startswith("pmid:"):
            cited[-1] = identifier
    return record[:start] + record[end + len("</ReferenceList>") :], html.unescape(items(cited))


def _record(root: "Element") -> Row:
    """Children are reached by exact paths, as PMIDs, DOIs and names recur in comments and books."""
    top = _children(root)
    outer = top.get("MedlineCitation", top.get("BookDocument"))
    citation = _children(outer)
    document = citation.get("Article", outer)
    article = _children(document)
    source = _children(article.get("Journal", citation.get("Book")))
    issue = _children(source["JournalIssue"]) if "JournalIssue" in source else source
    ids = _children(top.get("PubmedData", top.get("PubmedBookData"))).get("ArticleIdList")
    titles = (article.get("ArticleTitle"), article.get("VernacularTitle"), source.get("BookTitle"))
    types = _each(article.get("PublicationTypeList", document), "PublicationType")
    headings = _each(citation.get("MeshHeadingList"))
    comments = list(_each(citation.get("CommentsCorrectionsList")))
    retracted = [RETRACTED for each in comments if each.get("RefType") == "RetractionIn"]
    return _byline(document, citation.get("Book")) | {
        "pmid": _text(citation.get("PMID")),
        "doi": _doi(ids, document, citation.get("ArticleIdList")),
        "revised": _revised(citation),
        "year": _year(
            citation.get("ContributionDate"), issue.get("PubDate"), article.get("ArticleDate")
        ),
        "title": next(filter(None, map(_text, titles)), None),
        "abstract": items(map(_text, _each(article.get("Abstract"), "AbstractText"))),
        "venue": _text(source.get("Title", source.get("BookTitle"))),
        "types": items([*map(_text, types), *retracted]),
        "retracts": items(
            each.findtext("PMID") for each in comments if each.get("RefType") == "RetractionOf"
        ),
        "keywords": items(_text(word) for words in _each(outer, "KeywordList") for word in words),
        "mesh": items(_text(heading[0]) for heading in headings if len(heading)),
    }


def _year(*dates: "Element | None") -> str:
    return next((_text(year) for date in dates for year in _each(date, "Year", "MedlineDate")), "")


def _revised(citation: dict[str, "Element"]) -> str:
    """The record's version and the date of its last revision, so that the latest sorts last."""
    version = citation["PMID"].get("Version", "1") if "PMID" in citation else "1"
    date = "".join(_text(part).zfill(2) for part in _each(citation.get("DateRevised")))
    return f"{version:0>3} {date}"


def _byline(document: "Element | None", book: "Element | None") -> Row:
    """A chapter's own authors, else its book's, but never editors or collaborators."""
    lists = [each for holder in (document, book) for each in _each(holder, "AuthorList")]
    byline = next((each for each in lists if each.get("Type") != "editors"), None)
    names, orcids, affiliations, groups = [], [], [], []
    stated: list[str] = []
    for author in _each(byline, "Author"):
        if author.get("ValidYN") == "N":  # a misspelling, kept beside its correction
            continue
        parts, orcid = {}, None
        places: list[str] = []
        for child in author:
            tag = child.tag
            if tag == "AffiliationInfo":
                places += [_text(each) for each in child if each.tag == "Affiliation"]
                if len(child) > 1 and places:
                    ids = child.iterchildren("Identifier")
                    stated += (
                        f"{i.text}{PART}{places[-1]}" for i in ids if i.get("Source") == "ROR"
                    )
            elif tag == "Affiliation":
                places.append(_text(child))
            elif tag == "Identifier":
                orcid = child.text if child.get("Source") == "ORCID" else orcid
            else:
                parts[tag] = _text(child) if len(child) else child.text or ""
        if "LastName" in parts:
            name = f"{parts['LastName']}, {parts.get('ForeName') or parts.get('Initials', '')}"
            names.append(f"{name}, {parts['Suffix']}" if "Suffix" in parts else name)
            orcids.append(orcid)
            affiliations.append(PART.join(places))
        elif "CollectiveName" in parts:
            groups.append(parts["CollectiveName"])
    return {
        "names": items(names),
        "orcids": items(orcids),
        "affiliations": items(affiliations),
        "organisations": items(stated),
        "groups": items(groups),
        "cut": "yes" if byline is not None and byline.get("CompleteYN") == "N" else None,
    }


def _doi(*holders: "Element | None") -> str | None:
    for holder in holders:
        for each in _each(holder, "ArticleId", "ELocationID"):
            if each.get("IdType", each.get("EIdType")) == "doi" and each.get("ValidYN") != "N":
                return each.text
    return None


def _children(element: "Element | None") -> dict[str, "Element"]:
    return {} if element is None else {child.tag: child for child in element}


def _each(element: "Element | None", *tags: str) -> Iterator["Element"]:
    return iter(()) if element is None else element.iterchildren(*tags)


def _text(element: "Element | None") -> str:
    """All the text within, as titles hold italics and formulas."""
    if element is None:
        return ""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


_XML = Format("PubMed XML", read_xml, re.compile(rb"(?=<Pubmed(?:Book)?Article[\s>])"))
