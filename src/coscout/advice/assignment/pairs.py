"""Pairs of a proposal and a reviewer: their score, and what stands in their way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.assignment.affinity import KNOWN, Affinity, Meanings
from coscout.advice.conflicts.check import CONFLICT, MOST_PAIRS, UNCHECKED, check_conflicts
from coscout.arrays import Int64s, Mask
from coscout.blocks import split
from coscout.corpus import Corpus
from coscout.errors import CoscoutError
from coscout.names.parse import less_signature, parse_name
from coscout.records.rosters import ROSTER
from coscout.spelling import fold

BARRED = "barred"
PROPOSALS_AT_ONCE = 100  # whose candidates from the corpus are checked together
WIDER = 1, 5, 25  # times as many candidates, while conflicts take most of them
_FOUND = pl.Schema({"row": pl.UInt32(), "person": pl.UInt32(), "conflict": pl.String()})


@dataclass
class PairScorer:
    """Its tables have row (of the proposal), person, score, and conflict, which is null if none."""

    corpus: Corpus
    affinity: Affinity
    applicants: pl.DataFrame  # a roster whose `line` is the row of the proposal
    barred: pl.DataFrame  # row, person
    cleared: Sequence[str]
    years: int
    final: Mask

    def __post_init__(self) -> None:
        self.unchecked: dict[int, set[str]] = {}  # by row, the applicants whom nobody can review
        self.caveats: tuple[str, ...] = ()
        listed = set(map(_name_key, self.applicants["written"]))
        if strangers := [name for name in self.cleared if _name_key(name) not in listed]:
            raise CoscoutError(f"No applicant is written as {strangers[0]!r}, so none is cleared.")

    def of_panel(
        self, rows: Int64s, panel: pl.DataFrame, meanings: Meanings | None
    ) -> pl.DataFrame:
        """Each proposal with each reviewer of a roster that has their `person`."""
        if (pairs := max(len(rows), len(self.applicants)) * len(panel)) > MOST_PAIRS:
            raise CoscoutError(
                f"This round has {pairs:,} pairs to check, and the limit is {MOST_PAIRS:,}. "
                "Assign one panel at a time."
            )
        scores = self.affinity.scores(rows, panel["person"].to_numpy(), meanings)
        return self._checked(self._table(rows, panel["person"].to_numpy(), scores), panel)

    def of_corpus(self, rows: Int64s, allowed: Mask, top: int) -> pl.DataFrame:
        """Each proposal with its `top` allowed people who are free, and those who score higher."""
        tables = []
        with progress.task("Looking for reviewers in the corpus", len(rows)) as advance:
            for some in split(rows, PROPOSALS_AT_ONCE):
                table = self._candidates(some, allowed, top, WIDER)
                table = table.sort("row", "score", "person", descending=[False, True, False])
                free = pl.col("conflict").is_null()
                before = (free.cum_sum() - free).over("row")
                tables.append(
                    table.filter(before < top, free | (pl.int_range(pl.len()).over("row") < top))
                )
                advance(len(some))
        return pl.concat(tables)

    def _candidates(
        self, rows: Int64s, allowed: Mask, top: int, wider: Sequence[int]
    ) -> pl.DataFrame:
        """Checked pairs. Those nearest a proposal are often all its applicants' own circle."""
        people = self.affinity.candidates(rows, allowed, 2 * top * wider[0])
        table = self._table(rows, people, self.affinity.scores(rows, people))
        table = self._checked(table, pl.DataFrame({"person": people}))
        row, free = pl.col("row"), pl.col("conflict").is_null()
        knowing = table.filter(pl.col("score") >= KNOWN, ~row.is_in(list(self.unchecked)))
        counts = knowing.group_by("row").agg(free=free.sum(), taken=(~free).sum())
        crowded = counts.filter(pl.col("free") < top, pl.col("taken") >= top)["row"].sort()
        if crowded.is_empty() or len(wider) == 1:
            return table
        blocks = split(crowded.cast(pl.Int64).to_numpy(), PROPOSALS_AT_ONCE // wider[1])
        more = (self._candidates(some, allowed, top, wider[1:]) for some in blocks)
        return pl.concat([table, *more]).unique(["row", "person"], maintain_order=True)

    def _table(self, rows: Int64s, people: Int64s, scores: np.ndarray) -> pl.DataFrame:
        return pl.DataFrame(
            [
                pl.Series("row", np.repeat(rows, len(people)), pl.UInt32),
                pl.Series("person", np.tile(people, len(rows)), pl.UInt32),
                pl.Series("score", scores.ravel().round(4)),
            ]
        )

    def _checked(self, pairs: pl.DataFrame, panel: pl.DataFrame) -> pl.DataFrame:
        ids = self.corpus.ids["author_id"]
        applicants = self.applicants.filter(pl.col("line").is_in(pairs["row"].unique().implode()))
        # Findings come back by line, so each is the reviewer's however the check matches them.
        panel = panel.with_columns(line="person", id=ids.gather(panel["person"]), orcid=None)
        reviewers = pl.concat([ROSTER.to_frame(), panel], how="diagonal_relaxed")
        reviewers = reviewers.with_columns(pl.col("written").fill_null(pl.col("id")))
        found = self._conflicts(applicants, reviewers.select(ROSTER.names()).cast(ROSTER))
        barred = self.barred.with_columns(barred=pl.lit(BARRED))
        return (
            pairs.join(found, on=["row", "person"], how="left", maintain_order="left")
            .join(barred, on=["row", "person"], how="left", maintain_order="left")
            .select("row", "person", "score", conflict=pl.coalesce("conflict", "barred"))
        )

    def _conflicts(self, applicants: pl.DataFrame, reviewers: pl.DataFrame) -> pl.DataFrame:
        """The gravest finding for each proposal and reviewer, in words."""
        if applicants.is_empty() or reviewers.is_empty():
            return _FOUND.to_frame()
        with progress.listening(progress.Silent()):  # its caveats are told once, with the result
            check = check_conflicts(self.corpus, applicants, reviewers, self.years, self.final)
        self.caveats = self.caveats or check.caveats
        cleared = set(map(_name_key, self.cleared))
        unknown = check.people.filter(~pl.col("checked"), role="applicant")
        for row, written in unknown.select("line", "written").iter_rows():
            if _name_key(written) not in cleared:
                self.unchecked.setdefault(row, set()).add(written)
        vouched = [written for written in unknown["written"] if _name_key(written) in cleared]
        result, who = pl.col("result"), pl.col("applicant_written")
        found = check.pairs.filter(
            (result == CONFLICT) | ((result == UNCHECKED) & ~who.is_in(vouched))
        )
        told = (
            pl.when(result == UNCHECKED)
            .then(f"{UNCHECKED} against " + who)
            .when("same_person")
            .then(pl.lit("an applicant"))
            .when(pl.col("joint_papers") > 0)
            .then("coauthor of " + who)
            .otherwise("same organisation as " + who)
        )
        gravest = found.sort(
            result,
            "same_person",
            "joint_papers",
            descending=[False, True, True],
            maintain_order=True,
        )
        named = gravest.select(row="applicant_line", person="reviewer_line", conflict=told)
        hosted = self._at_hosts(unknown.filter(pl.col("written").is_in(vouched)), check.people)
        named = pl.concat([named, hosted])
        return named.unique(["row", "person"], keep="first")

    def _at_hosts(self, cleared: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
        """Clearing an applicant does not free the organisation that their proposal states."""
        hosts = cleared.select("written", row="line", at="listed_at").drop_nulls()
        if hosts.is_empty():
            return _FOUND.to_frame()
        places = people.filter(role="reviewer").select(
            person="line", other_at=pl.concat_list("organisation", "listed_at")
        )
        places = places.explode("other_at").drop_nulls()
        typed = [*hosts["at"], *places["other_at"]]
        related = self.corpus.organisations.related(hosts["at"], places["other_at"], typed)
        found = hosts.join(related, on="at").join(places, on="other_at").sort("written")
        return found.select("row", "person", conflict="same organisation as " + pl.col("written"))


def _name_key(written: str) -> str:
    """The same for "Dr. Ada Quill", "Ada Quill, PhD" and "QUILL, Ada"."""
    name = parse_name(less_signature(written), given_first=True)
    return fold(f"{name.given or ''} {name.family} {name.suffix or ''}")
