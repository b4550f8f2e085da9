"""Sparse counts of words and items.

Columns are anonymous and numbered by first appearance, so the counts of the first rows do not
depend on the rows that follow.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Int64s, UInt64s
from coscout.blocks import map_blocks, spans

STOP_WORDS = """
    a about after all also although among an and any are as at be because been before being between
    both but by can could did do does during each either for from had has have here how however if
    in into is it its may more most no nor not of on only or other our over same should so some such
    than that the their them then there these they this those through thus to under up upon us use
    used using very via was we were what when where whereas whether which while who whom whose will
    with within without would
"""
BLOCK_ROWS = 4000

_Counted = tuple[sparse.csr_array, UInt64s]


def word_counts(texts: pl.Series) -> sparse.csr_array:
    """Rows by words, ignoring case, a plural's "s", stop words, numbers and single letters."""
    blocks = [texts[start:stop] for start, stop in spans(len(texts), BLOCK_ROWS)]
    return _stack(map_blocks(_count_words, _words(pl.Series([STOP_WORDS]))[0], blocks))


def item_counts(lists: pl.Series) -> sparse.csr_array:
    """Rows by the items of their lists (references, say), ignoring case."""
    blocks = [lists[start:stop] for start, stop in spans(len(lists), BLOCK_ROWS)]
    return _stack(map_blocks(_count_items, None, blocks))


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit-length rows of (1 + ln count) * ln((1 + rows) / rows that have the column)."""
    rows, columns = counts.shape
    rarity = np.log((1 + rows) / np.bincount(counts.indices, minlength=columns).clip(min=1))
    weights = (1 + np.log(counts.data)) * rarity.astype(np.float32)[counts.indices]
    squares = sparse.csr_array((weights**2, counts.indices, counts.indptr), shape=counts.shape)
    weights /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(counts.indptr))
    return sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def _words(texts: pl.Series) -> tuple[UInt64s, Int64s]:
    """The hash of every word, and where each text's words start among them."""
    from coscout.text.hashing import hash_words

    plain = texts.fill_null("").str.to_lowercase().str.replace_all(r"[^\x00-\x7f\w]", " ") + " "
    letters = np.frombuffer(plain.str.join("").cast(pl.Binary).item(), np.uint8)
    return hash_words(letters, np.cumsum(plain.str.len_bytes().to_numpy(), dtype=np.int64))


def _count_words(stop_words: UInt64s, texts: pl.Series) -> _Counted:
    counts, words = _count(*_words(texts))
    kept = np.flatnonzero(~np.isin(words, stop_words))
    return counts[:, kept], words[kept]


def _count_items(_: None, lists: pl.Series) -> _Counted:
    lists = lists.list.drop_nulls()
    starts = np.cumsum([0, *lists.list.len().fill_null(0)], dtype=np.int64)
    items = lists.explode(empty_as_null=False).drop_nulls().str.to_lowercase()
    return _count(items.hash().to_numpy(writable=True), starts)


def _count(hashes: UInt64s, starts: Int64s) -> _Counted:
    from coscout.text.hashing import number

    columns, distinct = number(hashes)
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, starts.astype(np.int32)),
        shape=(len(starts) - 1, len(distinct)),
    )
    counts = counts.tocsc()  # a linear way to bring a row's repeats together
    counts.sum_duplicates()
    return counts.tocsr(), distinct


def _stack(blocks: Iterable[_Counted]) -> sparse.csr_array:
    """Join blocks that each numbered their own columns."""
    from coscout.text.hashing import number

    counted = list(blocks)
    if not counted:
        return sparse.csr_array((0, 0), dtype=np.float32)
    columns, distinct = number(np.concatenate([hashes for _, hashes in counted]))
    parts, start = [], 0
    for counts, hashes in counted:
        renumbered = (counts.data, columns[start + counts.indices], counts.indptr)
        parts.append(sparse.csr_array(renumbered, shape=(counts.shape[0], len(distinct))))
        parts[-1].sort_indices()
        start += len(hashes)
    return sparse.vstack(parts, format="csr")
