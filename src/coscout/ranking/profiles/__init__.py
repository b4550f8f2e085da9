"""What the ranker knows of each person at a cutoff: their ties, places, topics and career."""

from coscout.ranking.profiles.assembly import Profiles

__all__ = ["Profiles"]
