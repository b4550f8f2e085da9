"""Joining a person's fragments: groups that a name block, or one faulty name, kept from them.

The pair model sees only names of one block that do not conflict. This compares whole people across
blocks and conflicts, and asks for more evidence the less the names agree and the commoner they are.
"""

from enum import IntEnum

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.identity.grouping import DOUBTS
from coscout.identity.model.batch import Bylines
from coscout.identity.model.blocking import MARKS, Names
from coscout.identity.model.circles import in_common
from coscout.identity.model.identifiers import Seeds
from coscout.identity.model.union_find import link
from coscout.names.nicknames import form_pairs
from coscout.names.typos import differ_in_gender, near_words

PROLIFIC = 8  # papers: only so well known a person can overrule a conflict of names
ROUNDS = 2  # a person who has grown may draw further fragments
MOST_BEARERS = 8  # of a name, those with most papers are the ones that a fragment may join
RARE = 3  # a first name that no more families have may be a slip
# The weight of the co-authors that two have in common, and its share of the smaller circle.
NEAR, CLOSE, WIDE = (0.5, 0.1), (1.5, 0.3), (5.0, 0.12)
FEW_KIN = 4  # in a family with no more names, a nickname needs only the same country
SAME_ADDRESS = 0.15  # the share of address words in common


class Kinship(IntEnum):
    """How two names are related."""

    SAME = 0  # the same first name
    FORM = 1  # a nickname, or the same words in another order
    PART = 2  # the middle name alone, or half of a double name
    SLIP = 3  # a letter of the first name differs
    INITIAL = 4  # the fragment has only initials
    START = 5  # the first names begin alike, as Kathy and Katholiki do


def join_fragments(
    names: Names, bylines: Bylines, seeds: Seeds, group: Int64s
) -> tuple[Int64s, pl.DataFrame]:
    """The groups once each fragment has joined its likeliest person, and doubts about the rest."""
    # A suffix or Chinese characters that differ are no slip.
    final = bylines.marks[:, [MARKS.index("suffix"), MARKS.index("characters")]]
    marks, pairs = np.column_stack([seeds.marks, final]), related(names, group)
    doubted = []
    for _ in range(ROUNDS):
        weighed = _weighed(bylines, group, pairs)
        joining = weighed.filter(_enough()).sort("shared", "size_a", "a", descending=True)
        joining = joining.unique("b", keep="first", maintain_order=True)
        a, b = (joining[end].to_numpy() for end in "ab")
        group, joined = link(group, a, b, marks, bylines.paper + 1)
        grown = pl.Series(group[a[joined]]).implode()
        pairs = _regrouped(pairs, group).filter(pl.any_horizontal(pl.col("a", "b").is_in(grown)))
        doubted.append(weighed.filter(_suggestive()))
    doubts = _regrouped(pl.concat(doubted), group).select(
        a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b")
    )
    return group, doubts.with_columns(probability=None, reason=pl.lit("alike in name")).cast(DOUBTS)


def _regrouped(pairs: pl.DataFrame, group: Int64s) -> pl.DataFrame:
    """Each pair of the groups that these now belong to, once, with the larger as `a`."""
    size = np.bincount(group)
    a, b = (group[pairs[end].to_numpy()] for end in "ab")
    turned = (size[a] < size[b]) | ((size[a] == size[b]) & (a < b))
    a, b = np.where(turned, b, a), np.where(turned, a, b)
    found = pairs.select("kinship").with_columns(a=a, b=b, size_a=size[a], size=size[b])
    found = found.filter(a != b).group_by("a", "b", "size_a", "size").agg(pl.min("kinship"))
    return found.sort("a", "b")


def _enough() -> pl.Expr:
    """`common` is 0 for a distinctive family name, 1 for a common and 2 for an East Asian one."""
    kinship, common, conflict = pl.col("kinship"), pl.col("common"), pl.col("conflict")
    placed, prolific = pl.col("organisation") > 0, pl.col("size_a") >= PROLIFIC
    near, close, wide = map(_circle, (NEAR, CLOSE, WIDE))
    at_home = placed & (pl.col("address") >= SAME_ADDRESS * (1 + 2 * common))
    alone = (kinship == Kinship.FORM) & (pl.col("kin") <= FEW_KIN) & (pl.col("country") > 0)
    alone &= pl.col("size") <= 2  # more papers with nothing in common speak against it
    return (
        pl.when(kinship == Kinship.START)
        .then(prolific & ~conflict & close & wide & (common == 0))
        .when(common == 2)
        .then(
            prolific
            & close
            & ((wide & _dwarfed()) | (placed & ((kinship == Kinship.FORM) | conflict)))
        )
        .when(kinship >= Kinship.SLIP)
        .then(prolific & ~conflict & (close | (near & placed)) & ((common == 0) | _dwarfed()))
        .when(conflict)
        .then(prolific & (close | wide | (near & placed & ((common == 0) | _dwarfed()))))
        .otherwise(near | wide | at_home | alone)
    )


def _suggestive() -> pl.Expr:
    """Too little to join on, but too much to offer the two to each other."""
    same_address = (pl.col("organisation") > 0) & (pl.col("address") >= SAME_ADDRESS)
    at_home = same_address & (pl.col("size_a") >= PROLIFIC) & (pl.col("kinship") == Kinship.SAME)
    return (pl.col("common") < 2) & (at_home | (_circle(NEAR) & ~pl.col("conflict")))


def _circle(least: tuple[float, float]) -> pl.Expr:
    return (pl.col("shared") >= least[0]) & (pl.col("share") >= least[1])


def _dwarfed() -> pl.Expr:
    return pl.col("size_a") >= PROLIFIC * pl.col("size")


def related(names: Names, group: Int64s) -> pl.DataFrame:
    """Each group `b` with the larger ones `a` whose name it may stand for, and their `kinship`."""
    size = np.bincount(group)
    forms = names.table.select(
        pl.col("parts").struct.unnest(), "letters", "east_asian", "bag", "called", "middle"
    )
    borne = pl.DataFrame({"b": group, "name": names.of_byline}).unique()
    borne = borne.hstack(forms[borne["name"]]).with_columns(
        size=size[borne["b"].to_numpy()], initial=pl.col("letters").str.head(1)
    )
    western = borne.filter(~pl.col("east_asian"))
    firsts = western.drop_nulls("first")

    def meet(ours: pl.DataFrame, theirs: pl.DataFrame, *on: str) -> pl.DataFrame:
        """The pairs that agree `on` some columns, whichever of the two is the larger."""
        sides = [rows.select(*on, "b", "size").drop_nulls().unique() for rows in (ours, theirs)]
        found = []
        for large, small in [sides] if ours is theirs else [sides, sides[::-1]]:
            large = large.join(small, on=on, how="semi").sort("size", "b", descending=True)
            large = large.group_by(on).head(MOST_BEARERS).rename({"b": "a"})
            found.append(large.join(small, on=on).select("a", "b"))
        return pl.concat(found)

    def respelled(table: pl.DataFrame) -> pl.DataFrame:
        return firsts.join(table, on=table.columns[:-1]).with_columns(first="other")

    prolific = borne.filter(pl.col("size") >= PROLIFIC)
    of_prolific = borne.join(prolific, on=["head", "initial"], how="semi")
    bare = of_prolific.filter(pl.col("first").is_null().all().over("b"))
    begun = of_prolific.with_columns(start=pl.col("first").str.head(3))
    reordered = borne.filter(pl.struct("head", "initial").n_unique().over("bag") > 1)
    nicknames, slips = _other_first_names(firsts)
    by_kinship = {
        Kinship.SAME: [meet(of_prolific, of_prolific, "head", "first")],
        Kinship.FORM: [
            meet(reordered, reordered, "bag"),
            meet(respelled(nicknames), firsts, "head", "first"),
        ],
        Kinship.PART: [
            meet(western.with_columns(head="tail"), firsts, "head", "first"),
            meet(western.with_columns(called="middle"), firsts, "head", "called"),
        ],
        Kinship.SLIP: [meet(respelled(slips), firsts, "head", "first")],
        Kinship.INITIAL: [meet(bare, prolific, "head", "initial")],
        Kinship.START: [meet(begun, begun, "head", "start")],
    }
    found = pl.concat(
        pairs.with_columns(kinship=int(kinship))
        for kinship, some in by_kinship.items()
        for pairs in some
    )
    return _regrouped(found, group)


def _other_first_names(firsts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """(head, first, other) where a family has two forms of a first name, and where a slip."""
    known = firsts.select("head", "first").unique()
    words = known["first"].unique()
    forms = pl.DataFrame(
        form_pairs(words.to_list()), {"first": pl.String, "other": pl.String}, orient="row"
    )
    rare = known.filter(pl.len().over("first") <= RARE, pl.len().over("head") > 1)["first"].unique()
    near = near_words(rare, words).rename({"word": "first"})

    def within_families(pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = known.join(pairs, on="first")
        return pairs.join(known.rename({"first": "other"}), on=["head", "other"], how="semi")

    near = within_families(near)
    slips = [not differ_in_gender(*pair) for pair in near.select("first", "other").iter_rows()]
    return within_families(forms), near.filter(pl.Series(slips, dtype=pl.Boolean))


def _weighed(bylines: Bylines, group: Int64s, pairs: pl.DataFrame) -> pl.DataFrame:
    """Add what the two have in common, and how their names differ. Co-authors are two people."""

    def common(kind: str) -> tuple[pl.Series, pl.Series]:
        a, b = (pairs[end].to_numpy() for end in "ab")
        shared, fewer = in_common(bylines.features[kind], group, a, b)
        return pl.Series(shared), pl.Series(shared / np.maximum(fewer, 1e-9))

    pairs = pairs.filter(common("paper")[0] == 0)
    a, b = (pairs[end].to_numpy() for end in "ab")
    crowd, kin = np.full((2, len(group)), np.inf, np.float32)
    np.minimum.at(crowd, group, bylines.traits["common"])
    np.minimum.at(kin, group, bylines.traits["relatives"] + bylines.traits["crowd"])
    conflict = np.zeros(len(pairs), np.bool_)
    for mark in ("second", "second_initial", "third_initial", "tail"):
        held = np.zeros(len(group), np.int64)
        np.maximum.at(held, group, bylines.marks[:, MARKS.index(mark)])
        conflict |= (held[a] != held[b]) & (held[a] > 0) & (held[b] > 0)
    by_initials, by_names = common("coauthor_initials"), common("coauthor_names")
    return pairs.with_columns(
        shared=(by_initials[0] + by_names[0]) / 2,
        share=by_initials[1],
        organisation=common("organisation")[0],
        address=common("address")[1],
        common=np.minimum(crowd[a], crowd[b]),
        country=common("country")[0],
        kin=np.maximum(kin[a], kin[b]),
        conflict=conflict,
    )
