"""Sequences that must lose no data, bring back no hidden person and clear no conflict."""

import sys

import pytest
from small import paper, project_of

from coscout import CoscoutError, Project

TESTVILLE = "Univ Testville, Testville, Norway"
FIELD = [
    ("Quill, Ada; Dunn, Cy", 2024, "Statin intolerance in older adults"),
    ("Rook, Ben; Dunn, Cy", 2025, "Troponin after marathon running events"),
    ("Dunn, Cy; Fenn, Eve", 2025, "Atrial fibrillation after ischaemic stroke"),
]
JOINT = "Quill, Ada; Rook, Ben"


@pytest.fixture
def sheet(tmp_path):
    def write(name, *rows, extra="Type"):
        lines = [",".join(f'"{cell}"' for cell in (*row, "")[:4]) for row in rows]
        (tmp_path / name).write_text("\n".join([f"Authors,Year,Title,{extra}", *lines]), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def stored(project):
    return {path: path.read_bytes() for path in project.path.glob("parts/*/*") if path.is_file()}


def names(project):
    return set(Project(project.path).authors()["name"])


@pytest.mark.parametrize("loss", ["renamed", "garbled", "older"])
def test_a_lost_manifest_costs_nothing(project, sheet, loss):
    manifest = project.path / "coscout.json"
    project.build(sheet("a.csv", *FIELD[:2]), max_authors=7)
    older = manifest.read_bytes()
    project.build(sheet("b.csv", FIELD[2])).hide("Rook")
    people, before = project.authors(), stored(project)
    manifest.rename(manifest.with_name("coscout (conflicted copy).json"))
    if loss != "renamed":
        manifest.write_bytes(older if loss == "older" else b"{")
    for use in (lambda p: p.authors(), lambda p: p.build(sheet("c.csv", (JOINT, "in press", "X")))):
        with pytest.raises(CoscoutError, match=r"damaged.*retrain=True"):
            use(Project(project.path))
    assert stored(project) == before
    recovered = Project(project.path).build(retrain=True)
    assert recovered.authors().equals(people)
    assert (len(recovered.sources()), recovered.summary().settings.max_authors) == (2, 7)


def test_a_source_that_was_taken_out_is_not_recovered(project, sheet):
    project.build(sheet("a.csv", *FIELD[:2]), sheet("b.csv", FIELD[2])).build(remove="b.csv")
    (project.path / "coscout.json").unlink()
    assert len(Project(project.path).build(retrain=True).sources()) == 1


@pytest.mark.parametrize("retrain", [False, True])
def test_a_changed_source_is_never_built_on(project, sheet, retrain):
    project.build(first := sheet("a.csv", *FIELD))
    (file,) = project.path.glob("parts/source-*/authors.parquet")
    file.write_bytes(file.read_bytes().replace(b"Fenn", b"Finn"))
    with pytest.raises(CoscoutError, match=r"copy of .*a\.csv .* is damaged"):
        project.build(retrain=retrain)
    assert "Fenn, Eve" in names(project.build(first))


@pytest.mark.parametrize("at_once", [False, True])
def test_corrections_follow_their_people_past_their_papers(project, sheet, at_once):
    def year(number):
        teams = "Quillfeather, Ada; Dunn, Cy; Rook, Ben", "Fennimore, Eve; Dunn, Cy; Gale, Hal"
        teams += ("Petrakis, Eve; Dunn, Cy; Gale, Hal",)
        rows = [(team, number, f"Statins {number} {n}", TESTVILLE) for n, team in enumerate(teams)]
        return sheet(f"{number}.csv", *rows, extra="Affiliation")

    project.build(year(2024), identity="name").hide("Quillfeather")
    project.dismiss("Rook", "Gale")
    (eve,) = project.merge("Fennimore", "Petrakis").author_ids
    if at_once:
        project.build(year(2025), remove="2024.csv")
    else:
        project.build(year(2025)).build(remove="2024.csv")
    for _ in range(2):
        assert "Quillfeather, Ada" not in names(project)
        assert len(project.person(eve).papers) == 2
        assert project.recommend("Rook")["candidate_id"].to_list() == [eve]
        assert set(project.corrections()["status"]) == {"applied"}
        project.build(retrain=True)
    project.undo(1)
    assert "Quillfeather, Ada" in names(project)


@pytest.mark.parametrize("emptied", [False, True])
@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_lost_corrections_file_is_restored(project, sheet, caplog, emptied, rebuilt):
    project.build(sheet("a.csv", *FIELD)).hide("Quill")
    file = project.path / "corrections.toml"
    text = file.read_bytes()
    file.write_text("") if emptied else file.unlink()
    if rebuilt:
        Project(project.path).build(retrain=True)
    assert "Quill, Ada" not in names(project)
    assert file.read_bytes() == text and "restored" in caplog.text


def test_an_entry_deleted_by_hand_is_withdrawn_aloud(project, sheet, caplog):
    project.build(sheet("a.csv", *FIELD)).hide("Quill")
    (project.path / "corrections.toml").write_text("# none\n")
    assert "Quill, Ada" in names(project)
    assert "Correction 1 (hide Quill, Ada) was deleted" in caplog.text


@pytest.mark.parametrize(
    "written", ["10.1000/H1", "https://doi.org/10.1000/h1", "DOI: 10.1000/h1", "77", "10.1000/no"]
)
def test_a_paper_is_named_by_hand_in_any_form(tmp_path, caplog, written):
    project = project_of([paper(2024, "Quill", "Rook", doi="10.1000/h1", pmid="77")], tmp_path)
    byline = f'{{ paper = "{written}", position = 1, name = "Quill" }}'
    entry = f'[[correction]]\naction = "hide"\nbylines = [{byline}]'
    (project.path / "corrections.toml").write_text(entry)
    known = not written.endswith("no")
    assert ("Quill" not in names(project), "waits" not in caplog.text) == (known, known)


def test_deeply_nested_corrections_get_a_plain_message(project, sheet):
    project.build(sheet("a.csv", *FIELD))
    (project.path / "corrections.toml").write_text("a = " + "[" * 5000 + "]" * 5000)
    with pytest.raises(CoscoutError, match="nested too deeply"):
        project.authors()


def test_papers_split_off_lose_the_person_s_orcid(tmp_path):
    orcid = "0000-0002-1825-0097"
    papers = [paper(2020 + n, {"name": "Quill, Ada", "orcid": orcid}) for n in range(3)]
    project = project_of(papers, tmp_path)
    new, old = project.split(orcid, "p00001").author_ids
    project = Project(project.path)
    assert (project.person(new).orcid, project.person(orcid).author_id) == (None, old)
    assert project.authorships()["orcid"].to_list() == [orcid, None, orcid]
    project.undo()
    assert project.authorships()["orcid"].null_count() == 0


@pytest.mark.parametrize("year", [2052, 2019])
def test_a_stray_year_clears_no_conflict(project, sheet, coscout, year):
    rows = [(who, when - 12, title) for who, when, title in [*FIELD, (JOINT, 2025, "Thrombosis")]]
    suggested = len(project.build(sheet("a.csv", *rows)).recommend_all())
    stray = sheet("b.csv", ("Gale, Hal; Ives, Jo", year, "A mistyped year"))
    assert f'"A mistyped year" ({year})' in coscout("build", stray, "-p", project.path).out
    assert project.conflicts(["Quill"], ["Rook"]).pairs["result"].item() == "conflict"
    assert len(project.recommend_all()) >= suggested > 0


@pytest.mark.parametrize(
    ("year", "kind", "note"),
    [
        (2025, "Retracted Publication", "retracted"),
        ("in press", "article", "undated"),
        (2025, "letter", "of a type that is left out"),
    ],
)
def test_a_left_out_record_still_shows_who_knows_whom(project, sheet, year, kind, note):
    rows = [(*row, "article") for row in FIELD]
    joint = ("Quill, A.; Rook, Ben", year, "Late thrombosis after early discharge", kind)
    project.build(sheet("a.csv", *rows, joint), types=["article"] if kind == "letter" else None)
    found = Project(project.path).conflicts(["Quill"], ["Rook"]).conflicts
    assert found.select("kind", "evidence", "note").rows() == [
        ("coauthor", joint[2], f"this record is {note}")
    ]
    assert project.recommend("Quill")["candidate_name"].to_list() == ["Fenn, Eve"]
    assert project.summary().papers == 3


def test_a_left_out_byline_that_fits_two_people_clears_neither(project, sheet):
    rows = [*FIELD, ("Quill, Alan; Fenn, Eve", 2025, "Another"), ("Quill, A; Rook, Ben", "", "X")]
    check = project.build(sheet("a.csv", *rows)).conflicts(["Ada Quill"], ["Rook", "Alan Quill"])
    assert check.pairs["result"].to_list() == ["unchecked", "none found in this corpus"]


def test_a_left_out_record_reaches_no_earlier_cut(tmp_path):
    papers = [paper(2019, "a", "c"), paper(2020, "b", "c"), paper(2021, "c"), paper(None, "a", "b")]
    corpus = project_of(papers, tmp_path)._snapshot().corpus
    assert (len(corpus.acquaintances), len(corpus.until(2020).acquaintances)) == (2, 0)


def test_a_doubt_that_the_model_never_judged_has_a_reason_and_no_number(tmp_path, coscout):
    team = [{"name": name} for name in ("Okonkwo, Adaeze", "Lindqvist, Torsten")]
    papers = [paper(2020, {"name": f"Amirault, {given}"}, *team) for given in ("Eitan", "Ethan")]
    project = project_of(papers, tmp_path)
    assert project.review().select("probability", "reason").rows() == [(None, "alike in name")]
    pair = project.pair("Eitan Amirault", "Ethan Amirault")
    assert (pair.same_person, pair.same_person_reason) == (None, "alike in name")
    for words in (["review"], ["show", "Eitan Amirault"]):
        shown = coscout("authors", *words, "-p", project.path).out
        reason = "alike" if sys.platform == "win32" else "alike in name"  # its console is narrower
        assert reason in shown.lower() and "%" not in shown
