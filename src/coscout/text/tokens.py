"""Texts as one stream of tokens, and the three forms of a token.

A token's *spelling* is as written ("Tumours", "BMP-", ","). Its *word* ignores case, accents,
plurals and British spelling; topics are matched by words. Its *stem* is Snowball's, which is right
for search and too loose for topics, since it takes "proven" for "provenance".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
import polars as pl
import tantivy

from coscout.arrays import Int32s, Int64s, Integers
from coscout.spelling import fold_all
from coscout.text.counts import STOP_WORDS

TITLE, KEYWORDS, ABSTRACT = range(3)
FIELDS = 3


# A word keeps its possessive and its hyphen, so that a phrase can be spelled again from tokens.
_TOKEN = r"\w[\w\u00ad]*(?:['’]s)?[-‐‑–/]?|[^\w\s]"
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa"}
_VARIANTS = (
    (r"(..)ies$", "${1}y"),
    (r"(ss|x|tch|sh|oach)es$", "${1}"),
    (r"(..)sis$", "${1}se"),
    (r"(..[^su])s$", "${1}"),
    (r"(...)our(al|ed)?$", "${1}or${2}"),
    (r"(...[iy])s(e|ed|ing|ation)$", "${1}z${2}"),
    (r"ae(..)|^oe(..)", "e${1}${2}"),
    (r"(..[ae])ll(ing|ed)$", "${1}l${2}"),
    (r"(..[bt])re$", "${1}er"),
    (r"^ageing$", "aging"),
)


@dataclass(frozen=True)
class Stream:
    """Texts laid end to end, each closed by a full stop."""

    spellings: pl.Series
    tokens: Int32s  # rows of `spellings`
    starts: Int64s  # where each text starts, then the end

    def take(self, texts: Int64s) -> "Stream":
        """The chosen texts, in the order given."""
        sizes = np.diff(self.starts)[texts]
        runs = np.split(texts, np.flatnonzero(np.diff(texts) != 1) + 1) if len(texts) else []
        pieces = [self.tokens[self.starts[run[0]] : self.starts[run[-1] + 1]] for run in runs]
        return Stream(self.spellings, np.concatenate([self.tokens[:0], *pieces]), _starts(sizes))


def tokenise(texts: pl.Series) -> Stream:
    lists = (texts.fill_null("") + " .").str.extract_all(_TOKEN)
    spellings, tokens = number(lists.explode())
    return Stream(spellings, tokens, _starts(lists.list.len().to_numpy()))


def paper_texts(papers: pl.DataFrame) -> pl.Series:
    """Three texts for each paper: its title, its keywords and MeSH headings, and its abstract."""
    # MeSH files "amyloid plaque" under "Plaque, Amyloid".
    heading = pl.element().str.split(", ").list.reverse().list.join(" ")
    listed = pl.concat_list("keywords", pl.col("mesh").list.eval(heading)).list.join(" ; ")
    return papers.select(pl.concat_list("title", listed, "abstract")).to_series().explode()


def join_streams(streams: Sequence[Stream]) -> Stream:
    """One stream, whose spellings are those in use, sorted: it depends on the texts alone."""
    used = []
    for stream in streams:
        used.append(np.zeros(len(stream.spellings), np.bool_))
        used[-1][stream.tokens] = True
    kept = [stream.spellings.filter(mask) for stream, mask in zip(streams, used, strict=True)]
    spellings, numbers = number(pl.concat(kept))
    tokens, first = [], 0
    for stream, mask, part in zip(streams, used, kept, strict=True):
        renumbered = np.zeros(len(mask), np.int32)
        renumbered[mask] = numbers[first : first + len(part)]
        tokens.append(renumbered[stream.tokens])
        first += len(part)
    sizes = np.concatenate([np.diff(stream.starts) for stream in streams])
    return Stream(spellings, np.concatenate(tokens), _starts(sizes))


def number(texts: pl.Series) -> tuple[pl.Series, Int32s]:
    """The distinct texts, sorted, and each text's row among them."""
    coded = texts.cast(pl.Categorical(pl.Categories.random()))
    present = coded.unique()
    distinct, codes = present.cast(pl.String), present.to_physical().to_numpy()
    order = distinct.arg_sort().to_numpy()
    rows = np.zeros(int(codes.max(initial=0)) + 1, np.int32)
    rows[codes[order]] = np.arange(len(order))
    return distinct[order], rows[coded.to_physical().to_numpy()]


def words_of(spellings: pl.Series) -> pl.Series:
    """The word of each spelling; punctuation gives "".

    >>> words_of(pl.Series(["Tumours", "Alzheimer's", "Aβ-", ","])).to_list()
    ['tumor', 'alzheimer', 'abeta', '']
    """
    plain = pl.first().str.to_lowercase().str.replace(r"['’]s[-/]?$|^\W$|\u00ad", "")
    folded = fold_all(spellings.to_frame().select(plain.str.replace_many(_GREEK)).to_series())
    word = pl.first().str.replace_all(" ", "", literal=True)
    for pattern, variant in _VARIANTS:
        word = word.str.replace(pattern, variant)
    return folded.to_frame().select(word).to_series()


def stems_of(words: pl.Series) -> pl.Series:
    """The stem of each word; "" for punctuation and stop words."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    stemmer = builder.filter(tantivy.Filter.stemmer("english")).build()
    searched = (words != "") & ~words.is_in(listed_words("stop"))
    stems = pl.Series(stemmer.analyze(" ".join(words.filter(searched))), dtype=pl.String)
    return pl.repeat("", len(words), eager=True).scatter(searched.arg_true(), stems)


@cache
def listed_words(name: str) -> pl.Series:
    """One of the lists of words that say little about a subject.

    "stop" words are never searched for, and "request" words ("applicants", "someone") only for
    want of others. Both end a phrase, as "filler" words ("novel") do. "generic" words
    ("expression", "humans") may be part of a topic but do not make one. "broad" words ("delivery")
    make a topic only in company. "admin" words ("deadline") mark a call's small print.
    """
    lists = resources.files(__package__) / "word_lists"
    text = STOP_WORDS if name == "stop" else (lists / f"{name}.txt").read_text(encoding="utf-8")
    return words_of(pl.Series(text.split())).implode()


def word_kinds(words: pl.Series) -> pl.DataFrame:
    """What each word can do in a phrase: it `ends` one, is `telling` or `broad`, or may come
    `first` (unlike "induced") or `last` (unlike most adjectives).
    """
    word = pl.col("word")
    stop, request, filler, generic, broad = (
        word.is_in(listed_words(name)) for name in ("stop", "request", "filler", "generic", "broad")
    )
    ends = (word == "") | stop | request | filler
    return words.to_frame("word").select(
        ends=ends,
        telling=~(ends | generic | word.str.contains(r"^(\d+(st|nd|rd|th)?|.)$")),
        broad=broad,
        last=~word.str.contains(r"^.{3,}([^e]ed|[^abp]ly|ous|ical|ible|able|ful|less|ular)$"),
        first=~(generic & word.str.contains(r"(ed|like|dependent|specific)$"))
        | word.is_in(["advanced", "targeted"]),
    )


def places(starts: Int64s, stops: Int64s) -> Int64s:
    """The ranges from each start to its stop, end to end."""
    sizes = stops - starts
    return np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)


def _starts(sizes: Integers) -> Int64s:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
