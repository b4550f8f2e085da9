"""Choosing the members of a team from a pool: the objective, and the search for its maximum."""

from dataclasses import dataclass

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask

PENALTY = 1000.0  # the price of each unmet condition, far above any gain
STARTS = 24
_GAIN = 1e-9


@dataclass(frozen=True)
class Objective:
    """People are rows of the pool. A team is worth the sum of

    - for each theme, its best member's `cover`;
    - each member's `merit`;
    - each member's strongest `tie` with another, so that a clique is worth no more than a chain;

    less `PENALTY` for each organisation short of `organisations` and for a missing `wanted` member.
    """

    cover: Float64s  # people by themes
    merit: Float64s
    tie: Float64s  # people by people: symmetric, and 0 on the diagonal
    apart: Mask  # people by people: who may not sit together
    places: Int64s  # each person's organisation; -1 if unknown
    organisations: int = 0
    wanted: Mask | None = None

    def worth(self, team: list[int]) -> float:
        return float(self.worth_with(team[:-1])[team[-1]])

    def worth_with(self, team: list[int]) -> Float64s:
        """For each person, the worth of `team` with them added; -inf if they cannot join it."""
        covered = np.maximum(self.cover, self.cover[team].max(axis=0, initial=0)).sum(axis=1)
        ties = self.tie[team]
        held = ties[:, team].max(axis=1, initial=0, keepdims=True)
        tied = np.maximum(ties, held).sum(axis=0) + ties.max(axis=0, initial=0)
        worth: Float64s = covered + self.merit + self.merit[team].sum() + tied
        if self.organisations:
            present = set(self.places[team].tolist()) - {-1}
            new = (self.places >= 0) & (self.places != self.places[team, None]).all(axis=0)
            worth -= PENALTY * np.maximum(self.organisations - len(present) - new, 0)
        if self.wanted is not None and not self.wanted[team].any():
            worth -= PENALTY * ~self.wanted
        worth[team] = worth[self.apart[team].any(axis=0)] = -np.inf
        return worth

    def choose(self, fixed: list[int], size: int) -> list[int]:
        """The best team found, `fixed` first: greedy from several first picks, then swaps."""
        worths = self.worth_with(fixed)
        firsts = np.argsort(-worths, kind="stable")[: min(STARTS, np.isfinite(worths).sum())]
        if size <= len(fixed) or not len(firsts):
            return fixed
        teams = [self._improved(self._filled([*fixed, int(p)], size), len(fixed)) for p in firsts]
        return max(teams, key=lambda team: (len(team), round(self.worth(team), 9)))

    def stand_ins(self, team: list[int]) -> list[int | None]:
        """For each seat, the best other person who keeps the conditions; nobody serves twice."""
        worths = np.array([self.worth_with([p for p in team if p != seat]) for seat in team])
        worths[:, team] = -np.inf
        found: list[int | None] = [None] * len(team)
        while worths.max() > -PENALTY / 2:
            seat, person = np.unravel_index(worths.argmax(), worths.shape)
            found[seat] = int(person)
            worths[seat], worths[:, person] = -np.inf, -np.inf
        return found

    def _filled(self, team: list[int], size: int) -> list[int]:
        while len(team) < size and np.isfinite((worths := self.worth_with(team)).max()):
            team.append(int(worths.argmax()))
        return team

    def _improved(self, team: list[int], fixed: int) -> list[int]:
        improving = True
        while improving:
            improving = False
            for seat in range(fixed, len(team)):
                worths = self.worth_with(team[:seat] + team[seat + 1 :])
                if worths.max() > worths[team[seat]] + _GAIN:
                    team[seat], improving = int(worths.argmax()), True
        return team
