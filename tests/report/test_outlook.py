import polars as pl
import pytest
from labs import LABS, lab_paper, labs_field, member
from small import paper, project_of

from coscout import CoscoutError
from coscout.report.outlook import TABLES

OSLO = [f"{lab}{number}" for lab in ("Abel", "Berg", "Cruz") for number in range(5)]


def history():
    """Beside the labs' usual papers: a lapsed partner, a new subject, and two careers."""
    newcomer = {**member("Abel", 1), "name": "Young, Ida", "id": "young"}
    lapsed = [lab_paper(2012, "Berg", member("Endo", 0), member("Berg", 1), member("Berg", 0))]
    growth = [
        paper(
            year, newcomer, member("Abel", 0), title="On frailty index", keywords=["frailty index"]
        )
        for year in (2017, 2018, 2019) * 4
    ]
    leading = [
        lab_paper(year, "Cruz", member("Cruz", 2), member("Cruz", 3), member("Cruz", 1))
        for year in (2017, 2018, 2019)
    ]
    elsewhere = [lab_paper(year, "Fiore", member("Fiore", 1)) for year in range(2010, 2020)] * 24
    return labs_field() + lapsed + growth + leading + elsewhere


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_of(history(), tmp_path_factory.mktemp("outlook"))


@pytest.fixture(scope="module")
def report(project):
    return project.report("Univ Oslo")


def names(people):
    return [person["name"] for person in people]


def test_the_totals_and_groups(report):
    assert (report.title, report.years, len(report.people)) == (
        "University of Oslo",
        (2015, 2019),
        16,
    )
    totals = dict(report.figures["kind", "papers"].rows())
    assert totals == {"all": 80, "led": 68, "with other institutions": 5, "international": 5}
    leaders = report.groups["leaders"].list.first()
    assert sorted(leaders) == ["Lea Abel", "Lea Berg", "Lea Cruz"]


def test_two_labs_on_one_subject_should_meet_until_their_people_write_together(report, tmp_path):
    pairs = report.meetings
    assert {row[0][:4] + row[1][:4] for row in pairs["author_id", "other_id"].rows()} <= {
        "BergCruz",
        "CruzBerg",
    }
    assert pairs["subject"].to_list() == ["kidney dialysis"]
    tie = lab_paper(2019, "Berg", member("Berg", 2), member("Cruz", 2))
    assert project_of([*labs_field(), tie], tmp_path).report("Univ Oslo").meetings.is_empty()


def test_present_and_suggested_partners_have_people_on_both_sides(report):
    [partner] = report.partners.to_dicts()
    assert (partner["organisation"], partner["papers"], partner["earlier_papers"]) == (
        "Uppsala University",
        5,
        5,
    )
    assert names(partner["ours"]) == ["Lea Abel"] and "Lea Dahl" in names(partner["theirs"])
    first = report.prospects.row(0, named=True)
    assert (first["organisation"], first["last_joint_year"]) == ("Kyoto University", 2012)
    assert (first["topics"], names(first["theirs"])[0]) == (["kidney dialysis"], "Lea Endo")
    assert not {"Uppsala University", report.title} & set(report.prospects["organisation"])


def test_strengths_gaps_and_trends(project, report):
    assert "kidney dialysis" in report.strengths["topic"]
    assert report.rising["topic"].to_list() == ["frailty index"]
    against = project.report("Univ Oslo", peers="Kyoto University")
    assert against.gaps["topic", "papers", "other_papers"].rows() == [("kidney dialysis", 43, 20)]


def test_a_corpus_collected_around_the_unit_is_not_taken_for_its_field(tmp_path):
    own = project_of(labs_field(), tmp_path).report("Univ Oslo")
    assert not own.compared and own.strengths.is_empty() and own.gaps.is_empty()
    assert "shows no field" in own.html()


def test_people_on_the_move(report):
    assert report.growing["name", "papers", "earlier_papers"].rows() == [("Ida Young", 12, 0)]
    assert report.stepping_up["author_id", "led", "earlier_first"].rows() == [("Cruz1", 3, 7)]


def test_every_figure_has_its_papers_in_the_workbook(report):
    sheets = report.sheets()
    counted = dict(sheets["evidence"].group_by(pl.format("{} {}", "sheet", "figure")).len().rows())
    figures = {
        f"{name} {column[:-4]}": sheets[name][column[:-4]].sum()
        for name in TABLES
        for column in getattr(report, name).columns
        if column.endswith("_ids")
    }
    assert counted == {figure: papers for figure, papers in figures.items() if papers}
    assert len(counted) > 15


def test_the_command_takes_a_staff_list_and_names_whom_it_lacks(coscout, project, report, tmp_path):
    staff = tmp_path / "renal_unit.csv"
    staff.write_text("Name;Room\nLea Berg;1\nCruz, Lea;2\nNobody Known;3\n", "utf-8")
    ran = coscout("report", "--roster", staff, "-p", project.path, "-o", tmp_path / "out")
    assert ran.status == 0 and "renal unit: 2 people with 40 papers" in ran.out, ran.err
    assert "Nobody Known" in (tmp_path / "out" / "report.html").read_text("utf-8")
    assert (tmp_path / "out" / "report.xlsx").is_file()
    listed = project.report(roster=[*OSLO, "young"])
    assert listed.partners.equals(report.partners) and listed.figures.equals(report.figures)


def test_a_field_without_addresses_or_topics_still_gives_a_report(tmp_path):
    bare = project_of([paper(2020, "ann", "bo"), paper(2020, "cy")], tmp_path)
    made = bare.report(roster=["ann"], output=tmp_path / "out")
    assert made.figures["papers"].to_list() == [1, 0, 0, 0]


def test_a_hidden_person_is_nowhere(tmp_path):
    project = project_of(history(), tmp_path)
    for hidden in ("Berg0", "Dahl0", "Endo0"):
        project.hide(hidden)
    page = project.report("Univ Oslo").html()
    assert "Lea Abel" in page and not any(f"Lea {lab}" in page for lab in ("Berg", "Dahl", "Endo"))


def test_mistakes_are_named(project):
    with pytest.raises(CoscoutError, match="Name an organisation"):
        project.report()
    with pytest.raises(CoscoutError, match="Atlantis"):
        project.report("Univ Oslo", peers=["Atlantis"])
    with pytest.raises(CoscoutError, match="could be identified"):
        project.report(roster=["Nobody Known"])


def test_namesakes_taken_for_one_count_only_from_home(tmp_path):
    def wang(place):
        return {"name": "Wang, Li", "id": "wang", "affiliations": [place]}

    places = [place for place, _ in LABS.values()][2:]
    scattered = [paper(2019, wang(place)) for place in places * 5]
    made = project_of(labs_field() + scattered, tmp_path).report("Univ Oslo", [*OSLO, "wang"])
    assert made.mixed == ("Li Wang",)
    assert made.people.filter(author_id="wang")["papers"].to_list() == [5]


def test_nobody_leads_without_senior_authorship_and_one_paper_is_no_group(tmp_path):
    def guest(name):
        return {**member("Abel", 1), "name": f"{name}, Kim", "id": name}

    hosted = [
        lab_paper(year, "Fiore", *map(guest, pair), {"name": f"Host{pair[0]}, Al"})
        for pair in (("Gent", "Holm"), ("Ibsen", "Juul"))
        for year in range(2015, 2020)
    ]
    once = lab_paper(2019, "Dahl", *map(guest, ("Koch", "Lund", "Moen", "Ness")))
    made = project_of([*labs_field(), *hosted, once], tmp_path).report("Univ Oslo")
    leaders = [[], [], ["Lea Abel"], ["Lea Berg"], ["Lea Cruz"]]
    assert sorted(made.groups["leaders"].to_list()) == leaders
    assert sorted(made.map.clusters["leaders"].to_list()) == leaders
    assert made.groups["cluster"].to_list() == [1, 2, 3, 4, 5]
    assert made.people.filter(author_id="Ness")["cluster"].to_list() == [None]
    assert {*made.meetings["author_id"], *made.meetings["other_id"]} == {"Berg0", "Cruz0"}
    assert made.html().count("Led by") == 3
