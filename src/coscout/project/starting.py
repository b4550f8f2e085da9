"""From a name or a staff list to a project."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from coscout import progress
from coscout.choices import BUDGET
from coscout.download import Download
from coscout.download.batches import open_store
from coscout.download.catalogues import connect
from coscout.download.circle import fetch_circle
from coscout.download.collector import Collector
from coscout.download.completeness import MAX_RECORDS
from coscout.download.ledger import OPEN_END, Search
from coscout.download.people import SPARING, Person, read_people
from coscout.download.request import Location, Request, Years
from coscout.errors import CoscoutError, whole_number
from coscout.files.origin import Origin
from coscout.identity import locate
from coscout.project.claims import adopt_claims, write_claims
from coscout.project.folder import Folder
from coscout.project.namesakes import Namesakes, find_namesakes
from coscout.project.staging import add_download, staging
from coscout.records import People
from coscout.spelling import fold

YEARS_BACK = 10
SUBJECT_SHARE = 0.4  # of the budget


def check_budget(budget: int) -> int:
    return whole_number(budget, "The budget of records", 100, MAX_RECORDS)


def fetch_around(
    person: str | Namesakes,
    output: Location | None = None,
    *,
    mine: Iterable[str] | None = None,
    subject: str | None = None,
    budget: int = BUDGET,
) -> Download:
    """Download a person's papers, then those of the people nearest to them, for `Project.build`.

    `person` is a name or ORCID to look up at PubMed, or what `find_namesakes` found. `mine` has
    the ids of their papers among those, by default of the likely ones. At most `budget` records
    are fetched, or the name's own hits if those are more. With a `subject`, its best matches are
    fetched too, and the field is the person's papers and those on the subject; the rest is marked
    as background.
    """
    budget, subject = check_budget(budget), Request.checked(subject, None, None).query
    found = person if isinstance(person, Namesakes) else find_namesakes(person)
    own = found.places(mine)
    newest, latest = next(row for row in found.papers["id", "year"].rows() if row[0] in own)
    years = found.search.years or (latest - YEARS_BACK + 1, OPEN_END)
    purpose = f"around {found.name}" + (f", on {subject}" if subject else "")
    origin = Origin(found.service, None, found.search.years, _today(), purpose=purpose)
    folder = Request(f"around {found.name}", None, []).folder(output, fold(found.service))
    with connect(found.service) as catalogue, open_store(folder, catalogue.layout, origin) as store:
        collector = Collector(catalogue, store, budget, subject=subject)
        collector.file({id_: found.records[id_] for id_ in own}, background=False)
        if mine is not None:  # the word that the others are someone else's needs their papers
            collector.file({id_: found.records[id_] for id_ in found.anchors}, background=True)
        collector.budget -= len(found.records) - len(collector.taken)
        whole = found.search.whole and (mine is not None or len(own) == len(found.anchors))
        collector.searches.append(replace(found.search, byline=(newest, own[newest]), whole=whole))
        if subject:
            most = max(int(SUBJECT_SHARE * collector.left), 1)
            with progress.task("Searching for the subject"):
                if not collector.search(Search(subject, None, years, most)):
                    raise CoscoutError(
                        f"{found.service} finds nothing on {subject} from {years[0]} on. "
                        "Check the spelling, or leave the subject out."
                    )
        fetch_circle(collector, own, Search(None, None, years, background=bool(subject)))
        if mine is not None:
            write_claims(folder, found.anchors, own)
        return collector.finish()


def start(
    folder: Folder,
    person: str | Namesakes,
    mine: Iterable[str] | None,
    subject: str | None,
    budget: int,
) -> str:
    """Fetch around a person and build. Papers that were chosen become corrections."""
    folder.check()
    found = person if isinstance(person, Namesakes) else find_namesakes(person)
    own = found.places(mine)
    ticked = None if mine is None else sorted(own)
    with staging(folder.path, found.search, ticked, subject, budget) as staged:
        fetch_around(found, staged, mine=ticked, subject=subject, budget=budget)
        add_download(folder, staged)
        adopt_claims(folder, staged, undone_too=True)
    corpus = folder.snapshot().corpus
    rows = locate(corpus.papers, corpus.authorships, (found.anchors[id_] for id_ in own)).values()
    persons = Counter(corpus.authorships["person"][row] for row in rows if row is not None)
    if not persons:
        raise CoscoutError(f"The project's settings leave out every paper of {found.name}.")
    return str(corpus.ids["author_id"][persons.most_common(1)[0][0]])


def start_from_list(
    folder: Folder,
    people: People,
    organisation: str | None,
    years: Years | None,
    service: str,
    budget: int,
) -> None:
    folder.check()
    budget, listed = check_budget(budget), read_people(people)
    place = Person.named("", "", None, organisation).organisation
    listed = [p._replace(organisation=p.organisation or place, breadth=SPARING) for p in listed]
    span = Request.checked(None, years, None).years
    with connect(service) as catalogue, staging(folder.path, service, listed, span) as staged:
        origin = Origin(catalogue.name, None, span, _today(), people=len(listed))
        with open_store(staged, catalogue.layout, origin) as store:
            collector = Collector(catalogue, store, budget)
            collector.search_people([Search(None, person, span) for person in listed])
            if not collector.taken:
                raise CoscoutError(
                    f"{catalogue.name} gives no paper for anyone on the list. Check the names, "
                    "and add the organisation as it stands on their papers."
                )
            collector.finish()
        add_download(folder, staged)


def _today() -> str:
    return date.today().isoformat()
