"""Building groups: what people know, experts, teams and conflicts of interest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from coscout import progress
from coscout.errors import CoscoutError, whole_number
from coscout.project.base import ProjectBase
from coscout.project.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

    from coscout.advice import Conflicts, Expertise, People, Team
    from coscout.arrays import Mask
    from coscout.corpus import Filters

CONFLICT_YEARS = 5


def expertise(state: Snapshot) -> "Expertise":
    from coscout.advice import Expertise

    return state.load("expertise", lambda: Expertise(state.corpus, state.part("index")))


class Groups(ProjectBase):
    def topics(self, person: str, top: int = 10) -> "pl.DataFrame":
        """A person's main topics: `topic`, `papers`, and `weight`, which favours recent ones."""
        from coscout.corpus import find_person

        state = self._state()
        top = whole_number(top, "The number of topics")
        return expertise(state).topics(find_person(state.corpus, person), top)

    def needs(self, text: str, size: int = 5) -> "pl.DataFrame":
        """The topics that a call needs, as in `team`: `topic`, `weight`, `papers_in_corpus`."""
        from coscout.advice.experts.themes import split_call, tabulate
        from coscout.text.search import ask

        index = expertise(self._state()).index
        return tabulate(split_call(index, ask(index, text), size))

    def experts(
        self,
        text: str,
        top: int = 10,
        *,
        filters: "Filters | None" = None,
        no_conflicts_with: "People | None" = None,
        years: int = CONFLICT_YEARS,
    ) -> "pl.DataFrame":
        """Who knows most about a phrase, an abstract or a whole call, with their best papers.

        `no_conflicts_with` names applicants, as for `conflicts`, and leaves out whoever has a
        conflict with one in the last `years`. The column `conflicts` then says how far that
        could be checked, and `since`, `until` and `caveat` for which years.
        """
        import polars as pl

        from coscout.advice import find_experts, free_of_conflicts
        from coscout.advice.conflicts.check import NONE_FOUND, UNCHECKED
        from coscout.corpus import Filters

        state = self._state()
        allowed = (filters or Filters()).allowed(state.corpus)
        if no_conflicts_with is None:
            return find_experts(expertise(state), text, top, allowed)
        free, unchecked, window = free_of_conflicts(
            state.corpus, no_conflicts_with, years, _final(state)
        )
        verdict = f"{UNCHECKED} against {'; '.join(unchecked)}" if unchecked else NONE_FOUND
        progress.note(str(window))
        if unchecked:
            progress.note(f"These reviewers are {verdict}. A check for conflicts says why.")
        found = find_experts(expertise(state), text, top, allowed & free)
        return window.stamp(found.with_columns(conflicts=pl.lit(verdict)))

    def team(
        self,
        text: str | None = None,
        size: int = 5,
        *,
        lead: str | None = None,
        topics: Sequence[str] = (),
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        min_organisations: int = 0,
        early_career: bool = False,
        cover_first: bool = False,
        filters: "Filters | None" = None,
    ) -> "Team":
        """`size` people, the lead among them, who together cover a call and can work together.

        `cover_first` puts covering the topics well ahead of ties, and so does listing `topics` in
        place of those found in the text. The lead and those to `include` need not pass the
        filters. To swap one member, include the others and exclude that one.
        """
        from coscout.advice import Brief, choose_team, describe_team
        from coscout.corpus import Filters, find_person
        from coscout.project.models import recommender

        state = self._state()
        corpus, filters = state.corpus, filters or Filters()
        leader = None if lead is None else find_person(corpus, lead)
        if filters.other_organisation and leader is None:
            raise CoscoutError("Name a lead, whose organisation the others are not to be at.")
        pinned = [find_person(corpus, typed) for typed in _several(include)]
        dropped = [find_person(corpus, typed) for typed in (*_several(exclude), *filters.exclude)]
        if both := [person for person in dropped if person in (leader, *pinned)]:
            name = corpus.people["name"][both[0]]
            raise CoscoutError(f"{name} is both to be in the team and to be left out. Choose one.")
        allowed = filters.allowed(corpus, leader)
        allowed[dropped] = False
        brief = Brief(
            text,
            allowed,
            size,
            _several(topics),
            leader,
            pinned,
            min_organisations,
            early_career,
            cover_first,
        )
        choice = choose_team(expertise(state), recommender(state), brief)
        return describe_team(expertise(state), brief, choice)

    def conflicts(
        self, applicants: "People", reviewers: "People", years: int = CONFLICT_YEARS
    ) -> "Conflicts":
        """Joint papers and shared organisations in the corpus's last `years` years.

        Each side is a list of names, ORCIDs or ids, or the `Path` of a file of them. A name that
        is ambiguous or not found is unchecked, never clear.
        """
        from coscout.advice import check_conflicts

        state = self._state()
        return check_conflicts(state.corpus, applicants, reviewers, years, _final(state))


def _final(state: Snapshot) -> "Mask":
    """Whose id is the user's own."""
    from coscout.corpus.storage import load_records

    def read() -> "Mask":
        own = load_records(state.part("records"), bulky=False).authorships["own_id"]
        return state.corpus.ids["author_id"].is_in(own.drop_nulls().implode()).to_numpy()

    return state.load("final ids", read)


def _several(texts: Sequence[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())
