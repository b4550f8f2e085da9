import json
import zipfile

import pytest
from small import paper

from coscout import AmbiguousOrganisation, CoscoutError, Filters, Project

ADDRESSES = {
    "aldo": "Univ Erlangen Nurnberg, Inst Biomat, D-91058 Erlangen, Germany",
    "georg": "Friedrich Alexander Univ Erlangen Nurnberg FAU, Dept Med 3, Erlangen, Germany",
    "klara": "Universitätsklinikum Erlangen, Erlangen, Germany",
    "ida": "Indiana University School of Medicine, Indianapolis, IN, USA",
    "ian": "Indiana Univ, Dept Biol, Bloomington, IN 47405 USA",
    "isha": "Indian Inst Technol Delhi, New Delhi, India",
    "wes": "Washington Univ, Sch Med, St Louis, MO 63110 USA",
    "sea": "Univ Washington, Seattle, WA 98195 USA",
    "bei": "Chinese Academy of Sciences, Beijing, China",
    "kun": "Kunming Institute of Botany, Chinese Academy of Sciences, Kunming, China",
    "ber": "University of California, Berkeley, CA, USA",
    "los": "UCLA, Los Angeles, CA, USA",
    "ska": "Skåne University Hospital, Lund University, Malmö, Sweden",
    "var": "Varnholt Therapeutics, Oslo, Norway",
    "vrn": "Halvik Biolabs Inc, Oslo, Norway",
}


def author(name, *addresses):
    return {"id": name, "name": name.title(), "affiliations": list(addresses or [ADDRESSES[name]])}


def built(folder, papers, **settings):
    lines = (json.dumps(each | {"id": f"p{n}"}) for n, each in enumerate(papers))
    (folder / "papers.jsonl").write_text("\n".join(lines), "utf-8")
    return Project(folder / "project").build(folder / "papers.jsonl", **settings)


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    papers = [paper(2020, author(name), title="Bone cells") for name in ADDRESSES]
    papers.append(paper(2021, author("aldo"), author("wes"), title="Bone cells"))
    return built(tmp_path_factory.mktemp("organisations"), papers)


def passing(project, **filters):
    corpus = project._snapshot().corpus
    return set(corpus.ids["author_id"].filter(Filters(**filters).allowed(corpus)))


def conflict(project, one, other):
    return project.conflicts([one], [other]).conflicts.select("kind", "note").rows()


@pytest.mark.parametrize(
    ("typed", "people"),
    [
        ("Indiana", {"ida", "ian"}),
        ("Indiana University", {"ida", "ian"}),
        ("Washington University School of Medicine", {"wes"}),
        ("university of washington", {"sea"}),
        ("FAU", {"aldo", "georg"}),
        ("https://ror.org/00f7hpc57", {"aldo", "georg"}),
        ("University of California System", {"ber", "los"}),
        ("Skane University Hospital", {"ska"}),
        ("varnholt", {"var"}),
    ],
)
def test_an_organisation_is_found_by_any_name(field, typed, people):
    assert passing(field, organisations=[typed]) == people


def test_a_doubtful_name_is_asked_about_and_an_absent_one_refused(field):
    with pytest.raises(AmbiguousOrganisation, match=r"St\. Louis") as asked:
        passing(field, organisations=["Washington"])
    assert len(asked.value.organisations) == 2
    with pytest.raises(CoscoutError, match="Nobody in this project works at"):
        passing(field, organisations=["Indiana State University"])


def test_countries_may_be_regions_and_lists(field):
    assert passing(field, countries=["Nordic"]) == {"ska", "var", "vrn"}
    assert passing(field, countries=["EU"]) == {"aldo", "georg", "klara", "ska"}
    assert passing(field, countries=["India, Sweden, Peru"]) == {"isha", "ska"}
    with pytest.raises(CoscoutError, match="'Swedn'"):
        passing(field, countries=["India, Swedn"])


def test_conflicts_follow_the_registry_but_not_its_umbrellas(field):
    assert conflict(field, "aldo", "georg") == [("affiliation", None)]
    [(kind, note)] = conflict(field, "klara", "aldo")
    assert kind == "affiliation" and "Universitätsklinikum Erlangen is related to Friedrich" in note
    for pair in (("bei", "kun"), ("ber", "los"), ("wes", "sea"), ("ida", "isha")):
        assert conflict(field, *pair) == []


def test_the_organisation_on_a_list_is_resolved_too(field, tmp_path):
    (tmp_path / "a.csv").write_text("Name,Institution\nIsha,University Hospital Erlangen\n")
    check = field.conflicts(tmp_path / "a.csv", ["aldo", "sea"])
    assert check.pairs["result"].to_list() == ["conflict", "none found in this corpus"]


def test_the_export_has_each_record_that_is_named(field):
    rows = field.affiliations()
    assert rows.filter(author_id="ska")["organisation", "ror"].rows() == [
        ("Skåne University Hospital", "02z31g829"),
        ("Lund University", "012a77v79"),
    ]
    assert rows.filter(author_id="ida")["institution"].to_list() == ["Indiana University"]
    assert rows.filter(author_id="var")["organisation", "ror"].row(0) == (
        "Varnholt Therapeutics",
        None,
    )


def test_an_organisation_has_its_people_partners_and_spellings(field):
    about = field.organisation("FAU")
    assert (about.city, about.country, about.papers) == ("Erlangen", "Germany", 3)
    assert about.people["author_id", "papers"].rows() == [("aldo", 2), ("georg", 1)]
    assert about.partners["organisation"].to_list() == ["Washington University in St. Louis"]
    assert about.related["organisation"].to_list() == ["Universitätsklinikum Erlangen"]
    assert len(about.spellings) == 2
    assert field.organisations("erlang")["organisation"][0] == about.name


def test_a_newcomer_from_an_unknown_place_still_gets_partners(field):
    assert len(field.recommend_newcomer("bone cells", "University of Nowhere")) > 0


def test_a_person_has_the_country_of_their_organisation(tmp_path):
    oxford = "Univ Oxford, Oxford, England"
    spain = [f"Hosp {name}, Madrid, Spain" for name in ("Varnholt", "Halvik", "Tarnwick")]
    project = built(tmp_path, [paper(2020, author("ann", oxford, *spain))])
    assert project.authors()["organisation", "country"].row(0) == (
        "University of Oxford",
        "United Kingdom",
    )


def test_joining_and_parting_last_and_can_be_undone(tmp_path):
    names = ("var", "vrn", "ida", "ian", "aldo", "klara")
    project = built(tmp_path, [paper(2020, author(name)) for name in names])
    project.join_organisations("Varnholt Therapeutics", "Halvik Biolabs")
    project.part_organisations("Indiana University", "Indiana University School of Medicine")
    project.part_organisations("FAU", "Universitätsklinikum Erlangen")
    project = Project(project.path).build(retrain=True)
    assert project.corrections()["status"].to_list() == ["applied"] * 3
    assert passing(project, organisations=["Varnholt Therapeutics"]) == {"var", "vrn"}
    assert conflict(project, "var", "vrn") == [("affiliation", None)]
    assert project.person("ida").organisation == "Indiana University School of Medicine"
    assert conflict(project, "aldo", "klara") == []
    project.undo(1)
    assert project.person("vrn").organisation == "Halvik Biolabs Inc"
    with pytest.raises(CoscoutError, match="apart already"):
        project.part_organisations("FAU", "Halvik Biolabs")
    with pytest.raises(CoscoutError, match="Did you mean Halvik Biolabs Inc"):
        project.join_organisations("FAU", "Halv")


def test_a_loaded_registry_takes_the_place_of_the_shipped_one(tmp_path):
    def record(ror, name):
        return {
            "id": f"https://ror.org/{ror}",
            "names": [{"value": name, "types": ["ror_display", "label"]}],
            "locations": [{"geonames_details": {"name": "Oslo", "country_code": "NO"}}],
            "status": "active",
            "types": ["company"],
            "relationships": [],
        }

    records = [record(f"0{n:06}00", f"Filler{n} Trust") for n in range(3000)]
    with zipfile.ZipFile(tmp_path / "ror.zip", "w") as dump:
        dump.writestr(
            "v2-ror-data.json",
            json.dumps([record("0abcdef12", "Varnholt Therapeutics (Norway)"), *records]),
        )
    project = built(tmp_path, [paper(2020, author("var"), author("sea"))])
    assert project.affiliations()["ror"].to_list() == [None, "00cvxb145"]
    assert project.build(registry=tmp_path / "ror.zip").affiliations()["ror"].to_list() == [
        "0abcdef12",
        None,
    ]
    (tmp_path / "ror.zip").write_text("not a dump")
    with pytest.raises(CoscoutError, match="no dump"):
        project.build(registry=tmp_path / "ror.zip")
    assert project.build(retrain=True).affiliations()["ror"][0] == "0abcdef12"
    assert project.build(registry="shipped").affiliations()["ror"][0] is None
    assert not list(project.path.glob("registry-*"))
