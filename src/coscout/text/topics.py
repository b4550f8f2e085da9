"""Which phrases are the topics of a corpus, where they occur, and how they are spelled.

A candidate is a keyword, a MeSH heading, or a run of a title between stop words and fillers. It
becomes a topic if enough papers name it, if it has a word that is not generic, and if authors
write it on its own: that drops indexers' terms ("Nerve Tissue Proteins") and stubs ("mineral
density"). An abbreviation joins the phrase that abstracts define it by.
"""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout.arrays import Int32s, Int64s, Mask
from coscout.arrays.lists import concat_ranges
from coscout.blocks import map_blocks, spans
from coscout.text.phrases import BREAK, MOST_WORDS, PhraseTrie, phrase_keys, stands_alone
from coscout.text.tokens import ABSTRACT, BLOCK_TEXTS, FIELDS, KEYWORDS, TITLE, Stream, word_kinds

MOST_RUN_WORDS = 4
CORPUS_SIZES = (20, 200, 5000)  # from each of these on, a topic takes one more paper
LEAST_WRITTEN = 0.25  # uses in titles and abstracts, for each use as a keyword
LEAST_ALONE = 0.15  # share of written uses outside a longer topic
LEAST_CLOSING = 0.15  # share of those that end a run
LEAST_NAMED = (0.03, 0.012)  # papers that name a word, or a longer phrase, for each written use
MARGIN = 5  # so few uses prove nothing against a phrase
SPELLING_SAMPLE = 25
ROOT_LETTERS = 8


@dataclass(frozen=True)
class Topics:
    trie: PhraseTrie
    table: pl.DataFrame  # by topic: label, length, signature, fragment, concept
    uses: pl.DataFrame  # at, length, topic, paper, field, alone


def find_topics(stream: Stream, definitions: pl.DataFrame, concepts: pl.DataFrame) -> Topics:
    """`definitions` and `concepts` are from `find_definitions` and `tag_papers`."""
    vocabulary, word_of = stream.vocabulary
    words = word_of[stream.tokens]
    kinds = word_kinds(vocabulary)
    candidates = _candidates(stream.starts, words, kinds)
    trie = PhraseTrie.of(words, candidates["at"].to_numpy(), candidates["length"].to_numpy())
    blocks = spans(len(stream), BLOCK_TEXTS)
    uses = pl.concat(map_blocks(_find_uses, (trie, words, stream.starts), blocks), rechunk=True)

    following = words[(uses["at"] + uses["length"]).to_numpy()]
    kept = _is_topic(uses, candidates, kinds["ends"].to_numpy()[following])
    uses = uses.filter(pl.Series(kept[uses["topic"].to_numpy()]))
    expansion = _expansions(uses, definitions, len(candidates))
    own = kept & (expansion == np.arange(len(expansion)))
    numbers = np.where(own, np.cumsum(own) - 1, -1).astype(np.int32)
    own_uses = uses.filter(pl.Series(own[uses["topic"].to_numpy()]))
    table = _signatures(candidates.filter(own), words, vocabulary, kinds).with_columns(
        label=_labels(own_uses, stream), concept=_concepts(own_uses, concepts)
    )
    numbers = numbers[expansion]
    return Topics(
        trie.renumbered(numbers),
        table,
        uses.with_columns(topic=numbers[uses["topic"].to_numpy()], alone=stands_alone()),
    )


def _candidates(starts: Int64s, words: Int32s, kinds: pl.DataFrame) -> pl.DataFrame:
    """One row for each phrase that enough papers name: at, length, named (by how many)."""
    keywords = runs(*_field(starts, words, KEYWORDS), kinds, listed=True)
    titles = runs(*_field(starts, words, TITLE), kinds)
    named = pl.concat([keywords.with_columns(listed=True), titles.with_columns(listed=False)])
    at = named["at"].to_numpy()
    papers = (len(starts) - 1) // FIELDS
    least = int(np.searchsorted(CORPUS_SIZES, papers, side="right")) + 1
    return (
        named.with_columns(
            key=phrase_keys(words, at, named["length"].to_numpy()),
            paper=np.searchsorted(starts[::FIELDS], at, side="right"),
        )
        .group_by("key")
        .agg(
            pl.col("at").min(),
            pl.col("length").first(),
            pl.col("listed").any(),
            named=pl.col("paper").n_unique(),
        )
        # A keyword is better evidence than a run of a title, and counts as one more paper.
        .filter(pl.col("named") + pl.col("listed") >= least)
        .sort("at")
    )


def _field(starts: Int64s, words: Int32s, field: int) -> tuple[Int64s, Int32s]:
    """The places and the words of one field of every paper."""
    at = concat_ranges(starts[field:-1:FIELDS], starts[field + 1 :: FIELDS])
    return at, words[at]


def runs(at: Int64s, words: Int32s, kinds: pl.DataFrame, *, listed: bool = False) -> pl.DataFrame:
    """The runs of words that could be topics (at, length); `kinds` is `word_kinds` by word.

    In `listed` text only punctuation ends a run.
    """
    kind = {column.name: column.to_numpy() for column in kinds}
    closed = np.flatnonzero(words == BREAK if listed else kind["ends"][words])
    opened = np.concatenate([[0], closed[:-1] + 1])
    content = np.concatenate([[0], np.cumsum(kind["content"][words])])
    length, first = closed - opened, words[opened]
    good = (content[closed] > content[opened]) & kind["first"][first]
    good &= (length > 1) | ~kind["broad"][first]
    good &= length <= (MOST_WORDS if listed else MOST_RUN_WORDS)
    if not listed:
        good &= kind["last"][words[closed - 1]]
    return pl.DataFrame({"at": at[opened[good]], "length": length[good].astype(np.int32)})


def _find_uses(shared: tuple[PhraseTrie, Int32s, Int64s], block: tuple[int, int]) -> pl.DataFrame:
    trie, words, starts = shared
    starts = starts[block[0] : block[1] + 1]
    uses = trie.find(words[starts[0] : starts[-1]])
    text = np.repeat(np.arange(*block, dtype=np.int32), np.diff(starts))[uses["at"].to_numpy()]
    return uses.with_columns(
        at=pl.col("at") + starts[0],
        paper=text // FIELDS,
        field=(text % FIELDS).astype(np.int8),
        alone=stands_alone(),
    )


def _is_topic(uses: pl.DataFrame, candidates: pl.DataFrame, closes: Mask) -> Mask:
    """`closes` tells for each use whether punctuation or a stop word follows, as after a noun."""
    topic, field, paper = (uses[name].to_numpy() for name in ("topic", "field", "paper"))
    has_abstract = np.bincount(paper[field == ABSTRACT], minlength=paper.max(initial=0) + 1) > 0

    def count(chosen: Mask) -> NDArray[np.intp]:
        return np.bincount(topic[chosen], minlength=len(candidates))

    in_text = field != KEYWORDS
    alone = in_text & uses["alone"].to_numpy()
    written = count(in_text)
    listed = count(~in_text & has_abstract[paper])
    single = candidates["length"].to_numpy() == 1
    kept: Mask = (
        (written >= LEAST_WRITTEN * (listed - MARGIN))
        & (count(alone) >= LEAST_ALONE * (written - MARGIN))
        & (count(alone & closes) >= LEAST_CLOSING * (count(alone) - MARGIN))
        & (candidates["named"].to_numpy() >= np.where(single, *LEAST_NAMED) * (written - MARGIN))
    )
    return kept


def _expansions(uses: pl.DataFrame, definitions: pl.DataFrame, topics: int) -> Int32s:
    """For an abbreviation, the topic that mostly holds its long form; else the topic itself."""
    ends = uses.select("topic", "length", end=pl.col("at") + pl.col("length"))
    short = definitions.with_columns(end=pl.col("short_at") + pl.col("short_length"))
    defined = (
        short.join(ends.rename({"length": "topic_length"}), "end")
        .filter(pl.col("topic_length") == pl.col("short_length"))
        .select("topic", least="length", end=pl.col("short_at") - 1, all=pl.len().over("topic"))
        .join(ends.rename({"topic": "expansion"}), "end")
        .filter(pl.col("length") >= pl.col("least"))
        .group_by("topic", "expansion")
        .agg(pl.len(), pl.col("all", "length").first())
        .filter(pl.col("len") >= 2, pl.col("len") > 0.6 * pl.col("all"))
        .sort("len", "length")
        .unique("topic", keep="last")
    )
    expansion = np.arange(topics, dtype=np.int32)
    expansion[defined["topic"].to_numpy()] = defined["expansion"].to_numpy()
    return expansion


def _concepts(uses: pl.DataFrame, concepts: pl.DataFrame) -> pl.Series:
    """By topic, the concept of which it is a term."""
    sample = uses.group_by("topic").head(SPELLING_SAMPLE)
    near = concepts.filter(pl.col("at").is_in(sample["at"].implode()))
    found = sample.join(near.select("at", "length", "concept"), ["at", "length"], "left")
    return found.group_by("topic").agg(pl.col("concept").min()).sort("topic")["concept"]


def _labels(uses: pl.DataFrame, stream: Stream) -> pl.Series:
    """Each topic's commonest spelling, from abstracts if possible, since those keep its case."""
    sample = (
        uses.group_by("topic", "field")
        .head(SPELLING_SAMPLE)
        .with_columns(source=pl.col("field").replace_strict({ABSTRACT: 0, TITLE: 1, KEYWORDS: 2}))
        .filter(pl.col("source") == pl.col("source").min().over("topic"))
    )
    keys = phrase_keys(stream.tokens, sample["at"].to_numpy(), sample["length"].to_numpy())
    usual = (
        sample.with_columns(key=keys)
        .group_by("topic", "key")
        .agg(pl.col("at", "length", "source").min(), pl.len())
        .sort("topic", "len", "at", descending=[False, True, False])
        .unique("topic", keep="first", maintain_order=True)
        .with_columns(at=pl.int_ranges("at", pl.col("at") + pl.col("length")))
        .explode("at")
    )
    spelling = pl.col("spelling")
    # Capitals there may be mere style. A short word in capitals is taken for an abbreviation.
    capitals = spelling.str.contains(r"^\p{Lu}{4,}\W?$") & (
        spelling.str.len_chars().sum().over("topic") > 6
    )
    headline = (pl.col("source") > 0) & (capitals | spelling.str.contains(r"^\p{Lu}\p{Ll}+\W?$"))
    spelled = (
        usual.with_columns(spelling=stream.spellings[stream.tokens[usual["at"].to_numpy()]])
        .with_columns(
            spelling=pl.when(headline).then(spelling.str.to_lowercase()).otherwise(spelling)
        )
        .group_by("topic", maintain_order=True)
        .agg(spelling.str.join(" "))
    )
    return (
        spelled["spelling"]
        .str.replace_all(r"([-‐‑–/]) ", "${1}")
        .str.strip_chars_end("-‐‑–/")
        .alias("label")
    )


def _signatures(
    topics: pl.DataFrame, words: Int32s, vocabulary: pl.Series, kinds: pl.DataFrame
) -> pl.DataFrame:
    """Each topic's Bloom filter, to test whether one topic's content words include another's.

    Words count by their first letters, which takes "epigenome" for "epigenomic".
    """
    at, length = topics["at"].to_numpy(), topics["length"].to_numpy()
    signatures = np.zeros(len(topics), np.uint64)
    for offset in range(MOST_WORDS):
        rows = np.flatnonzero(length > offset)
        word = words[at[rows] + offset]
        sums = np.array(
            [crc32(text[:ROOT_LETTERS].encode()) for text in vocabulary[word]], np.uint64
        )
        bits = np.bitwise_or.reduce([1 << (sums >> shift & 63) for shift in (0, 6, 12, 18)])
        signatures[rows] |= bits * kinds["content"].to_numpy()[word]
    fragment = kinds["ends"].to_numpy()[words[at]]  # such as "inhibits osteoclastogenesis"
    return pl.DataFrame({"length": length, "signature": signatures, "fragment": fragment})
