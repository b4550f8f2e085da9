"""Conflicts of interest between applicants and reviewers, as far as a corpus can show them."""

import polars as pl

from coscout.advice.conflicts.parties import Party
from coscout.corpus import Corpus
from coscout.corpus.candidates import DOMINANT
from coscout.errors import whole_number

COAUTHOR, AFFILIATION, SAME_PERSON = "coauthor", "affiliation", "same person"
SIDES = ("applicant", "reviewer")


def window_start(corpus: Corpus, years: int) -> int:
    """The first of the corpus's last `years` years."""
    years = whole_number(years, "The number of years")
    return max(corpus.now - years + 1, int(corpus.years[0]))


def find_conflicts(corpus: Corpus, applicants: Party, reviewers: Party, since: int) -> pl.DataFrame:
    """One row for each joint record and each shared organisation of two entries, from `since` on.

    Columns: applicant, reviewer, kind, paper, year (for an organisation, the earlier of the two
    people's last years there), and for each side `_as` (who exactly has the conflict: the person,
    a possible duplicate or a namesake) and `_at` (their organisation). A row is `uncertain` if it
    rests on a namesake, on a left-out byline that fits several people, or on two organisations of
    which one's name holds the other's (`guessed`). `relation` says how two organisations belong
    together. A row is `hidden` if it involves someone who is.
    """
    parties = applicants, reviewers
    worked = [_worked(corpus, party, since) for party in parties]
    typed = [name for party in parties for name in party.stated["organisation"]]
    related = corpus.organisations.related(worked[0]["at"], worked[1]["at"], typed)
    worked = [worked[0].join(related, on="at"), worked[1].with_columns(other_at="at")]
    selves = [p.selves.with_columns(who="other", sure=pl.col("share") >= DOMINANT) for p in parties]
    kinds = {
        SAME_PERSON: _join_sides(selves, "who"),
        COAUTHOR: _join_sides([bylines_of(corpus, party, since) for party in parties], "paper"),
        AFFILIATION: _join_sides(worked, "other_at").drop("other_at"),
    }
    found = pl.concat(
        [rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()], how="diagonal"
    )
    is_sure_self = (pl.col("kind") == SAME_PERSON) & pl.col("own") & pl.col("own_right")
    one_byline = (pl.col("position") == pl.col("position_right")).fill_null(False)
    one_person = (pl.col("applicant_as") == pl.col("reviewer_as")).fill_null(False)
    one_person |= (is_sure_self & pl.col("sure") & pl.col("sure_right")).any().over(SIDES)
    hidden = corpus.ids["hidden"].arg_true().implode()
    return (
        found.filter((pl.col("kind") == SAME_PERSON) | ~(one_person | one_byline))
        .with_columns(
            year=pl.min_horizontal("year", "year_right"),
            hidden=pl.any_horizontal(
                pl.col("applicant_as", "reviewer_as").is_in(hidden).fill_null(False)
            ),
            uncertain=~pl.all_horizontal("^sure.*$") | pl.col("guessed").fill_null(False),
            key="applicant_at",
            doubtful=-pl.sum_horizontal("^own.*$").cast(pl.Int8),
        )
        .sort(
            "hidden",
            "uncertain",
            "doubtful",
            "^.*_as$",
            pl.col("relation").is_not_null(),
            "year",
            "^.*_at$",
            nulls_last=True,
        )
        .unique([*SIDES, "kind", "paper", "key"], keep="first")
        .sort(*SIDES, "kind", "paper", "key", descending=[False, False, True, True, False])
        .select(
            *SIDES,
            "kind",
            "paper",
            "year",
            "^.*_a[st]$",
            "relation",
            "guessed",
            "uncertain",
            "hidden",
        )
    )


def cited_records(corpus: Corpus) -> pl.DataFrame:
    """By the `paper` of a conflict: paper_id, title, doi, pmid, size, and why it is `left_out`."""
    columns = "paper_id", "title", "doi", "pmid", "size"
    left_out = corpus.acquaintances.select(*columns, left_out="reason")
    return pl.concat([corpus.papers.select(columns), left_out], how="diagonal")


def bylines_of(corpus: Corpus, party: Party, since: int) -> pl.DataFrame:
    """The bylines from `since` on that could be each entry's.

    Left-out records are numbered after the papers, and an undated one may be new.
    """
    kept = corpus.authorships.select("paper", "year", "position", other="person")
    left_out = corpus.acquaintances.with_row_index("row").select(
        "year",
        "position",
        paper=pl.min("row").over("record") + len(corpus.papers),
        other="person",
        alone="sure",
    )
    parts = [
        party.selves.join(kept, on="other"),
        party.bylines.hstack(kept[party.bylines["row"]]).drop("row").with_columns(own=False),
        party.selves.join(left_out, on="other").with_columns(pl.col("sure") & pl.col("alone")),
    ]
    found = pl.concat(parts, how="diagonal_relaxed").drop("alone")
    return found.filter(pl.col("year").fill_null(since) >= since)


def _worked(corpus: Corpus, party: Party, since: int) -> pl.DataFrame:
    """Organisations (`at`) from `since` on, or else the last ones, and those that are stated.

    One is `sure` if those who work there have most of the entry's likelihood.
    """
    close, year = party.bylines.filter("sure"), pl.col("year")
    close = close.select("entry", other=corpus.authorships["person"].gather(close["row"])).unique()
    selves = pl.concat([party.selves, close.with_columns(share=0.0, own=False)], how="diagonal")
    current = (
        corpus.organisations.employers(selves["other"])
        .rename({"person": "other"})
        .group_by("other", "at")
        .agg(year.max())
        .filter(year >= pl.min_horizontal(since, year.max().over("other")))
    )
    stated = party.stated.select("entry", at="organisation", share=1.0, own=True)
    worked = pl.concat([selves.join(current, on="other"), stated], how="diagonal")
    worked = worked.with_columns(sure=pl.sum("share").over("entry", "at") > 0.5)
    # Two bearers a place are enough, since one of them may be on the other side too.
    likeliest = worked.sort(
        "own", "share", "other", descending=[True, True, False], nulls_last=True
    )
    return likeliest.filter(pl.int_range(pl.len()).over("entry", "at") < 2)


def _join_sides(sides: list[pl.DataFrame], on: str) -> pl.DataFrame:
    """The rows of the two sides that agree `on` a column."""
    ours, theirs = (
        rows.rename({"entry": side, "other": f"{side}_as", "at": f"{side}_at"}, strict=False)
        for rows, side in zip(sides, SIDES, strict=True)
    )
    return ours.join(theirs, on=on)
