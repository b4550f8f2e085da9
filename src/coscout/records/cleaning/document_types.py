"""Document types in one vocabulary, and which of them are no papers to learn from."""

import re
from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from coscout.records.staging import filled

ERRATUM = "erratum"
RETRACTION = "retraction"
RETRACTED = "retracted"

_SYNONYMS = {
    "article": "journal article; journalarticle; jour; ejour; article in press; original article; "
    "research article; article journal; journal; academic journal; scholarly journal; "
    "scholarly journals; peer reviewed journal; original paper; originalpaper; original research; "
    "brief report; rapid communication; short communication; electronic article; ieee journals; "
    "journal: article; artigo; artículo; статья; 期刊",
    "review": "review article; short survey; reviewpaper; literature review; обзор",
    "editorial": "editorial material; article commentary",
    "conference paper": "proceedings paper; conference proceedings article; proceedings article; "
    "proceeding; inproceedings; conference; conf; cpaper; paper conference; conference proceeding; "
    "conference proceedings; conferencepaper; ieee conferences",
    "meeting abstract": "conference abstract; abst",
    "book chapter": "chapter; book section; booksection; chap; incollection; inbook",
    "thesis": "thes; phdthesis; mastersthesis; dissertation",
    "report": "rprt; techreport",
    "case report": "case reports",
    "letter": "letter to the editor",
    "preprint": "posted content",
    "dataset": "data; data set",
    "supplementary materials": "supplementary material",
    "other": "gen; misc; generic",
    ERRATUM: "correction; correction, addition; published erratum; corrigendum; "
    "expression of concern",
    RETRACTION: "retraction of publication; retraction notice",
    RETRACTED: "retracted publication; withdrawn publication",
}
USUAL = frozenset({*_SYNONYMS, "book", "note"})
NOT_PAPERS = ("peer review", "paratext")  # those named on one did not write together
BY_PRODUCTS = ("dataset", "supplementary materials")  # left out unless asked for
_NOT_ARTICLES = r"news|meeting|abstract|regist|comment|review|biograph|obituary|data|retract|early"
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
    plain = text.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(". ")
    plain = plain.str.replace_all("[-_]", " ").str.replace(_FUNDING, "")
    return filled(plain).replace(_STANDARD)


@lru_cache(1 << 10)
def is_known_type(text: str) -> bool:
    """Whether a type says more than the "journal article" that RIS gives nearly everything."""
    plain = re.sub("[-_]", " ", text.strip().lower())
    return plain in USUAL or plain in _STANDARD or bool(re.search(_NOT_ARTICLES, plain))


def is_only(kinds: Sequence[str]) -> pl.Expr:
    """Whether a record has only such types. Users choose their own records, so those never do."""
    types = pl.col("types")
    only = types.list.eval(pl.element().is_in(list(kinds))).list.all() & (types.list.len() > 0)
    return only & pl.col("own_id").is_null()


def is_erratum() -> pl.Expr:
    """Whether a record corrects or retracts another, by its type or else its title.

    Titles do not count against a record with an own id: users choose their own records.
    """
    by_title = pl.col("title").str.contains(f"{_ERRATUM_TITLE}|{NOTICE_TITLE}").fill_null(False)
    typed = (pl.col("types").list.contains(kind) for kind in (ERRATUM, RETRACTION))
    return pl.any_horizontal(*typed, by_title & pl.col("own_id").is_null())
