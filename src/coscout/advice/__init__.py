"""Answers to people's questions: partners with reasons, experts, teams and conflicts."""

from coscout.advice.conflicts.check import Conflicts, check_conflicts, free_of_conflicts
from coscout.advice.conflicts.parties import People
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import find_experts
from coscout.advice.partners.needs import Newcomer, needs
from coscout.advice.team.description import Team, describe_team
from coscout.advice.team.selection import Brief, choose_team

__all__ = [
    "Brief",
    "Conflicts",
    "Expertise",
    "Newcomer",
    "People",
    "Team",
    "check_conflicts",
    "choose_team",
    "describe_team",
    "find_experts",
    "free_of_conflicts",
    "needs",
]
