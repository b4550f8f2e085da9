"""Answers to people's questions: partners with reasons, experts, teams and conflicts."""

from coscout.advice.expertise import Expertise
from coscout.advice.index import build_index

__all__ = ["Expertise", "build_index"]
