"""The themes of a call, which are the topics that it needs, and how well people know each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout.advice.experts.expertise import Expertise
from coscout.arrays import Float32s, Int32s, Int64s
from coscout.errors import CoscoutError
from coscout.text.index import AnalysedText, Index
from coscout.text.search import Query, checked_text, parse_query
from coscout.text.tokens import listed_words
from coscout.text.topics import runs
from coscout.text.weighting import idf

THEMES = 12
MOST_THEMES = 40
SHORT_TEXT = 40  # tokens; so short a text has no boilerplate
COMMON_PHRASE = 500  # words that co-occur in more papers without being a topic make no theme
LEAST_WEIGHT = 0.25  # of the weightiest theme
WORD = 0.6  # a single word's weight beside a phrase's
UNLISTED_KEYPHRASENESS = 0.1  # assumed for a phrase that is no topic of the corpus
HALF = 0.3  # the credit on a theme that gives a strength of a half
COVERED = 0.3  # the strength from which someone covers a theme


@dataclass(frozen=True)
class Theme:
    label: str
    weight: float
    papers: Int32s
    amounts: Float32s  # how much each of the papers says about it


def split_call(index: Index, query: Query, seats: int = 1) -> list[Theme]:
    """The text's weightiest topics, and its phrases that the corpus says little or nothing about.

    The latter stay so that a team's report can name what this field cannot supply.
    """
    most = max(THEMES, 3 * seats // 2)
    themes = _known(index, query.analysed, most) + _unlisted(index, query.analysed, most)
    themes = sorted(themes, key=lambda theme: -theme.weight)[:most]
    heaviest = max((theme.weight for theme in themes), default=0)
    if len(query.analysed.tokens) <= SHORT_TEXT:  # each of a few topics is meant
        return [replace(theme, weight=max(theme.weight, heaviest / 2)) for theme in themes]
    return [theme for theme in themes if theme.weight >= LEAST_WEIGHT * heaviest]


def topics_of_call(index: Index, text: str, seats: int) -> pl.DataFrame:
    return tabulate(split_call(index, parse_query(index, text), seats))


def listed_themes(index: Index, topics: Sequence[str]) -> list[Theme]:
    """The user's own topics, which weigh the same."""
    labels = list(dict.fromkeys(" ".join(checked_text(topic).split()) for topic in topics))
    if len(labels) > MOST_THEMES:
        raise CoscoutError(f"List at most {MOST_THEMES} topics, not {len(labels)}.")
    return [Theme(label, 1.0, *_papers_on(index, index.analyse(label))) for label in labels]


def tabulate(themes: list[Theme]) -> pl.DataFrame:
    """topic, weight (as a share of all), papers_in_corpus."""
    rows = [(theme.label, theme.weight, len(theme.papers)) for theme in themes]
    schema = {"topic": pl.String, "weight": pl.Float64, "papers_in_corpus": pl.UInt32}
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


def _known(index: Index, analysed: AnalysedText, most: int) -> list[Theme]:
    counted = analysed.topics.filter("alone").group_by("topic", maintain_order=True).len()
    topics = index.topics[counted["topic"]]
    terms = counted["topic"].to_numpy() + index.first_topic
    weights = (
        np.sqrt(counted["len"].to_numpy() * index.keyphraseness[terms])
        * _capped_idf(index.idf(terms))
        * np.where(topics["length"].to_numpy() > 1, 1, WORD)
    )
    return [
        Theme(topics["label"][row], float(weights[row]), *index.papers_with(terms[row]))
        for row in index.top_topics(counted["topic"].to_numpy(), weights, most)
    ]


def _unlisted(index: Index, analysed: AnalysedText, most: int) -> list[Theme]:
    """Runs of words without a topic. In a long text only those of sentences that have a topic:
    the other sentences are about money and dates.
    """
    tokens = analysed.tokens
    short = len(tokens) <= SHORT_TEXT
    places = np.arange(len(tokens))
    phrases = runs(
        places, places.astype(np.int32), tokens.select("ends", "content", "broad", "first", "last")
    )
    sentence = tokens["sentence"].to_numpy()
    usable = np.isin(sentence, sentence[analysed.topics["at"]]) | short
    usable &= ~tokens["word"].str.contains(r"^\d+$").to_numpy()
    for at, length in analysed.topics.select("at", "length").iter_rows():
        usable[at : at + length] = False
    found: dict[tuple[str, ...], list[tuple[int, int]]] = {}
    words = tokens["word"].to_list()
    for at, length in phrases.iter_rows():
        if usable[at : at + length].all() and (length > 1 or short):
            found.setdefault(tuple(words[at : at + length]), []).append((at, length))
    themes = []
    for uses in sorted(found.values(), key=len, reverse=True)[:most]:
        run = tokens.slice(*uses[0])
        stems = run["stem"].to_list()
        if not (short or None in stems) and len(index.papers_with_all(stems)[0]) > COMMON_PHRASE:
            continue
        papers, amount = _papers_with_phrase(index, run)
        core = run.filter("content", ~pl.col("broad"))
        if not len(papers) and core.is_empty():
            continue
        if not len(papers) and len((wider := _papers_with_phrase(index, core))[0]):
            run, (papers, amount) = core, wider  # "stroke" for "stroke prevention"
        capped = _capped_idf(idf(len(papers), index.postings.shape[1]))
        weight = np.sqrt(len(uses) * UNLISTED_KEYPHRASENESS) * capped
        label = "".join(s if s[-1] in "-‐‑–/" else f"{s} " for s in run["spelling"]).rstrip("-/ ")
        themes.append(Theme(label, float(weight), papers, amount))
    return themes


def _capped_idf(idfs: Float32s) -> Float32s:
    """At most the IDF of one paper in 50, so that very rare phrases do not dominate a call."""
    return np.minimum(idfs, 4)


def _papers_on(index: Index, analysed: AnalysedText) -> tuple[Int32s, Float32s]:
    searched = analysed.tokens.filter(pl.col("word") != "")
    whole = analysed.topics.filter(pl.col("length") >= len(searched))
    if len(whole):
        return index.papers_with(index.first_topic + whole["topic"][0])
    return _papers_with_phrase(index, searched.filter(~pl.col("word").is_in(listed_words("stop"))))


def _papers_with_phrase(index: Index, tokens: pl.DataFrame) -> tuple[Int32s, Float32s]:
    if tokens.is_empty() or tokens["stem"].has_nulls():
        return np.empty(0, np.int32), np.empty(0, np.float32)
    return index.papers_with_phrase(tokens["stem"].to_list())
