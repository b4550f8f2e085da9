"""Finding known phrases in a stream of words."""

from typing import NamedTuple

import numpy as np
import polars as pl

from coscout.arrays import Int32s, Int64s, Integers, UInt64s

MOST_WORDS = 8
BREAK = 0  # the word of punctuation, which sorts first
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class PhraseTrie(NamedTuple):
    """The hashes of phrases and of their prefixes, sorted. A mere prefix has topic -1."""

    keys: UInt64s
    topics: Int32s

    @classmethod
    def of(cls, words: Int32s, at: Int64s, lengths: Int32s) -> "PhraseTrie":
        """The trie whose topic i is the phrase `words[at[i] : at[i] + lengths[i]]`."""
        parts = []
        for length in range(1, MOST_WORDS + 1):
            topics = np.flatnonzero(lengths >= length)
            keys = phrase_keys(words, at[topics], np.full(len(topics), length))
            whole = np.where(lengths[topics] == length, topics, -1).astype(np.int32)
            parts.append(pl.DataFrame({"key": keys, "topic": whole}))
        trie = pl.concat(parts).group_by("key").max().sort("key")
        return cls(trie["key"].to_numpy(), trie["topic"].to_numpy())

    def renumbered(self, numbers: Int32s) -> "PhraseTrie":
        """The trie with topic i as `numbers[i]`; -1 takes a phrase out."""
        return PhraseTrie(self.keys, np.append(numbers, np.int32(-1))[self.topics])

    def find(self, words: Int32s) -> pl.DataFrame:
        """Every occurrence (at, length, topic), by place and then longest first.

        `words` must end in a `BREAK`.
        """
        first = self._first_words().take(words, mode="clip")
        at = np.flatnonzero(first >= 0)
        rows, found = first[at], []
        for length in range(1, MOST_WORDS + 1):
            whole = self.topics[rows] >= 0
            hits = pl.DataFrame({"at": at[whole], "topic": self.topics[rows[whole]]})
            found.append(hits.with_columns(length=pl.lit(length, pl.Int32)))
            goes_on = words[at + length] != BREAK
            at, rows = at[goes_on], rows[goes_on]
            keys = _extend(self.keys[rows], words[at + length])
            rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            known = self.keys[rows] == keys
            at, rows = at[known], rows[known]
        return pl.concat(found[::-1]).sort("at", maintain_order=True)

    def _first_words(self) -> Int32s:
        """By word, its row in the trie or -1. A single word's key is its own number."""
        words = self.keys[: np.searchsorted(self.keys, np.uint64(2**31))].astype(np.int64)
        rows = np.full(words.max(initial=0) + 2, -1, np.int32)
        rows[words] = np.arange(len(words))
        return rows


def phrase_keys(words: Int32s, at: Int64s, lengths: Integers) -> UInt64s:
    """A hash of each phrase `words[at : at + length]`."""
    keys = words[at].astype(np.uint64)
    for offset in range(1, int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > offset)
        keys[longer] = _extend(keys[longer], words[at[longer] + offset])
    return keys


def stands_alone() -> pl.Expr:
    """For rows of `PhraseTrie.find`: whether no longer occurrence contains this one."""
    end = pl.col("at") + pl.col("length")
    return end > end.cum_max().shift(fill_value=0)


def _extend(keys: UInt64s, words: Int32s) -> UInt64s:
    return np.asarray(keys * _MIXER + words.astype(np.uint64))
