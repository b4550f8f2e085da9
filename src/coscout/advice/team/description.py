"""A chosen team as people read it: who covers what, the ties within, and a stand-in for each."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import named
from coscout.advice.experts.themes import COVERED, amounts, known_by, tabulate
from coscout.advice.team.selection import Choice, Pool, TeamRequest
from coscout.corpus import Corpus, in_stage
from coscout.notebooks import Displayed


@dataclass(frozen=True)
class Team(Displayed):
    members: pl.DataFrame
    """seat, author_id, name, role, covers (topics), papers, stand_in_id, stand_in, and more."""
    topics: pl.DataFrame
    """topic, weight, coverage (0 to 1), covered, its best member and their papers, and more."""
    ties: pl.DataFrame
    """The pairs of members: joint_papers, last_year, or else the chance of a first paper."""

    @property
    def coverage(self) -> float:
        """The share of the topics, by weight, that some member covers."""
        return float(self.topics.filter("covered")["weight"].sum())

    @property
    def uncovered(self) -> list[str]:
        return self.topics.filter(~pl.col("covered"))["topic"].to_list()

    def sheets(self) -> dict[str, pl.DataFrame]:
        return {"members": self.members, "topics": self.topics, "ties": self.ties}


def describe_team(expertise: Expertise, request: TeamRequest, choice: Choice) -> Team:
    pool, fixed = choice.pool, len(request.fixed)
    chosen = sorted(choice.members[fixed:], key=lambda row: (-pool.knowledge[row], row))
    rows = choice.members[:fixed] + chosen
    return Team(
        _members(expertise, request, pool, rows, choice.objective.stand_ins(rows)),
        _topics(expertise, pool, rows),
        _ties(expertise.corpus, pool, rows),
    )


def _members(
    expertise: Expertise,
    request: TeamRequest,
    pool: Pool,
    rows: list[int],
    stand_ins: list[int | None],
) -> pl.DataFrame:
    corpus, people = expertise.corpus, pool.people[rows]
    roles = [
        "lead" if p == request.lead else "included" if p in request.fixed else "" for p in people
    ]
    reserves = named(corpus, [None if row is None else pool.people[row] for row in stand_ins])
    # Papers on a member's own themes are their evidence, as well as those on the whole call.
    worth = np.sqrt(pool.worth / pool.worth.max()) * (0.1 + amounts(expertise, pool.themes))
    return (
        named(corpus, people.tolist())
        .with_columns(
            role=pl.Series(roles).replace("", None),
            early_career=in_stage(corpus, "early")[people],
            expertise=pool.knowledge[rows],
            covers=known_by(pool.themes, pool.strength[rows], len(pool.themes), nearest=False),
            papers=expertise.cite(expertise.best_papers(people, worth)),
            stand_in_id=reserves["author_id"],
            stand_in=reserves["name"],
        )
        .with_row_index("seat", 1)
    )


def _topics(expertise: Expertise, pool: Pool, rows: list[int]) -> pl.DataFrame:
    strength = pool.strength[rows].astype(np.float64)
    leaders = pool.people[rows][strength.argmax(axis=0)].tolist()
    coverage = strength.max(axis=0)
    papers = [
        expertise.best_papers([person], amounts(expertise, [theme]), 2)[0]
        for person, theme in zip(leaders, pool.themes, strict=True)
    ]
    who = named(
        expertise.corpus, [p if c else None for p, c in zip(leaders, coverage, strict=True)]
    )
    return tabulate(pool.themes).with_columns(
        coverage=coverage,
        covered=coverage >= COVERED,
        author_id=who["author_id"],
        name=who["name"],
        members=(strength >= COVERED).sum(axis=0),
        papers=expertise.cite(pl.Series(papers, dtype=pl.List(pl.UInt32))),
    )


def _ties(corpus: Corpus, pool: Pool, rows: list[int]) -> pl.DataFrame:
    who = dict(zip(rows, named(corpus, pool.people[rows].tolist()).iter_rows(), strict=True))
    ties = []
    for one, other in combinations(rows, 2):
        joint = corpus.joint_papers(pool.people[one], pool.people[other])
        latest = corpus.papers[int(joint[-1])] if len(joint) else None
        chance = (pool.chances[one][other] + pool.chances[other][one]) / 2
        past = (None, None, chance) if latest is None else (*latest["year", "title"].row(0), None)
        ties.append((*who[one][:2], *who[other][:2], len(joint), *past))
    schema = dict.fromkeys(("author_id", "name", "other_id", "other"), pl.String) | {
        "joint_papers": pl.UInt32,
        "last_year": pl.Int16,
        "latest_paper": pl.String,
        "chance": pl.Float64,
    }
    return pl.DataFrame(ties, schema, orient="row").with_columns(pl.col("chance").fill_nan(None))
