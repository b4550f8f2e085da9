"""The abbreviations that a corpus defines, as in "parathyroid hormone (PTH)".

The long form is found as by Schwartz and Hearst (2003): the short form's letters occur in it in
order, and the first one starts its first word.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coscout.arrays import Int32s, Int64s
from coscout.arrays.lists import concat_ranges, offsets
from coscout.blocks import kernel
from coscout.text.concepts import SKIPPED
from coscout.text.phrases import MOST_WORDS, phrase_keys
from coscout.text.tokens import CAPITALS, Stream, spelled

MOST_LETTERS = 10
WORD_LETTERS = 24
LEAST_SHARE = 0.2  # of a short form's definitions
LEAST_CAPITALS = 0.7  # of a word's uses, to take it for the abbreviation wherever it stands


def find_definitions(stream: Stream) -> pl.DataFrame:
    """Every definition: the `at` and `length` of its long form, `short_at` and `short_length`."""
    spellings, tokens = stream.spellings, stream.tokens
    opens, closes, capitals, joined = (
        spellings.str.contains(sign).to_numpy()
        for sign in (r"^\($", r"^[);,]$", CAPITALS, "[-‐‑]$")
    )
    at = np.flatnonzero(opens[tokens[:-3]]) + 1
    length = 1 + joined[tokens[at]]  # "IL-6" is two tokens
    kept = closes[tokens[at + length]] & (capitals[tokens[at]] | capitals[tokens[at + length - 1]])
    at, length = at[kept], length[kept].astype(np.int64)
    vocabulary, word_of = stream.vocabulary
    letters = np.array(vocabulary.to_list(), f"S{WORD_LETTERS}").view(np.uint8)
    plural = spellings.str.contains(r"^\p{Lu}{2}s$").to_numpy()  # too short to have lost its "s"
    words = _long_forms(
        tokens.view(), word_of, letters.reshape(-1, WORD_LETTERS), plural, at, length
    )
    found = {"at": at - 1 - words, "length": words, "short_at": at, "short_length": length}
    return pl.DataFrame(found).filter(pl.col("length") > 0)


def tabulate_abbreviations(
    stream: Stream, definitions: pl.DataFrame, concepts: pl.DataFrame
) -> pl.DataFrame:
    """One row for each usual sense of a short form, the commonest first.

    `short` and `long` are words between spaces, and `label` spells the long form. `share` is of the
    short form's definitions. It is `distinct` unless it is also a plain word, as "AGE" is.
    """
    vocabulary, word_of = stream.vocabulary

    def words(table: pl.DataFrame, prefix: str) -> tuple[Int32s, Int64s]:
        """The words of the long or the short forms end to end, and how many each has."""
        at, length = (table[prefix + name].to_numpy() for name in ("at", "length"))
        return word_of[stream.tokens[concat_ranges(at, at + length)]], length

    def keys(prefix: str) -> pl.Series:
        laid, length = words(definitions, prefix)
        return pl.Series(phrase_keys(laid, offsets(length)[:-1], length))

    senses = (
        definitions.with_columns(short=keys("short_"), long=keys(""))
        .group_by("short", "long", maintain_order=True)
        .agg(pl.all().last(), pl.len())
        .join(concepts.select("at", "concept", whole="length"), "at", "left", maintain_order="left")
    )

    def phrases(prefix: str) -> pl.Series:
        laid, length = words(senses, prefix)
        table = pl.DataFrame(
            {"row": np.repeat(np.arange(len(length)), length), "word": vocabulary.gather(laid)}
        )
        kept = pl.col("word").filter(~pl.col("word").is_in(SKIPPED))
        return table.group_by("row", maintain_order=True).agg(kept.str.join(" "))["word"]

    in_capitals = stream.uses * stream.spellings.str.contains(CAPITALS).to_numpy()
    share = np.bincount(word_of, in_capitals) / np.bincount(word_of, stream.uses).clip(min=1)
    share = share[word_of[stream.tokens[senses["short_at"].to_numpy()]]]
    return (
        senses.with_columns(
            short=phrases("short_"),
            long=phrases(""),
            label=spelled(stream, senses["at"], senses["length"]),
            concept=pl.when(pl.col("whole") == pl.col("length")).then("concept"),
            distinct=pl.Series(share >= LEAST_CAPITALS) | (pl.col("short_length") > 1),
        )
        .sort("len", descending=True, maintain_order=True)
        .group_by("short", "long", maintain_order=True)
        .agg(pl.col("label", "concept", "distinct").first(), pl.col("len").sum())
        .with_columns(share=pl.col("len") / pl.col("len").sum().over("short"))
        .filter((pl.col("share") >= LEAST_SHARE) | pl.col("short").is_first_distinct())
        .drop("len")
    )


@kernel
def _long_forms(
    tokens: Int32s,
    word_of: Int32s,
    letters: NDArray[np.uint8],
    plural: NDArray[np.bool_],
    places: Int64s,
    lengths: Int64s,
) -> Int64s:
    """For each short form, how many words before its bracket spell it out; 0 if none do."""
    found = np.zeros(len(places), np.int64)
    short = np.empty(2 * WORD_LETTERS, np.uint8)
    for row, at in enumerate(places):
        count = 0
        for token in tokens[at : at + lengths[row]]:
            for letter in letters[word_of[token]]:
                short[count] = letter
                count += letter > 0
        left = count = count - plural[tokens[at + lengths[row] - 1]]
        if count > MOST_LETTERS:
            continue
        for back in range(1, min(2 * count, MOST_WORDS, at - 1) + 1):
            word = letters[word_of[tokens[at - 1 - back]]]
            if word[0] == 0:
                break
            for place in range(WORD_LETTERS - 1, -1, -1):
                if left > 0 and word[place] == short[left - 1] and (left > 1 or place == 0):
                    left -= 1
            if left == 0:
                if back > lengths[row] or word[count] > 0:  # longer than the short form
                    found[row] = back
                break
    return found
