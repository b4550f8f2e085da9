"""The partnerships that began after a cutoff, and how far apart the two stood before."""

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.arrays.csr import CSR, multiply, row_dots
from coscout.blocks import map_blocks, split
from coscout.corpus import Corpus
from coscout.network.coauthors import coauthor_graph
from coscout.ranking import HORIZON

DISTANCES = {2: "2 steps", 3: "3 steps", 4: "further"}
BLOCK = 4096


def new_partners(
    corpus: Corpus, cutoff: int, people: Int64s, max_authors: int | None
) -> pl.DataFrame:
    """Whom `people` first wrote with in the three years after the cutoff, of those known by then.

    Columns: person, candidate and distance, which is 4 for any past 3. A paper over `max_authors`
    starts no partnership, but whoever shared one earlier is not new.
    """
    past = corpus.until(cutoff)
    visible = np.flatnonzero(past.suggestible)
    later = coauthor_graph(corpus, cutoff + 1, cutoff + HORIZON, max_authors, visible)
    earlier = coauthor_graph(past, max_authors=max_authors)
    shared = later.ones(), CSR.from_scipy(past.papers_of), earlier.ones()
    return pl.concat(map_blocks(_partners_of, shared, split(people, BLOCK)))


def _partners_of(shared: tuple[CSR, CSR, CSR], people: Int64s) -> pl.DataFrame:
    later, papers_of, links = shared
    pairs = later.take(people)
    pairs = pairs.where(row_dots(papers_of.take(people), papers_of, pairs) == 0)
    near = links.take(people)
    reached = [row_dots(walks, links, pairs) > 0 for walks in (near, multiply(near, links))]
    found = {
        "person": pairs.per_entry(people),
        "candidate": pairs.columns,
        "distance": np.select(reached, [2, 3], 4),
    }
    return pl.DataFrame(found).cast(pl.UInt32)
