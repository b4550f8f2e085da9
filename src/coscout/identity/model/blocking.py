"""The corpus's names: which are compared with which, which conflict, and how ambiguous each is."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.identity.grouping import first_rows
from coscout.names.analysis import analyse_names, written_names
from coscout.names.normalise import (
    COMMON_FAMILIES,
    PARTICLES,
    Family,
    Given,
    compact,
    read_family,
)
from coscout.names.typos import differ_in_gender, is_sure_typo, near_words

# Two bylines conflict when both state one of these, and state it differently.
MARKS = ("first", "second", "second_initial", "third_initial", "tail", "suffix", "characters")
AMBIGUITY = ("common", "crowd", "relatives", "initials", "namesakes")
# The least that is assumed of a name that is known to be common (1) or East Asian (2), since a
# small corpus shows none of its other bearers.
ASSUMED = {"crowd": (2, 10), "relatives": (12, 80), "initials": (8, 15), "namesakes": (0.02, 0.2)}
MANY_NAMES = 1000
FEW_KIN = 4
# How much likelier a name must be the other way round for it to count as swapped.
SWAP_ODDS = 8


@dataclass(frozen=True)
class Names:
    """`table` has a row for each distinct written name, and `of_byline` each byline's row there.

    Only names of one `block` (family name and first initial) are compared. `MARKS` are numbers,
    0 for unknown.
    """

    table: pl.DataFrame
    of_byline: Int64s

    def column(self, name: str) -> Int64s:
        """A numbered column of `table`, by byline."""
        values: Int64s = self.table[name].to_numpy()[self.of_byline]
        return values


def read_names(authorships: pl.DataFrame, analysed: pl.DataFrame | None = None) -> Names:
    """Reconcile the corpus's names. `analysed` is their `analyse_names`, if that is at hand."""
    written = written_names(authorships)
    first = first_rows(written)
    distinct = first == np.arange(len(first))
    analysed = analyse_names(written) if analysed is None else analysed
    table = written.filter(distinct).join(analysed, on=written.columns, maintain_order="left")
    table = table.with_columns(suffix="generation")
    for reconcile in (_unswap, _join_particles, _place_double_names, _expand_given, _mend_typos):
        table = reconcile(table)
    return Names(_numbered(_with_ambiguity(table)), (np.cumsum(distinct) - 1)[first])


def _unswap(names: pl.DataFrame) -> pl.DataFrame:
    """Turn "Xiaoming, Zhang" round, if the corpus also has that name the likelier way round."""
    plain = names.select(one="compact_family", other="compact_given").with_row_index("row")
    full = plain.filter(pl.col("other").str.len_bytes() > 1)
    one, other = pl.col("one"), pl.col("other")
    turnable = full.filter(one.is_in(other.implode()), other.is_in(one.implode()))
    turnable = turnable.unique(["one", "other"], keep="first")
    both = turnable.join(turnable, left_on=["one", "other"], right_on=["other", "one"])
    as_family, as_given = (
        dict(full.filter(side.is_in(both["one"].implode())).group_by(side).len().iter_rows())
        for side in (one, other)
    )

    def likelihood(family: str, given: str) -> int:
        return int(as_family[family] * as_given[given] * SWAP_ODDS ** _plausible(family))

    def is_swapped(family: str, given: str) -> bool:
        straight, turned = likelihood(family, given), likelihood(given, family)
        # Where both words are rare and nothing tells the orders apart, either order will do.
        return turned >= SWAP_ODDS * straight or (turned == straight == 1 and family > given)

    swapped = [is_swapped(*name) for name in both.select("one", "other").iter_rows()]
    moves = plain.join(
        both.filter(pl.Series(swapped, dtype=pl.Boolean)).drop("row"), on=["one", "other"]
    )
    source = np.arange(len(names))
    source[moves["row"].to_numpy()] = moves["row_right"].to_numpy()
    return names.with_columns(names.select(*Family._fields, *Given._fields)[source])


def _plausible(word: str) -> int:
    family = read_family(word)
    return int(family.east_asian or family.head in COMMON_FAMILIES)


def _join_particles(names: pl.DataFrame) -> pl.DataFrame:
    """Read "Vandenberg" or "Garcialopez" like the same name with its spaces."""
    spaced = (
        names.filter(pl.col("folded").str.contains(" ", literal=True))
        .select(compact(pl.col("folded")), "initial", "head", "tail")
        .sort(pl.all())
        .unique(["folded", "initial"], keep="first")
    )
    found = names.join(spaced, on=["folded", "initial"], how="left", maintain_order="left")
    known = found["head_right"].is_not_null() & ~names["east_asian"]
    return names.with_columns(
        found[f"{c}_right"].zip_with(known, names[c]).alias(c) for c in ("head", "tail")
    )


def _place_double_names(names: pl.DataFrame) -> pl.DataFrame:
    """File a double name under its last part if only that occurs alone with its first name."""
    single = names.filter(pl.col("tail").is_null()).select(part="head", first="first")
    double = names.drop_nulls(["tail", "first"])
    by_tail = (
        double.join(single, left_on=["tail", "first"], right_on=single.columns, how="semi")
        .join(single, left_on=["head", "first"], right_on=single.columns, how="anti")
        .select("head", "tail", "initial", turn=True)
        .unique()
    )
    names = names.join(by_tail, on=["head", "tail", "initial"], how="left", maintain_order="left")
    return names.with_columns(
        head=pl.when("turn").then("tail").otherwise("head"),
        tail=pl.when("turn").then("head").otherwise("tail"),
    ).drop("turn")


def _expand_given(names: pl.DataFrame) -> pl.DataFrame:
    """Read Annemarie as Anne-Marie, where the family has just one such name."""
    known = names.drop_nulls("first").select(
        "head", "first", "initial", "joined", "second", "second_initial"
    )
    longer = known.drop_nulls("joined").rename({"joined": "short"}).unique()
    longer = longer.filter(pl.len().over("head", "short") == 1)
    found = names.join(
        longer,
        left_on=["head", "first"],
        right_on=["head", "short"],
        how="left",
        maintain_order="left",
        suffix="_long",
    )
    columns = ("first", "initial", "second", "second_initial")
    return found.with_columns(pl.coalesce(f"{c}_long", c).alias(c) for c in columns).select(
        names.columns
    )


def _mend_typos(names: pl.DataFrame) -> pl.DataFrame:
    """Read Valdimir as Vladimir: a first name that only one family has, near another of its own.

    Hiroshi and Hitoshi are two names, though. So any but a sure typo counts only in a small family,
    and in a corpus with enough first names for an unknown one to be suspect.
    """
    first, families = pl.col("first"), pl.col("families")
    firsts = (
        names.filter(~pl.col("east_asian"), first.is_not_null())
        .select("head", "initial", "first")
        .unique()
        .with_columns(families=pl.len().over("first"), kin=pl.len().over("head"))
    )
    spellings = firsts["first"].unique()
    rare = firsts.filter(families == 1, pl.col("kin") > 1)
    pairs = (
        rare.join(near_words(rare["first"], spellings), left_on="first", right_on="word")
        .join(firsts, left_on=["head", "initial", "other"], right_on=["head", "initial", "first"])
        .filter((pl.col("families_right") > 1) | (first < pl.col("other")))
    )

    def is_typo(head: str, kin: int, one: str, other: str) -> bool:
        telling = len(spellings) >= MANY_NAMES and kin <= FEW_KIN and head not in COMMON_FAMILIES
        return is_sure_typo(one, other) or (telling and not differ_in_gender(one, other))

    typos = [is_typo(*pair) for pair in pairs.select("head", "kin", "first", "other").iter_rows()]
    mended = pairs.filter(pl.Series(typos, dtype=pl.Boolean)).group_by("head", "first")
    found = names.join(
        mended.agg(pl.col("other").max()), on=["head", "first"], how="left", maintain_order="left"
    )
    return found.with_columns(first=pl.coalesce("other", "first")).drop("other")


def _with_ambiguity(names: pl.DataFrame) -> pl.DataFrame:
    """Add how many namesakes to expect, judging by the corpus's other names.

    A family with n other first names, and a first name that a share s of all names have, give
    n * s. The same for an initial uses only the family's other initials, so that it means the
    same in exports with and without full names.
    """
    forms = names.select("head", "initial", "first", "second_initial", "east_asian").unique()
    full = pl.col("first").is_not_null()
    block, family = ("head", "initial"), "head"
    bearers = forms.group_by(block).agg(
        firsts=pl.col("first").drop_nulls().n_unique(),
        seconds=pl.col("second_initial").drop_nulls().n_unique(),
    )
    bearers = bearers.with_columns(crowd=pl.max_horizontal("firsts", "seconds", 1)).with_columns(
        relatives=pl.col("crowd").sum().over(family) - pl.col("crowd"),
        initials=pl.len().over(family),
    )
    shares = forms.filter(full).select("head", "first", "east_asian").unique()
    shares = (
        shares.group_by("first", "east_asian")
        .len("with_first")
        .with_columns(
            first_share=(pl.col("with_first") - 0.5)
            / (pl.col("with_first").sum().over("east_asian") + 300)
        )
    )
    names = names.join(bearers, on=block, maintain_order="left")
    names = names.join(shares, on=["first", "east_asian"], how="left", maintain_order="left")
    common = pl.when("east_asian").then(2).otherwise(pl.col("head").is_in(COMMON_FAMILIES))
    kin = pl.col("relatives") + pl.col("crowd") - 0.5
    single = pl.col("tail").is_null()  # a double name is rare, however common its parts
    names = names.with_columns(
        common=common * single,
        namesakes=pl.when(single).then(kin).otherwise(0.5) * pl.col("first_share").fill_null(0.06),
        relatives=pl.col("relatives") * single,
        initials=pl.when(single).then("initials").otherwise(1),
        crowd=pl.when(single).then("crowd").otherwise(1),
    )
    return names.with_columns(
        pl.max_horizontal(trait, pl.lit(pl.Series([0, *least], dtype=pl.Float64)).gather("common"))
        for trait, least in ASSUMED.items()
    )


def _numbered(names: pl.DataFrame) -> pl.DataFrame:
    def number(*columns: str) -> pl.Series:
        return pl.Series(first_rows(names.select(columns)))

    word = pl.element()
    words = pl.concat_str("folded", "words", separator=" ").str.split(" ")
    words = words.list.filter((word.str.len_bytes() > 1) & ~word.is_in(PARTICLES))
    return names.select(
        *((pl.col(mark).hash() // 2).cast(pl.Int64) * pl.col(mark).is_not_null() for mark in MARKS),
        pl.col(AMBIGUITY).cast(pl.Float32),
        "east_asian",
        block=number("head", "initial"),
        person_name=number("head", "initial", "first"),
        spelling=number("compact_family", "compact_given"),
        family_spelling=number("compact_family"),
        parts=pl.struct("head", "tail", "first", "second", "joined"),
        bag=pl.when(words.list.len() > 1).then(words.list.sort().list.join(" ")),  # in any order
        called=pl.col("words").str.extract(r"^(\w{3,})"),
        middle=pl.col("words").str.extract(r"^\w+ (\w{3,})"),
        letters=pl.concat_str("initial", "second_initial", "third_initial", ignore_nulls=True),
    )
