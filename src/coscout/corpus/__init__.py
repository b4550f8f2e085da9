"""Papers and people together: the corpus, which every question is asked of."""

from coscout.corpus.assembly import assemble, from_own_ids
from coscout.corpus.corpus import ACTIVE_YEARS, Corpus
from coscout.corpus.filters import Filters, in_stage
from coscout.corpus.lookup import AmbiguousName, find_person, search_people
from coscout.corpus.matching import match_roster

__all__ = [
    "ACTIVE_YEARS",
    "AmbiguousName",
    "Corpus",
    "Filters",
    "assemble",
    "find_person",
    "from_own_ids",
    "in_stage",
    "match_roster",
    "search_people",
]
