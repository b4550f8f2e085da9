"""Answers to people's questions: partners with reasons, experts, teams and conflicts."""

from coscout.advice.complements import Newcomer, needs
from coscout.advice.expertise import Expertise
from coscout.advice.experts import find_experts
from coscout.advice.indexing import build_index
from coscout.advice.lineup import Team, describe_team
from coscout.advice.panels import People
from coscout.advice.team import Brief, choose_team
from coscout.advice.vetting import Conflicts, check_conflicts, free_of_conflicts

__all__ = [
    "Brief",
    "Conflicts",
    "Expertise",
    "Newcomer",
    "People",
    "Team",
    "build_index",
    "check_conflicts",
    "choose_team",
    "describe_team",
    "find_experts",
    "free_of_conflicts",
    "needs",
]
