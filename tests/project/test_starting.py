"""From a name to a project, completing people's records, and updating."""

from dataclasses import replace
from datetime import date

import polars as pl
import pytest
from services import (
    BO,
    CY,
    DI,
    ED,
    JANE,
    NAMESAKE,
    ORCID,
    SOIL,
    Paper,
    Reply,
    around_jane,
    made_up_papers,
)
from small import paper, project_of

from coscout import CoscoutError, Project, fetch_around, fetch_pubmed, find_namesakes

TODAY = date.today()
MINE, HERS = ["1", "2", "3"], ["4", "5"]


@pytest.fixture
def project(pubmed, tmp_path):
    pubmed.papers = around_jane()
    return Project(tmp_path / "project")


def pmids(papers, **where):
    return sorted((papers.filter(**where) if where else papers)["pmid"], key=int)


def test_hits_are_grouped_by_likely_person(project):
    found = find_namesakes("Dr Jane Harlow")
    assert found.groups["papers", "likely"].rows() == [(3, True), (2, False)]
    assert found.groups["coauthors"].to_list() == [["Booth, Kim"], ["Tanaka, Ren"]]
    assert sorted(found.papers_of()) == MINE
    assert sorted(find_namesakes("Harlow J", "Kyoto University").papers_of()) == HERS


def test_an_orcid_leads_to_the_papers_that_do_not_state_it(project):
    found = find_namesakes(f"https://orcid.org/{ORCID}")
    assert (found.name, sorted(found.papers_of())) == ("Harlow, Jane", MINE)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Jane Harlwo", "no paper by Jane Harlwo"),
        ("Harlow", "first and family name"),
        (" ", "Give a name"),
        ("Judith Harlow", "none by Judith Harlow"),
        ("0000-0001-5109-3700", "Give the name instead"),
    ],
)
def test_a_name_that_leads_nowhere_says_why(project, typed, told):
    with pytest.raises(CoscoutError, match=told):
        project.start(typed)
    assert not project.exists()


def test_a_crowded_name_asks_for_an_organisation(project, pubmed):
    pubmed.papers += [Paper(n, authors=(NAMESAKE,)) for n in range(100, 2101)]
    with pytest.raises(CoscoutError, match=r"2,006 papers .* organisation"):
        find_namesakes("Jane Harlow")
    assert sorted(find_namesakes("Jane Harlow", "Larchmere University").papers_of()) == MINE


def test_the_circle_brings_candidates_and_namesakes_bring_none(project):
    me = project.start("Jane Harlow")
    assert pmids(project.papers(), background=False) == [*MINE, "7", "8", "9"]
    assert project.recommend(me)["candidate_name"].to_list() == ["Cyprian, Kim", "Dixon, Kim"]
    assert project.corrections().is_empty()  # a guess is not the user's word
    assert not project.completed()["complete"].any()
    assert project.start("Jane Harlow", mine=MINE) == me
    assert pmids(project.papers(), background=True) == HERS
    assert project.completed().filter("complete")["author_id"].to_list() == [me]
    assert not [*project.path.glob("downloads/*")]


def test_a_subject_defines_the_field(project, pubmed):
    pubmed.papers.append(Paper(11, 2012, "Gout of the toe", (ED,)))
    project.start("Jane Harlow", subject="gout")
    assert pmids(project.papers(), background=False) == [*MINE, "8", "11"]
    assert {"7", "9"} <= {*pmids(project.papers(), background=True)}
    with pytest.raises(CoscoutError, match="nothing on guot"):
        project.start("Jane Harlow", subject="guot")


@pytest.mark.parametrize("in_one_step", [True, False])
def test_ticks_overrule_the_model_and_last(project, tmp_path, in_one_step):
    ticked = ["1", "3", "4"]
    if in_one_step:
        project.start("Jane Harlow", mine=ticked)
    else:
        project.build(fetch_around("Jane Harlow", tmp_path / "around", mine=ticked).folder)
        project.build(tmp_path / "around")
    assert pmids(project.build(retrain=True).person(ORCID).papers) == ticked
    assert project.corrections()["status"].to_list() == ["applied", "applied"]


def test_the_budget_holds_and_the_pace_is_kept(pubmed, tmp_path):
    pubmed.papers = made_up_papers(3000)
    done = fetch_around("Anna Ashby", tmp_path, budget=120)
    assert done.downloaded == sum(len(each["id"].split(",")) for each in pubmed.asked("efetch"))
    assert 100 < done.downloaded <= 120 and not pubmed.too_fast


def test_a_start_that_failed_goes_on_where_it_was(project, pubmed):
    pubmed.faults["efetch"] = [None, None, *[Reply("", 500)] * 7]
    with pytest.raises(CoscoutError, match="keeps failing"):
        project.start("Jane Harlow")
    pubmed.requests.clear()
    project.start("Jane Harlow")
    assert [each["id"] for each in pubmed.asked("efetch")][1:] == ["9"]


def test_a_staff_list_becomes_the_field(project):
    project.start_from_list(["Kim Booth", "Kim Dixon", "No Body"])
    assert pmids(project.papers(), background=False) == [*MINE, "7", "8", "9"]
    assert sorted(project.completed().filter("complete")["name"]) == ["Booth, Kim", "Dixon, Kim"]


def test_completing_adds_background_and_reveals_a_conflict(project, tmp_path):
    project.build(fetch_pubmed(output=tmp_path / "few", pmids=[1, 9]).folder)
    assert project.conflicts("Kim Booth", "Kim Cyprian").findings["paper_id"].count() == 0
    assert not project.collaborators("Kim Booth").completed
    changes = project.complete(["Kim Booth"])
    assert pmids(changes.new) == pmids(project.papers(), background=True) == ["2", "3", "7", "8"]
    assert project.conflicts("Kim Booth", "Kim Cyprian").findings["paper_id"].count() == 2
    assert project.completed()["name", "looked_up"].rows() == [("Booth, Kim", TODAY)]
    assert str(TODAY) in project.collaborators("Kim Booth").caveats[0]

    assert project.complete(["Kim Dixon"]).headline == "No new papers"
    assert project.collaborators("Kim Dixon").completed
    project.complete(top=1)  # the most active of the others
    assert len(project.completed()) == 3


def test_completing_takes_suggestions_and_people_who_are_not_in_the_project(project, tmp_path):
    project.build(fetch_pubmed(output=tmp_path / "few", pmids=[1, 7]).folder)
    assert "9" in pmids(project.complete(around="Jane Harlow").new)
    assert pmids(project.complete(["Kim Edgar"]).new) == ["10"]


def test_an_update_brings_what_is_new_revised_and_retracted(project, pubmed):
    me = project.start("Jane Harlow", mine=MINE)
    assert project.update().headline == "No new papers"
    pubmed.papers[0] = replace(pubmed.papers[0], title="Mended", revised=TODAY)
    pubmed.papers[6] = replace(pubmed.papers[6], is_retracted=True, revised=TODAY)
    pubmed.papers.append(Paper(20, TODAY.year, "Later", (BO, ED), TODAY))
    changes = project.update()
    assert [pmids(each) for each in vars(changes).values()] == [["20"], ["1"], ["7"]]
    assert "Mended" in project.person(me).papers["title"] and "7" not in pmids(project.papers())
    assert project.update().headline == "No new papers"


def test_queries_keep_their_years_and_roles_and_leave_with_their_files(project, pubmed, tmp_path):
    folder = fetch_pubmed("coronary", tmp_path / "field", years=(2010, 2011)).folder
    fetch_pubmed("stents", folder, years=(2011, 2011))  # all its hits are there already
    others = fetch_pubmed(None, tmp_path / "staff", years=(2010, TODAY.year), roster=["Ren Tanaka"])
    project.build(folder, background=others.folder)
    assert project.queries()["query", "person", "to_year", "background"].rows() == [
        ("coronary", None, 2011, False),
        ("stents", None, 2011, False),
        (None, "Ren Tanaka", None, True),
    ]
    pubmed.papers += [
        Paper(21, 2011, "Stents"),
        Paper(22, 2014, "Coronary stents, too late"),
        Paper(23, TODAY.year + 1, "Soil", (SOIL,), TODAY),
    ]
    assert project.update().new["pmid", "background"].rows() == [("23", True), ("21", False)]
    project.build(remove=project.sources().filter("background")["id"])
    assert project.queries()["person"].count() == 0
    assert len(project.put_back().queries()) == 3


def test_an_update_brings_no_namesakes_where_the_search_was_narrowed(project, pubmed):
    pubmed.papers += [Paper(n, authors=(NAMESAKE,)) for n in range(100, 1101)]
    project.start_from_list(["Jane Harlow"], organisation="Larchmere University")
    pubmed.papers += [
        Paper(n, 2012, authors=(a,), entered=TODAY) for n, a in [(20, JANE), (21, NAMESAKE)]
    ]
    assert pmids(project.update().new) == ["20"]
    assert not project.completed()["complete"].item()


def test_batches_without_their_ledger_still_have_their_query(project, tmp_path):
    fetch_pubmed("gout", tmp_path / "gout")
    (tmp_path / "gout" / ".fetches.json").unlink()
    assert project.build(tmp_path / "gout").queries()["query"].to_list() == ["gout"]


def test_nothing_is_sent_unasked_or_for_own_files(pubmed, tmp_path, coscout):
    own = project_of([paper(2020, "Ann", "Bob", pmid="1")], tmp_path)
    with pytest.raises(CoscoutError, match="no query to repeat"):
        own.update()
    assert "nothing would be sent" in coscout("update", "--dry-run", "-p", own.path).out
    assert not pubmed.requests


def test_openalex_goes_by_profiles_and_finds_retractions(openalex, tmp_path):
    profiles = {BO: "A11", CY: "A12", DI: "A13"}
    openalex.papers = [
        replace(p, authors=tuple(replace(a, profile=profiles.get(a, "")) for a in p.authors))
        for p in around_jane()
    ]
    project = Project(tmp_path / "project")
    me = project.start(find_namesakes("Jane Harlow", service="openalex"), mine=["W1", "W2", "W3"])
    assert project.recommend(me)["candidate_name"][0] == "Cyprian, Kim"
    assert sum("search" in str(asked) for asked in openalex.asked("list")) == 1
    openalex.papers[6].is_retracted = True
    openalex.papers.append(replace(openalex.papers[7], number=20, title="Later", entered=TODAY))
    changes = project.update()
    assert changes.new["title"].to_list() == ["Later"]
    assert changes.retracted.select(pl.col("doi")).item() == "10.5555/hl.7"


def test_the_commands(project, pubmed, coscout, tmp_path):
    where = "-p", project.path
    ran = coscout("start", "Jane Harlow", *where)
    assert "Kyoto University" in ran.out and "Cyprian" in ran.out and "Taking 1." in ran.err
    assert "Booth, Kim" in coscout("update", "--dry-run", *where).out
    pubmed.papers.append(Paper(20, 2012, "Later", (JANE, ED), TODAY))
    assert "1 new paper." in coscout("update", *where).out
    ran = coscout("fetch", "pubmed", "--complete", "--around", "Kim Edgar", *where)
    assert "2 new papers." in ran.out
    around = "fetch", "pubmed", "--around", "Jane Harlow", "-o", tmp_path / "around"
    assert "no group 9" in coscout(*around, "--mine", "1,9").err
    assert "coscout build" in coscout(*around, "--mine", "2").out
    assert "--count has no use" in coscout(*around, "--count").err
    assert "go with --around" in coscout("fetch", "pubmed", "gout", "--budget", 500).err
