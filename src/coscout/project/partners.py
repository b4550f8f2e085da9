"""Who should write with whom, and why."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from coscout.errors import whole_number
from coscout.project.base import ProjectBase
from coscout.project.groups import expertise
from coscout.project.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

    from coscout.advice.partners.pairs import Pair
    from coscout.advice.partners.reasons import Explainer
    from coscout.advice.partners.suggestions import Constraints
    from coscout.corpus import Filters
    from coscout.ranking import Recommender


class Partners(ProjectBase):
    def recommend(
        self,
        person: str,
        top: int = 10,
        *,
        model: str = "ranker",
        filters: "Filters | None" = None,
        beyond_circle: bool = False,
        needs: str | None = None,
    ) -> "pl.DataFrame":
        """New partners for a person given by name, ORCID or id, the likeliest first.

        `chance` is that of a first joint paper within three years, and `lift` how many times the
        usual rate that is. `reasons` says what raised the score, and the columns after it hold the
        same facts with ids. `beyond_circle` keeps only people with no co-author in common.

        With `needs`, the partners are those who know that subject and are within reach, and
        `expertise`, `reach`, `knows` and `papers` show both parts.
        """
        from coscout.advice.partners.suggestions import partners_of, partners_who_know
        from coscout.corpus import find_person

        top, state = _list_length(top), self._state()
        number, constraints = (
            find_person(state.corpus, person),
            _constraints(filters, beyond_circle),
        )
        if needs is not None:
            return partners_who_know(*_advisers(state, model), number, needs, top, constraints)
        return partners_of(*_advisers(state, model), number, top, constraints)

    def recommend_all(
        self,
        top: int = 10,
        *,
        model: str = "ranker",
        filters: "Filters | None" = None,
        beyond_circle: bool = False,
    ) -> "pl.DataFrame":
        """`recommend` for everyone with a paper in the last three years; `top` is at most 1,000."""
        import polars as pl

        return pl.concat(
            self.recommend_all_in_pieces(
                top, model=model, filters=filters, beyond_circle=beyond_circle
            )
        )

    def recommend_all_in_pieces(
        self,
        top: int = 10,
        *,
        model: str = "ranker",
        filters: "Filters | None" = None,
        beyond_circle: bool = False,
    ) -> "Iterator[pl.DataFrame]":
        """The rows of `recommend_all`, some at a time: a large field's would not fit in memory."""
        from coscout.advice.partners.suggestions import partners_of_all
        from coscout.ranking.interface import MOST_EACH

        top = whole_number(top, "The number of suggestions a person", most=MOST_EACH)
        advisers = _advisers(self._state(), model)
        return partners_of_all(*advisers, top, _constraints(filters, beyond_circle))

    def recommend_newcomer(
        self,
        about: str,
        organisation: str | None = None,
        top: int = 10,
        *,
        needs: str | None = None,
        filters: "Filters | None" = None,
    ) -> "pl.DataFrame":
        """Partners for someone with no paper here, who says what they work on and where.

        They know what the newcomer `needs`, or else work on what the newcomer does.
        """
        from coscout.advice import Newcomer
        from coscout.advice.partners.suggestions import partners_of_newcomer

        top = _list_length(top)
        advisers, newcomer = _advisers(self._state(), "ranker"), Newcomer(about, organisation)
        return partners_of_newcomer(*advisers, newcomer, needs, top, _constraints(filters).filters)

    def predict(
        self,
        top: int = 100,
        *,
        model: str = "ranker",
        filters: "Filters | None" = None,
        beyond_circle: bool = False,
    ) -> "pl.DataFrame":
        """The likeliest new links of the whole field, each once, with the columns of `recommend`.

        Both people of a link pass the filters. `top` is at most 100,000.
        """
        from coscout.advice.partners.suggestions import first_look, likeliest_links

        top = _list_length(top, "links")
        state, constraints = self._state(), _constraints(filters, beyond_circle)
        explainer, adviser = _advisers(state, model)

        def look() -> "pl.DataFrame":
            return first_look(state.corpus, adviser, constraints)

        seen = (
            state.memo(("first look", model), look) if constraints == _constraints(None) else look()
        )
        return likeliest_links(explainer, adviser, seen, top, constraints)

    def pair(self, one: str, other: str, *, model: str = "ranker") -> "Pair":
        """Two people's chance, joint papers, chains of co-authors, topics and places."""
        from coscout.advice.partners.pairs import describe_pair
        from coscout.corpus import find_person

        state = self._state()
        ends = find_person(state.corpus, one), find_person(state.corpus, other)
        return describe_pair(*_advisers(state, model), *ends)

    def describe_model(self, model: str = "ranker") -> str:
        """A sentence on which model answers under this name, and what it learned from."""
        return _advisers(self._state(), model)[1].description


def _advisers(state: Snapshot, model: str) -> "tuple[Explainer, Recommender]":
    from coscout.advice.partners.chains import Introductions
    from coscout.advice.partners.reasons import Explainer
    from coscout.project.models import recommender

    def explainer() -> Explainer:
        introductions = Introductions(state.corpus, state.settings.max_authors)
        return Explainer(state.corpus, expertise(state), introductions)

    return state.memo("explainer", explainer), recommender(state, model)


def _list_length(top: int, of: str = "suggestions") -> int:
    from coscout.ranking.interface import MOST_LISTED

    return whole_number(top, f"The number of {of}", most=MOST_LISTED)


def _constraints(filters: "Filters | None", beyond_circle: bool = False) -> "Constraints":
    from coscout.advice.partners.suggestions import Constraints
    from coscout.corpus import Filters

    return Constraints(filters or Filters(), bool(beyond_circle))
