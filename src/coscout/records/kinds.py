"""Document types in one vocabulary, and which of them are no papers to learn from."""

import polars as pl

from coscout.records.draft import filled

ERRATUM = "erratum"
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
    ERRATUM: "correction; correction, addition; published erratum; corrigendum; retraction; "
    "retraction of publication; retraction notice; expression of concern",
    RETRACTED: "retracted publication; withdrawn publication",
}
USUAL = frozenset({*_SYNONYMS, "letter", "book", "preprint", "note"})
_STANDARD = {name: kind for kind, names in _SYNONYMS.items() for name in names.split("; ")}
_FUNDING = "^ *research support,.*"  # PubMed lists it among the types

# "Correction of scoliosis" is a paper, so these words count only before a colon or the like.
_ERRATUM_TITLE = (
    r"(?i)^\W*(?:(?:errat(?:um|a)|corrigend(?:um|a))(?: (?:to|for|in)\b|\s*(?:[:.(\[-]|$))|"
    r"(?:author |publisher )?(?:correction|retraction(?: not(?:ic)?e)?)(?: to| for)?\s*(?::|\.?$))"
)
_RETRACTED_TITLE = r"(?i)^\W*(?:retracted(?: article)?|withdrawn)\s*:"


def document_type(text: pl.Expr) -> pl.Expr:
    """A type in lower case, under one name whichever database gave it."""
    plain = text.str.to_lowercase().str.replace_all("[-_]", " ").str.replace(_FUNDING, "")
    return filled(plain).replace(_STANDARD)


def is_erratum() -> pl.Expr:
    """Whether a record corrects or retracts another."""
    return _is(ERRATUM, _ERRATUM_TITLE)


def is_retracted() -> pl.Expr:
    return _is(RETRACTED, _RETRACTED_TITLE)


def _is(kind: str, title: str) -> pl.Expr:
    """By its type or, as many exports have none, its title. Users choose their own records."""
    by_title = pl.col("title").str.contains(title).fill_null(False) & pl.col("own_id").is_null()
    return pl.col("types").list.contains(kind) | by_title
