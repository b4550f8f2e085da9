"""Mending the typos of a question by the words of the corpus and of MeSH."""

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from coscout.text.concepts import MESH
from coscout.text.index import Index
from coscout.text.tokens import CAPITALS, Stream, look_up

FEWEST_LETTERS = 5
TWO_SLIPS = 9  # letters from which a word may have two
RARE, COMMONER = 2, 30  # papers have typos too: so rare a word yields to one so much commoner
_LETTERS = rf"^\p{{L}}{{{FEWEST_LETTERS - 1},}}$"


def make_lexicon(stream: Stream) -> pl.DataFrame:
    """The spellings that are all letters, in lower case and sorted, with their `uses`."""
    return (
        pl.DataFrame({"spelling": _bare(stream.spellings), "uses": stream.uses})
        .filter(pl.col("spelling").str.contains(_LETTERS))
        .group_by("spelling")
        .agg(pl.col("uses").sum().cast(pl.UInt32))
        .sort("spelling")
    )


def mend_typos(index: Index, tokens: pl.DataFrame) -> dict[str, str]:
    """Misspelt tokens and what they mean. The column `papers` counts those with a token's stem.

    The mended word is the nearest by edits with the same first letter, and then the commonest.
    Abbreviations and the words of MeSH are left alone.
    """
    doubtful = tokens.with_columns(
        typed=_bare(tokens["spelling"]), medical=look_up(MESH.words, tokens["word"])
    ).filter(
        pl.col("papers") <= RARE,
        "content",
        pl.col("medical").is_null(),
        pl.col("typed").str.contains(_LETTERS),
        pl.col("typed").str.len_chars() >= FEWEST_LETTERS,
        ~pl.col("spelling").str.contains(CAPITALS) | (pl.col("typed").str.len_chars() > 6),
    )
    mended = {}
    for spelling, typed, word, seen in doubtful["spelling", "typed", "word", "papers"].iter_rows():
        lexicon = index.lexicon
        slips = 1 if seen or len(typed) < TWO_SLIPS else 2
        found = [
            (edits, -uses, lexicon["spelling"][row])
            for edits, row in _nearest(lexicon["spelling"], typed, slips)
            if (uses := lexicon["uses"][row]) > COMMONER * seen
        ]
        if not seen:
            found += [(edits, 0, MESH.words[row]) for edits, row in _nearest(MESH.words, word, 1)]
        if found:
            mended[spelling] = min(found)[2]
    return mended


def _nearest(known: pl.Series, typed: str, slips: int) -> list[tuple[int, int]]:
    """The edits and the row of each sorted word within so many slips."""
    start, stop = known.search_sorted(pl.Series([typed[0], chr(ord(typed[0]) + 1)]))
    found = process.extract(
        typed, known[start:stop].to_list(), scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    return [(int(edits), start + row) for _, edits, row in found]


def _bare(spellings: pl.Series) -> pl.Series:
    return spellings.str.to_lowercase().str.replace(r"(['’]s)?[-‐‑–/]?$", "")
