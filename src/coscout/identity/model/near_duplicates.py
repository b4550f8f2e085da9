"""People whom names or ORCIDs keep apart, though they are probably one: Eitan Amir and Ethan Amir.

They are never joined. They go to review, and are kept out of each other's suggestions.
"""

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.identity.grouping import DOUBTS, first_rows, has_several
from coscout.identity.model.batch import Bylines
from coscout.identity.model.blocking import Names
from coscout.identity.model.circles import in_common
from coscout.names.typos import near_words

# Of more people with one name, those with most papers are looked at.
MOST_BEARERS = 8
# The weight of co-authors in common, for a distinctive name and for a common one or bare initials.
# A co-author weighs 1 to 2 if their own name is distinctive, and else a fraction of that.
LEAST_SHARED = (0.5, 2.5)
LEAST_SHARE = 0.1  # of the smaller circle, since two large ones share some names by chance
SHORTEST_FAMILY = 5
SHORTEST_EAST_ASIAN = 7  # Yan and Yang are two names


def near_duplicates(names: Names, bylines: Bylines, group: Int64s) -> pl.DataFrame:
    """Doubts about people with nearly the same name, co-authors in common and no joint paper."""
    forms = names.table.select(pl.col("parts").struct.unnest(), "letters", "east_asian")
    forms = forms.with_columns(given=pl.coalesce("first", "letters"))
    form = first_rows(forms.select("head", "given"))
    similar = _similar(forms.with_columns(form=form))
    form = form[names.of_byline]
    # One name may be kept apart too, by its middle names or by two ORCIDs.
    divided = np.unique(form[has_several(form, group)])
    similar = pl.concat([similar, pl.DataFrame({"form": divided, "other": divided})])
    rows = np.flatnonzero(np.isin(form, similar.to_numpy(), kind="table"))
    bearers = pl.DataFrame({"form": form[rows], "a": group[rows]})
    bearers = bearers.group_by("form", "a").len().sort("len", "a", descending=[True, False])
    bearers = bearers.group_by("form").head(MOST_BEARERS)
    pairs = similar.join(bearers, on="form").join(bearers.select(other="form", b="a"), on="other")
    pairs = pairs.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b"))
    pairs = pairs.filter(pl.col("a") != pl.col("b")).unique().sort("a", "b")
    pairs = pairs[_in_one_circle(bylines, group, pairs["a"].to_numpy(), pairs["b"].to_numpy())]
    return pairs.with_columns(probability=None, reason=pl.lit("alike in name")).cast(DOUBTS)


def _similar(forms: pl.DataFrame) -> pl.DataFrame:
    """Each `form` with the `other` ones that it may stand for."""
    known = forms.select("head", "given", other="form").unique("other")
    western, full = forms.filter(~pl.col("east_asian")), pl.col("first").is_not_null()
    long_enough = ~pl.col("east_asian") | (pl.col("first").str.len_bytes() >= SHORTEST_EAST_ASIAN)
    firsts = forms.filter(full, long_enough).unique("form")
    heads = western.filter(pl.col("head").str.len_bytes() >= SHORTEST_FAMILY).unique("form")
    readings = pl.concat([_respelled(firsts, "given"), _respelled(heads, "head")])
    return readings.join(known, on=["head", "given"]).select("form", "other").unique()


def _respelled(forms: pl.DataFrame, part: str) -> pl.DataFrame:
    """The forms in which `part` is a word that no other has, with each word near it instead."""
    rare = forms.filter(pl.col(part).is_unique())
    near = rare.join(near_words(rare[part], forms[part].unique()), left_on=part, right_on="word")
    return near.with_columns(pl.col("other").alias(part)).select("form", "head", "given")


def _in_one_circle(bylines: Bylines, group: Int64s, a: Int64s, b: Int64s) -> Int64s:
    """The pairs that have enough co-authors in common, and no paper."""
    distinctive = np.zeros(len(group), bool)
    distinctive[group[(bylines.traits["common"] < 2) & (bylines.marks[:, 0] > 0)]] = True
    shared, fewer = in_common(bylines.features["coauthor_initials"], group, a, b)
    likely = np.flatnonzero(shared > LEAST_SHARE * fewer)
    a, b = a[likely], b[likely]
    shared = shared[likely] + in_common(bylines.features["coauthor_names"], group, a, b)[0]
    enough = shared >= np.where(distinctive[a] | distinctive[b], *LEAST_SHARED)
    kept: Int64s = likely[enough & (in_common(bylines.features["paper"], group, a, b)[0] == 0)]
    return kept
