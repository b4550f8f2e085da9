import numpy as np
import pytest
from scipy import sparse
from small import number, paper, project_of

from coscout import CoscoutError, Filters
from coscout.advice import Expertise
from coscout.advice.experts.topic_overlap import compare_profiles


def slow_compare(own, other, marks, synonyms, held, top):
    shared = {t: min(own[t], other[t]) for t in np.flatnonzero(own * other)}
    held.update(synonyms[np.flatnonzero(own)])
    brought = {t: other[t] for t in np.flatnonzero(other) if synonyms[t] not in held}
    listed, sides = [], []
    for weights in (shared, brought):
        side = []
        for topic in sorted(weights, key=lambda t, weights=weights: (-weights[t], t)):
            echoes = any(marks[topic] & marks[t] in (marks[topic], marks[t]) for t in listed)
            if len(side) < top and not echoes and synonyms[topic] not in synonyms[listed]:
                side.append(topic)
                listed.append(topic)
        sides.append(side + [-1] * (top - len(side)))
    held.update(synonyms[listed])
    return sides


def test_comparing_equals_its_slow_twin():
    rng = np.random.default_rng(0)
    weights = (rng.integers(1, 4, (12, 60)) * (rng.random((12, 60)) < 0.3)).astype(np.float32)
    marks = rng.integers(1, 256, 60).astype(np.uint64)
    synonyms = rng.integers(60, size=60).astype(np.int32)
    ours, theirs = rng.integers(12, size=(2, 80))
    found = compare_profiles(sparse.csr_array(weights), marks, synonyms, ours, theirs, 3)
    held = [set() for _ in weights]
    assert found.transpose(1, 0, 2).tolist() == [
        slow_compare(weights[one], weights[other], marks, synonyms, held[one], 3)
        for one, other in zip(ours, theirs, strict=True)
    ]


def test_topics_and_what_a_partner_brings(clinic):
    assert clinic.topics("Ada")["topic", "papers"].rows() == [
        ("atrial fibrillation", 5),
        ("heart failure", 1),
    ]
    state = clinic._snapshot()
    ada, cleo = (number(state.corpus, name) for name in ("Ada", "Cleo"))
    assert state.expertise.compare([ada], [cleo]).row(0) == (
        ["heart failure"],
        ["machine learning"],
    )


def test_a_cut_corpus_shows_no_later_topic(clinic):
    state = clinic._snapshot()
    earlier = Expertise(state.corpus.until(2018), state.part("index"))
    assert earlier.topics(number(state.corpus, "Ada"))["topic"].to_list() == ["atrial fibrillation"]


def test_recent_and_leading_authors_rank_first(tmp_path):
    papers = [
        paper(2010, "old", title="Gout"),
        paper(2020, "first", "middle", "last", title="Gout"),
        paper(2020, "other", title="Asthma"),
    ]
    found = project_of(papers, tmp_path).experts("gout")
    assert found["author_id"].to_list() == ["first", "last", "middle", "old"]
    assert found["papers"][3].struct.field("year").to_list() == [2010]


def test_experts_pass_the_filters_before_the_cut(clinic):
    assert clinic.experts("machine learning", 1)["author_id"].to_list() == ["Eli"]
    found = clinic.experts("machine learning", 2, filters=Filters(organisations=["Lund"]))
    assert set(found["author_id"]) == {"Cleo", "Dev"}
    assert found["knows"].to_list() == [["machine learning"]] * 2
    assert clinic.experts("kidney", filters=Filters(organisations=["Kyoto"])).is_empty()


@pytest.mark.parametrize(
    "text",
    [
        'title:"kidney" AND -(transplantation)^2 *',
        "KIDNEYS\x00\ud800",
        "I am looking for someone who knows kidney transplants, please",
    ],
)
def test_text_is_only_words(clinic, text):
    assert clinic.experts(text)["author_id"].to_list() == ["Fay"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((" ",), "Say what"),
        ((None,), "Say what"),
        (("xylophone",), "No paper"),
        (("the of ?",), "No paper"),
        (("a " * 200_000,), "limit"),
        (("kidney", 0), "number of people"),
    ],
    ids=range(6),
)
def test_a_bad_question_is_explained(clinic, arguments, cause):
    with pytest.raises(CoscoutError, match=cause):
        clinic.experts(*arguments)


def newcomers_partners(project):
    return project.recommend_newcomer(
        "stroke", "Oslo University Hospital", needs="machine learning"
    )


def test_a_reachable_partner_beats_a_slightly_better_stranger(clinic):
    found = clinic.recommend("Ada", needs="machine learning")
    assert found["candidate_id"][0] == "Cleo"
    assert found.filter(candidate_id="Eli")["expertise"].item() == found["expertise"].max()


def test_co_authors_are_no_new_partners(clinic):
    assert clinic.recommend("Ada", needs="atrial fibrillation").is_empty()


def test_a_newcomer_is_introduced_by_a_colleague(clinic):
    found = newcomers_partners(clinic).row(0, named=True)
    assert (found["candidate_id"], found["chain"][0]["author_id"]) == ("Cleo", "Gus")


def test_hidden_people_appear_nowhere(own_clinic):
    own_clinic.hide("Eli")
    own_clinic.hide("Gus")
    team = own_clinic.team("machine learning, heart failure", 3)
    shown = [
        own_clinic.experts("machine learning, heart failure"),
        newcomers_partners(own_clinic),
        *team.sheets().values(),
    ]
    text = "".join(table.write_json() for table in shown)
    assert "Cleo" in text
    assert "Eli" not in text
    assert "Gus" not in text


def test_one_byline_does_not_fill_the_list(tmp_path):
    papers = [
        paper(2020, *"abcdefgh", title="Gout"),
        paper(2016, "z", title="Gout"),
        paper(2020, "y", title="Asthma"),
    ]
    assert "z" in project_of(papers, tmp_path).experts("gout", 4)["author_id"]


def test_a_passing_mention_covers_no_topic(tmp_path):
    papers = [paper(2020, "a", title="Gout", abstract="None of them had asthma.")]
    assert project_of(papers, tmp_path).team(size=1, topics=["gout", "asthma"]).uncovered == [
        "asthma"
    ]


@pytest.mark.parametrize(("typed", "expected"), [("UCL", "a"), ("Univ. of Washington", "c")])
def test_an_organisation_is_not_taken_for_one_of_a_like_name(tmp_path, typed, expected):
    places = "University College London", "UCLA", "Univ Washington", "Washington University"
    authors = [
        {"name": name, "id": name, "affiliations": [place]}
        for name, place in zip("abcd", places, strict=True)
    ]
    project = project_of([paper(2020, author, title="Gout") for author in authors], tmp_path)
    found = project.experts("gout", filters=Filters(organisations=[typed]))
    assert sorted(found["author_id"]) == list(expected)
    with pytest.raises(CoscoutError, match=r"(?s)University of Washington.*Washington University"):
        project.experts("gout", filters=Filters(organisations=["washington"]))


def test_asking_writes_nothing(clinic):
    folder = clinic._snapshot().part("index")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    clinic.team("atrial fibrillation and cohort outcomes", 3)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
