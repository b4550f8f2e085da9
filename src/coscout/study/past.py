"""What an outside model may know: the field at a cutoff, as tables that name people by id."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from coscout.arrays import Integers
from coscout.blocks import map_blocks, split
from coscout.choices import NetworkKind
from coscout.corpus import Corpus
from coscout.corpus.ties import tie_weights
from coscout.network.coauthors import coauthor_graph
from coscout.network.conversion import as_network
from coscout.ranking.eligibility import Coauthorship, Eligible
from coscout.ranking.examples import gather_examples
from coscout.ranking.features import block_features, features_of_pairs
from coscout.ranking.interface import BLOCK
from coscout.ranking.profiles import Profiles
from coscout.ranking.retrieval import Walks, retrieve

TRAINING_AUTHORS = 16_000
# A list, not a ban: a citation count, for one, is of the day of the export.
_KNOWN_OF_PAPERS = ("paper_id", "year", "title", "venue", "doi", "keywords", "background")
_KNOWN_OF_PEOPLE = ("name", "organisation", "country", "papers", "first_year", "last_year")


class Past:
    """A field as it stood at the end of `cutoff`, less the hidden people.

    Each table is made when it is first read.
    """

    def __init__(self, corpus: Corpus, cutoff: int, asked: Integers, max_authors: int | None):
        self.corpus, self.cutoff, self.max_authors = corpus, cutoff, max_authors
        self._asked = asked

    def __repr__(self) -> str:
        return f"<The field at the end of {self.cutoff}: {len(self._asked):,} people to advise>"

    @cached_property
    def people(self) -> pl.DataFrame:
        """One row a person. The `asked` need suggestions, from among the `suggestible`."""
        people = self.corpus.people.select("author_id", *_KNOWN_OF_PEOPLE)
        asked = np.isin(np.arange(len(people)), self._asked)
        return people.with_columns(asked=asked, suggestible=self.corpus.members).filter(
            self.corpus.visible
        )

    @cached_property
    def papers(self) -> pl.DataFrame:
        """One row a paper: paper_id, year, title, venue, doi, keywords, background, `authors`."""
        return self.corpus.papers.select(*_KNOWN_OF_PAPERS, authors="size")

    @cached_property
    def authorships(self) -> pl.DataFrame:
        """One row a name in a byline: paper_id, position, author_id and year."""
        corpus, bylines = self.corpus, self.corpus.authorships
        paper_id = corpus.papers["paper_id"].gather(bylines["paper"])
        named = bylines.select(paper_id, "position", self._ids(bylines["person"]), "year")
        return named.filter(corpus.visible[bylines["person"].to_numpy()])

    @cached_property
    def edges(self) -> pl.DataFrame:
        """One row for two people `u` and `v` and a `year` in which they wrote together.

        `papers` counts that year's joint papers, and `weight` adds 1 / (authors - 1) for each.
        """
        corpus, limit, years = self.corpus, self.max_authors, []
        shares = tie_weights(corpus, limit, decay=1).astype(np.float64)
        for year in np.unique(corpus.years).tolist():
            u, v, papers = coauthor_graph(corpus, year, year, limit, corpus.visible).edges()
            rows = np.flatnonzero(corpus.years == year)
            ties = corpus.bylines[rows].T @ sparse.diags_array(shares[rows]) @ corpus.bylines[rows]
            weight = ties.tocsr()[u, v] if len(u) else np.zeros(0)
            ends = {"u": self._ids(u), "v": self._ids(v), "year": np.full(len(u), year, np.int16)}
            counts = {"papers": papers.astype(np.uint32), "weight": weight.astype(np.float32)}
            years.append(pl.DataFrame(ends | counts))
        return pl.concat(years)

    def network(self, kind: NetworkKind = "scipy") -> Any:
        """As `Project.network`, with the matrix's rows in the order of `people`."""
        return as_network(self.corpus, kind, None, self.max_authors, self.people["author_id"])

    @cached_property
    def features(self) -> list[str]:
        """The names of the ranker's features, which are columns of the next two tables."""
        return list(features_of_pairs(self.profiles, [], []))

    @cached_property
    def candidates(self) -> pl.DataFrame:
        """The pairs that the ranker scores, about 150 for each of the asked, and their features."""
        return pl.concat(self.candidates_in_pieces())

    @cached_property
    def training(self) -> pl.DataFrame:
        """The ranker's training pairs: candidates at each earlier `cutoff`, and their features.

        `label` is 1 if the two first wrote together within three years, and by the last cutoff.
        A list, the adjacent rows of one `cutoff` and `author_id`, has a 1 and a sample of the 0s;
        `weight` is how many pairs a row stands for.
        """
        examples = gather_examples(self.corpus, self.max_authors, TRAINING_AUTHORS)
        if examples is None:
            ids = dict.fromkeys(("author_id", "candidate_id"), pl.String)
            keys = {"cutoff": pl.Int16, **ids, "label": pl.Int8, "weight": pl.Float32}
            return pl.DataFrame(schema=keys | dict.fromkeys(self.features, pl.Float32))
        visible = self.corpus.visible[examples.pairs["person"].to_numpy()]
        pairs = examples.pairs.with_row_index("row").filter("retrieved", visible)
        pairs = pairs.filter(pl.col("linked").any().over("cutoff", "person"))
        pairs = pairs.sort("cutoff", "person", "candidate")
        keyed = pairs.select(
            pl.col("cutoff").cast(pl.Int16),
            author_id=self._ids(pairs["person"]),
            candidate_id=self._ids(pairs["candidate"]),
            label=pl.col("linked").cast(pl.Int8),
            weight="candidates",
        )
        rows = examples.features[pairs["row"].to_numpy()]
        return keyed.hstack(pl.DataFrame(rows, examples.names, orient="row"))

    def candidates_in_pieces(self) -> Iterator[pl.DataFrame]:
        """The rows of `candidates`, some at a time: a large field's would not fit in memory."""
        shared = self.profiles, Coauthorship.of(self.corpus)
        blocks = split(self._asked, BLOCK)
        for pairs in map_blocks(_candidates_of, shared, blocks, "Describing the candidates"):
            yield pairs.select(
                self._ids(pairs["person"]),
                self._ids(pairs["candidate"]).alias("candidate_id"),
                pl.exclude("person", "candidate"),
            )

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles.of(self.corpus, self.max_authors)

    def _ids(self, people: Any) -> pl.Series:
        return self.corpus.ids["author_id"].gather(people)


def described_candidates(profiles: Profiles, eligible: Eligible, wanted: int = 0) -> pl.DataFrame:
    """`person`, `candidate` and the features, for the pairs that the ranker retrieves."""
    walks = Walks.of(profiles, eligible.people)
    pairs = retrieve(profiles, walks, eligible, wanted)
    ends = {"person": pairs.per_entry(eligible.people), "candidate": pairs.columns}
    features = pl.DataFrame(block_features(profiles, walks, pairs)).cast(pl.Float32)
    return pl.DataFrame(ends).hstack(features)


def _candidates_of(shared: tuple[Profiles, Coauthorship], people: Integers) -> pl.DataFrame:
    profiles, coauthorship = shared
    eligible = coauthorship.eligible(people, coauthorship.suggestible)
    return described_candidates(profiles, eligible).sort("person", "candidate")
