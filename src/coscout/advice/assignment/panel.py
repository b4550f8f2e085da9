"""Who may review: the listed panel with its limits, and the pairs that the office fixes."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from coscout import progress
from coscout.arrays import Int64s
from coscout.corpus import Corpus, match_roster
from coscout.errors import CoscoutError
from coscout.records.people_lists.column_roles import REVIEWER
from coscout.records.people_lists.mentions import is_nobody
from coscout.records.rosters import People, list_name, read_members, read_roster
from coscout.spelling import fold

PAIRS = pl.Schema({"row": pl.UInt32(), "person": pl.UInt32()})
_NO_LIMIT = {"", "any", "n a", "na", "no limit", "no max", "none", "not applicable", "unlimited"}


def read_panel(corpus: Corpus, reviewers: People) -> pl.DataFrame:
    """The list's rows with `person`, `limit` and a `note` on those who cannot be assigned."""
    listed = match_roster(
        corpus, read_members(reviewers, corpus.lists.resolve(reviewers, REVIEWER))
    )
    if listed["person"].is_null().all():
        raise CoscoutError(
            f"Nobody in {list_name(reviewers, REVIEWER)} could be identified in this project. "
            "Add their papers, or give their ORCIDs."
        )
    kept = corpus.lists.name_of(reviewers)
    limits = [_limit(written, cell, kept) for written, cell in listed["written", "limit"].rows()]
    found = pl.col("person").is_not_null()
    listed = listed.with_columns(limit=pl.Series(limits, dtype=pl.Int64)).with_columns(
        limit=pl.when(found).then(pl.min("limit").over("person")).otherwise("limit"),
        note=pl.when(~found).then("evidence"),
    )
    if len(missing := listed.filter(~found).select(pl.format("{} ({})", "written", "note"))):
        progress.note(
            f"These reviewers get no proposal, since it is not known which papers are theirs: "
            f"{'; '.join(missing[:, 0])}. An ORCID or an institution tells namesakes apart."
        )
    if loose := listed.filter("loosely").select("written", "person").rows():
        guesses = (f"{written} (as {corpus.people['name'][person]})" for written, person in loose)
        progress.note(f"Check that these are the reviewers meant: {'; '.join(guesses)}.")
    return listed.filter(~found | pl.col("person").is_first_distinct())


def _limit(written: str, cell: str | None, kept: str | None) -> int | None:
    if cell is None or fold(cell) in _NO_LIMIT:
        return None
    if number := re.fullmatch(r"(\d{1,6})(?:[.,]0+)?", cell):
        return int(number[1])
    again = f" {kept!r} is a kept copy: mend the sheet, then keep the list again." if kept else ""
    raise CoscoutError(
        f"The limit of {written} must be a whole number or empty, not {cell!r}.{again}"
    )


def fixed_pairs(
    corpus: Corpus,
    proposals: pl.DataFrame,
    panel: pl.DataFrame | None,
    kind: str,
    more: Iterable[tuple[str, str]],
) -> pl.DataFrame:
    """The "pinned" or "barred" `PAIRS`: those of the proposals' sheet, and `more` by id and name.

    A name means the panel's member if it fits one. Else a bar holds for everyone whom it may mean.
    """
    rows = {name: row for row, name in enumerate(proposals["proposal"])}
    typed = [
        (row, text) for row, text in enumerate(proposals[kind]) if text and not is_nobody(text)
    ]
    for name, text in more:
        if str(name) not in rows:
            raise CoscoutError(f"{text} is {kind} for {name}, but no proposal has that id.")
        typed.append((rows[str(name)], text))
    if not typed:
        return PAIRS.to_frame()
    members = {} if panel is None else dict(panel.select("written", "person").drop_nulls().rows())
    meant = match_roster(corpus, read_roster([text for _, text in typed]))
    pairs = []
    for one in meant.iter_rows(named=True):
        row, written = typed[one["line"] - 1][0], one["written"]
        people = {one["person"], *one["candidates"]} - {None}
        on_panel = {members[written]} if written in members else people & {*members.values()}
        if kind == "barred":
            people |= on_panel
        elif on_panel and (written in members or one["status"] != "not found"):
            people = {one["person"]} if one["person"] in on_panel else on_panel
        else:
            people = {one["person"]} - {None}
        told = f"{written}, {kind} for {proposals['proposal'][row]},"
        if kind == "pinned" and len(people) != 1:
            raise CoscoutError(f"{told} is {one['status']} in this project. Give an ORCID or id.")
        if not people:
            progress.note(f"{told} is nobody in this project. Check the spelling.")
        pairs += [(row, person) for person in people]
    return pl.DataFrame(pairs, PAIRS, orient="row").unique().sort("row", "person")


def organisation_groups(corpus: Corpus, organisations: pl.Series) -> Int64s:
    """The same number for those at one organisation, or at ones that belong together."""
    people = organisations.to_frame("at").with_row_index("person")
    names = organisations.drop_nulls().unique().sort().to_list()
    related = corpus.organisations.related(names, names, names).filter(~pl.col("guessed"))
    links = people.join(related, on="at").join(
        people.unique("at", keep="first"), left_on="other_at", right_on="at"
    )
    ends = links["person"], links["person_right"]
    graph = sparse.coo_array((np.ones(len(links)), ends), (len(people), len(people)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)
