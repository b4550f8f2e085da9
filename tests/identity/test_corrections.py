"""Corrections and lasting ids, through `Project` and the command."""

import shutil

import pytest
from small import paper, project_of, write_jsonl

from coscout import Project
from coscout.errors import CoscoutError

TARTU = ["Department of Hepatology, University of Tartu, Tartu, Estonia"]
WUHAN = ["Department of Cardiology, Wuhan University, Wuhan, China"]


def wrote(paper_id, year, name, place, *others, **fields):
    team = [{"name": one, "affiliations": place} for one in (name, *others)]
    return paper(year, *team, id=paper_id, title=f"Liver fibrosis, part {paper_id}", **fields)


# Under `name`, the Wangs of Tartu and Wuhan are one person, and Jane Harlow is two.
PAPERS = [
    wrote("w1", 2016, "Wang, Wei", WUHAN, "Zhou, Lan", doi="10.1000/W1"),
    wrote("w2", 2017, "Wang, Wei", WUHAN, "Zhou, Lan"),
    wrote("w3", 2018, "Wang, Wei", WUHAN, "Zhou, Lan"),
    wrote("t1", 2018, "Wang, Wei", TARTU, "Harlow, Jane"),
    wrote("t2", 2019, "Wang, Wei", TARTU, "Harlow, Jane"),
    wrote("p1", 2020, 'Pétrakis, Jane "JJ"', TARTU, "Okonkwo, Adaeze"),
]
JANE, MARRIED = "Harlow, Jane", "Petrakis"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return project_of(PAPERS, tmp_path_factory.mktemp("small"), identity="name")


@pytest.fixture
def project(built, tmp_path):
    return Project(shutil.copytree(built.path, tmp_path / "project"))


def ids(project):
    return {
        (p, n): a for p, n, a in project.authorships()["paper_id", "position", "author_id"].rows()
    }


def papers_of(project, who):
    return set(project.person(who).papers["paper_id"])


def add(project, name, *papers, **settings):
    project.build(write_jsonl(project.path.parent / name, papers), **settings)


def test_a_merge_keeps_both_ids_working_and_undo_restores_them(project):
    before = ids(project)
    done = project.merge(MARRIED, JANE)
    assert done.author_ids == (before["t1", 2],)
    assert papers_of(project, before["p1", 1]) == {"t1", "t2", "p1"}
    assert "3 by your correction" in project.person(JANE).why
    project.undo(done.number)
    assert ids(project) == before
    assert project.corrections()["status"].to_list() == ["undone"]


def test_a_split_leaves_the_id_with_the_rest_and_undo_restores_it(project):
    before = ids(project)
    new, old = project.split("Wang, Wei", ["https://doi.org/10.1000/w1", "w2", "w3"]).author_ids
    assert old == before["w1", 1]
    assert (papers_of(project, new), papers_of(project, old)) == ({"w1", "w2", "w3"}, {"t1", "t2"})
    project.undo()
    assert ids(project) == before
    assert project.person(new).author_id == old


def test_added_papers_follow_their_side_of_a_split_and_a_merge(project):
    tartu, wuhan = project.split("Wang, Wei", ["t1", "t2"]).author_ids
    (jane,) = project.merge(JANE, MARRIED).author_ids
    before = ids(project)
    later = wrote("t3", 2021, "Wang, Wei", TARTU, JANE)
    add(project, "more.jsonl", later, wrote("w0", 2010, "Wang, Wei", WUHAN, "Zhou, Lan"))
    assert before.items() <= ids(project).items()
    assert papers_of(project, tartu) == {"t1", "t2", "t3"}
    assert papers_of(project, wuhan) == {"w0", "w1", "w2", "w3"}
    assert papers_of(project, jane) == {"t1", "t2", "t3", "p1"}


def test_a_correction_and_an_id_wait_for_a_paper_that_was_taken_out(project):
    extra = wrote("x1", 2021, "Harlow-Ames, J.", TARTU, "Solo, Han")
    add(project, "extra.jsonl", extra)
    project.merge(JANE, "Harlow-Ames")
    before = ids(project)
    project.build(remove=["extra.jsonl"])
    assert project.corrections()["status"].to_list() == ["waiting"]
    extra["authors"][0]["name"] = "Harlow-Ames, Jane"
    add(project, "back.jsonl", extra, wrote("x0", 2000, "Solo, Han", TARTU), retrain=True)
    assert before.items() <= ids(project).items()
    assert project.corrections()["status"].to_list() == ["applied"]


def test_the_later_word_counts(project):
    project.separate(JANE, MARRIED)
    project.merge(JANE, MARRIED)
    assert project.corrections()["status"].to_list() == ["overruled", "applied"]
    project.split(JANE, "p1")
    assert papers_of(project, JANE) == {"t1", "t2"}


def test_a_merge_never_puts_a_person_twice_on_a_new_paper(project):
    project.merge(JANE, MARRIED)
    add(project, "both.jsonl", wrote("b1", 2022, JANE, TARTU, 'Pétrakis, Jane "JJ"'))
    now = ids(project)
    assert now["t1", 2] == now["p1", 1]
    assert now["b1", 1] != now["b1", 2]


def test_a_hidden_person_is_nowhere_even_on_new_papers(project):
    done = project.hide(JANE)
    add(project, "more.jsonl", wrote("t3", 2021, "Wang, Wei", TARTU, JANE))
    assert project.search("Harlow").is_empty()
    assert "Harlow" not in repr(project.authorships()["name"].to_list())
    wang = project.person("Wang, Wei")
    assert "Harlow" not in repr([wang.coauthors.rows(), wang.papers.rows()])
    project.undo(done.number)
    assert papers_of(project, JANE) == {"t1", "t2", "t3"}


def test_a_dismissed_candidate_is_not_suggested(project):
    assert "Zhou, Lan" in repr(project.recommend(JANE).rows())
    project.dismiss(JANE, "Zhou, Lan")
    assert "Zhou, Lan" not in repr(project.recommend(JANE).rows())


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("merge", (JANE, "Wang, Wei"), "both authors of t"),
        ("merge", (JANE, "Jane Harlow"), "are one person"),
        ("merge", (JANE, "Okonkow, Adaeze"), "Nobody is called"),
        ("split", (JANE, ["t1", "t2"]), "but not all"),
        ("split", (JANE, []), "Name some"),
        ("split", (JANE, ["w1"]), "not a paper of Harlow"),
        ("undo", (), "no correction to undo"),
        ("search", ("Wang", 0), "whole number"),
    ],
)
def test_a_bad_request_changes_nothing(built, method, arguments, message):
    with pytest.raises(CoscoutError, match=message):
        getattr(built, method)(*arguments)
    assert built.corrections().is_empty()


def test_own_ids_cannot_be_corrected(tmp_path):
    project = project_of([paper(2020, "a"), paper(2021, "a"), paper(2021, "b")], tmp_path)
    with pytest.raises(CoscoutError, match="final"):
        project.merge("a", "b")
    with pytest.raises(CoscoutError, match="final"):
        project.split("a", "p00000")


def test_an_entry_written_by_hand_counts_and_comments_stay(project):
    file = project.path / "corrections.toml"
    entry = '# she married\r\n[[correction]]\r\naction = "merge"\r\nbylines = [\r\n'
    entry += '{paper = "t1", position = 2, name = "harlow, jane"},\r\n'
    entry += '{paper = "p1", position = 1, name = "Petrakis, J"}]'
    file.write_bytes(entry.encode("utf-8-sig"))
    assert papers_of(project, JANE) == {"t1", "t2", "p1"}
    assert project.hide("Zhou, Lan").number == 2
    assert "# she married" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"merge"\n', '"unite"\n', "entry 1 from the top, `action` must be one of merge"),
        ('"merge"\n', "merge\n", r"at line \d+"),
        ("position = 2", "position = 0", "`position` must be a whole number"),
        ("position = 2, ", "", "must look like"),
        ("others = [", "other = [", "`other` is none of"),
        ("[[correction]]", "[[corrections]]", r"\[\[correction\]\]"),
    ],
)
def test_a_bad_edit_is_named_and_nothing_is_lost(project, old, new, message):
    project.merge(JANE, MARRIED)
    file = project.path / "corrections.toml"
    good = file.read_text("utf-8")
    file.write_text(good.replace(old, new), "utf-8")
    with pytest.raises(CoscoutError, match=message):
        project.hide("Zhou, Lan")
    assert file.read_text("utf-8") == good.replace(old, new)
    file.write_text(good, "utf-8")
    assert papers_of(project, JANE) == {"t1", "t2", "p1"}


def test_search_puts_a_full_given_name_before_an_initial(tmp_path):
    names = "Zhou, J.", "Zhou, J.", "Zhao, Jinmin"
    project = project_of([paper(2020, {"name": n}) for n in names], tmp_path, identity="name")
    assert project.search("jinmin zh")["name"].to_list() == ["Zhao, Jinmin", "Zhou, J."]


def test_corrected_people_are_described_as_a_new_build_describes_them(project):
    project.split("Wang, Wei", ["t1", "t2"])
    project.merge(JANE, MARRIED)
    corrected = project.authors()
    assert corrected.filter(name="Wang, Wei")["country"].to_list() == ["China", "Estonia"]
    assert corrected.equals(project.build(retrain=True).authors())


def test_a_profile(built):
    wang = built.person("wei wang")
    assert wang.years.rows() == [(2016, 1), (2017, 1), (2018, 2), (2019, 1)]
    assert wang.organisations.rows() == [
        ("University of Tartu", "Estonia", 2, 2018, 2019),
        ("Wuhan University", "China", 3, 2016, 2018),
    ]
    assert wang.coauthors["name", "papers"].rows() == [("Zhou, Lan", 3), (JANE, 2)]
    assert wang.papers["evidence"][0] == "at University of Tartu, with Harlow, Jane"


def test_review_lists_doubts_until_they_are_answered(own_project):
    pairs = own_project.review(30)["author_id", "other_id"].rows()
    apart = (p for at, p in enumerate(pairs) if all({*p}.isdisjoint(q) for q in pairs[:at]))
    first, second, third, *_ = apart
    assert first[1] in own_project.person(first[0]).duplicates["author_id"]
    assert first[1] not in own_project.recommend(first[0], top=1000)["candidate_id"]
    own_project.separate(*first)
    own_project.merge(*second)
    left = [{*pair} for pair in own_project.review(10_000)["author_id", "other_id"].rows()]
    assert {*first} not in left and {*second} not in left and {*third} in left


def test_the_commands(project, coscout):
    def authors(*words):
        ran = coscout("authors", *words, "--project", project.path)
        assert ran.status == 0, ran.err
        return ran.out

    assert "University of Tartu" in authors("search", "harl")
    assert "Nobody matches" in authors("search", "[bold]x")
    assert "5 by name" in authors("show", "Wang, Wei")
    assert "No doubtful cases" in authors("review")
    assert "authors undo 1" in authors("merge", JANE, MARRIED)
    assert "The new person is" in authors("split", "Wang, Wei", "t1", "t2")
    assert "different people" in authors("separate", JANE, "Zhou, Lan")
    assert "Dismissed Zhou, Lan" in authors("dismiss", JANE, "Zhou, Lan")
    assert "Hid Zhou, Lan" in authors("hide", "Zhou, Lan")
    assert "Undid correction 5" in authors("undo")
    assert authors("corrections").count("applied") == 4
    assert coscout("authors", "undo", 5, "--project", project.path).status == 2
