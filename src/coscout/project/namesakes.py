"""The papers that a service has under a name, grouped by likely person for their owner to tick."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import polars as pl

from coscout import identity, progress, records
from coscout.choices import ServiceName
from coscout.download.batches import open_store
from coscout.download.catalogues import Catalogue, connect
from coscout.download.ledger import Search
from coscout.download.people import Person, read_people
from coscout.download.request import Request, Years
from coscout.errors import CoscoutError
from coscout.files.origin import Origin
from coscout.identity import Anchor
from coscout.project.bearers import bearers, group_bearers, has_orcid
from coscout.records import Records

MOST_HITS = 2000


@dataclass(frozen=True, eq=False)
class Namesakes:
    """Whom a name may mean at PubMed or OpenAlex.

    `groups` has a row for each likely person, the likeliest first: `group` (from 1), `name`,
    `papers`, `first_year`, `last_year`, `organisations`, `coauthors`, `recent_title`, and whether
    they are `likely` to be the one meant. `papers` has the `id`, `group`, `year`, `title`, `venue`,
    `organisation`, `doi` and `pmid` of each of their papers, the newest first.
    """

    name: str
    service: str
    groups: pl.DataFrame
    papers: pl.DataFrame
    search: Search = field(repr=False)  # for updates, whose hits nobody ticks: by the full name
    records: Mapping[str, bytes] = field(repr=False)  # of every hit, strangers' too
    anchors: Mapping[str, Anchor] = field(repr=False)

    def papers_of(self, groups: Iterable[int] | None = None) -> list[str]:
        """The ids of these groups' papers; by default, of the `likely` ones'."""
        wanted = list(self.groups.filter("likely")["group"] if groups is None else groups)
        if strange := [each for each in wanted if each not in self.groups["group"].to_list()]:
            raise CoscoutError(
                f"There is no group {strange[0]!r}. Give numbers from 1 to {len(self.groups):,}."
            )
        return self.papers.filter(pl.col("group").is_in(wanted))["id"].to_list()

    def places(self, mine: Iterable[str] | None) -> dict[str, int]:
        """The person's position in each of their papers."""
        ids = (
            self.papers_of()
            if mine is None
            else [mine]
            if isinstance(mine, str)
            else [*map(str, mine)]
        )
        if strange := [id_ for id_ in ids if id_ not in self.anchors]:
            raise CoscoutError(f"{strange[0]!r} is not among the papers found for {self.name}.")
        if not ids:
            raise CoscoutError("Choose at least one paper as yours.")
        return {id_: self.anchors[id_].position for id_ in ids}


def find_namesakes(
    person: str,
    organisation: str | None = None,
    *,
    service: ServiceName = "pubmed",
    years: Years | None = None,
) -> Namesakes:
    """Download the papers under a name or ORCID, and group them by likely person.

    An `organisation` picks out the likeliest, and narrows a name that has over 2,000 hits.
    """
    span, wanted = Request.checked(None, years, None).years, _wanted(person, organisation)
    with connect(service) as catalogue:
        found, whole = _hits(catalogue, wanted, span, {})
        read = _read(catalogue, found)
        if not wanted.family and (name := _name_of(read, wanted.orcid)):  # most papers state none
            wanted = Person.named(name, name, wanted.orcid, wanted.organisation)
            found, whole = _hits(catalogue, wanted, span, found)
            read = _read(catalogue, found)
    bylines = bearers(read, wanted)
    if bylines.is_empty():
        raise CoscoutError(
            f"{catalogue.name} has papers under that family name and initial, but none by "
            f"{wanted.written}. Write the name as it stands on your papers."
        )
    with progress.task("Telling namesakes apart"):
        groups, papers = group_bearers(read, bylines, wanted.organisation)
    anchors = identity.anchor(read.papers, read.authorships[papers["row"]])
    return Namesakes(
        wanted.written,
        catalogue.name,
        groups,
        papers.select("id", "group", "year", "title", "venue", "organisation", "doi", "pmid"),
        Search(None, wanted._replace(breadth=0), span, whole=whole),
        found,
        dict(zip(papers["id"], anchors, strict=True)),
    )


def _wanted(typed: str, organisation: str | None) -> Person:
    if not isinstance(typed, str) or not typed.strip():
        raise CoscoutError("Give a name, such as Jane Harlow, or an ORCID.")
    people = read_people([typed])
    if len(people) != 1 or not (people[0].given or people[0].orcid):
        raise CoscoutError(
            f"Give one person's first and family name, such as Jane Harlow, or their ORCID, "
            f"not {typed.strip()[:80]!r}."
        )
    place = Person.named("", "", None, organisation).organisation or people[0].organisation
    return people[0]._replace(organisation=place)


def _hits(
    catalogue: Catalogue, person: Person, years: tuple[int, int] | None, held: dict[str, bytes]
) -> tuple[dict[str, bytes], bool]:
    """The records of the broadest search that will do, and whether that search is `whole`."""
    most = 0
    with progress.task(f"Searching {catalogue.name}"):
        for broad in catalogue.wordings(person, years):
            wording = broad._replace(most=min(broad.most, MOST_HITS))
            hits, ids = catalogue.newest(wording, wording.most)
            if 0 < hits <= wording.most:
                break
            most = hits or most
        else:
            raise _none_to_choose_from(catalogue.name, person, most)
    if not wording.whole and person.family:
        progress.note(
            f"So many people bear this name that only the papers with your "
            f"{'address or ' * bool(person.organisation)}ORCID were taken."
        )
    for part in catalogue.requests("Downloading the papers", sorted(ids - held.keys())):
        held = held | catalogue.records(part)
    return held, wording.whole


def _none_to_choose_from(service: str, person: Person, hits: int) -> CoscoutError:
    if hits:
        place = "another wording of your" if person.organisation else "your"
        return CoscoutError(
            f"{service} has {hits:,} papers under the name {person.written}, too many to choose "
            f"from. Give {place} organisation as it stands on your papers, or your ORCID."
        )
    hint = "Check the spelling, or give an ORCID." if person.family else "Give the name instead."
    return CoscoutError(f"{service} has no paper by {person.written}. {hint}")


def _read(catalogue: Catalogue, found: Mapping[str, bytes]) -> Records:
    if not found:
        raise CoscoutError(f"{catalogue.name} delivered none of the papers. Try again later.")
    origin = Origin(catalogue.name, None, None, date.today().isoformat())
    with tempfile.TemporaryDirectory(prefix="coscout-") as folder:
        with open_store(Path(folder), catalogue.layout, origin) as store:
            store.add(found)
        return records.merge(records.read(folder))[0]


def _name_of(read: Records, orcid: str | None) -> str | None:
    names = read.authorships.filter(has_orcid(orcid))["name"]
    return max(sorted(names.mode()), key=len, default=None)
