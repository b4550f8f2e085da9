"""A person's ego network, cut down to what a picture can show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.corpus import Corpus, find_person
from coscout.notebooks import Displayed

COAUTHORS = 16


@dataclass(frozen=True)
class Circle(Displayed):
    """A person, their closest co-authors and those suggested to them."""

    people: pl.DataFrame
    """author_id, name, organisation, role (self, coauthor or suggested), and joint `papers`."""
    links: pl.DataFrame
    """author_id, other_id, papers: every two of them who have written together."""
    others: int
    """How many co-authors were left out."""


def circle_of(
    corpus: Corpus, person: str, suggested: Sequence[str], introducers: Sequence[str]
) -> Circle:
    centre = find_person(corpus, person)
    joint = corpus.papers_of[[centre]] @ corpus.bylines
    ring = (
        corpus.ids[joint.indices]
        .with_columns(person=joint.indices, papers=joint.data)
        .filter(pl.col("person") != centre, hidden=False)
        .sort(~pl.col("author_id").is_in(list(introducers)), -pl.col("papers"), "person")
    )
    near = ring["person"].head(COAUTHORS).to_list()
    far = [find_person(corpus, typed) for typed in suggested]
    shown = np.array([centre, *near, *far])
    wrote = corpus.papers_of[shown]
    together = (wrote @ wrote.T).toarray().astype(np.int64)
    people = corpus.people.select("author_id", "name", "organisation")[shown].with_columns(
        role=pl.Series(["self", *["coauthor"] * len(near), *["suggested"] * len(far)]),
        papers=together[0],
    )
    one, other = np.nonzero(np.triu(together, 1))
    ids = people["author_id"]
    links = {"author_id": ids[one], "other_id": ids[other], "papers": together[one, other]}
    return Circle(people, pl.DataFrame(links), len(ring) - len(near))
