"""Choosing the members of a team from a pool: the objective, and the search for its maximum."""

from dataclasses import dataclass

import numpy as np

from coscout.arrays import Float64s, Int64s, Mask

PENALTY = 1000.0  # the price of each unmet condition, far above any gain
STARTS = 24
_MIN_GAIN = 1e-9


@dataclass(frozen=True)
class Objective:
    """People are rows of the pool. A team's value is the sum of

    - for each theme, its best member's `cover`;
    - each member's `merit`;
    - each member's strongest `tie` with another, so that a clique counts no more than a chain;

    less `PENALTY` for each organisation short of `organisations` and for a missing `wanted` member.
    """

    cover: Float64s  # people by themes
    merit: Float64s
    tie: Float64s  # people by people: symmetric, and 0 on the diagonal
    apart: Mask  # people by people: who may not sit together
    places: Int64s  # each person's organisation; -1 if unknown
    organisations: int = 0
    wanted: Mask | None = None

    def value(self, team: list[int]) -> float:
        return float(self.value_with(team[:-1])[team[-1]])

    def value_with(self, team: list[int]) -> Float64s:
        """For each person, the value of `team` with them added; -inf if they cannot join it."""
        covered = np.maximum(self.cover, self.cover[team].max(axis=0, initial=0)).sum(axis=1)
        ties = self.tie[team]
        held = ties[:, team].max(axis=1, initial=0, keepdims=True)
        tied = np.maximum(ties, held).sum(axis=0) + ties.max(axis=0, initial=0)
        value: Float64s = covered + self.merit + self.merit[team].sum() + tied
        if self.organisations:
            present = set(self.places[team].tolist()) - {-1}
            new = (self.places >= 0) & (self.places != self.places[team, None]).all(axis=0)
            value -= PENALTY * np.maximum(self.organisations - len(present) - new, 0)
        if self.wanted is not None and not self.wanted[team].any():
            value -= PENALTY * ~self.wanted
        value[team] = value[self.apart[team].any(axis=0)] = -np.inf
        return value

    def choose(self, fixed: list[int], size: int) -> list[int]:
        """The best team found, `fixed` first: greedy from several first picks, then swaps."""
        values = self.value_with(fixed)
        firsts = np.argsort(-values, kind="stable")[: min(STARTS, np.isfinite(values).sum())]
        if size <= len(fixed) or not len(firsts):
            return fixed
        teams = [
            self._local_search(self._greedy([*fixed, int(p)], size), len(fixed)) for p in firsts
        ]
        return max(teams, key=lambda team: (len(team), round(self.value(team), 9)))

    def stand_ins(self, team: list[int]) -> list[int | None]:
        """For each seat, the best other person who keeps the conditions; nobody serves twice."""
        values = np.array([self.value_with([p for p in team if p != seat]) for seat in team])
        values[:, team] = values[:, self.apart[team].any(axis=0)] = -np.inf
        found: list[int | None] = [None] * len(team)
        while values.max() > -PENALTY / 2:
            seat, person = np.unravel_index(values.argmax(), values.shape)
            found[seat] = int(person)
            values[seat], values[:, person] = -np.inf, -np.inf
        return found

    def _greedy(self, team: list[int], size: int) -> list[int]:
        while len(team) < size and np.isfinite((values := self.value_with(team)).max()):
            team.append(int(values.argmax()))
        return team

    def _local_search(self, team: list[int], fixed: int) -> list[int]:
        improving = True
        while improving:
            improving = False
            for seat in range(fixed, len(team)):
                values = self.value_with(team[:seat] + team[seat + 1 :])
                if values.max() > values[team[seat]] + _MIN_GAIN:
                    team[seat], improving = int(values.argmax()), True
        return team
