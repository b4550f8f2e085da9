import json
import random
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from small import paper, project_of, room_for, write_jsonl

from coscout import CoscoutError, Project
from coscout.places import analysis
from coscout.records import Source

OLD = [paper(2019, "ann", "bo"), paper(2020, "bo", "cy")]
NEW = [paper(2021, "cy", "di")]


@pytest.fixture
def project(tmp_path):
    return project_of(OLD, tmp_path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_file_given_again_brings_what_an_earlier_reader_missed(tmp_path, monkeypatch):
    def without_titles(source, folder, save=Source.save):
        untitled = source.records.with_columns(title=pl.lit(None, pl.String))
        save(replace(source, records=untitled), folder)

    with monkeypatch.context() as earlier:
        earlier.setattr(Source, "save", without_titles)
        project = project_of([paper(2020, "ann", title="Gout")], tmp_path).build(retrain=True)
    assert project.papers()["title"].to_list() == [None]
    assert project.build(tmp_path / "p.jsonl").papers()["title"].to_list() == ["Gout"]
    manifest = (project.path / "coscout.json").read_bytes()
    project.build(tmp_path / "p.jsonl")
    assert (project.path / "coscout.json").read_bytes() == manifest


def test_a_file_can_be_added_and_taken_out_again(project, tmp_path):
    before = project.authorships()
    project.build(write_jsonl(tmp_path / "new.jsonl", NEW))
    assert project.authors()["author_id"].to_list() == ["ann", "bo", "cy", "di"]
    (tmp_path / "p.jsonl").unlink()  # the project does not need its exports again
    assert_frame_equal(project.build(remove="new.jsonl").authorships(), before)


def test_adding_a_file_twice_changes_nothing(project, tmp_path):
    before = contents(project.path)
    project.build(tmp_path / "p.jsonl")
    assert contents(project.path) == before


def test_two_files_of_one_name_are_both_kept_and_removed_by_id(project, tmp_path):
    project.build(write_jsonl(tmp_path / "p.jsonl", [{**NEW[0], "id": "n"}]))
    assert project.summary().papers == 3
    with pytest.raises(CoscoutError, match="Several files"):
        project.build(remove="p.jsonl")
    assert len(project.build(remove=project.sources()["id"][0]).sources()) == 1


def test_settings_last_until_they_are_given_anew(tmp_path):
    project = project_of(OLD, tmp_path, identity="name", max_authors=0)
    project.build(write_jsonl(tmp_path / "new.jsonl", NEW), keep_errata=True)
    settings = Project(project.path).summary().settings
    assert (settings.identity, settings.max_authors, settings.keep_errata) == ("name", None, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.txt"], "missing.txt"),
        (["empty.txt"], "empty"),
        (["foreign.txt"], "foreign.txt"),
        (["--remove", "other.txt"], "other.txt"),
        (["--remove", "p.jsonl"], "No paper"),
        (["--identity", "guess"], "name-affiliation"),
    ],
)
def test_bad_input_leaves_the_project_as_it_was(
    project, coscout, tmp_path, monkeypatch, words, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "foreign.txt").write_text("Dear colleague,\nsee you soon.\n", encoding="utf-8")
    before = contents(project.path)
    ran = coscout("build", *words, "--project", project.path)
    assert ran.status == 2
    assert cause in ran.err
    assert contents(project.path) == before


def test_a_folder_that_is_no_project_is_left_alone(tmp_path):
    source = write_jsonl(tmp_path / "p.jsonl", OLD)
    with pytest.raises(CoscoutError, match="not a coscout project"):
        Project(tmp_path).build(source)
    assert list(tmp_path.iterdir()) == [source]


def test_asking_where_there_is_no_project_makes_none(coscout, tmp_path):
    ran = coscout("export", "authors", "--project", tmp_path / "none")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert "coscout build" in ran.err


def test_a_newer_format_is_neither_read_nor_written(project, tmp_path):
    manifest = project.path / "coscout.json"
    manifest.write_text(json.dumps({"format": 99}), encoding="utf-8")
    before = contents(project.path)
    for use in (project.authors, lambda: project.build(tmp_path / "p.jsonl")):
        with pytest.raises(CoscoutError, match="Upgrade"):
            use()
    assert contents(project.path) == before


@pytest.mark.parametrize("harm", [lambda data: data[:20], lambda data: bytes(len(data))])
@pytest.mark.parametrize(
    "stored",
    ["records-*/authorships.*", "grouping-*/groups.*", "people-*/ledger.*", "index-*/norms.npy"],
)
def test_damage_is_named_and_a_rebuild_mends_it(project, stored, harm):
    before = project.authorships()
    (file,) = project.path.glob(f"parts/{stored}")
    file.write_bytes(harm(file.read_bytes()))
    with pytest.raises(CoscoutError, match=r"damaged.*retrain=True"):
        Project(project.path).recommend("ann")
        Project(project.path).dismiss("ann", "cy")
    assert_frame_equal(Project(project.path).build(retrain=True).authorships(), before)


def test_the_demo_is_never_mixed_with_real_papers(project, tmp_path):
    with pytest.raises(CoscoutError, match="real papers"):
        project.build_demo(200)
    demo = Project(tmp_path / "demo").build_demo(200)
    assert demo.summary().settings.synthetic
    summary = demo.build(tmp_path / "p.jsonl").summary()
    assert (summary.papers, summary.settings.synthetic) == (2, False)


def test_the_order_of_files_and_the_threads_change_nothing(
    demo_project, demo_files, tmp_path, monkeypatch
):
    monkeypatch.setenv("COSCOUT_THREADS", "1")
    shuffled = random.Random(3).sample(demo_files, len(demo_files))
    again = Project(tmp_path / "again").build(*shuffled)
    assert_frame_equal(again.authorships(), demo_project.authorships())
    assert_frame_equal(again.recommend_all(), demo_project.recommend_all(), check_exact=True)


def test_an_update_with_retrain_gives_what_a_fresh_build_gives(demo_project, demo_files, tmp_path):
    grown = Project(tmp_path / "grown").build(*demo_files[1:])
    grown.build(demo_files[0], retrain=True)
    kept, fresh = (project.authorships()["author_id"] for project in (grown, demo_project))
    renamed = dict(zip(kept, fresh, strict=True))
    assert kept.replace_strict(renamed).equals(fresh) and len(renamed) == fresh.n_unique()
    shown = ["author_id", "rank", "candidate_id", "chance"]
    advice = grown.recommend_all()[shown]
    advice = advice.with_columns(advice[c].replace_strict(renamed) for c in shown[::2])
    assert_frame_equal(advice.sort(shown), demo_project.recommend_all()[shown])  # ordered by id


def test_an_update_that_reuses_stored_work_gives_what_a_fresh_build_gives(
    demo_project, demo_files, tmp_path, monkeypatch
):
    grown = Project(tmp_path / "grown").build(*demo_files[1:])
    analysed, parse = [], analysis.parse_addresses
    monkeypatch.setattr(analysis, "parse_addresses", lambda a: analysed.extend(a) or parse(a))
    before = set(grown._snapshot().corpus.affiliations["address"])
    grown.build(demo_files[0])

    kept, fresh = (project._snapshot().corpus for project in (grown, demo_project))
    assert set(analysed) == set(fresh.affiliations["address"]) - before != set()
    for table in ("papers", "authorships", "affiliations"):
        assert_frame_equal(getattr(kept, table), getattr(fresh, table))
    assert_frame_equal(kept.people.drop("author_id"), fresh.people.drop("author_id"))
    title = fresh.papers["title"][0]
    assert_frame_equal(*(p.experts(title)["name", "score"] for p in (grown, demo_project)))


def test_advice_after_a_correction_is_the_same_on_a_full_disk(own_project):
    one, other, third = own_project.authors().top_k(3, by=["papers", "author_id"])["author_id"]
    own_project.merge(one, other)
    with room_for(1000):
        unstored = Project(own_project.path).recommend(one)
    assert not list(own_project.path.glob("parts/serving-*/*/*.npy"))
    assert_frame_equal(own_project.recommend(one), unstored)

    stored = set(own_project.path.glob("parts/serving-*/*/*.npy"))
    own_project.hide(third)  # changes nobody's papers
    assert third not in own_project.recommend(one, top=100)["candidate_id"]
    assert stored == set(own_project.path.glob("parts/serving-*/*/*.npy")) != set()
