"""Answers to people's questions: partners with reasons, experts, teams and conflicts."""

from coscout.advice.conflicts.check import Conflicts, check_conflicts, find_reviewers
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import find_experts
from coscout.advice.partners.ego_network import Circle, circle_of
from coscout.advice.partners.pairs import Pair, describe_pair
from coscout.advice.team.description import Team, describe_team
from coscout.advice.team.requirements import topics_of_call
from coscout.advice.team.selection import TeamRequest, choose_team, fixed_members

__all__ = [
    "Circle", "Conflicts", "Expertise", "Pair", "Team", "TeamRequest", "check_conflicts",
    "choose_team", "circle_of", "describe_pair", "describe_team", "find_experts", "find_reviewers",
    "fixed_members", "topics_of_call",
]  # fmt: skip
