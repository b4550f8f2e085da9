"""Downloading from PubMed: count, list the PMIDs, fetch those that the folder lacks, reconcile."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from coscout import progress
from coscout.download.batches import BatchStore, Layout, open_store
from coscout.download.completeness import Download, Hits, check_size, note_others, reconcile, some
from coscout.download.dois import fetch_by_doi
from coscout.download.eutils import Eutils, Found, dois_of
from coscout.download.ledger import record_fetch
from coscout.download.listed import Listed, read_listed
from coscout.download.listing import list_pmids
from coscout.download.people import MANY, Chosen, Person, Wording, by_name, choose_searches
from coscout.download.request import Location, Request, Years
from coscout.errors import CoscoutError
from coscout.records import People

NCBI_NOTICE = (
    "PubMed is a service of the U.S. National Library of Medicine, and abstracts may be under "
    "copyright. NCBI's disclaimer and copyright notice: "
    "https://www.ncbi.nlm.nih.gov/About/disclaimer.html"
)
LAYOUT = Layout(
    "pubmed",
    ".xml.gz",
    re.compile(rb"<(?:MedlineCitation|BookDocument)\b[^>]*>\s*<PMID[^>]*>\s*(\d+)"),
    opening=b'<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n',
    closing=b"</PubmedArticleSet>\n",
)
PER_REQUEST = 400
LARGE_JOB = 100 * PER_REQUEST


def fetch_pubmed(
    query: str | None = None,
    output: Location | None = None,
    *,
    years: Years | None = None,
    pmids: Location | Iterable[int | str] | None = None,
    dois: Location | Iterable[str] | None = None,
    roster: People | None = None,
) -> Download:
    """Download PubMed records into the folder `output`, ready for `Project.build`.

    It gets the hits of `query` (in PubMed's own syntax), the papers of the people in the file
    `roster`, and `pmids` and `dois`. Each of those is a collection, a file that lists either
    kind, PubMed's summary or abstract text, or an export to be completed.
    `years`, such as (2008, 2013), limits the first two. Records that the folder holds are not
    fetched again, so the same call resumes an interrupted download or updates a finished one.
    A key is taken from NCBI_API_KEY.
    """
    if query is None and pmids is None and dois is None and roster is None:
        raise CoscoutError("Say what to fetch: a query, a file of PMIDs or DOIs, or a roster.")
    if query is None and roster is None and years is not None:
        raise CoscoutError(
            "Years limit a query or a roster. Listed papers are fetched whatever their year."
        )
    request = Request.checked(query, years, roster)
    folder, listed = request.folder(output, LAYOUT.prefix), Listed()
    for given in (pmids, dois):
        if given is not None:
            listed |= read_listed(given)
    hits = Hits(set(listed.pmids))
    with Eutils() as eutils:
        progress.note(NCBI_NOTICE)
        searches, people = _searches(eutils, request)
        check_size("PubMed", len(listed) + sum(searches.values()))
        with open_store(folder, LAYOUT, request.origin("PubMed", len(listed))) as store:
            hits.ids |= fetch_by_doi(listed.dois, store, partial(_by_doi, eutils, store))
            _list(eutils, searches, hits)
            _download(eutils, hits, store)
            note_others(hits, store)
            record_fetch(store, request.searches(people))
            return reconcile("PubMed", hits, store)


def count_pubmed(query: str, *, years: Years | None = None) -> int:
    """How many records PubMed has for a query."""
    with Eutils() as eutils:
        return sum(_searches(eutils, Request.checked(query or "", years, None)).searches.values())


def _searches(eutils: Eutils, request: Request) -> Chosen:
    """The search terms that cover the request, each with its number of hits."""
    searches = {}
    if request.query:
        term = within(request.years, request.query)
        with progress.task("Counting PubMed's hits"):
            found = eutils.search(term)
        check_ignored(term, found)
        searches[term] = found.count
    ways = partial(wordings, eutils, request.years)
    chosen = choose_searches(request.people, ways, lambda way: _count(eutils, way.search))
    return Chosen(searches | chosen.searches, chosen.people)


def check_ignored(term: str, found: Found) -> None:
    for phrase in found.ignored:
        if re.search(rf'(?i)\b{re.escape(phrase)},? \w{{1,3}}"? ?\[(?:1|last|f)?au', term):
            raise CoscoutError(
                f"PubMed knows no author called {phrase}, and would search for the initials "
                "alone. Correct that name, or take it out of the query."
            )
    if found.ignored:
        progress.note(f"PubMed does not know this part of the query: {some(found.ignored, 9)}.")


def _count(eutils: Eutils, term: str) -> int:
    """PubMed drops a word that it does not know, and what the rest finds is by strangers."""
    found = eutils.search(term)
    return 0 if found.ignored else found.count


def _by_doi(eutils: Eutils, store: BatchStore, dois: Sequence[str]) -> dict[str, str]:
    """A search for an unknown DOI can find other papers, so each record's own DOI decides."""
    term = " OR ".join('"{}"[aid]'.format(doi.replace('"', " ")) for doi in dois)
    pmids = sorted(eutils.search(term, PER_REQUEST).pmids)
    arrived = eutils.records(pmids) if pmids else {}
    if again := [pmid for pmid in pmids if pmid not in arrived]:
        arrived |= eutils.records(again)
    ids = {doi: pmid for pmid in arrived for doi in dois_of(arrived[pmid]) if doi in dois}
    store.add({pmid: arrived[pmid] for pmid in ids.values()})
    return ids


def within(years: tuple[int, int] | None, term: str) -> str:
    return "({}) AND {}:{}[dp]".format(term, *years) if years else term


def wordings(eutils: Eutils, years: tuple[int, int] | None, person: Person) -> Iterator[Wording]:
    """From the broadest to the most exact. Most papers state no ORCID, so the name comes first."""
    initial = f"{person.family} {person.given[:1]}".strip() + "[au]"
    if person.first_name:
        full = f"{person.family}, {person.first_name}[fau]"
    else:
        initials = "".join(word[0] for word in person.given.split()[:2])
        full = f"{person.family} {initials}".strip() + "[au]"
    orcid = [f"orcid {person.orcid}[auid]"] if person.orcid else []
    orcid = [term for term in orcid if _count(eutils, term)]
    for name in by_name(person, initial, full, f'({full} AND "{person.organisation}"[ad])'):
        yield name._replace(search=within(years, " OR ".join([name.search, *orcid])))
    if orcid:
        yield Wording(within(years, orcid[0]), MANY, whole=False)


def _list(eutils: Eutils, searches: dict[str, int], hits: Hits) -> None:
    total = sum(searches.values())
    with progress.task(f"Listing {total:,} hits", total) as advance:
        for term, count in searches.items():
            listed: set[str] = set()
            for part in list_pmids(eutils, term, count):
                listed |= part
                advance(len(part))
            hits.add(listed, count)


def _download(eutils: Eutils, hits: Hits, store: BatchStore) -> None:
    wanted = store.lacking(hits.ids)
    if len(wanted) > LARGE_JOB:
        progress.note(
            "NCBI asks that large jobs run at weekends or from 21:00 to 05:00 US Eastern."
        )
    with progress.task(f"Downloading {len(wanted):,} records", len(wanted)) as advance:
        for start in range(0, len(wanted), PER_REQUEST):
            pmids = wanted[start : start + PER_REQUEST]
            store.add(eutils.records(pmids))
            # A reply can be short without saying so.
            if again := [pmid for pmid in pmids if pmid not in store.held]:
                store.add(eutils.records(again))
            advance(len(pmids))
