"""What each byline says about its author, as weighted items of several kinds."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from coscout.identity.grouping import Rows
from coscout.identity.identifiers import trusted
from coscout.identity.names import Names
from coscout.records import Records
from coscout.text import Bags, word_counts

# A larger team is represented by its most telling names, which are the same from paper to paper.
MOST_COAUTHORS = 40
# Rarity is judged as if there were this many more papers, so that it means something in a few.
UNSEEN_PAPERS = 200
# Words in more than this share of the papers cost most of the time and say next to nothing.
COMMONEST_WORD = 0.1
_GENERIC = (
    r"(?i-u)\b(?:univ|universi\w+|dept|departments?|hosp|hospital|inst|institut\w*|ctr|center|centre|"
    r"sch|school|coll|college|fac|faculty|div|division|lab|laboratory|med|medical|medicine|res|"
    r"research|sci|sciences?|electronic address)\b"
)


@dataclass(frozen=True)
class Clue:
    """Rows of `items`, each item with a weight. A byline has the row `of_byline`, less `own`."""

    items: sparse.csr_array
    weight: NDArray[np.float32]
    of_byline: Rows
    own: Rows | None = None


def gather_clues(records: Records, bags: Bags, names: Names) -> dict[str, Clue]:
    bylines = records.authorships
    paper = bylines["paper"].to_numpy().astype(np.int64)
    papers, itself = len(records.papers), np.arange(len(paper))
    clues = _coauthors(paper, papers, names) | _places(records, paper)
    for kind in ("words", "references", "venues"):
        clues[kind] = _by_rarity(getattr(bags, kind), paper)
    words = clues["words"].weight
    words[words < -np.log(COMMONEST_WORD) / np.log(papers + UNSEEN_PAPERS)] = 0
    words **= 2
    for kind in ("spelling", "family_spelling"):
        clues[kind] = _plain(itself, names.column(kind), len(paper))
    for kind in ("email", "openalex_id", "inferred_orcid", "researcher_id", "scopus_id"):
        stated = trusted(bylines, kind)
        rows = stated.is_not_null().arg_true().to_numpy()
        clues[kind] = _plain(rows, _codes(stated.drop_nulls().str.to_lowercase()), len(paper))
    clues["paper"] = _plain(itself, paper, len(paper))
    return clues


def _coauthors(paper: Rows, papers: int, names: Names) -> dict[str, Clue]:
    """Co-authors by full name and by initial, each weighing less the more people bear it."""
    full = names.column("first") > 0
    kinds = {
        "coauthor_names": (names.column("person_name"), full, 1 + names.column("namesakes")),
        "coauthor_initials": (names.column("block"), np.ones_like(full), names.column("crowd")),
    }
    clues = {}
    for kind, (name, known, bearers) in kinds.items():
        weight = np.zeros(len(names.table), np.float32)
        np.maximum.at(weight, name[known], 1 / bearers[known])
        team = pl.DataFrame({"paper": paper, "name": name, "weight": weight[name]}).filter(known)
        large = pl.Series(np.bincount(paper)[team["paper"].to_numpy()] > MOST_COAUTHORS)
        telling = team.filter(large).sort("weight", "name", descending=[True, False])
        team = pl.concat([team.filter(~large), telling.group_by("paper").head(MOST_COAUTHORS)])
        items = _incidence(team["paper"].to_numpy(), team["name"].to_numpy(), papers, len(weight))
        clues[kind] = Clue(items, weight * _rarity(items, papers), paper, name)
    return clues


def _places(records: Records, paper: Rows) -> dict[str, Clue]:
    """A byline's own addresses, or its paper's where it has none; and those of the whole team."""
    places, papers = records.affiliations, len(records.papers)
    addresses = places["address"].unique(maintain_order=True)
    address = (
        places["address"]
        .replace_strict(addresses, np.arange(len(addresses)), return_dtype=pl.Int64)
        .to_numpy()
    )
    tied = places["authorship"].is_not_null().to_numpy()
    owner = places["authorship"].drop_nulls().to_numpy().astype(np.int64)
    # Rows are the papers, and below them the bylines.
    rows = np.concatenate([places["paper"].to_numpy(), papers + owner])
    at = _incidence(
        rows, np.concatenate([address, address[tied]]), papers + len(paper), len(addresses)
    )
    of_byline = paper.copy()
    of_byline[owner] = papers + owner
    parts = {"address": word_counts(addresses.str.replace_all(_GENERIC, " "))}
    first = np.unique(address, return_index=True)[1]
    for kind in ("organisation", "department", "city", "country"):
        values = places[kind].gather(first).str.to_lowercase()
        known = values.is_not_null().arg_true().to_numpy()
        parts[kind] = _incidence(known, _codes(values.drop_nulls()), len(addresses))
    clues = {}
    for kind, part in parts.items():
        items = at @ part
        clues[kind] = Clue(items, _rarity(items[:papers], papers), of_byline)
    clues["team_address"] = Clue(clues["address"].items, clues["address"].weight, paper)
    return clues


def _by_rarity(items: sparse.csr_array, paper: Rows) -> Clue:
    return Clue(items, _rarity(items, items.shape[0]), paper)


def _plain(rows: NDArray[np.integer], items: NDArray[np.integer], bylines: int) -> Clue:
    held = _incidence(rows, items, bylines)
    return Clue(held, np.ones(held.shape[1], np.float32), np.arange(bylines))


def _rarity(items: sparse.csr_array, papers: int) -> NDArray[np.float32]:
    """Inverse document frequency, scaled to 1 for an item of a single paper."""
    counts = np.bincount(items.indices, minlength=items.shape[1]).clip(min=1)
    papers += UNSEEN_PAPERS
    rarity: NDArray[np.float32] = (np.log(papers / counts) / np.log(papers)).astype(np.float32)
    return rarity


def _codes(values: pl.Series) -> Rows:
    codes: Rows = values.rank("dense").to_numpy().astype(np.int64)
    return codes


def _incidence(
    rows: NDArray[np.integer], columns: NDArray[np.integer], height: int, width: int | None = None
) -> sparse.csr_array:
    width = int(columns.max(initial=0)) + 1 if width is None else width
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(height, width))
