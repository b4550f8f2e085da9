"""People whom their names keep apart, though they are probably one: Eitan Amir and Ethan Amir.

They are never joined. They go to review, and are kept out of each other's suggestions.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from coscout.identity.batch import Bylines
from coscout.identity.grouping import DOUBTS, Rows, first_rows
from coscout.identity.names import Names
from coscout.identity.slips import near_words

# With more people of one name, a co-author in common with one of them says little.
MOST_BEARERS = 12
# One co-author with a distinctive name weighs more than this, and one with a common name less.
LEAST_SHARED = 0.5
SHORTEST_FAMILY = 5
SHORTEST_EAST_ASIAN = 7  # Yan and Yang are two names


def lookalikes(names: Names, bylines: Bylines, group: Rows) -> pl.DataFrame:
    """Doubts about people with nearly the same name, co-authors in common and no joint paper."""
    forms = names.table.select(pl.col("parts").struct.unnest(), "letters", "east_asian")
    forms = forms.with_columns(given=pl.coalesce("first", "letters"))
    form = first_rows(forms.select("head", "given"))
    similar = _similar(forms.with_columns(form=form))
    form = form[names.of_byline]
    rows = np.flatnonzero(np.isin(form, similar.to_numpy(), kind="table"))
    bearers = pl.DataFrame({"form": form[rows], "a": group[rows]}).unique()
    bearers = bearers.filter(pl.len().over("form") <= MOST_BEARERS)
    pairs = similar.join(bearers, on="form").join(bearers.select(other="form", b="a"), on="other")
    pairs = pairs.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    pairs = pairs.filter(pl.col("a") != pl.col("b")).unique().sort("a", "b")
    pairs = pairs.filter(_in_one_circle(bylines, group, *(pairs[end].to_numpy() for end in "ab")))
    return pairs.with_columns(probability=0.5, conflict=pl.lit("nearly the same name")).cast(DOUBTS)


def _similar(forms: pl.DataFrame) -> pl.DataFrame:
    """Each `form` with the `other` ones that it may stand for, itself included."""
    known = forms.select("head", "given", other="form").unique("other")
    western, full = forms.filter(~pl.col("east_asian")), pl.col("first").is_not_null()
    long_enough = ~pl.col("east_asian") | (pl.col("first").str.len_bytes() >= SHORTEST_EAST_ASIAN)
    firsts = forms.filter(full, long_enough).unique("form")
    heads = western.filter(pl.col("head").str.len_bytes() >= SHORTEST_FAMILY).unique("form")
    readings = [
        _respelled(firsts, "given"),
        _respelled(heads, "head"),
        western.filter(full).select("form", "head", "given"),  # middle names may conflict
        western.drop_nulls("tail").select("form", "given", head="tail"),
    ]
    found = pl.concat(readings, how="diagonal").join(known, on=["head", "given"])
    # H. Martyn Evans is also Martyn Evans. Only the first letters of a second name are kept.
    begun = firsts.select("head", second=pl.col("first").str.head(4), other="form")
    by_second = western.filter(~full).join(begun, on=["head", "second"])
    return pl.concat(pairs.select("form", "other") for pairs in (found, by_second)).unique()


def _respelled(forms: pl.DataFrame, part: str) -> pl.DataFrame:
    """The forms in which `part` is a word that no other has, with each word near it instead."""
    rare = forms.filter(pl.col(part).is_unique())
    near = rare.join(near_words(rare[part], forms[part].unique()), left_on=part, right_on="word")
    return near.with_columns(pl.col("other").alias(part)).select("form", "head", "given")


def _in_one_circle(bylines: Bylines, group: Rows, a: Rows, b: Rows) -> NDArray[np.bool_]:
    rows = np.flatnonzero(np.isin(group, [a, b], kind="table"))

    def shared(kind: str) -> NDArray[np.float32]:
        clue = bylines.clues[kind]
        held = clue.items[clue.of_byline[rows]].tocoo()
        kept = held.col != (-1 if clue.own is None else clue.own[rows[held.row]])
        places = group[rows[held.row[kept]]], held.col[kept]
        theirs = sparse.csr_array((np.ones(kept.sum(), bool), places), (len(group), held.shape[1]))
        weight: NDArray[np.float32] = theirs[a].multiply(theirs[b]) @ clue.weight
        return weight

    coauthors = shared("coauthor_names") + shared("coauthor_initials")
    return (coauthors >= LEAST_SHARED) & ~shared("paper").astype(bool)
