"""All profiles of one cut, built in parallel and stored as arrays."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coscout.arrays import Float32s
from coscout.arrays.csr import CSR
from coscout.blocks import map_blocks
from coscout.corpus import Corpus
from coscout.files.stored import load_arrays, save_arrays
from coscout.ranking.profiles.careers import careers_of
from coscout.ranking.profiles.history import History
from coscout.ranking.profiles.network import Network, network_of
from coscout.ranking.profiles.places import Places, partner_organisations_of, places_of
from coscout.ranking.profiles.topics import (
    circle_themes,
    concepts_of,
    references_of,
    themes_of,
    venues_of,
    words_of,
    writers_of,
)


class Profiles(NamedTuple):
    network: Network
    places: Places
    partners: CSR  # organisations by those at which their people have co-authors
    words: CSR
    writers: CSR
    concepts: CSR
    references: CSR
    venues: CSR
    themes: Float32s
    careers: np.ndarray
    prominence: Float32s  # the root of activity, by which retrieval favours those who will go on

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int | None) -> "Profiles":
        """Everything here, IDF weights included, comes from the papers of `corpus` alone."""
        past = History.of(corpus, max_authors)
        makers: list[Callable[[History], Any]]
        makers = [places_of, words_of, references_of, themes_of, network_of, venues_of]
        places, words, references, themes, network, venues = map_blocks(_make, past, makers)
        makers = [
            partial(careers_of, network=network, places=places),
            partial(
                partner_organisations_of, organisations=places.organisation, ties=network.lasting
            ),
            partial(writers_of, words=words),
            partial(circle_themes, by_paper=themes, ties=network.fresh),
            concepts_of,
        ]
        careers, partners, writers, themes, concepts = map_blocks(_make, past, makers)
        prominence = np.sqrt(past.activity)
        return cls(
            network,
            places,
            partners,
            words,
            writers,
            concepts,
            references,
            venues,
            themes,
            careers,
            prominence,
        )

    def save(self, folder: Path) -> None:
        save_arrays(folder, profiles=self)

    @classmethod
    def load(cls, folder: Path) -> "Profiles":
        """Mapped from disk, so that a question reads only the rows that it needs."""
        return load_arrays(folder, "profiles", cls)


def _make(past: History, maker: Callable[[History], Any]) -> Any:
    return maker(past)
