"""A team for a call: people who together cover its themes and can work together."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.experts.expertise import CROWD, SHARPNESS, Expertise
from coscout.advice.experts.interpretation import announce_themes
from coscout.advice.experts.scoring import FAIR, checked_relevance, expert_scores, top_indices
from coscout.advice.experts.themes import COVERED, Theme, strengths
from coscout.advice.team.objective import Objective
from coscout.advice.team.requirements import call_themes
from coscout.arrays import Float32s, Float64s, Int64s, Mask
from coscout.corpus import Corpus, Filters, find_person, in_stage
from coscout.corpus.ties import tie_strengths, tie_weights
from coscout.errors import CoscoutError, as_tuple, whole_number
from coscout.ranking import Recommender
from coscout.text.search import checked_text, parse_query

MOST_MEMBERS = 30
# What the objective's parts weigh beside coverage. Each is a mean, and lies between 0 and 1.
KNOWLEDGE = 0.6
TO_LEAD = 1.5
AMONG = 0.1
DEPTH, REACHED = 0.5, 0.4  # coverage: the best member's strength on a theme, and its being covered
# Coverage weighs more if there is no lead, and if it is put first or the topics are listed.
LEADERLESS, COVER_FIRST = 4.0, 12.0
SAME_ORGANISATION, SAME_COUNTRY = 0.5, 0.1  # what they add to the prospect of working together
TIE_DECAY = 0.8  # what is left of a joint paper after a year
ON_SUBJECT = 1.5  # the power of a joint paper's cosine to the call
OFF_SUBJECT = 0.05  # what a joint paper on something else still counts
HALF_TIE = 0.2
# How many enter the pool as experts on the whole call, on each theme, and through ties.
POOL_EXPERTS, POOL_THEME, POOL_TIES = 120, 25, 120


@dataclass(frozen=True)
class TeamRequest:
    """What is asked of a team. People are person numbers."""

    text: str | None
    allowed: Mask  # the lead and the included need not pass
    size: int = 5
    topics: Sequence[str] = ()
    lead: int | None = None
    include: Sequence[int] = ()
    organisations: int = 0
    early_career: bool = False
    cover_first: bool = True
    require: Sequence[str] = ()
    ignore: Sequence[str] = ()

    @property
    def fixed(self) -> list[int]:
        return list(dict.fromkeys(p for p in (self.lead, *self.include) if p is not None))


@dataclass(frozen=True)
class Pool:
    """Those worth considering, the fixed members first."""

    people: Int64s
    themes: list[Theme]
    worth: Float32s  # by paper: its relevance to the call
    strength: Float32s  # people by themes
    knowledge: Float64s  # of the call as a whole, from 0 to 1
    ties: Float64s  # people by people: from joint papers, from 0 to 1
    duplicates: Mask  # people by people: who may be one person, and should not get two seats
    chances: dict[int, Float64s] = field(default_factory=dict)  # of a first paper, for some rows


@dataclass(frozen=True)
class Choice:
    pool: Pool
    objective: Objective
    members: list[int]  # rows of the pool


def fixed_members(
    corpus: Corpus,
    lead: str | None,
    include: Sequence[str],
    exclude: Sequence[str],
    filters: Filters,
) -> tuple[Mask, int | None, list[int]]:
    """Who may be chosen, the lead, and those who must be included."""
    leader = None if lead is None else find_person(corpus, lead)
    if filters.other_organisation and leader is None:
        raise CoscoutError("Name a lead, whose organisation the others are not to be at.")
    pinned = [find_person(corpus, typed) for typed in as_tuple(include)]
    dropped = [find_person(corpus, typed) for typed in (*as_tuple(exclude), *filters.exclude)]
    if both := [person for person in dropped if person in (leader, *pinned)]:
        name = corpus.people["name"][both[0]]
        raise CoscoutError(f"{name} is both to be in the team and to be left out. Choose one.")
    allowed = filters.allowed(corpus, leader)
    allowed[dropped] = False
    return allowed, leader, pinned


def choose_team(expertise: Expertise, recommender: Recommender, request: TeamRequest) -> Choice:
    """Maximise coverage + KNOWLEDGE * knowledge + TO_LEAD * ties to the lead + AMONG * best ties.

    A tie grows with joint papers on the subject, and with the prospect of one: a shared place, and
    the model's chance of a first paper. That is costly, so it is asked for the fixed members, and
    for those of a first choice before the final one is made.
    """
    _check(request)
    pool = gather_pool(expertise, recommender, request)
    fixed = list(range(len(request.fixed)))
    members = fixed
    for _ in range(2):
        _learn_chances(pool, recommender, members)
        objective = objective_of(expertise, pool, request)
        members = objective.choose(fixed, request.size)
    _learn_chances(pool, recommender, members)
    _check_conditions(objective, members, request)
    return Choice(pool, objective, members)


def gather_pool(expertise: Expertise, recommender: Recommender, request: TeamRequest) -> Pool:
    parts = [*filter(None, [request.text]), *request.topics, *request.require]
    question = parse_query(expertise.index, " ; ".join(map(checked_text, parts)))
    worth = checked_relevance(expertise, question)
    index, edits = expertise.index, (request.topics, request.require, request.ignore)
    call = parse_query(index, request.text) if request.text and request.require else question
    themes = call_themes(index, request.text, call, request.size, *edits)
    scores, strength = expertise.credit @ worth, strengths(expertise, themes)
    open_to = request.allowed & ((scores > 0) | strength.any(axis=1))
    corpus, places = expertise.corpus, expertise.corpus.place_numbers("organisation")
    colleagues = np.isin(places, places[request.fixed]) & (places >= 0)
    # A joint paper counts more if it is on the subject. A large one is diluted, not left out.
    joint = tie_weights(corpus, None, TIE_DECAY, undiluted=CROWD)
    joint *= OFF_SUBJECT + (worth / worth.max()) ** (ON_SUBJECT / SHARPNESS)

    leading = top_indices(scores * open_to, POOL_EXPERTS)
    anchors = np.array(request.fixed or leading[:10], np.int64)
    groups = [
        np.array(request.fixed, np.int64),
        leading,
        *(top_indices(column * open_to, POOL_THEME) for column in strength.T),
        top_indices(tie_strengths(corpus, anchors, joint).sum(axis=0) * open_to, POOL_TIES),
        top_indices(scores * open_to * colleagues, POOL_THEME),
        recommender.suggest(request.fixed, 20, open_to)["candidate"].to_numpy(),
        *_for_conditions(expertise, request, scores * open_to),
    ]
    people = pl.Series(np.concatenate(groups)).unique(maintain_order=True).to_numpy()
    if not len(people):
        raise CoscoutError("Nobody who passes the filters has written on that. Loosen them.")
    ties = tie_strengths(corpus, people, joint)[:, people].toarray().astype(np.float64)
    np.fill_diagonal(ties, 0)
    expert = expert_scores(expertise, question, worth, people)
    if expert.max() < FAIR:
        progress.note("Nobody here is a real match for the text as a whole.")
    announce_themes(question, themes)
    odds = expert / (1 - expert)
    knowledge = odds / odds.max(initial=1e-300)
    ties /= ties + HALF_TIE
    duplicates = recommender.coauthorship.duplicates.to_scipy()[people][:, people].toarray() > 0
    return Pool(people, themes, worth, strength[people], knowledge, ties, duplicates)


def objective_of(expertise: Expertise, pool: Pool, request: TeamRequest) -> Objective:
    size = request.size
    places, countries = (
        expertise.corpus.place_numbers(column)[pool.people]
        for column in ("organisation", "country")
    )
    prospects = SAME_ORGANISATION * _alike(places) + SAME_COUNTRY * _alike(countries)
    likely = np.zeros_like(prospects)
    for row, chances in pool.chances.items():
        likely[row] = np.sqrt(np.nan_to_num(chances)) * (pool.ties[row] == 0)
    prospects = np.minimum(prospects + np.maximum(likely, likely.T), 1)
    # A prospect counts only as far as both know the subject, which the fixed members are taken to.
    knowing = np.where(np.arange(len(places)) < len(request.fixed), 1, np.sqrt(pool.knowledge))
    ties = pool.ties + (1 - pool.ties) * prospects * np.outer(knowing, knowing)
    np.fill_diagonal(ties, 0)
    merit = KNOWLEDGE * pool.knowledge / size
    if request.lead is not None:
        merit = merit + TO_LEAD * ties[0] / max(size - 1, 1)
    weights = np.array([theme.weight for theme in pool.themes])
    coverage = LEADERLESS if request.lead is None else 1
    if request.cover_first or request.topics:
        coverage *= COVER_FIRST
    cover = DEPTH * pool.strength + REACHED * (pool.strength >= COVERED)
    objective = Objective(
        coverage * cover * weights / weights.sum(),
        merit,
        AMONG * ties / size,
        pool.duplicates,
        places,
        request.organisations,
    )
    if request.early_career:
        objective = replace(objective, wanted=in_stage(expertise.corpus, "early")[pool.people])
    return objective


def _alike(places: Int64s) -> Mask:
    return np.asarray((places == places[:, None]) & (places >= 0))


def _for_conditions(expertise: Expertise, request: TeamRequest, scores: Float32s) -> list[Int64s]:
    """The best early-career people, and the best of as many organisations as may be needed."""
    groups = []
    if request.early_career:
        groups.append(top_indices(scores * in_stage(expertise.corpus, "early"), POOL_THEME))
    if request.organisations:
        ranked = top_indices(scores, len(scores))
        places = expertise.corpus.people["organisation"][ranked]
        firsts = (places.is_first_distinct() & places.is_not_null()).to_numpy()
        groups.append(ranked[firsts][: 3 * request.organisations])
    return groups


def _learn_chances(pool: Pool, recommender: Recommender, rows: list[int]) -> None:
    for row in rows:
        if row not in pool.chances:
            pool.chances[row] = recommender.chances(int(pool.people[row]), pool.people)


def _check(request: TeamRequest) -> None:
    size = whole_number(request.size, "The team's size", most=MOST_MEMBERS)
    if (fixed := len(request.fixed)) > size:
        raise CoscoutError(
            f"{fixed} people must be in a team of {size}. Raise its size, or name fewer."
        )
    if request.organisations != 0:
        whole_number(
            request.organisations, f"The number of organisations in a team of {size}", most=size
        )


def _check_conditions(objective: Objective, members: list[int], request: TeamRequest) -> None:
    advice = "Free a seat, loosen the filters, or drop that condition."
    if objective.wanted is not None and not objective.wanted[members].any():
        raise CoscoutError(f"No early-career person who knows the subject can be seated. {advice}")
    if (found := len(set(objective.places[members]) - {-1})) < request.organisations:
        raise CoscoutError(
            f"The best team found has {found} of the {request.organisations} organisations asked "
            f"for; people without an address count for none. {advice}"
        )
    if len(members) < request.size:
        progress.note(f"Only {len(members)} people pass the filters and have written on this.")
