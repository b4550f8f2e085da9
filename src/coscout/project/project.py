"""`Project`. Each method takes one snapshot and hands it to the package that does the work.

`advice` and the reports are imported where they are used, since Numba and Matplotlib are slow to
load. Their types are named through `coscout`, which loads them on demand.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any, Self

import polars as pl

import coscout
from coscout.choices import BUDGET, LIST_BUDGET, Level, Method, ModelName, NetworkKind, ServiceName
from coscout.corpus import Filters, find_person, search_people
from coscout.corpus.growth import growth
from coscout.errors import CoscoutError, as_tuple, whole_number
from coscout.identity import read_corrections
from coscout.notebooks import explain_to_pandas
from coscout.project import (
    contents,
    corrections,
    frames,
    lists,
    organisations,
    profiles,
    shortlists,
    store,
)
from coscout.project.folder import Folder
from coscout.project.frames import Frame
from coscout.project.manifest import CORRECTIONS
from coscout.records import People, read_aliases

CONFLICT_YEARS = 5
_ANYONE = Filters()
explain_to_pandas()


def _each(given: Any) -> Iterable[Any]:
    return [given] if isinstance(given, str | Path) or frames.is_frame(given) else given


def _texts(needs: str | Sequence[str] | None) -> tuple[str, ...]:
    return () if needs is None else as_tuple(needs)


class Project:
    """A field's papers and people in a folder, and every question that can be asked of them.

    It always answers from the folder's current state, and may be shared between threads. A person
    is given by name, ORCID or id.
    """

    def __init__(self, path: str | Path = "coscout-project") -> None:
        self.path = Path(path).expanduser().absolute()
        self._folder = Folder(self.path)
        self._snapshot = self._folder.snapshot

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    # Building

    def build(
        self,
        *paths: str | Path | Frame,
        background: Iterable[str | Path | Frame] = (),
        remove: Iterable[str | Path] = (),
        identity: Method | None = None,
        max_authors: int | None = None,
        types: Sequence[str] | None = None,
        keep_retracted: bool | None = None,
        keep_errata: bool | None = None,
        aliases: str | Path | Mapping[str, str] | None = None,
        registry: str | Path | None = None,
        retrain: bool = False,
        relative_to: str | Path | None = None,
    ) -> Self:
        """Read files, folders and archives into the project, and leave it ready for questions.

        A pandas or Polars frame may stand for a file, with the columns of any sheet that is read.
        An existing project is added to, and keeps the settings that are not given. `background`
        papers tell about the field's people without widening the field. `remove` takes files out
        by their name or id in `sources()`. `max_authors=0` lifts the limit on authors per paper.
        `aliases` maps spellings to organisations, or is a sheet of two such columns. `registry` is
        a dump of ROR to match addresses to from now on, or "shipped".
        `retrain` reuses no earlier work, and so gives what a fresh build gives, ids aside. It also
        recovers a project whose manifest is lost. `relative_to` is a passing folder, such as that
        of an upload, which is left out of the files' names. An error names every path that cannot
        be read.
        """
        if not all(isinstance(path, str | PurePath) or frames.is_frame(path) for path in paths):
            raise CoscoutError("Give each file as an argument of its own: build(*files).")
        given: dict[str, Any] = {
            "identity": identity,
            "max_authors": max_authors,
            "types": [types] if isinstance(types, str) else types and list(types),
            "keep_retracted": keep_retracted,
            "keep_errata": keep_errata,
            "aliases": read_aliases(aliases) if isinstance(aliases, str | Path) else aliases,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        if max_authors == 0:
            changes["max_authors"] = None
        files, others = (
            [frames.as_input(one) for one in _each(some)] for some in (paths, background)
        )
        unwanted = [str(name) for name in _each(remove)]
        root = None if relative_to is None else Path(relative_to).expanduser()
        self._folder.build(files, others, unwanted, changes, retrain, root, registry)
        return self

    def put_back(self) -> Self:
        """Undo the latest removal of files. `sources(removed=True)` lists them."""
        self._folder.put_back()
        return self

    def start_over(self) -> Self:
        """Delete all papers, people and settings. The corrections file is kept under a new name."""
        self._folder.start_over()
        return self

    def build_demo(self, papers: int = 4000, seed: int = 1) -> Self:
        """Build from a synthetic medical field, written as Web of Science text to `demo-exports`.

        A project of real papers is refused, and building from real files later replaces the demo.
        """
        self._folder.build_demo(papers, seed)
        return self

    def exists(self) -> bool:
        """Whether anything has been built in the folder yet."""
        return store.holds_project(self.path)

    def summary(self) -> coscout.Summary:
        """The project's size, years and settings."""
        snapshot = self._snapshot()
        return contents.summarise(snapshot.corpus, snapshot.settings)

    def account(self) -> coscout.Account:
        """What became of every record, and what the exports lack."""
        return self._snapshot().account

    def sources(self, *, removed: bool = False) -> pl.DataFrame:
        """The files that were read, or else those that were `removed` last.

        Each has its `id`, `name`, `format`, `records`, `first_year`, `last_year`, `first_title`,
        the day it was `added`, and whether it is `background`. `origin` words the query or folder
        that it came from. A download also has its `service`, `query`, `from_year`, `to_year` and
        the day it was `downloaded`.
        """
        manifest = self._snapshot().manifest
        return contents.sources(manifest.removed if removed else manifest.sources)

    # Fetching: only these send anything, and only to the service that they name

    def start(
        self,
        person: str | coscout.Namesakes,
        *,
        mine: Iterable[str] | None = None,
        subject: str | None = None,
        budget: int = BUDGET,
    ) -> str:
        """`fetch_around` a person and build, and give their `author_id`.

        The papers named in `mine` stay this person's, and the other `Namesakes.papers` someone
        else's, as corrections. Without `mine` the likely ones are taken, and nothing is corrected.
        """
        from coscout.project.starting import start

        return start(self._folder, person, mine, subject, budget)

    def start_from_list(
        self,
        people: People,
        *,
        organisation: str | None = None,
        years: tuple[int, int] | None = None,
        service: ServiceName = "pubmed",
        budget: int = LIST_BUDGET,
    ) -> Self:
        """Fetch the papers of a list of people as the field, and build.

        `organisation` narrows the common names of those who are listed without one.
        """
        from coscout.project.starting import start_from_list

        start_from_list(self._folder, people, organisation, years, service, budget)
        return self

    def complete(
        self,
        people: People | None = None,
        *,
        around: str | None = None,
        top: int = 10,
        service: ServiceName = "pubmed",
        budget: int = BUDGET,
    ) -> coscout.Changes:
        """Fetch people's other papers, up to `budget` records, and add them as background.

        The people are a list, or the person `around` with their `top` suggestions, or else the
        `top` most active whose record is not complete yet.
        """
        from coscout.project.refreshing import complete

        return complete(self._folder, people, around, top, service, budget)

    def completed(self) -> pl.DataFrame:
        """Whose papers were `looked_up`, on which day and at which `service`.

        A record is `complete` unless years (`from_year`, `to_year`), a budget or namesakes limited
        the search.
        """
        from coscout.project.queries import completed

        return completed(self._snapshot())

    def queries(self) -> pl.DataFrame:
        """What `update` sends: a row for each `query` or `person`, with its years and `last_run`.

        `fetch` names the download that it belongs to. Without a `to_year` it runs to the present.
        """
        from coscout.project.queries import overview

        return overview(self._snapshot())

    def update(self) -> coscout.Changes:
        """Repeat the `queries`, check the downloaded records, and take in what has changed."""
        from coscout.project.refreshing import update

        return update(self._folder)

    # The data

    def papers(self) -> pl.DataFrame:
        """One row a paper."""
        return self._snapshot().records.papers

    def authors(self) -> pl.DataFrame:
        """One row a person, less the hidden ones. A `background` one has no paper in the field."""
        corpus = self._snapshot().corpus
        return (
            corpus.people.with_columns(background=~corpus.members)
            .filter(hidden=False)
            .drop("hidden")
        )

    def authorships(self) -> pl.DataFrame:
        """One row a name in a byline, with its person and addresses, less the hidden people."""
        return contents.authorships(self._snapshot().corpus)

    def affiliations(self) -> pl.DataFrame:
        """One row for each organisation that a byline's addresses name, less the hidden people.

        `ror` is the record named, such as a hospital, and `institution` is what that counts as.
        """
        return contents.affiliations(self._snapshot().corpus)

    def growth(self) -> pl.DataFrame:
        """For each year: its papers, their authors, the newcomers, and whether it is `partial`."""
        return growth(self._snapshot().corpus)

    def network(self, kind: NetworkKind = "scipy", *, years: tuple[int, int] | None = None) -> Any:
        """The co-authorship network, with the number of joint papers as weights.

        It is a symmetric SciPy matrix with a row for each row of `authors()`. With "networkx" it is
        a graph of the people with a paper in `years`, whose nodes are their ids.
        """
        from coscout.network.conversion import as_network

        snapshot = self._snapshot()
        ids = snapshot.corpus.ids.filter(hidden=False)["author_id"]
        return as_network(snapshot.field, kind, years, snapshot.settings.max_authors, ids)

    def export_network(
        self,
        path: str | Path,
        *,
        years: tuple[int, int] | None = None,
        level: Level = "people",
        size: int | None = None,
        filters: Filters | None = None,
    ) -> list[Path]:
        """Write a network of joint papers: `.graphml`, or `.txt` for VOSviewer's two files.

        It holds everyone and all years. With `size` it holds those whom `map` would choose, with
        their clusters and places.
        """
        from coscout.project.maps import export_network

        return export_network(self._snapshot(), Path(path), level, size, years, filters or _ANYONE)

    def map(
        self,
        level: Level = "people",
        size: int | None = None,
        *,
        years: tuple[int, int] | None = None,
        filters: Filters | None = None,
    ) -> coscout.FieldMap:
        """The most published people, organisations, countries or topics, in named clusters.

        It shows `size` of them, by default as many as are legible, from the papers of `years`, by
        default the last ten. With `filters` the papers are those of the people who pass. The result
        displays in a notebook, and has `.html()`, `.svg()` and `.save(path)`.
        """
        from coscout.project.maps import field_map

        return field_map(self._snapshot(), level, size, years, filters or _ANYONE)

    # Who is who

    def search(self, text: str, top: int = 10) -> pl.DataFrame:
        """The people whose name begins as typed, or who have this ORCID or id; the best first."""
        found = search_people(self._snapshot().corpus, text, whole_number(top, "top"))
        return found.drop("person", "hidden")

    def person(self, who: str) -> coscout.Profile:
        """A person's names, organisations, papers and co-authors, and why the papers are theirs."""
        snapshot = self._snapshot()
        return profiles.profile(snapshot, find_person(snapshot.corpus, who))

    def match(self, people: People, *, keep: str | None = None, role: str = "") -> pl.DataFrame:
        """Who each line of a list is: `written`, `author_id` (null while open), then the evidence.

        `doubtful` marks the lines worth a look, and `candidates` has whom they may mean. With
        `keep`, the project keeps the list under that name, which every argument that takes a list
        then takes. `role`, "applicant" or "reviewer", picks one side of a file with both.
        """
        return lists.match(self._snapshot().corpus, people, keep, role)

    def choose(self, name: str, line: int | str, person: str | None) -> None:
        """Say who a line of a kept list is, or with None that they are not in the project.

        The line is given by its `number` in `match`, or as it is written.
        """
        lists.choose(self._snapshot().corpus, name, line, person)

    def reopen(self, name: str, line: int | str) -> None:
        """Withdraw the choice for a line of a kept list."""
        self._snapshot().corpus.lists.choose(name, line, None)

    def lists(self) -> pl.DataFrame:
        """The kept lists: `name`, `people`, and how many are `chosen` by hand."""
        return lists.overview(self._snapshot().corpus.lists)

    def list_named(self, text: str) -> str | None:
        """The name of the kept list that the text names, in whatever letter case."""
        return self._snapshot().corpus.lists.name_of(text)

    def listed(self, name: str) -> list[str]:
        """The lines of a kept list, each with its organisation and ORCID, as `fetch` takes them."""
        return lists.lines(self._snapshot().corpus.lists, name)

    def forget_list(self, name: str) -> None:
        """Delete a kept list with its choices."""
        self._snapshot().corpus.lists.forget(name)

    def review(self, top: int = 10) -> pl.DataFrame:
        """Pairs of people who may be one person, those with most papers at stake first.

        A pair has the model's `probability` or, if the model never judged it, a `reason`.
        Answer each with `merge` or `separate`.
        """
        return profiles.doubtful_pairs(self._snapshot(), whole_number(top, "top"))

    def merge(self, person: str, other: str, *more: str) -> coscout.Corrected:
        """Make one person of several. The id of the one with most papers stays; all still work."""
        return self._folder.correct(corrections.merge, [person, other, *more])

    def split(self, person: str, papers: str | Iterable[str]) -> coscout.Corrected:
        """Take papers, named by id, DOI or PMID, from a person and give them to one new person.

        The result's `author_ids` are the new person and the old.
        """
        named = [papers] if isinstance(papers, str) else [str(paper) for paper in papers]
        return self._folder.correct(corrections.split, person, named)

    def separate(self, person: str, other: str) -> coscout.Corrected:
        """Say that two people are different: they leave the review and are never joined later."""
        return self._folder.correct(corrections.about_people, "separate", person, other)

    def hide(self, person: str) -> coscout.Corrected:
        """Leave a person out of every result. Their papers still count for their co-authors."""
        return self._folder.correct(corrections.about_people, "hide", person)

    def dismiss(self, person: str, candidate: str) -> coscout.Corrected:
        """Never suggest `candidate` to `person` again."""
        return self._folder.correct(corrections.about_people, "dismiss", person, candidate)

    def undo(self, number: int | None = None) -> coscout.Corrected:
        """Withdraw a correction by its number in `corrections()`; by default the latest."""
        return self._folder.correct(corrections.undo, number)

    def corrections(self) -> pl.DataFrame:
        """Every correction: number, made, action, description, status and author_ids.

        The status is "applied", "undone", "waiting" while its people are not in the project, or
        "overruled" where a later correction or an own id says otherwise.
        """
        snapshot = self._snapshot()
        entries = read_corrections(self.path / CORRECTIONS)
        return corrections.list_corrections(snapshot.corpus, snapshot, entries)

    # Organisations

    def organisations(self, text: str | None = None) -> pl.DataFrame:
        """The organisations, the largest first, with their place, people, papers and spellings.

        With `text`, those with a name, an acronym or a ROR id that begins so.
        """
        return organisations.list_organisations(self._snapshot().corpus, text)

    def organisation(self, name: str) -> coscout.Organisation:
        """An organisation's people, topics and partners, by any of its names or its ROR id."""
        return organisations.describe_organisation(self._snapshot(), name)

    def join_organisations(self, name: str, other: str) -> coscout.Corrected:
        """Make one organisation of two. The first keeps its name."""
        return self._folder.correct(organisations.join, name, other)

    def part_organisations(self, name: str, other: str) -> coscout.Corrected:
        """Make a spelling or a unit an organisation of its own, or end the relation of two."""
        return self._folder.correct(organisations.part, name, other)

    # Partners

    def recommend(
        self,
        person: str,
        top: int = 10,
        *,
        model: ModelName = "ranker",
        filters: Filters | None = None,
        beyond_circle: bool = False,
        needs: str | Sequence[str] | None = None,
        leaders: bool = False,
    ) -> pl.DataFrame:
        """New partners for a person, the likeliest first.

        `chance` is that of a first joint paper within three years, and `lift` how many times the
        usual rate that is. `reasons` says what raised the score, and the columns after it hold the
        same facts with ids. `beyond_circle` keeps only people with no co-author in common.

        With `needs`, the partners are those who know that subject and are within reach, and
        `expertise`, `reach`, `knows` and `papers` show both parts. Each `need` gets `top` people.

        `leaders` lists active group leaders at other organisations, one for each group, with
        `papers_led`, `group_size` and `group`.
        """
        suggester = self._snapshot().suggester(model, filters, beyond_circle, leaders)
        number = find_person(suggester.corpus, person)
        if texts := _texts(needs):
            return suggester.for_needs(number, texts, top)
        return suggester.for_person(number, top)

    def recommend_all(
        self,
        top: int = 10,
        *,
        model: ModelName = "ranker",
        filters: Filters | None = None,
        beyond_circle: bool = False,
        leaders: bool = False,
    ) -> pl.DataFrame:
        """`recommend` for everyone with a paper in the last three years; `top` is at most 1,000."""
        suggester = self._snapshot().suggester(model, filters, beyond_circle, leaders)
        return pl.concat(suggester.for_all(top))

    def recommend_all_in_pieces(
        self,
        top: int = 10,
        *,
        model: ModelName = "ranker",
        filters: Filters | None = None,
        beyond_circle: bool = False,
        leaders: bool = False,
    ) -> Iterator[pl.DataFrame]:
        """The rows of `recommend_all`, some at a time: a large field's would not fit in memory."""
        return self._snapshot().suggester(model, filters, beyond_circle, leaders).for_all(top)

    def recommend_newcomer(
        self,
        about: str,
        organisation: str | None = None,
        top: int = 10,
        *,
        needs: str | Sequence[str] | None = None,
        filters: Filters | None = None,
        leaders: bool = False,
    ) -> pl.DataFrame:
        """Partners for someone with no paper here, who says what they work on and where.

        They know what the newcomer `needs`, or else work on what the newcomer does.
        """
        suggester = self._snapshot().suggester("ranker", filters, leaders=leaders)
        return suggester.for_newcomer(about, organisation, _texts(needs), top)

    def predict(
        self,
        top: int = 100,
        *,
        model: ModelName = "ranker",
        filters: Filters | None = None,
        beyond_circle: bool = False,
    ) -> pl.DataFrame:
        """The likeliest new links of the whole field, each once, with the columns of `recommend`.

        Both people of a link pass the filters. `top` is at most 100,000.
        """
        return self._snapshot().suggester(model, filters, beyond_circle).likeliest_links(top)

    def pair(self, one: str, other: str, *, model: ModelName = "ranker") -> coscout.Pair:
        """Two people's chance, joint papers, chains of co-authors, topics and places."""
        from coscout.advice import describe_pair

        snapshot = self._snapshot()
        ends = find_person(snapshot.corpus, one), find_person(snapshot.corpus, other)
        return describe_pair(snapshot.explainer, snapshot.recommender(model), *ends)

    def letters(self, one: str, other: str, *, need: str | None = None) -> pl.DataFrame:
        """Drafts with which `one` can reach `other`: `to`, `subject`, `body` and `chain`.

        Each asks the first person of a chain of co-authors for an introduction, but for the last,
        which is to `other`. `need` is what the writer is looking for.
        """
        from coscout.report.letters import draft_letters

        drafts = draft_letters(self.pair(one, other), need)
        return pl.DataFrame(drafts, schema_overrides={"chain": pl.Int64})

    def shortlist(self, person: str) -> pl.DataFrame:
        """Whom a person means to approach: the candidates, their places, `note` and `added`."""
        return shortlists.list_entries(self.path, self._snapshot().corpus, person)

    def add_to_shortlist(self, person: str, candidate: str, note: str | None = None) -> None:
        """Put someone on a person's shortlist. A `note` replaces any that they have there."""
        shortlists.add(self.path, self._snapshot().corpus, person, candidate, note)

    def remove_from_shortlist(self, person: str, candidate: str) -> None:
        """Take someone off a person's shortlist, with their note."""
        shortlists.remove(self.path, self._snapshot().corpus, person, candidate)

    def circle(
        self, person: str, suggested: Sequence[str] = (), introducers: Sequence[str] = ()
    ) -> coscout.Circle:
        """The person, the `suggested`, and 16 co-authors: `introducers` first, then the closest."""
        from coscout.advice import circle_of

        return circle_of(self._snapshot().corpus, person, suggested, introducers)

    def describe_model(self, model: ModelName = "ranker") -> str:
        """A sentence on which model answers under this name, and what it learned from."""
        return self._snapshot().recommender(model).description

    # Groups

    def topics(self, person: str, top: int = 10) -> pl.DataFrame:
        """A person's main topics: `topic`, `papers`, and `weight`, which favours recent ones."""
        expertise, top = self._snapshot().expertise, whole_number(top, "The number of topics")
        return expertise.topics(find_person(expertise.corpus, person), top)

    def needs(self, text: str, size: int = 5) -> pl.DataFrame:
        """The topics of a call, as in `team`: `topic`, `weight`, `papers_in_corpus`, `required`."""
        from coscout.advice import topics_of_call

        return topics_of_call(self._snapshot().expertise.index, text, size)

    def experts(
        self,
        text: str,
        top: int = 10,
        *,
        filters: Filters | None = None,
        no_conflicts_with: People | None = None,
        years: int = CONFLICT_YEARS,
    ) -> pl.DataFrame:
        """Who knows most about a phrase, an abstract or a whole call, with their best papers.

        `score` runs from 0 to 1 on one scale for every text, and `match` calls it "strong", "fair"
        or "weak". `matching_papers` counts those that do more than mention the subject.

        `no_conflicts_with` lists applicants, and leaves out whoever has a conflict with one in the
        last `years`. The column `conflicts` then says how far that could be checked, and `since`,
        `until` and `caveat` for which years.
        """
        from coscout.advice import find_experts, find_reviewers

        snapshot = self._snapshot()
        asked = snapshot.expertise, text, top, (filters or _ANYONE).allowed(snapshot.corpus)
        if no_conflicts_with is None:
            return find_experts(*asked)
        return find_reviewers(*asked, no_conflicts_with, years, snapshot.has_own_id)

    def experts_for_each(
        self,
        questions: str | Path | Mapping[str, str],
        top: int = 10,
        *,
        filters: Filters | None = None,
    ) -> pl.DataFrame:
        """`experts` for texts by their ids, or for a sheet with the columns `id` and `text`.

        `query` is the id, and `understood` holds the notes. One without an answer has no rows.
        """
        from coscout.advice.experts.questions import find_experts_for_each

        snapshot = self._snapshot()
        allowed = (filters or _ANYONE).allowed(snapshot.corpus)
        asked = Path(questions) if isinstance(questions, str) else questions
        return find_experts_for_each(snapshot.expertise, asked, top, allowed)

    def interpret(self, text: str) -> pl.DataFrame:
        """How a text is understood: `written`, `kind`, `meaning`, and the `papers` that have it.

        The kinds are "concept", "words", "typo" and "unmatched".
        """
        from coscout.advice.experts.interpretation import interpret

        return interpret(self._snapshot().expertise.index, text)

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
        cover_first: bool = True,
        require: Sequence[str] = (),
        ignore: Sequence[str] = (),
        filters: Filters | None = None,
    ) -> coscout.Team:
        """`size` people, the lead among them, who together cover a call and can work together.

        `topics` stand in place of those found in the text; `require` adds to them and `ignore`
        takes some out. Without `cover_first`, ties count about as much as coverage. The lead and
        those to `include` need not pass the filters. To swap one member, include the others and
        exclude that one.
        """
        from coscout.advice import TeamRequest, choose_team, describe_team, fixed_members

        snapshot = self._snapshot()
        corpus, expertise = snapshot.corpus, snapshot.expertise
        allowed, leader, pinned = fixed_members(corpus, lead, include, exclude, filters or _ANYONE)
        conditions = min_organisations, early_career, cover_first
        asked = text, allowed, size, as_tuple(topics), leader, pinned, *conditions
        request = TeamRequest(*asked, as_tuple(require), as_tuple(ignore))
        choice = choose_team(expertise, snapshot.recommender(), request)
        return describe_team(expertise, request, choice)

    def conflicts(
        self, applicants: People, reviewers: People, years: int = CONFLICT_YEARS
    ) -> coscout.Conflicts:
        """Joint papers and shared organisations in the corpus's last `years` years.

        Each side is a list of names, ORCIDs or ids, a file of them, or a kept list's name. An
        ambiguous name is checked against all whom it may mean; one not found is never clear.
        """
        from coscout.advice import check_conflicts

        snapshot = self._snapshot()
        return check_conflicts(snapshot.corpus, applicants, reviewers, years, snapshot.has_own_id)

    def assign(
        self,
        proposals: str | Path,
        reviewers: People | None = None,
        *,
        per_proposal: int = 3,
        max_load: int | None = None,
        pin: Iterable[tuple[str, str]] = (),
        bar: Iterable[tuple[str, str]] = (),
        distinct_organisations: bool = False,
        cleared: Sequence[str] = (),
        years: int = CONFLICT_YEARS,
        sentence_model: str | Path | None = None,
        filters: Filters | None = None,
    ) -> coscout.Assignment:
        """Reviewers for a sheet or a folder of proposals, from a panel or else the whole corpus.

        No pair with a conflict in the last `years` is assigned, and none that is unchecked.
        `cleared` names applicants who are not found and whom you checked yourself. `max_load`
        defaults to the least that serves. `pin` and `bar` hold pairs of a proposal's id and a
        person. `sentence_model` is a folder, or a model to download from Hugging Face. Seats that
        cannot be filled stay open, and the result's `proposals` says why.
        """
        from coscout.advice.assignment.funding_round import Rules
        from coscout.project.office import assign

        fixed = list(pin), list(bar), distinct_organisations, as_tuple(cleared)
        rules = Rules(per_proposal, max_load, *fixed, years, filters or _ANYONE)
        return assign(self._snapshot(), proposals, reviewers, rules, sentence_model)

    def collaborators(self, person: str, months: int = 48) -> coscout.Collaborators:
        """A person's co-authors of the last `months` and their organisations, for a funder."""
        from coscout.project.office import collaborators

        return collaborators(self._snapshot(), person, months)

    def report(
        self,
        organisation: str | None = None,
        roster: People | None = None,
        *,
        peers: Sequence[str] = (),
        title: str | None = None,
        output: str | Path | None = None,
    ) -> coscout.OutlookReport:
        """The groups, partners, strengths and rising people of an organisation or a list of staff.

        With both, the list gives the people and the organisation says where they work. Strengths
        and gaps are measured against `peers`, or else the field. The result displays in a notebook,
        and has `.html()` and `.save(folder)`; `output` saves it at once.
        """
        from coscout.project.outlook import report

        return report(self._snapshot(), organisation, roster, as_tuple(peers), title, output)

    # Evidence

    def study(
        self,
        t1: tuple[int, int] | None = None,
        t2: tuple[int, int] | None = None,
        *,
        output: str | Path | None = None,
        max_authors: int | None = None,
        beta: float = 0.005,
        length: int = 5,
        seed: int = 1,
    ) -> coscout.StudyReport:
        """Repeat the study of Yu et al. (2014): features from the years `t1`, links from `t2`.

        The windows default to the last six full years. A paper with over `max_authors` authors
        makes no links; the default is the project's limit, and 0 lifts it. `beta` and `length` are
        those of Katz and PropFlow. The result holds every table as a frame, displays in a notebook,
        and has `.html()` and `.save(folder)`; `output` saves it at once.
        """
        from coscout.project.evidence import study

        return study(self._snapshot(), t1, t2, output, max_authors, beta, length, seed)

    def backtest(
        self,
        cutoff: int | None = None,
        *,
        top: int = 10,
        sample: int | None = None,
        models: Mapping[str, Any] | None = None,
        freeze_identity: bool = True,
    ) -> coscout.BacktestReport:
        """Train each model on the papers up to `cutoff`, and score its advice on what followed.

        The cutoff defaults to three years before the last full year. Everyone active then is given
        `top` suggestions, or a random `sample` of them is. The result has a `.headline` and its
        tables as frames, displays in a notebook, and has `.html()` and `.save(path)`.

        `models` names outside models to rank beside ours. Each is a scikit-learn estimator, which
        learns from the ranker's features; a file or frame of `author_id`, `candidate_id` and
        `score`; or a function from the `Past` to such scores. With `freeze_identity`, who is who
        is resolved from the papers up to the cutoff alone.
        """
        from coscout.project.evidence import backtest

        return backtest(self._snapshot(), cutoff, top, sample, models, freeze_identity)

    def task(
        self,
        cutoff: int | None = None,
        *,
        output: str | Path | None = None,
        sample: int | None = None,
        freeze_identity: bool = True,
    ) -> coscout.Task:
        """The split that `backtest` uses with these arguments, to build a model of your own on.

        The result has the `.past` and the `.answers`; `output` saves both in a folder at once.
        """
        from coscout.project.evidence import task

        return task(self._snapshot(), cutoff, output, sample, freeze_identity)

    def evidence_digest(self) -> str:
        """Changes whenever a study or a backtest could come out differently.

        It covers the files, the settings, who is who, who is hidden, and coscout's version.
        """
        return self._snapshot().digest
