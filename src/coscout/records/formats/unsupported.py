"""Files that are not read: what each is, and what to export in its place."""

import re

from coscout.errors import Remedy

SCOPUS_IN_ENGLISH = (
    "is a Scopus export with headings that coscout does not know. Switch Scopus to English, and "
    "export as CSV with all fields"
)

_AS_RIS = "Export the references as RIS"
_MARKUP = r"\A\s*<(?s:.*?)"
# A sign in the file's beginning, what the file then is, and what to do.
_KNOWN = (
    (r"\A%PDF", "a PDF", f"{_AS_RIS} from the database or reference manager"),
    (r"\A\{\\rtf", "a formatted bibliography (RTF)", _AS_RIS),
    (r"\ASQLite format 3", "a database, such as an EndNote or Zotero library", _AS_RIS),
    (_MARKUP + r"<rec resultID=", "EBSCO's XML", "In EBSCO, export as RIS"),
    (_MARKUP + r"<(?:\w+:)?mods(?:Collection)?\b", "MODS XML", _AS_RIS),
    (_MARKUP + r"<rdf:RDF\b", "RDF, as Zotero writes it", _AS_RIS),
    (_MARKUP + r"<b:Sources\b", "Word's bibliography XML", _AS_RIS),
    (_MARKUP + r"<(?:\w+:)?(?:collection|record)\b[^>]*MARC", "MARC XML", _AS_RIS),
    (_MARKUP + r"<responseWrapper\b", "Europe PMC's XML", "In Europe PMC, export as RIS"),
    (_MARKUP + r"<bibdataset\b", "Embase's XML", 'Export as CSV with "Full record"'),
    (_MARKUP + r"<ovidresults\b", "Ovid's XML", 'In Ovid, export as RIS with "Complete Reference"'),
    (
        _MARKUP + r"<(?:pmc-articleset|article-meta)\b",
        "the full text of articles (JATS XML)",
        'In PubMed, save their records with the format "PubMed"',
    ),
    (
        _MARKUP + r"<(?:eSummaryResult|eSearchResult)\b",
        "a search result of PubMed without its records",
        'In PubMed, save with the format "PubMed"',
    ),
    (
        r"(?i)\A\s*<(?:!doctype html|html)",
        "a web page",
        "Use the database's export button, and choose RIS",
    ),
    (
        r'\A\s*\{(?s:.*?)"message-type"',
        "an answer of Crossref's API",
        "Save its items as one JSON array",
    ),
    (r"\A\s*Scopus\s+EXPORT DATE", "Scopus's plain text", "Export as CSV with all fields"),
    (r"(?m)^RECORD 1\s+TITLE", "Embase's plain text", 'Export as CSV with "Full record"'),
    (
        r'(?m)^"?TITLE"?,.*\n(?:.*\n){0,3}"?AUTHOR NAMES"?,',
        "Embase's CSV with a row for each field",
        'Export it with "Fields by: Column"',
    ),
    (
        r"(?m)^<\d+>\s+(?:Unique Identifier|Accession Number|Title|Authors?)\b",
        "Ovid's text for reading",
        'In Ovid, export as RIS with "Complete Reference"',
    ),
    (r"(?m)^ProQuest document ID: ", "ProQuest's text", "In ProQuest, save as RIS"),
    (
        r"(?m)^(?:SrcDatabase-|\{Reference Type\}:)",
        "CNKI's or NoteExpress's text",
        'Export as "Refworks"',
    ),
)
_SCOPUS_ID = re.compile(r"\b2-s2\.0-\d")
_CITATION = re.compile(r"\s*\d+[:.] ")
_PMID = r"(?:(?i:pmid):? *|https?://\S*(?:pubmed)\S*/)?[1-9]\d{4,8}(?:\.0)?/?"
_DOI = r"(?:(?i:doi):? *|https?://(?:dx\.)?doi\.org/)?10\.\d{4,9}/\S+"
_IDENTIFIER = re.compile(f"{_PMID}|{_DOI}")
_HEADING = re.compile(r'(?im)(?:^|[,;\t])"?(?:pmid|pubmed[ _-]?id|doi)s?"?(?:[,;\t]|$)')


def name_format(head: str) -> str | None:
    """What a file of another format is, and what to do."""
    return next(
        (f"is {name}. {advice}" for sign, name, advice in _KNOWN if re.search(sign, head)), None
    )


def name_list(head: str) -> tuple[str, Remedy | None] | None:
    """The same for a file that only points to papers, and so leads to a download."""
    if _CITATION.match(head) and re.search(r"PMID:\s*\d", head):
        return "is PubMed's summary or abstract text, which lacks full names", Remedy.FETCH_PUBMED
    if _SCOPUS_ID.search(head) and not head.partition("\n")[0].isascii():
        return SCOPUS_IN_ENGLISH, None
    words = re.findall(r'(?i)(?:(?:pmid|doi): *)?[^\s,;"]+', head[:5000])
    listed = sum(bool(_IDENTIFIER.fullmatch(word)) for word in words)
    if 2 * listed > len(words) or (listed and _HEADING.search(head[:5000])):
        return "lists papers by PMID or DOI, without their authors and years", Remedy.FETCH_PUBMED
    return None
