import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from small import paper, records_of

from coscout import identity
from coscout.identity.model import pipeline
from coscout.records import Records, merge, read
from coscout.text import make_bags

ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"
TARTU = "Department of Hepatology, University of Tartu, Tartu, Estonia"
PENANG = "School of Physics, Universiti Sains Malaysia, Penang, Malaysia"
WUHAN = "Department of Cardiology, Wuhan University, Wuhan, China"
TEAM = ({"name": "Okonkwo, Adaeze"}, {"name": "Lindqvist, Torsten"})


def author(name, *affiliations, **fields):
    return {"name": name, "affiliations": list(affiliations), **fields}


def grouped(papers, method="learned", **columns):
    """The grouping, with `columns` set for the first authors; and their people, numbered."""
    records = records_of(papers)
    firsts = (records.authorships["position"] == 1).arg_true()
    stated = [records.authorships[c].clone().scatter(firsts, v) for c, v in columns.items()]
    records = replace(records, authorships=records.authorships.with_columns(stated))
    grouping = identity.group(records, make_bags(records.papers), method)
    groups = grouping.bylines["group"].gather(firsts)
    return grouping, (groups.rank("dense") - 1).to_list()


@pytest.fixture(scope="module")
def field(demo_files):
    records = merge(read(demo_files))[0]
    return records, make_bags(records.papers)


@pytest.mark.parametrize(
    ("method", "people"), [("name", [0, 0, 0, 0, 1]), ("name-affiliation", [0, 0, 1, 2, 3])]
)
def test_the_papers_keys(method, people):
    authors = [
        author("Peña, Ana", TARTU, WUHAN),
        author("PENA, ANA.", "Department of Surgery, University of Tartu, Tartu, Estonia"),
        author("Peña, Ana", WUHAN, TARTU),
        author("Peña, Ana"),
        author("Peña, A.", TARTU),
    ]
    assert grouped([paper(2020, a) for a in authors], method)[1] == people


@pytest.mark.parametrize("method", identity.METHODS)
def test_own_ids_are_final(method):
    authors = [
        author("Harlow, Jane", TARTU, id="one", orcid=ORCID),
        author("Harlow, Jane", TARTU, id="two", orcid=ORCID),
        author("Petrakis, Nikos", WUHAN, id="one", orcid=OTHER_ORCID),
    ]
    records = records_of([paper(2020, a, *TEAM) for a in authors])
    ids = identity.identify(records, make_bags(records.papers), method)
    assert ids.filter(records.authorships["position"] == 1).to_list() == ["one", "two", "one"]


@pytest.mark.parametrize("method", identity.METHODS)
def test_two_bylines_of_one_paper_are_two_people(method):
    twins = [author("Harlow, Jane", TARTU, orcid=ORCID)] * 2
    renamed = author("Petrakis, Jane", TARTU, id="jp")
    papers = [paper(2020, *twins, *TEAM)] * 3 + [
        paper(2021, author("Harlow, Jane", TARTU, id="jp"), *TEAM),
        paper(2022, renamed, author("Harlow, Jane", TARTU), *TEAM),
    ]
    records = records_of(papers)
    ids = identity.identify(records, make_bags(records.papers), method)
    assert not records.authorships.select("paper", ids).is_duplicated().any()
    assert (ids == "jp").sum() >= 2


def test_a_common_name_needs_further_evidence():
    places = (PENANG, WUHAN, WUHAN)
    teams = ([{"name": "Ismail, Nor"}], TEAM, TEAM)
    papers = [paper(2020, author("Wang, Wei", p), *t) for p, t in zip(places, teams, strict=True)]
    assert grouped(papers)[1] == [0, 1, 1]


def test_a_rare_name_needs_little():
    papers = [paper(year, author("Brzezinski, Ottokar", TARTU)) for year in (2015, 2020)]
    assert grouped(papers)[1] == [0, 0]


def test_two_orcids_are_not_joined_through_a_chain():
    orcids = (ORCID, None, None, OTHER_ORCID)
    papers = [paper(2020, author("Harlow, Jane", TARTU, orcid=o), *TEAM) for o in orcids]
    grouping, people = grouped(papers, researcher_id=["A-1234-2010"] * 4)
    assert people == [0, 0, 0, 1]
    assert grouping.doubts["reason"].to_list() == ["one ResearcherID, but two ORCIDs"]


@pytest.mark.parametrize("column", ["researcher_id", "scopus_id", "email", "openalex_id"])
def test_an_identifier_joins_a_common_name_across_places(column):
    papers = [paper(2020, author("Wang, Wei", place)) for place in (PENANG, WUHAN, TARTU)]
    assert grouped(papers, **{column: ["x", "x", "y"]})[1] == [0, 0, 1]


def test_an_orcid_twice_on_a_paper_counts_for_neither():
    both = [author(name, orcid=ORCID) for name in ("Wang, Wei", "Harlow, Jane")]
    papers = [paper(2020, *both), paper(2021, author("Wang, Wei", WUHAN, orcid=ORCID))]
    assert "ORCID" not in grouped(papers)[0].bylines["tie"].to_list()


@pytest.mark.parametrize("name", ["Solo", "?", "Ω", "A, B", "-, -x"])
def test_a_corpus_of_one_odd_byline(name):
    assert grouped([paper(2020, {"name": "Harlow, J"}, {"name": name})])[1] == [0]


def test_crowds_cause_no_blow_up():
    consortium = [{"name": f"Member{'abcdefghij'[n % 10]}x{n // 10}, Ann"} for n in range(300)]
    papers = [paper(2020, author("Wang, Y", f"Institute {n % 500}")) for n in range(5000)]
    records = records_of([*papers, paper(2020, *consortium), paper(2021, *consortium)])
    bylines = pipeline.describe(records, make_bags(records.papers))[0]
    compared = []

    def judge(pairs):
        compared.append(len(pairs.a))
        return np.zeros(len(pairs.a), np.float32)

    pipeline.resolve(bylines, np.flatnonzero(bylines.block == bylines.block[0]), judge)
    assert sum(compared) <= 10 * 5000
    assert np.diff(bylines.features["coauthor_initials"].items.indptr).max() <= 40


def test_neither_order_nor_threads_nor_batches_change_the_result(demo_files, field, monkeypatch):
    expected = identity.identify(*field)
    monkeypatch.setenv("COSCOUT_THREADS", "3")
    monkeypatch.setattr(pipeline, "BATCH_BYLINES", 500)
    records = merge(read(random.Random(1).sample(demo_files, len(demo_files))))[0]
    assert identity.identify(records, make_bags(records.papers)).equals(expected)


def test_an_update_resolves_only_the_blocks_that_it_touches(field, monkeypatch):
    records, bags = field
    monkeypatch.setattr(pipeline, "WORTH_REUSING", 0)
    monkeypatch.setattr("coscout.identity.model.incremental.GROWTH", 1e6)
    gone = (records.authorships["paper"] < 5).sum()
    fewer = Records(
        records.papers[5:],
        records.authorships[gone:].with_columns(pl.col("paper") - 5),
        records.affiliations.filter(pl.col("paper") >= 5).with_columns(
            pl.col("paper") - 5, pl.col("authorship") - gone
        ),
    )
    previous = identity.group(fewer, make_bags(fewer.papers))
    fresh = identity.group(records, bags)
    resolved, resolve = [], pipeline.resolve
    monkeypatch.setattr(pipeline, "resolve", lambda *a: resolved.extend(a[1]) or resolve(*a))
    updated = identity.group(records, bags, previous=previous)
    assert 0 < len(resolved) < len(records.authorships) / 4
    assert (updated.bylines["group"] == fresh.bylines["group"]).mean() > 0.998
    assert len(updated.doubts.join(fresh.doubts, on=["a", "b"])) >= 0.9 * len(fresh.doubts) > 0


def two_circles(first, second):
    """Eight papers of one person: `first` with one team, and `second` with it and another."""
    others = [{"name": name} for name in ("Brzezinski, Ottokar", "Ismail, Norazah")]
    return [paper(2020, a, *TEAM) for a in first] + [paper(2020, a, *TEAM, *others) for a in second]


def test_a_wrong_orcid_on_one_byline_draws_no_others_away():
    right, wrong, bare = (
        author("Harlow, Jane", TARTU, orcid=o) for o in (ORCID, OTHER_ORCID, None)
    )
    people = grouped(two_circles([right] * 4, [wrong, bare, bare, bare]))[1]
    assert people == [0, 0, 0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize("slip", ["A", "Z"])
def test_a_wrong_initial_under_an_orcid_keeps_no_others_away(slip):
    known = [author(f"Harlow, Jane {initial}.", TARTU, orcid=ORCID) for initial in f"MM{slip}M"]
    assert set(grouped(two_circles(known, [author("Harlow, Jane M.", TARTU)] * 4))[1]) == {0}
