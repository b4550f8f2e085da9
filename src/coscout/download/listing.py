"""Every PMID of a search, past PubMed's ceiling."""

from collections.abc import Iterator
from datetime import date, timedelta

from coscout.download.eutils import CEILING, Eutils
from coscout.errors import CoscoutError

# Entry dates divide the hits exactly. Publication dates do not: they pile up on 1 January.
EARLIEST_ENTRY = date(1700, 1, 1)
ALL_PMIDS = (1, 2**27)


def list_pmids(eutils: Eutils, term: str, count: int) -> Iterator[set[str]]:
    """The PMIDs of a search that had `count` hits, in parts."""
    if count <= CEILING and (pmids := _whole(eutils, term, None)) is not None:
        yield pmids
    else:
        yield from _by_entry(eutils, term, EARLIEST_ENTRY, date.today() + timedelta(days=366))


def _by_entry(eutils: Eutils, term: str, first: date, last: date) -> Iterator[set[str]]:
    if (pmids := _whole(eutils, term, (first, last))) is not None:
        yield pmids
    elif first == last:
        yield from _by_number(eutils, term, first, *ALL_PMIDS)
    else:
        middle = first + timedelta(days=(last - first).days // 2)
        yield from _by_entry(eutils, term, first, middle)
        yield from _by_entry(eutils, term, middle + timedelta(days=1), last)


def _by_number(eutils: Eutils, term: str, day: date, low: int, high: int) -> Iterator[set[str]]:
    """For a day on which a whole archive was entered."""
    pmids = _whole(eutils, f"({term}) AND {low}:{high}[uid]", (day, day))
    if pmids is not None:
        yield pmids
    elif high - low < CEILING:
        raise CoscoutError(
            f"Over {CEILING:,} hits entered PubMed on {day}, and it will not divide them. "
            "Fetch narrower queries into the same folder."
        )
    else:
        yield from _by_number(eutils, term, day, low, (low + high) // 2)
        yield from _by_number(eutils, term, day, (low + high) // 2 + 1, high)


def _whole(eutils: Eutils, term: str, entered: tuple[date, date] | None) -> set[str] | None:
    """The hits, or None if there are too many to list. A short list is asked for once more."""
    found = eutils.search(term, CEILING, entered)
    if found.count > CEILING:
        return None
    if len(found.pmids) < found.count:
        return found.pmids | eutils.search(term, CEILING, entered).pmids
    return found.pmids
