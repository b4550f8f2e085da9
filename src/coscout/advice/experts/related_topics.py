"""The field's own topics that share a question's words, for when the question finds nobody."""

import numpy as np

from coscout.spelling import fold
from coscout.text.index import Index, saturate
from coscout.text.search import Query
from coscout.text.tokens import stems_of, words_of

SUGGESTED = 5
ELSEWHERE = 0.002  # what a paper counts that has nothing of the question


def related_topics(index: Index, query: Query) -> list[str]:
    """For each facet in turn, the topics with one of its words whose papers are most like its own.

    A topic scores its mentions in the facet's papers, over the root of all its mentions.
    """
    facets = [facet for need in query.needs for facet in need.facets if not facet.generic]
    if not facets or not len(index.topics):
        return []
    labels, tokens = index.topics["label"], query.analysed.tokens
    words = labels.str.extract_all(r"\w+").to_frame("word").with_row_index("topic").explode("word")
    stems = stems_of(words_of(words["word"].fill_null("")))
    asked = {fold(each) for facet in facets for each in (facet.written, facet.meaning or "")}
    sizes = np.sqrt(index.mentions.sum(axis=0)).clip(1)
    turns = []
    for facet in facets:
        own = stems_of(tokens[slice(*facet.span)].filter("content")["word"])
        topics = words["topic"].filter(stems.is_in(own.implode())).unique().sort().to_numpy()
        topics = topics[[fold(label) not in asked for label in labels[topics]]]
        scores = ((saturate(facet.counts) + ELSEWHERE) @ index.mentions / sizes)[topics]
        scores *= index.topics["telling"].to_numpy()[topics]
        best = (row for row in index.top_topics(topics, scores, SUGGESTED) if scores[row] > 0)
        turns += [(turn, labels[int(topics[row])]) for turn, row in enumerate(best)]
    ordered = (label for _, label in sorted(turns, key=lambda each: each[0]))
    return list(dict.fromkeys(ordered))[:SUGGESTED]
