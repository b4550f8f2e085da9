"""Sparse counts of words and items.

Their columns are anonymous and numbered by first appearance, so the counts of the first rows do not
depend on the rows that follow.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Float32s, Int32s, Int64s
from coscout.arrays.lists import offsets
from coscout.blocks import map_blocks, spans
from coscout.text.tokens import BLOCK_TEXTS, Stream, listed_words, tokenise


def word_counts(texts: pl.Series) -> sparse.csr_array:
    """Texts by words, without stop words, numbers and single letters.

    >>> word_counts(pl.Series(["Tumours of the jaw", "A tumor, 2 tumors"])).toarray().tolist()
    [[1.0, 1.0], [2.0, 0.0]]
    """
    return count_words(tokenise(texts), texts_per_row=1)


def count_words(stream: Stream, texts_per_row: int) -> sparse.csr_array:
    """`word_counts` for texts that are already tokenised."""
    vocabulary, word_of = stream.vocabulary
    ignored = vocabulary.str.contains(r"^(\d*|.)$") | vocabulary.is_in(listed_words("stop"))
    spellings = pl.Series(stream.tokens).unique(maintain_order=True).to_numpy()
    spellings = spellings[~ignored.to_numpy()[word_of[spellings]]]
    column_of = np.zeros(len(word_of), np.int32)
    column_of[spellings] = 1 + number_by_appearance(pl.Series(word_of[spellings]))
    return count_terms(stream, column_of, [1] * texts_per_row)[:, 1:]


def count_terms(stream: Stream, term_of: Int32s, weights: Sequence[int]) -> sparse.csr_array:
    """Rows by terms. `term_of` has each spelling's term; term 0 is not counted.

    A row is `len(weights)` consecutive texts, and a token counts the weight of its text.
    """
    blocks = spans(len(stream), BLOCK_TEXTS) or [(0, 0)]
    shared = stream.tokens, stream.starts, term_of, np.array(weights, np.float32)
    return sparse.vstack(list(map_blocks(_count_terms, shared, blocks)), format="csr")


def count_uses(
    uses: pl.DataFrame, kind: str, shape: tuple[int, int], weights: Sequence[int]
) -> sparse.csr_array:
    """Papers by the column `kind` of `uses`, where a use counts the weight of its `field`."""
    paper, field, column = (uses[name].to_numpy() for name in ("paper", "field", kind))
    counts = sparse.csr_array((np.array(weights, np.float32)[field], (paper, column)), shape=shape)
    counts.eliminate_zeros()
    return counts


def item_counts(items: pl.Series) -> sparse.csr_array:
    """Rows by items, ignoring case. A row is a list (of references, say), one item, or null."""
    if not isinstance(items.dtype, pl.List):
        items = items.reshape((len(items), 1)).arr.to_list()
    blocks = (items[start:stop] for start, stop in spans(len(items), BLOCK_TEXTS) or [(0, 0)])
    hashes = pl.concat(map_blocks(_hash_items, None, blocks))
    columns = number_by_appearance(hashes.explode(empty_as_null=False))
    starts = offsets(hashes.list.len().to_numpy())
    return _summed(np.ones(len(columns), np.float32), columns, starts, columns.max(initial=-1) + 1)


def number_by_appearance(values: pl.Series) -> Int32s:
    """Number the distinct values from 0, in the order of their first appearance."""
    distinct = values.unique(maintain_order=True)
    numbers = pl.int_range(len(distinct), dtype=pl.Int32, eager=True)
    return values.replace_strict(distinct, numbers).cast(pl.Int32).to_numpy(writable=True)


def _hash_items(_: None, lists: pl.Series) -> pl.Series:
    return lists.fill_null([]).list.drop_nulls().list.eval(pl.element().str.to_lowercase().hash())


def _count_terms(
    shared: tuple[Int32s, Int64s, Int32s, Float32s], block: tuple[int, int]
) -> sparse.csr_array:
    tokens, starts, term_of, weights = shared
    starts = starts[block[0] : block[1] + 1]
    terms = term_of[tokens[starts[0] : starts[-1]]]
    values = np.repeat(np.resize(weights, len(starts) - 1), np.diff(starts))
    kept = np.flatnonzero((terms > 0) & (values > 0))
    rows = np.searchsorted(kept, starts[:: len(weights)] - starts[0])
    return _summed(values[kept], terms[kept], rows, term_of.max(initial=0) + 1)


def _summed(values: Float32s, columns: Int32s, starts: Int64s, width: int) -> sparse.csr_array:
    """Compressed rows with each row's repeated columns added up."""
    shape = len(starts) - 1, width
    counts = sparse.csr_array((values, columns, starts.astype(np.int32)), shape=shape)
    counts = counts.tocsc()  # a linear way to bring a row's repeats together
    counts.sum_duplicates()
    return counts.tocsr()
