"""Training examples: candidates at earlier cutoffs, labelled by whether they became co-authors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout import progress
from coscout.arrays import Float32s, Integers, Mask
from coscout.arrays.csr import CSR, add, look_up, multiply, top_k
from coscout.blocks import map_blocks, spans, split
from coscout.corpus import Corpus
from coscout.corpus.calendar import year_lengths
from coscout.corpus.ties import within_limit
from coscout.ranking.eligibility import Coauthorship, Eligible, Scope
from coscout.ranking.features import as_table, block_features
from coscout.ranking.interface import BLOCK, HORIZON
from coscout.ranking.profiles import Profiles
from coscout.ranking.retrieval import Walks, retrieve

# Years before the last, most useful first. Each costs a pass over the corpus, so a large corpus,
# which has examples enough, gets only the first few.
_CUTOFFS = (3, 2, 4, 1, 5, 6, 7, 8, 9, 10)
_AUTHORSHIPS_READ = 2_400_000
_AUTHORS_SEARCHED = 40_000
_NEGATIVES = 0.35
_STRANGERS = 3
_PARTNERS = 50

ScopeOf = Callable[[Corpus], Scope]


@dataclass(frozen=True)
class Examples:
    """Pairs, those of one author at one cutoff together, with a row of features each."""

    names: list[str]
    features: Float32s
    # cutoff, observed (the share of its three years that the corpus covers), person, candidate,
    # linked, retrieved, partners (the person's new ones), and two inverse chances of being sampled:
    # authors (of the person) and candidates (of the pair, given the person)
    pairs: pl.DataFrame


@dataclass(frozen=True)
class _Cut:
    scope: Scope
    profiles: Profiles
    coauthorship: Coauthorship
    later_papers: CSR  # people by their papers of the next three years
    later_bylines: CSR  # papers by their authors who were known at the cutoff

    def eligible(self, people: Integers) -> Eligible:
        return self.coauthorship.eligible(people, self.scope.allowed, apart=self.scope.apart)


def gather_examples(corpus: Corpus, max_authors: int | None, authors: int) -> Examples | None:
    """Examples from earlier cuts, of about `authors` people who then found a new partner."""
    return gather_by_scope(corpus, max_authors, {Scope.anyone: authors})[0]


def gather_by_scope(
    corpus: Corpus, max_authors: int | None, authors: Mapping[ScopeOf, int]
) -> list[Examples | None]:
    """`gather_examples` for several kinds of list, in one pass over the cuts."""
    years = set(np.unique(corpus.field_years).tolist())
    cutoffs = [year for back in _CUTOFFS if (year := corpus.now - back) in years]
    cutoffs = cutoffs[: max(_AUTHORSHIPS_READ // len(corpus.authorships), 1)]
    coauthorship = Coauthorship.of(corpus)
    gathered: list[list[Examples]] = [[] for _ in authors]
    with progress.task("Learning from earlier years", len(cutoffs)) as advance:
        for cutoff in cutoffs:
            past = corpus.until(cutoff)
            known = Profiles.of(past, max_authors), Coauthorship.of(past)
            later = _later(corpus, coauthorship, cutoff, max_authors, len(past.ids))
            for parts, (scope, wanted) in zip(gathered, authors.items(), strict=True):
                cut = _Cut(scope(past), *known, *later)
                parts += _examples_at(corpus, cut, cutoff, wanted // len(cutoffs))
            advance(1)
    return [join_examples(parts) if parts else None for parts in gathered]


def join_examples(parts: list[Examples]) -> Examples:
    features = np.concatenate([part.features for part in parts])
    return Examples(parts[0].names, features, pl.concat(part.pairs for part in parts))


def _later(
    corpus: Corpus, coauthorship: Coauthorship, cutoff: int, max_authors: int | None, known: int
) -> tuple[CSR, CSR]:
    later = corpus.published_in(cutoff + 1, cutoff + HORIZON) & within_limit(corpus, max_authors)
    return (
        coauthorship.papers_of.where(later[coauthorship.papers_of.columns]),
        coauthorship.bylines.where(coauthorship.bylines.columns < known)._replace(width=known),
    )


def _examples_at(corpus: Corpus, cut: _Cut, cutoff: int, authors: int) -> list[Examples]:
    if not len(cut.scope.askers):
        return []
    people, sample_weights = _sample_authors(cut, cut.scope.askers, authors, cutoff)
    blocks = [(cutoff, people[a:b], sample_weights[a:b]) for a, b in spans(len(people), BLOCK)]
    observed = (
        year_lengths(corpus.field_years)[cutoff + 1 - corpus.first_year :][:HORIZON].sum() / HORIZON
    )
    return [
        Examples(
            part.names, part.features, part.pairs.with_columns(cutoff=cutoff, observed=observed)
        )
        for part in map_blocks(_examples_of, cut, blocks)
    ]


def _sample_authors(
    cut: _Cut, active: Integers, wanted: int, seed: int
) -> tuple[Integers, Float32s]:
    """Authors who found a new partner train the ranking; a few others calibrate the chances."""
    rng = np.random.default_rng(abs(seed))
    searched = np.sort(rng.permutation(active)[:_AUTHORS_SEARCHED])
    found = np.concatenate(list(map_blocks(_found_partners, cut, split(searched, 8 * BLOCK))))
    sample_weights = np.zeros(len(searched), np.float32)
    for group, count in ((found, wanted), (~found, wanted // 4)):
        chosen = rng.permutation(np.flatnonzero(group))[:count]
        sample_weights[chosen] = group.sum() / max(len(chosen), 1) * len(active) / len(searched)
    return searched[sample_weights > 0], sample_weights[sample_weights > 0]


def _found_partners(cut: _Cut, people: Integers) -> Mask:
    return _new_partners(cut, people).sizes > 0


def _new_partners(cut: _Cut, people: Integers) -> CSR:
    coauthors = multiply(cut.later_papers.take(people), cut.later_bylines)
    return coauthors.where(cut.eligible(people).admits(coauthors))


def _examples_of(cut: _Cut, block: tuple[int, Integers, Float32s]) -> Examples:
    """New partners, a share of the other retrieved candidates, and strangers for all the rest."""
    cutoff, people, sample_weights = block
    rng = np.random.default_rng([abs(cutoff), int(people[0])])
    eligible = cut.eligible(people)
    walks, partners = Walks.of(cut.profiles, people), _new_partners(cut, people)
    retrieved = retrieve(cut.profiles, walks, eligible, 0)

    negatives = retrieved.where(look_up(partners, retrieved) == 0)
    negatives = negatives.where(rng.random(len(negatives.columns)) < _NEGATIVES)
    drawn = rng.integers(partners.width, size=len(people) * _STRANGERS)
    strangers = eligible.pairs(np.repeat(people, _STRANGERS), drawn)
    unmet = look_up(add([retrieved, partners]), strangers) == 0
    strangers = strangers.where(unmet & eligible.admits(strangers))
    positives = top_k(partners.with_values(1 + rng.random(len(partners.columns))), _PARTNERS)
    positives = positives.with_values(
        positives.per_entry(np.maximum(partners.sizes / _PARTNERS, 1))
    )
    pairs = add([positives, negatives, strangers], (1, 1 / _NEGATIVES, partners.width / _STRANGERS))

    features = block_features(cut.profiles, walks, pairs)
    outcomes = {
        "person": pairs.per_entry(people),
        "candidate": pairs.columns,
        "linked": look_up(partners, pairs) > 0,
        "retrieved": look_up(retrieved, pairs) > 0,
        "partners": pairs.per_entry(partners.sizes),
        "authors": pairs.per_entry(sample_weights),
        "candidates": pairs.values,
    }
    table = np.ascontiguousarray(as_table(features, list(features)))
    return Examples(list(features), table, pl.DataFrame(outcomes))
