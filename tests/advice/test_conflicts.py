from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small import corpus_of, number, paper, project_of
from xlsxwriter import Workbook

from coscout import CoscoutError
from coscout.advice.conflicts.check import check_conflicts, free_of_conflicts

PLACES = ["Lund University", "Kyoto University", "Leiden University"]
person = st.sampled_from("abcdefg")
byline = st.dictionaries(
    person, st.sets(st.sampled_from(PLACES), max_size=2), min_size=1, max_size=3
)


def doubted(corpus, pairs, hidden=()):
    rows = [(number(corpus, a), number(corpus, b), 0.5, None) for a, b in pairs]
    return replace(
        corpus,
        doubts=pl.DataFrame(rows, corpus.doubts.schema, orient="row"),
        ids=corpus.ids.with_columns(hidden=pl.col("author_id").is_in(list(hidden))),
    )


def brute_force(papers, doubts, applicants, reviewers, years):
    since = corpus_of([paper(year, "a") for year, _ in papers]).now - years + 1

    def selves(one):
        return {one}.union(*(pair for pair in doubts if one in pair))

    def places(one):
        stays = [(year, place) for year, authors in papers for place in authors.get(one, ())]
        return {place for year, place in stays if year >= min(since, max(stays)[0])}

    found = set()
    for a in applicants:
        for r in reviewers:
            if selves(a) & selves(r):
                found.add((a, r, "same person", None))
            for x, y in ((x, y) for x in selves(a) for y in selves(r) if x != y and a != r):
                found |= {(a, r, "affiliation", place) for place in places(x) & places(y)}
                for at, (year, authors) in enumerate(papers):
                    if year >= since and x in authors and y in authors:
                        found.add((a, r, "coauthor", f"p{at:05}"))
    return found


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(2010, 2016), byline), min_size=2, max_size=10), st.data())
def test_conflicts_equal_a_brute_force_check(papers, data):
    known = sorted({name for _, authors in papers for name in authors})
    some = st.lists(st.sampled_from(known), min_size=1, unique=True)
    applicants, reviewers, years = data.draw(some), data.draw(some), data.draw(st.integers(1, 8))
    doubts = [two[:2] for two in data.draw(st.lists(some, max_size=2)) if len(two) > 1]
    listed = [
        paper(
            year, *({"name": a, "id": a, "affiliations": sorted(at)} for a, at in authors.items())
        )
        for year, authors in papers
    ]
    corpus = doubted(corpus_of(listed), doubts)
    expected = brute_force(papers, doubts, applicants, reviewers, years)

    check = check_conflicts(corpus, applicants, reviewers, years)
    rows = check.conflicts["applicant_id", "reviewer_id", "kind", "evidence"].rows()
    assert set(rows) == expected
    assert len(rows) == len(expected)
    assert len(check.pairs) == len(applicants) * len(reviewers)
    flagged = check.pairs.filter(result="conflict")["applicant_id", "reviewer_id"].rows()
    assert set(flagged) == {row[:2] for row in expected}
    barred = {row[1] for row in brute_force(papers, doubts, applicants, known, years)}
    free, *_ = free_of_conflicts(corpus, applicants, years)
    assert set(corpus.ids["author_id"].filter(~free)) == barred


def test_a_paper_with_very_many_authors_counts_and_is_marked():
    corpus = corpus_of([paper(2020, *(f"a{n}" for n in range(5000)))])
    found = check_conflicts(corpus, ["a7"], ["a4000"], 5).conflicts
    assert found["kind", "many_authors", "note"].rows() == [
        ("coauthor", True, "a paper of 5000 authors")
    ]


def test_what_cannot_be_identified_is_never_clear():
    namesakes = [{"name": "Wang, Wei", "id": key} for key in ("w1", "w2")]
    papers = [paper(2020, namesakes[0], "x"), paper(2020, namesakes[1]), paper(2020, "y", "secret")]
    corpus = doubted(corpus_of(papers), [], hidden=["secret"])
    check = check_conflicts(corpus, ["Wei Wang", "Nobody, Anne", "secret", "x"], ["y"], 5)
    clear = "none found in this corpus"
    assert check.pairs["result"].to_list() == [clear, "unchecked", "unchecked", clear]
    assert check.conflicts["applicant_written", "reviewer_written", "kind"].rows() == [
        ("Nobody, Anne", "y", "unchecked"),
        ("secret", "y", "unchecked"),
    ]
    assert "no address" in check.people["note"][3]
    free, unchecked, _ = free_of_conflicts(corpus, ["Wei Wang"], 5)
    assert not free[number(corpus, "x")]
    assert unchecked == []


@pytest.mark.parametrize(("hidden", "result"), [([], "conflict"), (["twin"], "unchecked")])
def test_a_possible_duplicate_is_checked_and_named_unless_hidden(hidden, result):
    corpus = corpus_of([paper(2020, "a"), paper(2020, "twin", "r", title="Gout")])
    check = check_conflicts(doubted(corpus, [("a", "twin")], hidden), ["a"], ["r"], 5)
    assert check.pairs["result"].to_list() == [result]
    text = "".join(table.write_json() for table in check.sheets().values())
    assert ("twin" in text) == ("Gout" in text) == (not hidden)


def test_reviewers_have_no_conflict_and_say_how_far_that_is_known(clinic):
    found = clinic.experts("machine learning", no_conflicts_with=["Fay"])
    assert found["author_id", "conflicts"].rows() == [("Eli", "none found in this corpus")]
    found = clinic.experts("machine learning", no_conflicts_with=["Fay", "Nobody, Anne"])
    assert found["conflicts"].to_list() == ["unchecked against Nobody, Anne"]


def test_text_is_never_opened_as_a_file(clinic, tmp_path):
    (tmp_path / "list").write_text("Ada\n", "utf-8")
    assert clinic.conflicts(str(tmp_path / "list"), "Ben").pairs["result"].item() == "unchecked"
    assert clinic.conflicts(tmp_path / "list", "Ben").pairs["result"].item() == "conflict"


@pytest.mark.parametrize("arguments", [([], ["Ben"]), (None, ["Ben"]), (["Ada"], ["Ben"], 0)])
def test_a_check_of_nothing_is_refused(clinic, arguments):
    with pytest.raises(CoscoutError):
        clinic.conflicts(*arguments)


def test_the_command_reports_conflicts_and_the_unchecked(clinic, coscout, tmp_path):
    (tmp_path / "a.txt").write_text("Ada Adason\nNobody, Anne\n", "utf-8")
    (tmp_path / "r.csv").write_text(
        "Name,Department\nGus Gusson,Medicine\nEli Elison,AI\n", "utf-8"
    )
    words = "conflicts", "--applicants", tmp_path / "a.txt", "--reviewers", tmp_path / "r.csv"
    ran = coscout(*words, "-p", clinic.path)
    assert "A study of heart failure" in ran.out
    assert "none found in this corpus: 1; unchecked: 2" in ran.out
    assert "Unchecked: applicant Nobody, Anne" in ran.err
    coscout(*words, "--years", 1, "-p", clinic.path, "-o", tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["reviewer_id", "kind"].rows() == [
        ("Gus", "affiliation"),
        ("Gus", "unchecked"),
        ("Eli", "unchecked"),
    ]


def at(name, place):
    return {"name": name, "id": name, "affiliations": [f"{place}, London, UK"]}


def test_a_part_of_an_organisation_is_never_clear_of_it():
    places = {
        "a": "Varnholt College",
        "b": "Varnholt College Institute of Neurology",
        "c": "University of Leeds",
        "d": "University",
    }
    corpus = corpus_of([paper(2020, at(name, place)) for name, place in places.items()])
    corpus = replace(
        corpus,
        affiliations=corpus.affiliations.with_columns(organisation=pl.Series(places.values())),
    )
    check = check_conflicts(corpus, ["a"], ["b", "c"], 5)
    assert check.pairs["result"].to_list() == ["unchecked", "none found in this corpus"]
    assert check.conflicts["evidence", "note"].rows() == [
        (places["a"], f"if it and {places['b']} are one organisation")
    ]
    assert free_of_conflicts(corpus, ["a"], 5)[0].tolist() == [False, False, True, True]


def test_the_organisation_on_the_list_counts_though_no_paper_shows_it(clinic, tmp_path):
    (tmp_path / "a.csv").write_text("Name,Institution\nAda Adason,Univ. of Kyoto\n", "utf-8")
    found = clinic.conflicts(tmp_path / "a.csv", ["Eli", "Fay"])
    assert found.pairs["result"].to_list() == ["conflict", "none found in this corpus"]
    (tmp_path / "b.csv").write_text("Name,Institution\nAnne Nobody,Lund University\n", "utf-8")
    reviewers = clinic.experts("machine learning", no_conflicts_with=tmp_path / "b.csv")
    assert reviewers["author_id"].to_list() == ["Eli"]


def test_a_namesake_leaves_a_pair_unchecked_unless_the_ids_are_the_users_own(tmp_path):
    def papers(own):
        def author(name, place):
            return {"name": name, "affiliations": [place]} | ({"id": name + place} if own else {})

        return [
            paper(2020, author("Berg, Anna", "Lund University"), title="Gout"),
            paper(2020, author("Berg, A", "Yale University"), author("Roe, Ian", "Kyoto Univ")),
        ]

    results = []
    for own in (False, True):
        (folder := tmp_path / str(own)).mkdir()
        project = project_of(papers(own), folder, identity="name-affiliation")
        results.append(project.conflicts(["Anna Berg"], ["Ian Roe"]).pairs["result"].item())
    assert results == ["unchecked", "none found in this corpus"]


def test_a_row_number_is_not_taken_for_an_id(tmp_path):
    ann, ian = {"name": "Berg, Anna", "id": "2"}, {"name": "Roe, Ian", "id": "3"}
    corpus = corpus_of([paper(2020, ann, ian), paper(2020, {"name": "Li, Xin", "id": "1"})])
    (tmp_path / "a.csv").write_text("ID,Name\n1,Anna Berg\n", "utf-8")
    assert check_conflicts(corpus, tmp_path / "a.csv", ["3"], 5).pairs["result"][0] == "conflict"


def test_every_person_of_a_workbook_is_checked(clinic, tmp_path):
    with Workbook(tmp_path / "round.xlsx") as book:
        applicants = {"PI": ["Fay Fayson"], "Co-investigators": ["Ada Adason; Eli Elison"]}
        pl.DataFrame({"Name": ["Ben Benson"]}).write_excel(book, "Reviewers")
        pl.DataFrame(applicants).write_excel(book, "Applicants")
    found = clinic.conflicts(tmp_path / "round.xlsx", tmp_path / "round.xlsx").pairs
    assert found["applicant_id"].to_list() == ["Fay", "Ada", "Eli"]
    assert found.filter(result="conflict")["applicant_id", "reviewer_id"].rows() == [("Ada", "Ben")]
