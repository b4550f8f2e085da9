"""From scored pairs to seats: the loads, the pins, the reserves, and why a seat stays open."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coscout.advice.assignment.problem import Problem, most_seats
from coscout.advice.assignment.solver import Solution, solve
from coscout.errors import CoscoutError


@dataclass(frozen=True)
class Seating:
    seats: pl.DataFrame  # row, person, score, pinned, reserve, reserve_score
    max_load: int
    solution: Solution
    shortages: dict[int, str]  # by row: why seats are open, and what would fill them


def seat_reviewers(
    ids: pl.Series,
    reviewers: pl.DataFrame,
    pairs: pl.DataFrame,
    per_proposal: int,
    max_load: int | None,
) -> Seating:
    """`reviewers` has person, name, organisation, limit and group; `pairs` have `pinned`."""
    reviewers = reviewers.with_row_index("reviewer")
    group = reviewers["group"].to_numpy()
    pairs = pairs.join(reviewers, on="person", maintain_order="left")
    _check_pins(
        pairs.filter("pinned").with_columns(ids.gather(pairs.filter("pinned")["row"])),
        per_proposal,
        max_load,
    )
    free = pairs.filter(pl.col("conflict").is_null(), pl.col("limit").ne_missing(0))
    row, reviewer = (free[name].cast(pl.Int64).to_numpy() for name in ("row", "reviewer"))
    pinned = free["pinned"].to_numpy()
    limits = reviewers["limit"].fill_null(len(ids)).to_numpy()
    pins = np.bincount(reviewer[pinned], minlength=len(reviewers))
    seats = np.full(len(ids), per_proposal)
    widest = Problem(row, reviewer, free["score"].to_numpy(), pinned, seats, limits, group)

    def at_load(load: int) -> Problem:
        return replace(widest, capacity=np.minimum(limits, np.maximum(load, pins)))

    possible = most_seats(widest)
    least = 1 + bisect_left(range(1, len(ids)), possible, key=lambda n: most_seats(at_load(n)))
    problem = at_load(max_load or least)
    solution = solve(problem)
    free = free.with_columns(chosen=solution.chosen)
    full = np.bincount(reviewer[solution.chosen], minlength=len(limits)) >= limits
    free = free.with_columns(at_limit=full[reviewer])
    filled = np.bincount(row[solution.chosen], minlength=len(ids))
    advice = least if filled.sum() < possible else None
    short = np.flatnonzero(filled < per_proposal).tolist()
    theirs, usable = (
        table.filter(pl.col("row").is_in(short)).partition_by("row", as_dict=True)
        for table in (pairs, free)
    )
    shortages = {
        at: _shortage(
            theirs.get((at,), pairs[:0]), usable.get((at,), free[:0]), per_proposal, advice
        )
        for at in short
    }
    return Seating(_with_reserves(free, per_proposal), max_load or least, solution, shortages)


def _check_pins(pins: pl.DataFrame, per_proposal: int, max_load: int | None) -> None:
    most = pl.min_horizontal("limit", pl.lit(max_load, pl.Int64))
    faults = {
        "is {conflict}": pl.col("conflict").is_not_null(),
        f"it has more pins than its {per_proposal} seats": pl.len().over("row") > per_proposal,
        "so is someone else from {organisation}": pl.len().over("row", "group") > 1,
        "has more pins than the limit of {most}": pl.len().over("person") > most,
    }
    for fault, found in faults.items():
        for pin in pins.with_columns(most=most).filter(found).head(1).to_dicts():
            pin["conflict"] = (pin["conflict"] or "").replace("same", "at the same", 1)
            raise CoscoutError(
                f"{pin['name']} is pinned to {pin['proposal']}, but {fault.format(**pin)}. "
                "Take a pin out."
            )


def _shortage(pairs: pl.DataFrame, free: pl.DataFrame, seats: int, load: int | None) -> str:
    """Why one proposal has open seats, and what would fill them. `load` would fill more."""
    if len(free) < seats:
        kinds = pairs["conflict"].fill_null("").str.extract("^(unchecked|barred|.?)")
        counts = {
            "in conflict": (kinds.str.len_chars() == 1).sum(),
            "unchecked": (kinds == "unchecked").sum(),
            "barred": (kinds == "barred").sum(),
            "with a limit of 0": (kinds == "").sum() - len(free),
        }
        others = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        why = f"{len(free)} of {len(pairs):,} may review it" + f" ({others})" * bool(others)
        return f"{why}: add reviewers"
    if (places := free["group"].n_unique()) < seats:
        return (
            f"those who may review it are from {places} organisation{'s' * (places > 1)}: add "
            "reviewers from elsewhere, or allow two from one"
        )
    if load:
        return f"those who may review it are full: allow a load of {load}, or add reviewers"
    taken = pl.col("group").filter("chosen").implode()
    busy = free.filter("at_limit", ~pl.col("group").is_in(taken)).sort("score", descending=True)
    return (
        f"those who may review it are at their own limits: ask {' or '.join(busy['name'][:3])} "
        "to take one more, or add reviewers"
    )


def _with_reserves(free: pl.DataFrame, per_proposal: int) -> pl.DataFrame:
    """Each seat's reserve is the best free reviewer who could take it, a new one while any is left.

    Someone who is at a limit of their own is nobody's reserve.
    """
    free = free.sort("row", "score", "person", descending=[False, True, False])
    bench = (
        free.filter(~pl.col("chosen"), ~pl.col("at_limit"))
        .filter(pl.int_range(pl.len()).over("row", "group") < per_proposal)
        .filter(pl.int_range(pl.len()).over("row") <= per_proposal**2)
        .select("row", "person", "score", "group")
        .rows_by_key("row")
    )
    seats, reserves = free.filter("chosen"), []
    for row, groups in seats.group_by("row", maintain_order=True).agg("group").iter_rows():
        used: set[int | None] = set()
        for own in groups:
            fitting = [one for one in bench.get(row, []) if one[2] == own or one[2] not in groups]
            person, score, _ = min(fitting, key=lambda one: one[0] in used, default=(None,) * 3)
            used.add(person)
            reserves.append((person, score))
    schema = {"reserve": pl.UInt32, "reserve_score": pl.Float64}
    return seats.select("row", "person", "score", "pinned").hstack(
        pl.DataFrame(reserves, schema, orient="row")
    )
