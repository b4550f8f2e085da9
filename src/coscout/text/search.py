"""A user's text as a query: a few words as needs with facets, and a longer text as a vector."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Float32s, Int64s
from coscout.errors import CoscoutError
from coscout.text.facets import Facet, match
from coscout.text.index import IDF_POWER, SHORT_TEXT, AnalysedText, Index
from coscout.text.phrasing import Phrasing
from coscout.text.stances import VERDICT, read_stances
from coscout.text.tokens import listed_words, respell
from coscout.text.typos import mend_typos
from coscout.text.weighting import idf

MOST_CHARACTERS = 200_000
MOST_TERMS = 200
MOST_NEEDS, MOST_FACETS = 8, 4  # with more needs, or more facets in one, a text is a vector
PHRASE = 0.5  # a topic's weight beside that of its words
CONCEPT = 0.5  # likewise
USUAL_TOPICS = 0.22  # the share of topics among the terms of a field's own abstracts
REPEATS = 0.25  # the power of a term's count in the text
OPENING = 1.4  # the weight of a term of the first sentence, which is often the title

_PARAGRAPH = re.compile(r"\n[ \t\r]*\n")
_INTRODUCTION = re.compile(
    r"(?i)\b(I am|I['’]m|we are|we['’]re) an? [^.;:\n]{1,80}?"
    r"\b(working|interested|studying|researching|looking|focus\w*|speciali[sz]ing|who)\b"
)
_KIND_OF_CALL = re.compile(
    r"(?i)\b(?:(?:joint|transnational|international|bilateral|open|annual)\s+){1,3}calls?\b"
)
_BETWEEN_NEEDS = (",", ";", ".", "?", "!", "•", "or")


@dataclass(frozen=True)
class Need:
    """One subject of a short text: what stands between its commas."""

    label: str
    facets: list[Facet]

    @cached_property
    def match(self) -> Float32s:
        return match(self.facets)


@dataclass(frozen=True)
class Query:
    analysed: AnalysedText
    phrasing: Phrasing
    mended: dict[str, str]  # typos, and the words that were searched for in their place
    needs: list[Need]  # none for a longer text
    terms: Int64s
    weights: Float32s
    postings: sparse.csr_array  # of these terms
    unknown: list[str]  # words that no paper has, the commonest first
    excluded: list[str]  # the clauses that rule something out, which are not searched for


def parse_query(index: Index, text: str) -> Query:
    """The text's needs if it is short, and its stems, topics and concepts.

    Of a long text, those stay that are frequent in it, rare in the corpus, and often a paper's
    subject. That leaves out its digressions.
    """
    stances = read_stances(checked_text(text))
    analysed, mended = _analyse(index, stances.kept)
    phrasing = Phrasing(index, analysed)
    stems = analysed.tokens.filter(~pl.col("word").is_in(listed_words("request")))["stem"]
    if analysed.tokens["ends"].all() and stems.null_count() == len(stems):
        stems = analysed.tokens["stem"]
    phrases = analysed.topics["topic"] + index.first_topic
    # Where the text has the field's own wording, a concept's synonyms add nothing.
    concepts = analysed.concepts.join(analysed.topics, ["at", "length"], "anti")["concept"]
    found = np.r_[stems.drop_nulls(), phrases, concepts + index.first_concept]
    terms, counts = np.unique(found.astype(np.int64), return_counts=True)
    importance = counts * index.idf(terms) * index.keyphraseness[terms]
    kept = np.argsort(-importance, kind="stable")
    kept = kept[index.frequencies(terms[kept]) > 0][:MOST_TERMS]
    terms, counts = terms[kept], counts[kept]
    kinds = np.searchsorted([index.first_topic, index.first_concept], terms, side="right")
    weights = counts**REPEATS * np.array([1, PHRASE, CONCEPT])[kinds]
    weights *= np.where(np.isin(terms, _opening(index, analysed)), OPENING, 1)
    absent = analysed.tokens.filter("content", ~pl.col("ends"), pl.col("stem").is_null())
    by_word = absent.group_by("word", maintain_order=True).agg(pl.col("spelling").first(), pl.len())
    unknown = by_word.sort("len", descending=True, maintain_order=True)["spelling"]
    return Query(
        analysed,
        phrasing,
        mended,
        _needs(phrasing),
        terms,
        weights.astype(np.float32),
        index.postings[terms],
        [respell([spelling]) for spelling in unknown],
        stances.excluded,
    )


def cosine(index: Index, query: Query) -> Float32s:
    """By paper: its TF-IDF cosine with the text. Words that no paper has lengthen the text too."""
    idfs = index.idf(query.terms)
    vector = query.weights * idfs
    unknown = min(len(query.unknown), MOST_TERMS) * idf(0, len(index.norms)) ** 2
    length = max(float(np.sqrt(np.square(vector).sum() + unknown)), 1e-9)
    return np.asarray((vector * idfs**IDF_POWER / length) @ query.postings / index.norms)


def familiarity(index: Index, query: Query) -> float:
    """From 0 to 1: how far a text is in the field's language, by its topics and its common words.

    A text from another field always finds some nearest papers, but it lacks both.
    """
    stems = query.analysed.tokens.filter("content", ~pl.col("ends"))["stem"]
    least = 3 if len(index.norms) >= 1000 else 1
    common = (index.frequencies(stems.drop_nulls().to_numpy()) >= least).sum() / max(len(stems), 1)
    topics = np.count_nonzero(
        (query.terms >= index.first_topic) & (query.terms < index.first_concept)
    )
    share = min(1, (topics / max(len(query.terms), 1) + 0.02) / USUAL_TOPICS)
    return float(max(share * common, 0.01) ** 2)


def _analyse(index: Index, text: str) -> tuple[AnalysedText, dict[str, str]]:
    """In a short text, typos are mended and each line is a need of its own."""
    for wording in (_INTRODUCTION, _KIND_OF_CALL, VERDICT):
        text = wording.sub(" ", text).strip()
    is_short = len(text.split(maxsplit=SHORT_TEXT)) <= SHORT_TEXT
    analysed = index.analyse(text.replace("\n", " ; ") if is_short else _PARAGRAPH.sub(" . ", text))
    mended: dict[str, str] = {}
    if len(tokens := analysed.tokens) <= SHORT_TEXT:
        papers = index.frequencies(tokens["stem"].fill_null(0).to_numpy())
        tokens = tokens.with_columns(papers=pl.Series(papers) * tokens["stem"].is_not_null())
        if mended := mend_typos(index, tokens):
            analysed = index.analyse(respell(tokens["spelling"][:-1].replace(mended)))
    return _without_boilerplate(analysed), mended


def _needs(phrasing: Phrasing) -> list[Need]:
    if len(phrasing.words) > SHORT_TEXT:
        return []
    clauses = phrasing.clauses(_BETWEEN_NEEDS)
    if len(clauses) > MOST_NEEDS or any(len(spans) > MOST_FACETS for spans in clauses):
        return []
    written = {phrasing.written((spans[0][0], spans[-1][1])): spans for spans in clauses}
    return [Need(label, phrasing.facets_of(spans)) for label, spans in written.items()]


def _opening(index: Index, analysed: AnalysedText) -> Int64s:
    """The terms of the first sentence, if others follow."""
    tokens = analysed.tokens.with_row_index("at").drop_nulls("stem")
    first = tokens.filter(
        pl.col("sentence") == pl.col("sentence").min(), pl.col("sentence").n_unique() > 1
    )
    topics = analysed.topics.filter(pl.col("at").is_in(first["at"].cast(pl.Int64).implode()))
    return np.asarray(np.r_[first["stem"], topics["topic"] + index.first_topic], np.int64)


def _without_boilerplate(analysed: AnalysedText) -> AnalysedText:
    """Blank the sentences that speak of money or rules and have at most one topic."""
    tokens, topics = analysed.tokens, analysed.topics
    sentence = tokens["sentence"].to_numpy()
    mentions = np.bincount(sentence[topics.filter("alone")["at"]], minlength=sentence[-1] + 1)
    admin = sentence[tokens["word"].is_in(listed_words("admin")).to_numpy()]
    boilerplate = np.isin(sentence, admin) & (mentions[sentence] <= 1)
    if boilerplate[tokens["stem"].is_not_null().to_numpy()].all():
        return analysed
    blank = pl.Series(boilerplate)
    return AnalysedText(
        tokens.with_columns(stem=pl.when(~blank).then("stem"), ends=pl.col("ends") | blank),
        topics.filter(~blank[topics["at"]]),
        analysed.concepts.filter(~blank[analysed.concepts["at"]]),
    )


def checked_text(text: str) -> str:
    if isinstance(text, Path) or re.fullmatch(r"\S+\.(txt|md|pdf|docx?)", str(text)):
        raise CoscoutError(f"{text} is the name of a file. Give the text itself.")
    if not isinstance(text, str) or not text.strip():
        raise CoscoutError("Say what you are looking for: a phrase, an abstract or a whole call.")
    if len(text) > MOST_CHARACTERS:
        raise CoscoutError(
            f"The text has {len(text):,} characters and the limit is {MOST_CHARACTERS:,}. "
            "Give the part that describes the science."
        )
    return text
