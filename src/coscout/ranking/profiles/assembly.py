"""All profiles of one cut, built side by side and kept as plain arrays."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from coscout.arrays import Float32s
from coscout.arrays.csr import CSR
from coscout.blocks import map_blocks
from coscout.corpus import Corpus
from coscout.files.stored import load_array
from coscout.ranking.profiles.careers import careers_of
from coscout.ranking.profiles.network import Network, network_of
from coscout.ranking.profiles.past import Past
from coscout.ranking.profiles.places import Places, allies_of, places_of
from coscout.ranking.profiles.topics import (
    circle_themes,
    references_of,
    themes_of,
    venues_of,
    words_of,
    writers_of,
)


class Profiles(NamedTuple):
    network: Network
    places: Places
    allies: CSR
    words: CSR
    writers: CSR
    references: CSR
    venues: CSR
    themes: Float32s
    careers: np.ndarray
    prominence: Float32s  # the root of activity, by which retrieval favours those who will go on

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int | None) -> "Profiles":
        """Everything here, rarity weights included, comes from the papers of `corpus` alone."""
        past = Past.of(corpus, max_authors)
        makers: list[Callable[[Past], Any]]
        makers = [places_of, words_of, references_of, themes_of, network_of, venues_of]
        places, words, references, themes, network, venues = map_blocks(_make, past, makers)
        makers = [
            partial(careers_of, network=network, places=places),
            partial(allies_of, organisations=places.organisation, ties=network.lasting),
            partial(writers_of, words=words),
            partial(circle_themes, by_paper=themes, ties=network.fresh),
        ]
        careers, allies, writers, themes = map_blocks(_make, past, makers)
        prominence = np.sqrt(past.activity)
        return cls(
            network, places, allies, words, writers, references, venues, themes, careers, prominence
        )

    def save(self, folder: Path) -> None:
        for name, array in _arrays(self, "profiles"):
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> "Profiles":
        """Mapped from disk, so that a question reads only the rows that it needs."""
        profiles: Profiles = _load(cls, folder, "profiles")
        return profiles


def _make(past: Past, maker: Callable[[Past], Any]) -> Any:
    return maker(past)


def _arrays(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    if hasattr(part, "_fields"):
        for field in part._fields:
            yield from _arrays(getattr(part, field), f"{name}.{field}")
    else:
        yield name, part


def _load(kind: Any, folder: Path, name: str) -> Any:
    if hasattr(kind, "_fields"):
        fields = get_type_hints(kind).items()
        return kind(*(_load(inner, folder, f"{name}.{field}") for field, inner in fields))
    array = load_array(folder / f"{name}.npy")
    return int(array) if kind is int else array
