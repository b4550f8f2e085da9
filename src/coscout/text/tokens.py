"""Texts as one stream of tokens, and the three forms of a token.

A token's *spelling* is as written ("Tumours", "BMP-", ","). Its *word* ignores case, accents,
plurals and British spelling; topics are matched by words. Its *stem* is Snowball's, which is right
for search and too loose for topics, since it takes "proven" for "provenance".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources
from pathlib import Path

import numpy as np
import polars as pl
from Stemmer import Stemmer

from coscout.arrays import Int32s, Int64s, UInt64s
from coscout.arrays.lists import concat_ranges, offsets
from coscout.blocks import map_blocks, spans
from coscout.files.stored import load_arrays, load_frame, save_arrays, save_frame
from coscout.spelling import fold_all

VERSION = 3  # seeds the digests; raise it when `_TOKEN` changes, so that no stored token is reused
TITLE, KEYWORDS, ABSTRACT = range(3)
FIELDS = 3
BLOCK_TEXTS = FIELDS * 4000
CAPITALS = r"\p{Lu}.*\p{Lu}"  # the spelling of an abbreviation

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
    """Tokenised texts laid end to end, each closed by a full stop."""

    spellings: pl.Series  # those in use, sorted, so that a stream depends on its texts alone
    tokens: Int32s  # rows of `spellings`
    starts: Int64s  # where each text starts, then the end
    digests: UInt64s  # a hash of each text, by which a later build finds its tokens

    def __len__(self) -> int:
        return len(self.digests)

    @cached_property
    def vocabulary(self) -> tuple[pl.Series, Int32s]:
        """The distinct words, sorted, and each spelling's row among them."""
        return factorise(words_of(self.spellings))

    @cached_property
    def uses(self) -> Int64s:
        """How often each spelling occurs."""
        return np.bincount(self.tokens, minlength=len(self.spellings))

    def select(self, digests: UInt64s) -> "Stream":
        """The texts with these digests, in that order."""
        distinct, rows = np.unique(self.digests, return_index=True)
        texts = rows[np.searchsorted(distinct, digests)]
        starts, stops = self.starts[texts], self.starts[texts + 1]
        pieces = [
            self.tokens[concat_ranges(starts[first:last], stops[first:last])]
            for first, last in spans(len(texts), BLOCK_TEXTS) or [(0, 0)]
        ]
        used = np.zeros(len(self.spellings), np.bool_)
        for piece in pieces:
            used[piece] = True
        tokens = (np.cumsum(used, dtype=np.int32) - 1)[np.concatenate(pieces)]
        return Stream(self.spellings.filter(used), tokens, offsets(stops - starts), digests)

    def save(self, folder: Path) -> None:
        save_frame(self.spellings.to_frame("spelling"), folder / "spellings.parquet")
        save_arrays(folder, tokens=self.tokens, starts=self.starts, digests=self.digests)

    @classmethod
    def load(cls, folder: Path) -> "Stream":
        arrays = (load_arrays(folder, name, np.ndarray) for name in ("tokens", "starts", "digests"))
        return cls(load_frame(folder / "spellings.parquet").to_series(), *arrays)


def tokenise(texts: pl.Series, previous: Stream | None = None) -> Stream:
    """Split texts into tokens. Those in `previous` are copied, which never changes the result.

    >>> stream = tokenise(pl.Series(["BMP-2, in Paget's"]))
    >>> stream.spellings[stream.tokens].to_list()
    ['BMP-', '2', ',', 'in', "Paget's", '.']
    """
    texts = texts.fill_null("")
    if previous is None:
        blocks = [texts[start:stop] for start, stop in spans(len(texts), BLOCK_TEXTS)] or [texts]
        return _concatenate(list(map_blocks(_tokenise_block, None, blocks)))
    digests = texts.hash(VERSION).to_numpy()
    unseen = texts.filter(~np.isin(digests, previous.digests))
    return _concatenate([previous, tokenise(unseen)]).select(digests)


def tokenise_papers(papers: pl.DataFrame, previous: Stream | None = None) -> Stream:
    """Three texts for each paper: its title, its keywords and MeSH headings, and its abstract."""
    # MeSH files "amyloid plaque" under "Plaque, Amyloid".
    heading = pl.element().str.split(", ").list.reverse().list.join(" ")
    listed = pl.concat_list("keywords", pl.col("mesh").list.eval(heading)).list.join(" ; ")
    texts = papers.select(pl.concat_list("title", listed, "abstract")).to_series().explode()
    return tokenise(texts, previous)


def _tokenise_block(_: None, texts: pl.Series) -> Stream:
    lists = (texts + " .").str.extract_all(_TOKEN)
    starts = offsets(lists.list.len().to_numpy())
    return Stream(*factorise(lists.explode()), starts, texts.hash(VERSION).to_numpy())


def _concatenate(streams: Sequence[Stream]) -> Stream:
    """Join streams that each numbered their own spellings."""
    spellings, numbers = factorise(pl.concat([stream.spellings for stream in streams]))
    firsts = offsets(np.array([len(stream.spellings) for stream in streams]))[:-1]
    tokens = [numbers[first:][part.tokens] for first, part in zip(firsts, streams, strict=True)]
    sizes = np.concatenate([np.diff(stream.starts) for stream in streams])
    digests = np.concatenate([stream.digests for stream in streams])
    return Stream(spellings, np.concatenate(tokens), offsets(sizes), digests)


def factorise(texts: pl.Series) -> tuple[pl.Series, Int32s]:
    """The distinct texts, sorted, and each text's row among them."""
    coded = texts.cast(pl.Categorical(pl.Categories.random()))
    present = coded.unique()
    distinct, codes = present.cast(pl.String), present.to_physical().to_numpy()
    order = distinct.arg_sort().to_numpy()
    rows = np.zeros(int(codes.max(initial=0)) + 1, np.int32)
    rows[codes[order]] = np.arange(len(order))
    return distinct[order], rows[coded.to_physical().to_numpy()]


def look_up(known: pl.Series, texts: pl.Series) -> pl.Series:
    """Each text's row in the sorted `known`; null for "" and for unknown texts."""
    rows = known.search_sorted(texts).clip(upper_bound=len(known) - 1).cast(pl.Int32)
    return pl.select(pl.when((known[rows] == texts) & (texts != "")).then(rows)).to_series()


def respell(spellings: Iterable[str]) -> str:
    """Tokens as a text again.

    >>> respell(["BMP-", "2", ",", "in", "bone-"])
    'BMP-2, in bone'
    """
    return re.sub(r"(?<=\w[-‐‑–/]) | (?=,)", "", " ".join(spellings)).rstrip("-‐‑–/")


def spelled(stream: Stream, at: pl.Series, lengths: pl.Series) -> pl.Series:
    """`respell` for many phrases of a stream."""
    starts = at.to_numpy()
    tokens = stream.tokens[concat_ranges(starts, starts + lengths.to_numpy())]
    parts = {"phrase": np.repeat(np.arange(len(at)), lengths), "text": stream.spellings[tokens]}
    texts = (
        pl.DataFrame(parts)
        .group_by("phrase", maintain_order=True)
        .agg(pl.col("text").str.join(" "))
    )
    return texts["text"].str.replace_all(r"([-‐‑–/]) ", "${1}")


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
    stems = pl.Series(Stemmer("english", 0).stemWords(words.to_list()), dtype=pl.String)
    return stems.scatter(words.is_in(listed_words("stop")).arg_true(), "")


@cache
def listed_words(name: str) -> pl.Series:
    """One of the lists of words that say little about a subject.

    "stop" words are never searched for, and "request" words ("applicants", "someone") only for
    want of others. Both end a phrase, as "filler" words ("novel") do. "generic" words
    ("expression", "humans") may be part of a topic but do not make one. "broad" words ("delivery")
    make a topic only with other words. "admin" words ("deadline") mark a call's boilerplate, and
    "paperwork" words ("letter") what it requires that is no subject.
    """
    text = (resources.files(__package__) / "word_lists" / f"{name}.txt").read_text(encoding="utf-8")
    return words_of(pl.Series(text.split())).implode()


def word_kinds(words: pl.Series) -> pl.DataFrame:
    """What each word can do in a phrase: it `ends` one, is a `content` word or `broad`, or may come
    `first` (unlike "induced") or `last` (unlike most adjectives).
    """
    word = pl.col("word")
    stop, request, filler, generic, broad = (
        word.is_in(listed_words(name)) for name in ("stop", "request", "filler", "generic", "broad")
    )
    ends = (word == "") | stop | request | filler
    return words.to_frame("word").select(
        ends=ends,
        content=~(ends | generic | word.str.contains(r"^(\d+(st|nd|rd|th)?|.)$")),
        broad=broad,
        last=~word.str.contains(r"^.{3,}([^e]ed|[^abp]ly|ous|ical|ible|able|ful|less|ular)$"),
        first=~(generic & word.str.contains(r"(ed|like|dependent|specific)$"))
        | word.is_in(["advanced", "targeted"]),
    )
