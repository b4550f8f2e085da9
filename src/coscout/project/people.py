"""Looking people up, and the doubts about who is who."""

from typing import TYPE_CHECKING

from coscout.errors import whole_number
from coscout.project.base import ProjectBase

if TYPE_CHECKING:
    import polars as pl

    from coscout.project.profiles import Profile


class Authors(ProjectBase):
    def search(self, text: str, top: int = 10) -> "pl.DataFrame":
        """The people whose name begins as typed, or who have this ORCID or id; the best first."""
        from coscout.corpus import search_people

        found = search_people(self._state().corpus, text, whole_number(top, "top"))
        return found.drop("person", "hidden")

    def person(self, who: str) -> "Profile":
        """A person's names, organisations, papers and co-authors, and why the papers are theirs."""
        from coscout.corpus import find_person
        from coscout.project.profiles import profile

        state = self._state()
        return profile(state, find_person(state.corpus, who))

    def review(self, top: int = 10) -> "pl.DataFrame":
        """Pairs of people who may be one person, those with most papers at stake first.

        A pair has the model's `probability` or, if the model never judged it, a `reason`.
        Answer each with `merge` or `separate`.
        """
        from coscout.project.profiles import doubtful_pairs

        return doubtful_pairs(self._state(), whole_number(top, "top"))
