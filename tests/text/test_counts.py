import re
from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from coscout.spelling import fold, fold_all
from coscout.text import counts as module
from coscout.text import item_counts, tfidf, word_counts

WORDS = [
    "Bone",
    "bones",
    "the",
    "loss",
    "IL-6",
    "2019",
    "x",
    "β2",
    "naïve–cell",
    "was",
    "p53",
    "(a)",
]


def slow_words(text):
    def singular(word):
        return word[:-1] if len(word.encode()) > 3 and re.search("[^s]s$", word) else word

    stop = {singular(word) for word in module.STOP_WORDS.split()}
    words = [singular(w) for w in re.findall(r"[^\W_]+", (text or "").lower())]
    return [w for w in words if len(w.encode()) > 1 and not w.isdecimal() and w not in stop]


def slow_counts(rows):
    columns = list(dict.fromkeys(item for row in rows for item in row))
    return [[Counter(row)[item] for item in columns] for row in rows]


@given(st.lists(st.none() | st.lists(st.sampled_from(WORDS)).map(" ".join), min_size=1))
def test_word_counts_agree_with_a_slow_twin(texts):
    found = word_counts(pl.Series(texts, dtype=pl.String)).toarray().tolist()
    assert found == slow_counts([slow_words(text) for text in texts])


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b", "10.1/x"])), min_size=1))
def test_item_counts_agree_with_a_slow_twin(lists):
    found = item_counts(pl.Series(lists, dtype=pl.List(pl.String))).toarray().tolist()
    assert found == slow_counts([[item.lower() for item in row] for row in lists])


def test_blocks_do_not_show_in_the_result(monkeypatch):
    texts = pl.Series([" ".join(WORDS[n % 7 : n % 7 + n % 5]) for n in range(40)])
    whole = word_counts(texts).toarray()
    monkeypatch.setattr(module, "BLOCK_ROWS", 3)
    assert np.array_equal(word_counts(texts).toarray(), whole)


def test_tfidf_rows_have_unit_length_and_favour_rare_words():
    weights = tfidf(word_counts(pl.Series(["bone loss", "bone", None]))).toarray()
    assert np.allclose((weights**2).sum(axis=1), [1, 1, 0])
    assert np.isclose(weights[0, 1] / weights[0, 0], np.log(4) / np.log(2))


@given(st.lists(st.text(max_size=12), min_size=1))
def test_a_column_folds_as_its_texts_do(texts):
    assert fold_all(pl.Series(texts)).to_list() == [fold(text) for text in texts]
