"""Words that may be one name, once mistyped, misread by a scanner or cut short."""

import polars as pl

SHORTEST = 4
LONGEST = 24
SHORTEST_WITH_GAP = 8  # Marina is no typo for Martina


def near_words(rare: pl.Series, words: pl.Series) -> pl.DataFrame:
    """Each `rare` word with each `other` of `words` that it is close to, or begins.

    Two words are close if they are the same once each may lose a letter. Joining on those
    remainders takes time in proportion to the words, not to their pairs.
    """
    word, length = pl.col("word"), pl.col("word").str.len_bytes()

    def remainders(of: pl.Series) -> pl.DataFrame:
        table = of.to_frame("word").filter(length.is_between(SHORTEST, LONGEST))
        cuts = table.with_columns(at=pl.int_ranges(length + 1)).explode("at", empty_as_null=False)
        return cuts.with_columns(start=word.str.head("at"), end=word.str.slice(pl.col("at") + 1))

    ours, theirs = remainders(rare), remainders(words)
    rest = (pl.col("start") + pl.col("end")).hash()
    close = ours.select("word", rest).join(theirs.select(rest, other="word"), on="start")
    starts = theirs.filter(pl.col("at") >= SHORTEST).select(word="start", other="word")
    begun = starts.filter(word.is_in(rare.implode()))
    return pl.concat([close.drop("start"), begun]).filter(word != pl.col("other")).unique()


def is_sure_typo(one: str, other: str) -> bool:
    """Two inner letters swapped, or one dropped from a long name: Valdimir, Chistopher."""
    short, long = sorted((one, other), key=len)
    if short[-1] != long[-1] or len(short) < 6:
        return False
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if len(short) == len(long):
        return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return len(short) >= SHORTEST_WITH_GAP and short[at:] == long[at + 1 :]


def differ_in_gender(one: str, other: str) -> bool:
    """Whether only the last vowels differ, as in Daniel and Daniela, or Mario and Maria."""
    return one.rstrip("aeio") == other.rstrip("aeio")
