"""Tokenising, counting, weighting, indexing and searching what papers say."""

from coscout.text.bags import Bags, make_bags
from coscout.text.counts import item_counts, word_counts
from coscout.text.weighting import idf, tfidf

__all__ = ["Bags", "idf", "item_counts", "make_bags", "tfidf", "word_counts"]
