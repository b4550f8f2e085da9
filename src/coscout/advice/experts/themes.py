"""The themes of a text, which are the topics that it needs, and how well people know each."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout.advice.experts.expertise import Expertise
from coscout.arrays import Float32s, Int32s, Int64s
from coscout.spelling import fold
from coscout.text.concepts import MESH
from coscout.text.facets import MOST_IDF, Facet, Span
from coscout.text.index import SHORT_TEXT, AnalysedText, Index, saturate
from coscout.text.phrasing import Phrasing
from coscout.text.search import Query
from coscout.text.tokens import listed_words
from coscout.text.topics import runs
from coscout.text.weighting import idf

THEMES = 12
COMMON_PHRASE = 500  # words that co-occur in more papers without being a topic make no theme
FEW = 3  # papers
LEAST_WEIGHT = 0.25  # of the weightiest theme
WORD = 0.75  # a single word's weight beside a phrase's, times how telling it is
UNLISTED_KEYPHRASENESS = 0.1  # assumed for a phrase that is no topic of the corpus
HALF = 0.3  # the credit on a theme that gives a strength of a half
COVERED = 0.3  # the strength from which someone covers a theme
_WISHES = ("should", "interested", "interest", "project", "application", "scope")


@dataclass(frozen=True)
class Theme:
    label: str
    weight: float
    papers: Int32s
    amounts: Float32s  # how much each of the papers says about it
    keys: frozenset[object]  # see `Phrasing.keys`
    meaning: str | None = None  # the name of the concept that it is
    required: bool = False


def split_call(index: Index, query: Query, seats: int = 1) -> list[Theme]:
    """The text's weightiest topics, and its phrases that the corpus says little or nothing about.

    The latter stay so that a team's report can name what this field cannot supply.
    """
    if query.needs:
        return _of_needs(query)
    most, phrasing = max(THEMES, 3 * seats // 2), query.phrasing
    found = _known(index, query.analysed, 2 * most) + _unlisted(index, query, most)
    themes: list[Theme] = []
    for weight, span, label in sorted(found, key=lambda each: -each[0]):
        if len(themes) == most:
            break
        keys = phrasing.keys(span)
        if not any(_nested(keys, theme.keys) for theme in themes):
            counts, concept = phrasing.exact(span), phrasing.concepts.get(span)
            papers = np.flatnonzero(counts > 0).astype(np.int32)
            meaning = None if concept is None else MESH.concepts["name"][concept]
            themes.append(Theme(label, weight, papers, saturate(counts[papers]), keys, meaning))
    heaviest = max((theme.weight for theme in themes), default=0)
    if len(query.analysed.tokens) <= SHORT_TEXT:  # each of a few topics is meant
        return [replace(theme, weight=max(theme.weight, heaviest / 2)) for theme in themes]
    return [theme for theme in themes if theme.weight >= LEAST_WEIGHT * heaviest]


def theme_of(phrasing: Phrasing, facet: Facet) -> Theme:
    """A phrase as a theme of weight 1."""
    papers = np.flatnonzero(facet.counts > 0).astype(np.int32)
    amounts, keys = saturate(facet.counts[papers]), phrasing.keys(facet.span)
    return Theme(facet.written, 1.0, papers, amounts, keys, facet.meaning)


def overlap(one: Theme, other: Theme) -> bool:
    """Whether one of two themes is a part of the other, in whatever words."""
    return _nested(one.keys, other.keys) or fold(one.label) == fold(other.label)


def tabulate(themes: list[Theme]) -> pl.DataFrame:
    """topic, weight (as a share of all), papers_in_corpus, required."""
    rows = [(theme.label, theme.weight, len(theme.papers), theme.required) for theme in themes]
    schema = {
        "topic": pl.String,
        "weight": pl.Float64,
        "papers_in_corpus": pl.UInt32,
        "required": pl.Boolean,
    }
    weight = pl.col("weight")
    return pl.DataFrame(rows, schema, orient="row").with_columns(weight / weight.sum())


def strengths(expertise: Expertise, themes: list[Theme], people: Int64s | None = None) -> Float32s:
    """People by themes, from 0 to 1: x / (x + HALF), x being the sum of credit times amount."""
    credit = expertise.credit if people is None else expertise.credit[people]
    sums = np.zeros((len(themes), credit.shape[0]), np.float32)
    for row, theme in enumerate(themes):
        sums[row] = credit @ amounts(expertise, [theme])
    return np.asarray(sums / (sums + HALF), np.float32).T


def amounts(expertise: Expertise, themes: list[Theme]) -> Float32s:
    """By paper: how much it says about these themes together.

    The square keeps one passing mention in an abstract from covering a theme.
    """
    total = np.zeros(expertise.index.postings.shape[1], np.float32)
    for theme in themes:
        total[theme.papers] += theme.amounts**2
    return total[: len(expertise.corpus.papers)]


def known_by(
    themes: list[Theme], strength: Float32s, top: int = 5, *, nearest: bool = True
) -> pl.Series:
    """For each row of `strength`, the themes that it covers, by strength times weight.

    With `nearest`, someone who covers none gets their strongest, if they ever wrote on one.
    """
    weights = np.array([theme.weight for theme in themes])
    lists = []
    for row in strength:
        least = np.clip(row.max(initial=0), 1e-9, COVERED) if nearest else COVERED
        order = np.argsort(-row * weights, kind="stable")
        lists.append([themes[theme].label for theme in order if row[theme] >= least][:top])
    return pl.Series(lists, dtype=pl.List(pl.String))


def _nested(one: frozenset[object], other: frozenset[object]) -> bool:
    return bool(one and other) and (one <= other or other <= one)


def _of_needs(query: Query) -> list[Theme]:
    """Each run of facets with no word between them, unless it is a part of another."""
    phrases: list[list[Facet]] = []
    for facet in (facet for need in query.needs for facet in need.facets):
        if not phrases or phrases[-1][-1].span[1] < facet.span[0]:
            phrases.append([])
        phrases[-1].append(facet)
    phrasing = query.phrasing
    whole = (
        phrasing.facet((first.span[0], rest[-1].span[1])) if rest else first
        for first, *rest in phrases
    )
    themes = [theme_of(phrasing, facet) for facet in whole]
    distinct = {theme.keys: theme for theme in themes if theme.keys}
    return [
        theme for keys, theme in distinct.items() if not any(keys < other for other in distinct)
    ]


def _known(index: Index, analysed: AnalysedText, most: int) -> list[tuple[float, Span, str]]:
    """The weight, first place and label of the corpus's topics in a text."""
    alone = analysed.topics.filter("alone").group_by("topic", maintain_order=True)
    counted = alone.agg(pl.col("at", "length").first(), pl.len())
    topics = index.topics[counted["topic"]]
    terms = counted["topic"].to_numpy() + index.first_topic
    weights = (
        np.sqrt(counted["len"].to_numpy() * index.keyphraseness[terms])
        * np.minimum(index.idf(terms), MOST_IDF)
        * np.where(topics["length"].to_numpy() > 1, 1, WORD * topics["telling"].to_numpy())
    )
    spans = [(at, at + length) for at, length in counted["at", "length"].iter_rows()]
    return [
        (float(weights[row]), spans[row], topics["label"][row])
        for row in index.top_topics(counted["topic"].to_numpy(), weights, most)
        if weights[row] > 0
    ]


def _unlisted(index: Index, query: Query, most: int) -> list[tuple[float, Span, str]]:
    """Likewise for concepts and runs of words that hold no topic.

    In a long text only sentences that have a topic count: the others are about money and dates. A
    run that few papers have must be repeated or asked for, or it is a mere turn of phrase. If it
    is always capitalised, it is the name of a funder or a scheme.
    """
    analysed, phrasing, tokens = query.analysed, query.phrasing, query.analysed.tokens
    short = len(tokens) <= SHORT_TEXT
    places = np.arange(len(tokens))
    kinds = tokens.select("ends", "content", "broad", "first", "last")
    phrases = [(at, at + n) for at, n in runs(places, places.astype(np.int32), kinds).iter_rows()]
    sentence = tokens["sentence"].to_numpy()
    usable = np.isin(sentence, sentence[analysed.topics["at"]]) | short
    usable &= ~tokens["word"].str.contains(r"^\d+$").to_numpy()
    usable &= ~tokens["word"].is_in(listed_words("paperwork")).to_numpy()
    for at, length in analysed.topics.select("at", "length").iter_rows():
        usable[at : at + length] = False
    uses: dict[tuple[str, ...], list[Span]] = {}
    for start, stop in dict.fromkeys([*phrasing.concepts, *phrases]):
        if usable[start:stop].all() and (stop - start > 1 or short):
            uses.setdefault(tuple(phrasing.words[start:stop]), []).append((start, stop))
    telling = (tokens["content"] & ~tokens["broad"]).to_numpy()
    wishes = tokens["word"].is_in(listed_words("request")) | tokens["word"].is_in(_WISHES)
    asked = np.isin(sentence, sentence[wishes.to_numpy()]) | short
    stems, found = tokens["stem"].to_list(), []
    for span, *more in sorted(uses.values(), key=len, reverse=True)[: 2 * most]:
        own, meant = stems[slice(*span)], bool(more) or asked[span[0]]
        papers = 0 if None in own else len(index.papers_with_all(own)[0])
        if span not in phrasing.concepts:
            if not telling[slice(*span)].any() or (papers > COMMON_PHRASE and not short):
                continue
            spelt = (word for use in (span, *more) for word in phrasing.spellings[slice(*use)])
            meant = meant and not all(word.istitle() for word in spelt)
            if not meant and (papers < FEW or len(index.papers_with_phrase(own)[0]) < FEW):
                continue
        rarity = min(float(idf(papers, len(index.norms))), MOST_IDF)
        weight = np.sqrt((1 + len(more)) * UNLISTED_KEYPHRASENESS) * rarity
        found.append((float(weight), span, phrasing.written(span)))
    return found
