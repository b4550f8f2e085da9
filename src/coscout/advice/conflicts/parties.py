"""The lists of a conflict check: who each entry is, and every byline that could be theirs."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from coscout.arrays import Mask
from coscout.corpus import Corpus, match_roster
from coscout.corpus.candidates import describe
from coscout.corpus.matching import AMBIGUOUS, FOUND, UNCERTAIN
from coscout.names.compare import Fit

SELVES = pl.Schema(
    {"entry": pl.UInt32(), "other": pl.UInt32(), "share": pl.Float64()}
    | dict.fromkeys(("sure", "own"), pl.Boolean())
)
BYLINES = pl.Schema({"entry": pl.UInt32(), "row": pl.UInt32(), "sure": pl.Boolean()})
STATED = pl.Schema({"entry": pl.UInt32(), "organisation": pl.String()})
# The columns of a panel that no result shows.
INNER = ("entry", "person", "candidates", "shares", "sought", "typed", "unplaced")
# The papers of a less likely bearer of an open name leave a pair unchecked, not in conflict.
LIKELY = 0.05


@dataclass(frozen=True)
class Party:
    """One side of a check. An `entry` is a line of its list."""

    selves: pl.DataFrame
    """Each `other` whom an entry may be, with their `share` of its likelihood.

    A probable duplicate is not its `own` person.
    """
    bylines: pl.DataFrame = field(default_factory=BYLINES.to_frame)
    """Authorships under an entry's name that were given to someone else."""
    stated: pl.DataFrame = field(default_factory=STATED.to_frame)
    """Where the list itself says that people work."""

    @classmethod
    def of_people(cls, corpus: Corpus, people: ArrayLike) -> "Party":
        """Each person as the entry of their own number, with their probable duplicates."""
        own = pl.DataFrame({"entry": np.asarray(people, np.uint32)})
        return cls(_with_duplicates(corpus, own.with_columns(other="entry", share=1.0, sure=True)))


def match_panel(corpus: Corpus, listed: pl.DataFrame, role: str) -> pl.DataFrame:
    """The columns of `Conflicts.people`, and `INNER`.

    An ambiguous name is checked, against all whom it may mean. A name from a column that was not
    read is not.
    """
    read, found = pl.col("unread").is_null(), pl.col("person").is_not_null()
    matched = match_roster(corpus, listed).with_columns(pl.when(read).then("person"))
    placed = corpus.affiliations.filter(pl.col("organisation").is_not_null())["person"]
    known = corpus.people.select("author_id", "name", "organisation")[matched["person"]]
    unread = pl.format('stands in {}, which was not read: head it "{}"', "unread", pl.lit(role))
    unplaced = found & pl.col("organisation").is_null()
    unplaced &= ~pl.col("person").is_in(placed.drop_nulls().implode())
    chosen_among = (pl.col("candidates").list.len() > 1) & (
        pl.col("shares").list.first() < 1 - LIKELY
    )
    note = pl.concat_str(
        pl.when(~found).then("evidence"),
        pl.when(~found).then("perhaps " + _names(corpus, matched["candidates"].list.head(3))),
        pl.when(found, pl.col("loosely") | chosen_among).then(
            "taken to be " + _names(corpus, matched["candidates"].list.head(1))
        ),
        pl.when(unplaced).then(pl.lit("no address known, so only joint papers were checked")),
        separator="; ",
        ignore_nulls=True,
    )
    return matched.with_row_index("entry").select(
        pl.lit(role).alias("role"),
        "line",
        (pl.col("entry") + 1).alias("number"),
        "written",
        (read & pl.col("status").is_in([FOUND, AMBIGUOUS])).alias("checked"),
        *known,
        pl.col("organisation").alias("listed_at"),
        pl.coalesce(unread, note.replace("", None)).alias("note"),
        *INNER[:4],
        sought=read & pl.col("status").is_in([FOUND, AMBIGUOUS, UNCERTAIN]),
        typed="name",
        unplaced=unplaced,
    )


def party_of(corpus: Corpus, panel: pl.DataFrame, final: Mask | None) -> Party:
    """The entries of a panel. A person whose id is `final`, the user's own, has no namesakes."""
    found = panel.select("entry", other="person", share=1.0, sure=True).drop_nulls()
    possible = (
        panel.filter(pl.col("person").is_null())
        .select("entry", other="candidates", share="shares")
        .explode("other", "share", empty_as_null=False)
        .with_columns(sure=pl.col("share") >= LIKELY * pl.max("share").over("entry"))
    )
    selves = _with_duplicates(corpus, pl.concat([found, possible]))
    named = (
        panel
        if final is None
        else panel.filter(~pl.Series(final)[panel["person"]].fill_null(False))
    )
    stated = panel.select("entry", organisation="listed_at").drop_nulls()
    return Party(selves, _bylines_elsewhere(corpus, named, selves), stated)


def _with_duplicates(corpus: Corpus, selves: pl.DataFrame) -> pl.DataFrame:
    doubts = pl.concat(
        [corpus.doubts.select(other="a", b="b"), corpus.doubts.select(other="b", b="a")]
    )
    twins = selves.join(doubts, on="other").with_columns(other="b").drop("b")
    every = pl.concat([selves.with_columns(own=True), twins.with_columns(own=False)]).cast(SELVES)
    return every.group_by("entry", "other").agg(pl.max("share"), pl.col("sure", "own").any())


def _bylines_elsewhere(corpus: Corpus, panel: pl.DataFrame, selves: pl.DataFrame) -> pl.DataFrame:
    """Bylines that fit an entry's name, as listed or as its person has ever spelled it out.

    One is `sure` if it spells the name out, and its person has a co-author in common with ours.
    """
    own = corpus.authorships.join(panel.select("entry", "person"), on="person")
    spelled = own.filter(pl.col("given").str.contains(r"^\w\p{Ll}")).select("entry", "name")
    names = pl.concat([spelled, panel.select("entry", "name"), panel.select("entry", name="typed")])
    entries, rows, sure = list[int](), list[int](), list[bool]()
    for (name,), bearers in names.drop_nulls().unique().group_by("name"):
        fits = corpus.matcher.bylines(name)
        for entry in bearers["entry"]:
            entries += [entry] * len(fits)
            rows += fits
            sure += [fit < Fit.INITIALS for fit in fits.values()]
    found = pl.DataFrame([entries, rows, sure], BYLINES, orient="col")
    found = found.group_by("entry", "row").agg(pl.col("sure").any())
    found = found.with_columns(other=corpus.authorships["person"].gather(found["row"]))
    found = found.join(selves, on=["entry", "other"], how="anti")
    found = found.join(panel.select("entry", "person"), on="entry")
    pairs = found.filter("sure").select("person", "other").drop_nulls().unique()
    close = pairs.with_columns(close=_share_a_coauthor(corpus, pairs))
    found = found.join(close, on=["person", "other"], how="left")
    return found.select("entry", "row", pl.col("sure") & pl.col("close").fill_null(False))


def _share_a_coauthor(corpus: Corpus, pairs: pl.DataFrame) -> pl.Series:
    """Two who stand on one paper are two people, whatever they share."""
    people, at = np.unique(pairs.to_numpy(), return_inverse=True)
    circles, at = corpus.papers_of[people] @ corpus.bylines, at.reshape(-1, 2)
    close = np.zeros(len(pairs), np.bool_)
    for start in range(0, len(at), 5000):  # a whole circle is copied for each pair
        one, other = at[start : start + 5000].T
        shared = circles[one].multiply(circles[other]).sum(axis=1) > 0
        close[start : start + 5000] = shared & (circles[one, people[other]] == 0)
    return pl.Series(close)


def _names(corpus: Corpus, people: pl.Series) -> pl.Series:
    """Each list of people as text, or null for an empty one."""
    everyone = people.explode(empty_as_null=False).unique()
    texts = dict(zip(everyone, describe(corpus.people[everyone]), strict=True))
    return pl.Series(
        [(" or ".join(texts[one] for one in some) or None) for some in people.to_list()],
        dtype=pl.String,
    )
