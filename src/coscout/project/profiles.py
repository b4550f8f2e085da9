"""What a project knows of one person, and of two who may be one."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout.corpus import Corpus
from coscout.files.stored import load_frame
from coscout.identity.grouping import PRIORITY
from coscout.notebooks import Displayed
from coscout.project.snapshot import Snapshot

_NAMED_COAUTHORS = 2
_ABOUT = ("name", "organisation", "papers", "first_year", "last_year")


@dataclass(frozen=True)
class Profile(Displayed):
    """One person. Hidden people appear in none of the tables."""

    author_id: str
    name: str
    orcid: str | None
    organisation: str | None
    country: str | None
    first_year: int
    last_year: int
    why: str  # a sentence on why these bylines are one person
    names: pl.DataFrame  # name, papers
    organisations: pl.DataFrame  # organisation, country, papers, first_year, last_year
    # The newest first: paper_id, year, title, venue, doi, pmid, background, position, name,
    # organisation, and why it is theirs: tie, probability (the model's) and evidence.
    papers: pl.DataFrame
    years: pl.DataFrame  # year, papers: every year of the career
    coauthors: pl.DataFrame  # author_id, name, organisation, papers (joint), last_year (joint)
    duplicates: pl.DataFrame  # who may be the same: as in `authors()`, probability, reason


def profile(snapshot: Snapshot, person: int) -> Profile:
    corpus = snapshot.corpus
    who = corpus.people.row(person, named=True)
    rows = rows_of(corpus, person)
    places = corpus.affiliations.filter(person=person).drop_nulls("organisation")
    papers = _papers(snapshot, person, rows, places)
    span = range(who["first_year"], who["last_year"] + 1)
    written = Counter(papers["year"])
    return Profile(
        who["author_id"],
        who["name"],
        who["orcid"],
        who["organisation"],
        who["country"],
        who["first_year"],
        who["last_year"],
        _why(papers),
        _counted(papers.group_by("name").agg(papers=pl.len()), "name"),
        places.group_by("organisation")
        .agg(
            pl.col("country").drop_nulls().mode().min(),
            papers=pl.col("paper").n_unique(),
            first_year=pl.col("year").min(),
            last_year=pl.col("year").max(),
        )
        .sort("last_year", "papers", "organisation", descending=[True, True, False]),
        papers,
        pl.DataFrame({"year": span, "papers": [written[year] for year in span]}),
        _coauthors(corpus, person),
        _duplicates(corpus, person),
    )


def rows_of(corpus: Corpus, person: int) -> pl.Series:
    """The person's rows of the authorships."""
    return (corpus.authorships["person"] == person).arg_true()


def ties(snapshot: Snapshot) -> pl.DataFrame:
    """By authorship: what ties it to its person, and the model's probability."""
    return snapshot.load(
        "ties", lambda: load_frame(snapshot.part("people") / "ties.parquet").rechunk()
    )


def doubtful_pairs(snapshot: Snapshot, top: int) -> pl.DataFrame:
    """Pairs by probability times the geometric mean of their papers; never two of one paper."""
    corpus = snapshot.corpus
    pairs: list[tuple[int, int, float | None, str | None, str]] = []
    for a, b, probability, reason in snapshot.load("review", lambda: _by_stake(corpus)).iter_rows():
        if len(pairs) == top:
            break
        if not len(corpus.joint_papers(a, b)):
            pairs.append((a, b, probability, reason, _in_common(corpus, a, b)))
    schema = corpus.doubts.schema | {"evidence": pl.String()}
    table = pl.DataFrame(pairs, schema, orient="row")
    one, other = (_described(corpus, table[end]) for end in "ab")
    other = other.rename(lambda column: "other_" + column.removeprefix("author_"))
    return one.hstack(other).hstack(table.drop("a", "b"))


def _by_stake(corpus: Corpus) -> pl.DataFrame:
    """The doubts about visible people, the one with more papers as `a`."""
    doubts = corpus.doubts
    a, b = (corpus.people.select("papers", "hidden")[doubts[end]] for end in "ab")
    turned = a["papers"] < b["papers"]
    return (
        doubts.with_columns(
            a=doubts["b"].zip_with(turned, doubts["a"]),
            b=doubts["a"].zip_with(turned, doubts["b"]),
            stake=PRIORITY * a["papers"].sqrt() * b["papers"].sqrt(),
        )
        .filter(~a["hidden"] & ~b["hidden"])
        .sort("stake", descending=True, maintain_order=True)
        .drop("stake")
    )


def _described(corpus: Corpus, people: pl.Series) -> pl.DataFrame:
    latest = [int(corpus.papers_by(person)[-1]) for person in people]
    titles = corpus.papers["title"].gather(latest)
    return corpus.people.select("author_id", *_ABOUT)[people].with_columns(recent_title=titles)


def _in_common(corpus: Corpus, a: int, b: int) -> str:
    one, other = (set(_coauthors(corpus, person)["name"]) for person in (a, b))
    here, there = (
        set(corpus.affiliations.filter(person=person)["organisation"].drop_nulls())
        for person in (a, b)
    )
    return (
        _evidence(sorted(one & other), sorted(here & there))
        or "no co-author or organisation in common"
    )


def _evidence(coauthors: list[str], organisations: list[str]) -> str | None:
    parts = [f"at {organisation}" for organisation in organisations[:1]]
    if coauthors:
        rest = len(coauthors) - _NAMED_COAUTHORS
        more = f" and {rest} more" if rest > 0 else ""
        parts.append(f"with {'; '.join(coauthors[:_NAMED_COAUTHORS])}{more}")
    return ", ".join(parts) or None


def _teams(corpus: Corpus, person: int) -> pl.DataFrame:
    """Each visible co-author (`person`) of each of the person's papers."""
    papers = corpus.papers_by(person)
    teams = corpus.bylines[papers]
    table = pl.DataFrame(
        {"paper": np.repeat(papers, np.diff(teams.indptr)), "person": teams.indices}
    )
    return table.filter(pl.col("person") != person, ~corpus.ids["hidden"].gather(table["person"]))


def _coauthors(corpus: Corpus, person: int) -> pl.DataFrame:
    joint = _teams(corpus, person).group_by("person").agg(papers=pl.len(), latest=pl.max("paper"))
    people = corpus.people.select("author_id", "name", "organisation")[joint["person"]]
    people = people.with_columns(
        joint["papers"], last_year=corpus.papers["year"].gather(joint["latest"])
    )
    return people.sort(
        "papers", "last_year", "name", "author_id", descending=[True, True, False, False]
    )


def _duplicates(corpus: Corpus, person: int) -> pl.DataFrame:
    doubts = corpus.doubts.filter((pl.col("a") == person) | (pl.col("b") == person))
    others = corpus.people[doubts["a"] + doubts["b"] - person]
    return others.hstack(doubts.drop("a", "b")).filter(hidden=False).drop("hidden")


def _papers(snapshot: Snapshot, person: int, rows: pl.Series, places: pl.DataFrame) -> pl.DataFrame:
    """A paper's evidence is what it shares with the person's other papers."""
    corpus = snapshot.corpus
    bylines = corpus.authorships.select("paper", "position", "name")[rows]
    teams = (
        _teams(corpus, person)
        .with_columns(joint=pl.len().over("person"))
        .filter(pl.col("joint") > 1)
    )
    teams = teams.with_columns(name=corpus.people["name"].gather(teams["person"]))
    regulars = dict(
        teams.sort("joint", "name", descending=[True, False])
        .group_by("paper")
        .agg("name")
        .iter_rows()
    )
    usual = places.filter(pl.col("paper").n_unique().over("organisation") > 1)
    usual_places = dict(usual.group_by("paper").agg("organisation").iter_rows())
    first_places = dict(places.group_by("paper").agg(pl.col("organisation").first()).iter_rows())
    numbers = bylines["paper"].to_list()
    evidence = [
        _evidence(regulars.get(paper, []), usual_places.get(paper, [])) for paper in numbers
    ]
    return (
        corpus.papers.select("paper_id", "year", "title", "venue", "doi", "pmid", "background")[
            bylines["paper"]
        ]
        .hstack(bylines.drop("paper"))
        .with_columns(
            organisation=pl.Series([first_places.get(paper) for paper in numbers], dtype=pl.String)
        )
        .hstack(ties(snapshot)[rows].cast({"tie": pl.String}))
        .with_columns(evidence=pl.Series(evidence, dtype=pl.String))
        .reverse()
    )


def _why(papers: pl.DataFrame) -> str:
    if len(papers) == 1:
        return "This is the person's only byline."
    counts = _counted(papers.group_by("tie").agg(papers=pl.len()).drop_nulls(), "tie")
    tied = [f"{n} by {'the model' if tie == 'model' else tie}" for tie, n in counts.iter_rows()]
    sentences = [f"These {len(papers)} bylines are tied together: {', '.join(tied)}."]
    if supported := papers["evidence"].count():
        sentences.append(f"{supported} share a co-author or an organisation with another.")
    if len(guessed := papers.drop_nulls("probability")):
        weakest = guessed.sort("probability", "paper_id").row(0, named=True)
        sentences.append(
            f"The least sure is {weakest['paper_id']}, at {min(weakest['probability'], 0.99):.0%}."
        )
    return " ".join(sentences)


def _counted(table: pl.DataFrame, key: str) -> pl.DataFrame:
    return table.sort("papers", key, descending=[True, False])
