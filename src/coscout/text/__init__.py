"""What papers say and cite, as counts and weights."""

from coscout.text.bags import Bags, make_bags
from coscout.text.counts import item_counts, tfidf, word_counts

__all__ = ["Bags", "item_counts", "make_bags", "tfidf", "word_counts"]
