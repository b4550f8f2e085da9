import re
from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from small import paper, records_of

from coscout.spelling import fold, fold_all
from coscout.text import counts, item_counts, make_bags, tfidf, tokens, word_counts
from coscout.text.tokens import listed_words, words_of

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
    words = words_of(pl.Series(re.findall(r"\w+", text or ""), dtype=pl.String))
    stop = listed_words("stop")[0].to_list()
    return [word for word in words if len(word) > 1 and not word.isdecimal() and word not in stop]


def slow_counts(rows):
    columns = list(dict.fromkeys(item for row in rows for item in row))
    return [[Counter(row)[item] for item in columns] for row in rows]


@settings(deadline=None)
@given(st.lists(st.none() | st.lists(st.sampled_from(WORDS)).map(" ".join)))
def test_word_counts_agree_with_a_slow_twin(texts):
    found = word_counts(pl.Series(texts, dtype=pl.String)).toarray().tolist()
    assert found == slow_counts([slow_words(text) for text in texts])


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b", "10.1/x"]))))
def test_item_counts_agree_with_a_slow_twin(lists):
    found = item_counts(pl.Series(lists, dtype=pl.List(pl.String))).toarray().tolist()
    assert found == slow_counts([[item.lower() for item in row] for row in lists])


@given(st.lists(st.sampled_from(["a", "A", "b", None])))
def test_a_single_item_counts_as_a_list_of_one(items):
    found = item_counts(pl.Series(items, dtype=pl.String)).toarray().tolist()
    assert found == slow_counts([[item.lower()] if item else [] for item in items])


def test_bags_know_variants_of_a_word_and_a_cut_is_a_prefix():
    papers = [
        paper(2019, "a", title="Tumours", keywords=["zebrafish"], abstract="A tumour."),
        paper(2020, "a", title="Aging tumors"),
    ]
    bags, earlier = (make_bags(records_of(some).papers) for some in (papers, papers[:1]))
    assert bags.words.toarray().tolist() == [[2, 1, 0], [1, 0, 1]]
    assert bags.head(1).words.toarray().tolist() == earlier.words.toarray().tolist()


def test_blocks_do_not_show_in_the_result(monkeypatch):
    texts = pl.Series([" ".join(WORDS[n % 7 : n % 7 + n % 5]) for n in range(40)])
    whole = word_counts(texts).toarray()
    for module in (tokens, counts):
        monkeypatch.setattr(module, "BLOCK_TEXTS", 3)
    assert np.array_equal(word_counts(texts).toarray(), whole)


def test_tfidf_rows_have_unit_length_and_favour_rare_words():
    weights = tfidf(word_counts(pl.Series(["bone loss", "bone", None]))).toarray()
    assert np.allclose((weights**2).sum(axis=1), [1, 1, 0])
    assert np.isclose(weights[0, 1] / weights[0, 0], np.log(4 / 1.5) / np.log(4 / 2.5))


@given(st.lists(st.text(max_size=12), min_size=1))
def test_a_column_folds_as_its_texts_do(texts):
    assert fold_all(pl.Series(texts)).to_list() == [fold(text) for text in texts]
