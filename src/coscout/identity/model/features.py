"""What each byline says about its author, as weighted items of several kinds."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy import sparse

from coscout.arrays import Float32s, Int64s, Integers
from coscout.identity.model.blocking import Names
from coscout.identity.model.identifiers import trusted
from coscout.records import Records
from coscout.text import Bags, idf, item_counts, word_counts
from coscout.text.counts import number_by_appearance
from coscout.text.weighting import document_frequencies

# A larger team is represented by its rarest names, which are the same from paper to paper.
MOST_COAUTHORS = 40
# IDF is computed as if there were this many more papers, so that it means something in a few.
UNSEEN_PAPERS = 200
# Words in more than this share of the papers cost most of the time and say next to nothing.
COMMONEST_WORD = 0.1
_GENERIC = (
    r"(?i-u)\b(?:univ|universi\w+|dept|departments?|hosp|hospital|inst|institut\w*|ctr|center|centre|"
    r"sch|school|coll|college|fac|faculty|div|division|lab|laboratory|med|medical|medicine|res|"
    r"research|sci|sciences?|electronic address)\b"
)


@dataclass(frozen=True)
class Feature:
    """Rows of `items`, each item with a weight. A byline has the row `of_byline`, less `own`."""

    items: sparse.csr_array
    weight: Float32s
    of_byline: Int64s
    own: Int64s | None = None


def gather_features(records: Records, bags: Bags, names: Names) -> dict[str, Feature]:
    bylines = records.authorships
    paper = bylines["paper"].to_numpy().astype(np.int64)
    papers, itself = len(records.papers), np.arange(len(paper))
    features = _coauthors(paper, papers, names) | _places(records, paper)
    for kind, counts in bags._asdict().items():
        features[kind] = Feature(counts, _weights(counts), paper)
    words = features["words"].weight
    words[words < _relative_idf(COMMONEST_WORD * (papers + UNSEEN_PAPERS), papers)] = 0
    words **= 2
    for kind in ("spelling", "family_spelling"):
        features[kind] = _unweighted(_incidence(itself, names.column(kind), len(paper)))
    for kind in ("email", "openalex_id", "inferred_orcid", "researcher_id", "scopus_id"):
        features[kind] = _unweighted(item_counts(trusted(bylines, kind)))
    features["paper"] = _unweighted(_incidence(itself, paper, len(paper)))
    return features


def _coauthors(paper: Int64s, papers: int, names: Names) -> dict[str, Feature]:
    """Co-authors by full name and by initial, each weighing less the more people bear it."""
    full = names.column("first") > 0
    kinds = {
        "coauthor_names": (names.column("person_name"), full, 1 + names.column("namesakes")),
        "coauthor_initials": (names.column("block"), np.ones_like(full), names.column("crowd")),
    }
    features = {}
    for kind, (name, known, bearers) in kinds.items():
        weight = np.zeros(len(names.table), np.float32)
        np.maximum.at(weight, name[known], 1 / bearers[known])
        team = pl.DataFrame({"paper": paper, "name": name, "weight": weight[name]}).filter(known)
        large = pl.Series(np.bincount(paper)[team["paper"].to_numpy()] > MOST_COAUTHORS)
        rarest = team.filter(large).sort("weight", "name", descending=[True, False])
        team = pl.concat([team.filter(~large), rarest.group_by("paper").head(MOST_COAUTHORS)])
        items = _incidence(team["paper"].to_numpy(), team["name"].to_numpy(), papers, len(weight))
        features[kind] = Feature(items, weight * _weights(items), paper, name)
    return features


def _places(records: Records, paper: Int64s) -> dict[str, Feature]:
    """A byline's own addresses, or its paper's where it has none; and those of the whole team."""
    places, papers = records.affiliations, len(records.papers)
    address = number_by_appearance(places["address"])
    addresses = places.filter(pl.col("address").is_first_distinct())
    tied = places["authorship"].is_not_null().to_numpy()
    owner = places["authorship"].drop_nulls().to_numpy().astype(np.int64)
    # Rows are the papers, and below them the bylines.
    rows = np.concatenate([places["paper"].to_numpy(), papers + owner])
    at = _incidence(
        rows, np.concatenate([address, address[tied]]), papers + len(paper), len(addresses)
    )
    of_byline = paper.copy()
    of_byline[owner] = papers + owner
    parts = {"address": word_counts(addresses["address"].str.replace_all(_GENERIC, " "))}
    for kind in ("organisation", "department", "city", "country"):
        parts[kind] = item_counts(addresses[kind])
    features = {}
    for kind, part in parts.items():
        items = at @ part
        features[kind] = Feature(items, _weights(items[:papers]), of_byline)
    features["team_address"] = Feature(features["address"].items, features["address"].weight, paper)
    return features


def _unweighted(items: sparse.csr_array) -> Feature:
    """A feature whose rows are the bylines and whose items weigh the same."""
    return Feature(items, np.ones(items.shape[1], np.float32), np.arange(items.shape[0]))


def _relative_idf(frequencies: ArrayLike, papers: int) -> Float32s:
    """IDF as a share of that of an item of a single paper, so that corpora of any size compare."""
    return idf(np.maximum(frequencies, 1), papers + UNSEEN_PAPERS) / idf(1, papers + UNSEEN_PAPERS)


def _weights(items: sparse.csr_array) -> Float32s:
    """The relative IDF of each column of papers by items."""
    return _relative_idf(document_frequencies(items), items.shape[0])


def _incidence(
    rows: Integers, columns: Integers, height: int, width: int | None = None
) -> sparse.csr_array:
    width = int(columns.max(initial=0)) + 1 if width is None else width
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(height, width))
