"""An assignment as an office reads it."""

from dataclasses import dataclass

import polars as pl

from coscout import progress
from coscout.advice.assignment.affinity import KNOWN
from coscout.advice.assignment.pairs import PairScorer
from coscout.advice.assignment.seats import Seating
from coscout.advice.conflicts.window import Window
from coscout.notebooks import Displayed


@dataclass(frozen=True)
class Assignment(Displayed):
    """Who reviews which proposal. A `score` of 1 is usual for an author's own next paper."""

    seats: pl.DataFrame
    """One row a filled seat: proposal, reviewer_id, score, who that is, evidence and a reserve."""
    proposals: pl.DataFrame
    """Each proposal's title, applicants, reviewers, mean score, open_seats and flag."""
    reviewers: pl.DataFrame
    """Each reviewer's load, limit and proposals, and a note on those who could not be used."""
    outsiders: pl.DataFrame
    """For each flagged proposal, people off the panel who know it and have no conflict."""
    scores: pl.DataFrame
    """Every pair: proposal, reviewer_id, reviewer, score, and conflict (null if there is none)."""
    max_load: int
    total: float
    """The sum of the seats' scores."""
    best_total: float
    """The highest total that any assignment has."""
    proven: bool
    """That the worst-served proposal can be served no better at that cost."""
    caveats: tuple[str, ...]
    """What the check for conflicts covered, and what it cannot have seen."""

    def sheets(self) -> dict[str, pl.DataFrame]:
        return {
            "seats": self.seats,
            "proposals": self.proposals,
            "reviewers": self.reviewers,
            "outsiders": self.outsiders,
            "conflicts": self.scores.drop_nulls("conflict"),
            "caveats": pl.DataFrame({"caveats": self.caveats}),
        }


def describe_assignment(
    scorer: PairScorer,
    proposals: pl.DataFrame,
    panel: pl.DataFrame | None,
    reviewers: pl.DataFrame,
    pairs: pl.DataFrame,
    seating: Seating,
    outsiders: pl.DataFrame,
    per_proposal: int,
) -> Assignment:
    people, ids = scorer.corpus.people, proposals["proposal"]
    places = people["organisation"].clone().scatter(reviewers["person"], reviewers["organisation"])

    def named(rows: pl.DataFrame, *more: str) -> pl.DataFrame:
        who = people.select("author_id", "name")[rows["person"]]
        columns = {"reviewer_id": who["author_id"], "reviewer": who["name"]}
        rows = rows.with_columns(ids.gather(rows["row"]), **columns)
        return rows.select("proposal", "reviewer_id", "score", "reviewer", *more)

    def explained(rows: pl.DataFrame) -> pl.DataFrame:
        evidence = scorer.affinity.evidence(rows["row"].to_list(), rows["person"].to_list())
        return named(rows).with_columns(
            places.gather(rows["person"]), proposals["title"].gather(rows["row"]), *evidence
        )

    chosen = seating.seats
    reserves = people.select(reserve_id="author_id", reserve="name")[chosen["reserve"]]
    seats = explained(chosen).with_columns(*reserves, *chosen["reserve_score", "pinned"])
    summary = _proposals(scorer, proposals, pairs, seating, seats, per_proposal, panel is not None)
    caveats = _caveats(scorer, summary)
    if not seating.solution.proven:
        caveats += ("The search ended at its limit, so a fairer assignment may exist.",)
    for caveat in caveats:
        progress.note(caveat)
    return Assignment(
        seats,
        summary,
        _loads(people, panel, reviewers, seats),
        explained(outsiders),
        named(pairs, "conflict"),
        seating.max_load,
        float(seats["score"].sum()),
        seating.solution.best_total,
        seating.solution.proven,
        caveats,
    )


def _proposals(
    scorer: PairScorer,
    proposals: pl.DataFrame,
    pairs: pl.DataFrame,
    seating: Seating,
    seats: pl.DataFrame,
    per_proposal: int,
    has_panel: bool,
) -> pl.DataFrame:
    score, row = pl.col("score"), pl.col("row")
    parts = [
        scorer.applicants.group_by(row="line").agg(applicants="written"),
        seats.group_by(row=seating.seats["row"]).agg(
            reviewers="reviewer", score=score.mean().round(4), best_seat=score.max()
        ),
        pairs.group_by("row").agg(
            best=score.max(), best_free=score.filter(pl.col("conflict").is_null()).max()
        ),
    ]
    table = proposals.with_row_index("row")
    for part in parts:
        table = table.join(part, on="row", how="left", maintain_order="left")
    nobody = f"nobody {'on the panel' if has_panel else 'in this project'} knows this subject"
    doubt = (
        pl.when(pl.col("best").fill_null(0) < KNOWN)
        .then(pl.lit(nobody))
        .when(pl.col("best_free") < KNOWN)
        .then(pl.lit(f"all {'on the panel ' * has_panel}who know this subject have a conflict"))
        .when(pl.col("best_seat") < KNOWN)
        .then(pl.lit("those who know this subject are needed for other proposals"))
    )
    shortage = row.replace_strict(seating.shortages, default=None, return_dtype=pl.String)
    unchecked = {at: sorted(names) for at, names in scorer.unchecked.items()}
    return table.select(
        "proposal",
        "title",
        pl.col("applicants", "reviewers").fill_null([]),
        "score",
        open_seats=per_proposal - pl.col("reviewers").list.len().fill_null(0),
        why_open=shortage,
        flag=doubt,
        unchecked=pl.Series(
            [unchecked.get(at, []) for at in range(len(table))], dtype=pl.List(pl.String)
        ),
    )


def _loads(
    people: pl.DataFrame, panel: pl.DataFrame | None, reviewers: pl.DataFrame, seats: pl.DataFrame
) -> pl.DataFrame:
    work = seats.group_by("reviewer_id").agg(
        load=pl.len(), proposals="proposal", score=pl.col("score").mean().round(4)
    )
    ids = people["author_id"].gather(reviewers["person"])
    table = reviewers.select("organisation", "limit", reviewer_id=ids, reviewer="name")
    table = table.join(work, on="reviewer_id", how="inner" if panel is None else "left")
    table = table.sort("reviewer", "reviewer_id").with_columns(note=pl.lit(None, pl.String))
    if panel is not None:
        unused = panel.drop_nulls("note").select(
            "organisation", "limit", "note", reviewer="written"
        )
        table = pl.concat([table, unused], how="diagonal")
    return table.select(
        "reviewer_id",
        "reviewer",
        "organisation",
        pl.col("load").fill_null(0),
        "limit",
        "score",
        pl.col("proposals").fill_null([]),
        "note",
    )


def _caveats(scorer: PairScorer, proposals: pl.DataFrame) -> tuple[str, ...]:
    bare = proposals.filter(pl.col("applicants").list.len() == 0)["proposal"]
    if len(bare) == len(proposals):
        caveats = ["No proposal names its applicants, so no conflict was looked for."]
    else:
        caveats = [str(Window.of(scorer.corpus, scorer.years)), *scorer.caveats]
        if len(bare):
            caveats.append(f"These name no applicant, so were not checked: {'; '.join(bare)}.")
        if scorer.cleared:
            caveats.append(f"Cleared by you, not by a check: {'; '.join(scorer.cleared)}.")
    return tuple(caveats)
