"""The field year by year."""

from datetime import date

import numpy as np
import polars as pl

from coscout.corpus.calendar import year_lengths
from coscout.corpus.corpus import Corpus

_WHOLE_YEAR = 0.8  # of the years before: a last year with fewer papers is shown as partial


def growth(corpus: Corpus) -> pl.DataFrame:
    """For each year: its papers, their authors, and the newcomers among those; is it `partial`?"""
    bylines = corpus.authorships.filter(corpus.in_field[corpus.authorships["paper"].to_numpy()])
    bylines = bylines.with_columns(new=pl.col("person").is_first_distinct())
    years = bylines.group_by("year").agg(
        papers=pl.n_unique("paper"), authors=pl.n_unique("person"), newcomers=pl.sum("new")
    )
    lengths = year_lengths(corpus.field_years)
    short = corpus.first_year + np.flatnonzero((lengths > 0) & (lengths < _WHOLE_YEAR))
    first_partial = min(date.today().year, corpus.now + 1, *short.tolist())
    return years.with_columns(partial=pl.col("year") >= first_partial).sort("year")
