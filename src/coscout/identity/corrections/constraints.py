"""Applying the user's merges and splits to a grouping."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from coscout.arrays import Int64s, Mask, UInt32s
from coscout.records import Records

ORCID_WEIGHT = 1000


class Regrouping:
    """A grouping under correction. Each person stays named by their first row.

    A correction names the bylines that the user saw. Bylines added since then go along with them,
    as far as that breaks no rule.
    """

    def __init__(self, records: Records, group: Int64s) -> None:
        self.records = records
        self.group = group.copy()
        self.corrected = np.zeros(len(group), bool)
        self.split_off = np.zeros(len(group), bool)
        self.apart: list[tuple[Int64s, Int64s]] = []
        self._not_with: dict[int, list[Int64s]] = {}  # `apart`, by byline
        self._paper: UInt32s = records.authorships["paper"].to_numpy()

    def merge(self, rows: Int64s) -> None:
        """Make one person of `rows`, less any that own ids or a shared paper rule out."""
        orcids = self._values("orcid", rows)
        sides = {id(side): side for row in rows.tolist() for side in self._not_with.get(row, ())}
        barred = np.concatenate([rows[:0], *sides.values()])
        joined = rows[:0]
        for person in np.unique(self.group[rows]):
            whole = self._rows_of(person)
            named = np.intersect1d(whole, rows)
            rest = np.setdiff1d(whole, named)
            stranger = orcids and self._values("orcid", rest) - orcids
            if self._fits(whole, np.union1d(joined, np.setdiff1d(rows, whole))) and not (
                stranger or np.isin(rest, barred).any()
            ):
                joined = np.union1d(joined, whole)
            elif self._fits(whole if self._values("own_id", named) else named, joined):
                moved = whole if self._values("own_id", named) else named
                joined = np.union1d(joined, moved)
                self._make_person(np.setdiff1d(whole, moved))
        self._make_person(joined)
        self.corrected[np.intersect1d(rows, joined)] = True

    def separate(self, rows: Int64s, others: Int64s) -> None:
        """Divide anyone who has bylines of both kinds. Bylines with an own id stay together."""
        self.apart.append((rows, others))
        for side, opposite in ((rows, others), (others, rows)):
            for row in side.tolist():
                self._not_with.setdefault(row, []).append(opposite)
        for person in np.intersect1d(self.group[rows], self.group[others]):
            whole = self._rows_of(person)
            leaving, staying = np.intersect1d(whole, rows), np.intersect1d(whole, others)
            unnamed = np.setdiff1d(whole, np.union1d(leaving, staying))
            if len(unnamed):
                follows = self._likeness(unnamed, leaving) > self._likeness(unnamed, staying)
                follows &= ~self._have_orcid_of(unnamed, staying)
                leaving = np.union1d(leaving, unnamed[follows])
            owned = whole[self.records.authorships["own_id"].gather(whole).is_not_null().to_numpy()]
            if not np.isin(owned, leaving).all():
                leaving = np.setdiff1d(leaving, owned)
            self._make_person(leaving)
            self._make_person(np.setdiff1d(whole, leaving))
            self.split_off[leaving] = True

    def orcids(self, splits: Iterable[tuple[Int64s, Int64s]]) -> pl.Series:
        """By byline. An ORCID that stands on both sides of a split stays with those not named."""
        orcids = self.records.authorships["orcid"].clone()
        for rows, others in splits:
            staying = self.whole(others)
            left = np.setdiff1d(self.whole(rows), staying)
            orcids.scatter(left[self._have_orcid_of(left, staying)], None)
        return orcids

    def whole(self, rows: Int64s) -> Int64s:
        """All bylines of the people who have these."""
        return np.concatenate([rows[:0], *map(self._rows_of, np.unique(self.group[rows]))])

    def _have_orcid_of(self, rows: Int64s, others: Int64s) -> Mask:
        orcids = self.records.authorships["orcid"].gather(rows)
        return orcids.is_in(self._values("orcid", others)).fill_null(False).to_numpy()

    def _rows_of(self, person: np.int64) -> Int64s:
        return np.flatnonzero(self.group == person)

    def _make_person(self, rows: Int64s) -> None:
        if len(rows):
            self.group[rows] = rows.min()

    def _values(self, column: str, rows: Int64s) -> set[str]:
        return set(self.records.authorships[column].gather(rows).drop_nulls())

    def _fits(self, rows: Int64s, others: Int64s) -> bool:
        both = np.union1d(rows, others)
        one_each = len(np.unique(self._paper[both])) == len(both)
        return one_each and len(self._values("own_id", both)) < 2

    def _likeness(self, rows: Int64s, others: Int64s) -> Int64s:
        """How many co-authors and organisations each of `rows` shares with `others`."""
        known = self._features(others).drop("row").unique()
        shared = self._features(rows).unique().join(known, on=known.columns)
        at = np.searchsorted(rows, shared["row"].to_numpy())
        return np.bincount(at, shared["weight"].to_numpy(), len(rows)).astype(np.int64)

    def _features(self, rows: Int64s) -> pl.DataFrame:
        bylines, row = self.records.authorships, pl.col("row").cast(pl.Int64)
        own = bylines.select("paper", "orcid")[rows].with_columns(row=pl.Series(rows))
        teams = _of_papers(bylines, own["paper"]).select("paper", "name", other="row")
        coauthors = own.join(teams, on="paper").filter(row != pl.col("other"))
        places = _of_papers(self.records.affiliations, own["paper"])
        places = places.select("organisation", row="authorship")
        places = places.with_columns(row).filter(row.is_in(own["row"].implode()))
        return pl.concat(
            [
                own.select(row, feature="orcid", weight=ORCID_WEIGHT),
                coauthors.select(row, feature="name", weight=1),
                places.select(row, feature="organisation", weight=2),
            ]
        ).drop_nulls()


def _of_papers(table: pl.DataFrame, papers: pl.Series) -> pl.DataFrame:
    """These papers' rows of a table that is in order of paper, each with its `row`."""
    begin, end = (table["paper"].search_sorted(papers, side) for side in ("left", "right"))
    rows = pl.int_ranges(begin, end, eager=True).explode(empty_as_null=False)
    return table[rows].with_columns(row=rows)
