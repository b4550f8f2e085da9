"""Document types in one vocabulary, and which of them are no papers to learn from."""

import polars as pl

from coscout.records.draft import filled

ERRATUM = "erratum"
RETRACTION = "retraction"
RETRACTED = "retracted"

_SYNONYMS = {
    "article": "journal article; jour; ejour; article in press; original article",
    "review": "review article; short survey",
    "editorial": "editorial material",
    "conference paper": "proceedings paper; conference proceedings article; proceedings article; "
    "proceeding; inproceedings; conference; conf; cpaper",
    "meeting abstract": "conference abstract; abst",
    "book chapter": "chapter; chap; incollection; inbook",
    "thesis": "thes; phdthesis; mastersthesis; dissertation",
    "report": "rprt; techreport",
    "case report": "case reports",
    "other": "gen; misc",
    ERRATUM: "correction; correction, addition; published erratum; corrigendum; "
    "expression of concern",
    RETRACTION: "retraction of publication; retraction notice",
    RETRACTED: "retracted publication; withdrawn publication",
}
USUAL = frozenset({*_SYNONYMS, "letter", "book", "preprint", "note"})
_STANDARD = {name: kind for kind, names in _SYNONYMS.items() for name in names.split("; ")}
_FUNDING = "^ *research support,.*"  # PubMed lists it among the types

# "Correction of scoliosis" is a paper, so these words count only before a colon or the like.
_ERRATUM_TITLE = (
    r"(?i)^\W*(?:(?:errat(?:um|a)|corrigend(?:um|a))(?: (?:to|for|in)\b|\s*(?:[:.(\[-]|$))|"
    r"(?:author |publisher )?correction(?: to| for)?\s*(?::|\.?$))"
)
NOTICE_TITLE = (
    r"(?i)^\W*(?:(?:notice|statement) of )?retraction(?: not(?:ic)?e| statement)?(?: to| for| of)?"
    r"""\s*(?::|\.?$|["“‘']|[.–—-] )|\(retraction of vol[^()]*\)\W*$"""
)


def document_type(text: pl.Expr) -> pl.Expr:
    """A type in lower case, under one name whichever database gave it."""
    plain = text.str.to_lowercase().str.replace_all("[-_]", " ").str.replace(_FUNDING, "")
    return filled(plain).replace(_STANDARD)


def is_erratum() -> pl.Expr:
    """Whether a record corrects or retracts another, by its type or else its title.

    Titles do not count against a record with an own id: users choose their own records.
    """
    by_title = pl.col("title").str.contains(f"{_ERRATUM_TITLE}|{NOTICE_TITLE}").fill_null(False)
    typed = (pl.col("types").list.contains(kind) for kind in (ERRATUM, RETRACTION))
    return pl.any_horizontal(*typed, by_title & pl.col("own_id").is_null())
