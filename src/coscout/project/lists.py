"""A list of people with who each line is, and the lists that a project keeps."""

import polars as pl

from coscout.corpus import Corpus, find_person, match_roster
from coscout.corpus.lists import NOBODY, Lists
from coscout.corpus.lookup import people_shown
from coscout.records.rosters import People, read_members

MOST_CANDIDATES = 8
_PERSON = ("author_id", "name", "organisation", "papers", "first_year", "last_year", "recent_title")


def match(corpus: Corpus, people: People, keep: str | None, role: str) -> pl.DataFrame:
    matched = match_roster(corpus, read_members(people, corpus.lists.resolve(people, role)))
    if keep is not None:
        corpus.lists.keep(keep, matched)
        matched = match_roster(corpus, corpus.lists.resolve(keep))
    matched = matched.with_row_index("number", 1)
    offered = matched.select("number", person=pl.col("candidates").list.head(MOST_CANDIDATES))
    offered = offered.explode("person", empty_as_null=False)
    offered = offered.hstack(people_shown(corpus, offered["person"]).select(_PERSON))
    lines = matched.rename({"name": "typed", "organisation": "listed_at"}).drop("candidates")
    lines = lines.join(offered, on=["number", "person"], how="left", maintain_order="left").join(
        offered.group_by("number").agg(candidates=pl.struct(_PERSON)),
        on="number",
        how="left",
        maintain_order="left",
    )
    is_open = pl.col("person").is_null() & pl.col("candidates").is_not_null()
    # Two lines for one person are two namesakes, or one line too many.
    twice = pl.col("person").is_not_null() & pl.col("person").is_duplicated()
    twice &= pl.col("chosen").is_null() & (pl.col("shares").list.len() > 1)
    return lines.select(
        "written",
        *_PERSON[:2],
        "status",
        pl.when(twice)
        .then(pl.col("evidence") + ", but listed twice")
        .otherwise("evidence")
        .alias("evidence"),
        *_PERSON[2:],
        "listed_at",
        "number",
        "line",
        chosen=pl.col("evidence").str.starts_with("your choice"),
        doubtful=is_open | pl.col("loosely") | twice,
        candidates=pl.col("candidates").fill_null([]),
    )


def choose(corpus: Corpus, name: str, line: int | str, person: str | None) -> None:
    number = None if person is None else find_person(corpus, person, typos=False)
    corpus.lists.choose(name, line, NOBODY if number is None else corpus.ids["author_id"][number])


def overview(lists: Lists) -> pl.DataFrame:
    rosters = {name: lists.resolve(name) for name in lists.names()}
    rows = [(name, len(roster), roster["chosen"].count()) for name, roster in rosters.items()]
    schema = pl.Schema({"name": pl.String(), "people": pl.Int64(), "chosen": pl.Int64()})
    return pl.DataFrame(rows, schema, orient="row")


def lines(lists: Lists, name: str) -> list[str]:
    parts = pl.coalesce("name", "written"), pl.format("({})", "organisation"), "orcid"
    roster = lists.resolve(lists.known(name))
    return (
        roster.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series().to_list()
    )
