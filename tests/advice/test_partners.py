from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from small import corpus_of, number, paper, project_of

from coscout import CoscoutError, Filters
from coscout.advice.partners import suggestions
from coscout.advice.partners.chains import Introductions
from coscout.advice.partners.reasons import explain

WALK = "recent_walk"


def author(name, place):
    return {"name": f"{name.title()}son, {name.title()}", "id": name, "affiliations": [place]}


OSLO, BERGEN = "Univ Oslo, Dept Cardiol, Oslo, Norway", "Univ Bergen, Bergen, Norway"
ANN, BO, CY = (author(name, OSLO) for name in ("ann", "bo", "cy"))
DI, ED, FAY, GUS = (author(name, BERGEN) for name in ("di", "ed", "fay", "gus"))
PAPERS = [
    paper(2019, ANN, BO, id="ab1", title="Atrial fibrillation", keywords=["atrial fibrillation"]),
    paper(2021, ANN, BO, id="ab2", title="Heart failure", keywords=["heart failure"]),
    paper(2015, ANN, DI, id="ad", title="Heart failure", keywords=["heart failure"]),
    paper(2020, BO, CY, id="bc", title="Heart failure", keywords=["heart failure"]),
    paper(2016, DI, CY, id="dc", title="Machine learning", keywords=["machine learning"]),
    paper(2021, CY, ED, id="ce", title="Machine learning", keywords=["machine learning"]),
    paper(2021, ED, FAY, id="ef", title="Machine learning", keywords=["machine learning"]),
    paper(2021, GUS, id="g", title="Atrial fibrillation", keywords=["atrial fibrillation"]),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_of(PAPERS, tmp_path_factory.mktemp("partners"))


def suggested(project, person="ann", **options):
    rows = project.recommend(person, model=WALK, **options).to_dicts()
    return {row["candidate_id"]: row for row in rows}


@given(st.integers(0, 10**6))
def test_chains_are_the_strongest_of_the_shortest(seed):
    random = np.random.default_rng(seed)
    teams = [random.choice(30, random.integers(1, 6), replace=False) for _ in range(22)]
    corpus = corpus_of([paper(int(random.integers(2000, 2009)), *map(str, t)) for t in teams])
    ties, joint = nx.empty_graph(len(corpus.ids)), {}
    for at, team in enumerate(np.split(corpus.bylines.indices, corpus.bylines.indptr[1:-1])):
        for u, v in combinations(team.tolist(), 2):
            joint.setdefault(frozenset((u, v)), []).append(at)
            if len(team) <= 4:
                share = 0.7 ** float(corpus.ages[at]) / (len(team) - 1)
                ties.add_edge(
                    u, v, weight=ties.get_edge_data(u, v, {"weight": 0})["weight"] + share
                )
    pairs = sorted(nx.non_edges(ties))
    found = Introductions(corpus, 4).between(*zip(*pairs, strict=True), top=2, steps=5)
    distances = dict(nx.all_pairs_shortest_path_length(ties, 5))
    for row, (u, v) in enumerate(pairs):
        assert found.steps[row] == distances[u].get(v, -1)
        common = set(ties[u]) & set(ties[v])
        on_any = {w for w in ties if {frozenset((u, w)), frozenset((v, w))} <= joint.keys()}
        assert found.common[row] == len(on_any)
        assert found.through_large[row] == len(on_any - common)
        strength = {w: ties[u][w]["weight"] * ties[w][v]["weight"] for w in common}
        chosen = [strength[w] for w in found.people[row, : len(common), 1]]
        assert chosen == pytest.approx(sorted(strength.values(), reverse=True)[:2])
        if v in distances[u]:
            chain = found.people[row, 0, : found.steps[row] + 1].tolist()
            assert (chain[0], chain[-1]) == (u, v) and nx.is_path(ties, chain)
            papers = [joint[frozenset(link)] for link in pairwise(chain)]
            assert found.joint[row, 0, : len(papers)].tolist() == [len(each) for each in papers]
            assert found.latest[row, 0, : len(papers)].tolist() == [max(each) for each in papers]


def test_a_suggestion_names_its_introducers_and_their_papers(project):
    assert project.recommend("ann").columns[:3] == ["author_id", "rank", "candidate_id"]
    cy = suggested(project)["cy"]
    assert cy["reasons"] == [
        "Bo Boson has written with you (2 papers, last 2021) and with them (1 paper, 2020). "
        "So has Di Dison."
    ]
    assert [tuple(each.values()) for each in cy["introducers"]] == [
        ("bo", "Boson, Bo", 2, "ab2", 1, "bc"),
        ("di", "Dison, Di", 1, "ad", 1, "dc"),
    ]
    assert (cy["shared_topics"], cy["brings"]) == (["heart failure"], ["machine learning"])
    assert cy["also"] == ["Both work at University of Oslo.", "Both have written on heart failure."]
    assert (cy["model"], cy["chance"]) == (WALK, None)


def test_someone_further_away_comes_with_a_chain(project):
    found = suggested(project, beyond_circle=True)
    assert list(found) == ["ed", "fay"]
    assert [link["author_id"] for link in found["fay"]["chain"]] == ["bo", "cy", "ed"]
    assert found["fay"]["chain_papers"] == ["ab2", "bc", "ce", "ef"]
    assert found["ed"]["reasons"] == ["Linked by co-authors: you → Bo Boson → Cy Cyson → them."]
    assert found["ed"]["introducers"] == []


def test_reasons_follow_what_raised_the_score(project):
    explainer = project._snapshot().explainer
    ends = {"person": number(explainer.corpus, "ann"), "candidate": number(explainer.corpus, "cy")}
    drivers = {"network": -1.0, "place": 0.5, "topic": 2.0, "activity": 1.0}
    pair = pl.DataFrame(ends | drivers).cast(dict.fromkeys(ends, pl.UInt32))
    facts = explain(explainer, pair).row(0, named=True)
    assert facts["reasons"] == [
        "Both have written on heart failure.",
        "They have 3 papers here, 2 since 2019.",
        "Both work at University of Oslo.",
    ]
    assert facts["also"][0].startswith("Bo Boson")


def test_hidden_and_dismissed_people_appear_nowhere(tmp_path):
    project = project_of(PAPERS, tmp_path)
    project.hide("bo")
    project.dismiss("ann", "ed")
    answers = [
        project.recommend_all(),
        project.predict(),
        project.recommend("ann", needs="machine learning"),
        project.recommend_newcomer("heart failure", "Univ Oslo"),
        project.pair("ann", "fay").chains,
    ]
    for answer in answers:
        assert len(answer) and "Boson" not in answer.write_json()
    for answer in answers[:3]:
        assert answer.filter(author_id="ann", candidate_id="ed").is_empty()
    assert answers[1].filter(author_id="ed", candidate_id="ann").is_empty()
    assert suggested(project)["cy"]["common_coauthors"] == 1


def test_needs_show_knowledge_and_the_way_there(project):
    found = suggested(project, needs="machine learning")
    assert set(found) == {"cy", "ed", "fay"}
    assert found["ed"]["reasons"][0] == "They have written on machine learning."
    assert {cited["paper_id"] for cited in found["ed"]["papers"]} == {"ce", "ef"}
    assert [link["author_id"] for link in found["ed"]["chain"]] == ["bo", "cy"]
    assert "cy" not in suggested(project, needs="machine learning", beyond_circle=True)


def test_a_newcomer_is_introduced_by_a_colleague(project):
    elsewhere = Filters(other_organisation=True)
    found = project.recommend_newcomer("machine learning", "Univ Oslo", filters=elsewhere)
    assert set(found["candidate_id"]) == {"di", "ed", "fay"}
    ed = found.filter(candidate_id="ed").row(0, named=True)
    assert ed["reasons"][1] == "Cy Cyson at University of Oslo has written with them."
    assert ed["chain"] == [{"author_id": "cy", "name": "Cyson, Cy"}]


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Bo, Di and five members are co-authors of Ann and Cy, the members only on large papers."""
    members = [f"m{n}" for n in range(6)]
    large = [
        paper(2021, ANN, *members, title="Heart failure"),
        paper(2021, CY, GUS, BO, *members, title="Heart failure"),
    ]
    project = project_of(PAPERS + large, tmp_path_factory.mktemp("crowded"), max_authors=5)
    project.hide("m5")
    return project


def test_coauthors_in_common_are_those_on_both_lists(crowded, coscout):
    ann, cy = (set(crowded.person(name).coauthors["author_id"]) for name in ("ann", "cy"))
    pair, found = crowded.pair("ann", "cy"), suggested(crowded)["cy"]
    assert pair.common_coauthors == found["common_coauthors"] == len(ann & cy) == 7
    assert pair.through_large_papers == found["through_large_papers"] == 5
    told = "Co-authors in common: 7, 5 of them only through papers of over 5 authors."
    assert found["reasons"][0].endswith(f"with them (2 papers, last 2021). {told}")
    assert told in " ".join(coscout("pair", "ann", "cy", "-p", crowded.path).out.split())


def test_large_papers_alone_give_common_coauthors_but_no_introducer(crowded):
    gus = crowded.recommend("ann").filter(candidate_id="gus").row(0, named=True)
    assert (gus["common_coauthors"], gus["introducers"], gus["steps"]) == (6, [], None)
    told = "Co-authors in common: 6, only through papers of over 5 authors."
    assert told in gus["reasons"] + gus["also"]


@pytest.mark.parametrize(("size", "limit", "introduced"), [(6, 5, False), (120, 0, True)])
def test_a_newcomers_introducer_obeys_the_limit_on_authors(tmp_path, size, limit, introduced):
    large = paper(2021, ANN, GUS, *(f"m{n}" for n in range(size - 2)))
    project = project_of([*PAPERS, large], tmp_path).build(max_authors=limit)
    gus = project.recommend_newcomer("atrial fibrillation", "Univ Oslo").filter(candidate_id="gus")
    assert bool(len(gus["chain"].item())) == introduced


def test_a_pair_has_the_papers_behind_each_claim(project):
    pair = project.pair("ann", "cy")
    links = [
        (other, [p["paper_id"] for p in papers]) for *_, other, _, papers in pair.chains.rows()
    ]
    assert links == [("bo", ["ab2", "ab1"]), ("cy", ["bc"]), ("di", ["ad"]), ("cy", ["dc"])]
    kinds = dict(pair.topics.select("kind", "topic").rows())
    assert kinds == {
        "shared": "heart failure",
        "one": "atrial fibrillation",
        "other": "machine learning",
    }
    assert [p["paper_id"] for p in pair.topics["papers"][0]] == ["ab2", "ad"]
    assert pair.places.row(0) == ("organisation", "University of Oslo", 2015, 2021, 2016, 2021)

    together, apart = project.pair("ann", "bo"), project.pair("ann", "gus")
    assert together.joint_papers["paper_id"].to_list() == ["ab2", "ab1"]
    assert (together.chance, len(together.chains), apart.steps) == (None, 0, None)
    with pytest.raises(CoscoutError, match="Name two people"):
        project.pair("ann", "Annson, Ann")


@pytest.mark.parametrize("filters", [None, Filters(other_organisation=True)])
def test_everyone_at_once_equals_one_at_a_time(demo_project, monkeypatch, filters):
    monkeypatch.setattr(suggestions, "PAIRS_PER_BLOCK", 3000)
    everyone = demo_project.recommend_all(3, filters=filters)
    assert everyone["author_id"].is_sorted()
    for person in everyone["author_id"].gather_every(1500):
        alone = demo_project.recommend(person, 3, filters=filters)
        assert_frame_equal(everyone.filter(author_id=person), alone, rel_tol=1e-4)


def test_predict_lists_the_likeliest_links_once(demo_project, monkeypatch):
    monkeypatch.setattr(suggestions, "FIRST_DEPTH", 1)
    found = demo_project.predict(30, filters=Filters(active_since=1900))
    likelihood = pl.coalesce("chance", "score")
    everyone = demo_project.recommend_all(30).sort(likelihood, descending=True)
    links = {}
    for *ends, value in everyone.select("author_id", "candidate_id", likelihood).head(200).rows():
        links.setdefault(frozenset(ends), value)
    assert found.select(likelihood).to_series().to_list() == pytest.approx([*links.values()][:30])
    assert len({frozenset(ends) for ends in found.select("author_id", "candidate_id").rows()}) == 30
    assert not found["reasons"].list.join(" ").str.contains(r"\b(you|them)\b").any()


@pytest.mark.parametrize("model", ["ranker", "adamic_adar"])
def test_a_long_list_of_links_takes_few_more_suggestions_than_it_has(
    demo_project, monkeypatch, model
):
    demo_project.predict(1, model=model)
    suggest, sizes = suggestions.Suggester._suggest, []

    def counted(*arguments):
        sizes.append(len(found := suggest(*arguments)))
        return found

    monkeypatch.setattr(suggestions.Suggester, "_suggest", counted)
    assert len(demo_project.predict(3000, model=model)) == 3000
    assert 0 < max(sizes) <= 8 * 3000


def test_everyone_is_advised_in_batches_that_do_not_show(project, monkeypatch):
    whole = project.recommend_all(3)
    monkeypatch.setattr("coscout.ranking.interface.ROWS_AT_ONCE", 6)
    pieces = list(project.recommend_all_in_pieces(3))
    assert max(map(len, pieces)) <= 6
    assert_frame_equal(pl.concat(pieces), whole)


@pytest.mark.parametrize(
    ("words", "most"),
    [
        (["predict"], 100_000),
        (["recommend", "ann"], 100_000),
        (["recommend", "--about", "heart failure"], 100_000),
        (["recommend", "--all"], 1_000),
        (["backtest"], 1_000),
    ],
)
def test_the_length_of_a_list_has_a_stated_limit(coscout, project, words, most):
    refused = coscout(*words, "--top", most + 1, "-p", project.path)
    assert refused.status == 2 and f"from 1 to {most:,}" in " ".join(refused.err.split())


def test_a_bare_corpus_gives_empty_answers(tmp_path):
    project = project_of([paper(2020, "a", "b")], tmp_path)
    for answer in project.recommend("a"), project.recommend_all(), project.predict():
        assert answer.is_empty() and "reasons" in answer.columns
    assert project.pair("a", "b").topics.is_empty()


@pytest.mark.parametrize("options", [{"top": 0}, {"top": "3"}, {"model": "x"}, {"needs": " "}])
def test_senseless_options_are_refused(project, options):
    with pytest.raises(CoscoutError):
        project.recommend("ann", **options)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["recommend", "Ann Annson"], "Bo Boson has written with you"),
        (["recommend", "--all"], "Cyson, Cy"),
        (["recommend", "ann", "--needs", "machine learning"], "Machine learning (2021)"),
        (["recommend", "--about", "heart failure", "--based-at", "Univ Oslo"], "They work at"),
        (["recommend", "ann", "--active-since", 2030], "nobody to suggest"),
        (["predict"], "has written with Ann Annson"),
        (["pair", "ann", "cy"], "Heart failure (2020)"),
    ],
)
def test_commands_print_their_answer(coscout, project, words, expected):
    ran = coscout(*words, "--project", project.path)
    assert ran.status == 0 and expected in " ".join(ran.out.split())


def test_the_command_writes_a_file_and_names_its_model(coscout, project, tmp_path):
    ran = coscout("recommend", "--all", "-p", project.path, "-o", tmp_path / "all.csv")
    assert project.describe_model() in ran.err
    ids = ["author_id", "rank", "candidate_id"]
    assert pl.read_csv(tmp_path / "all.csv")[ids].rows() == project.recommend_all()[ids].rows()
    for words in [], ["ann", "--all"], ["--all", "--needs", "x"], ["ann", "--based-at", "Oslo"]:
        assert coscout("recommend", *words, "-p", project.path).status == 2
    for unused in ["--beyond-circle"], ["--model", "svm"]:
        assert coscout("recommend", "--about", "heart", *unused, "-p", project.path).status == 2


@pytest.mark.parametrize("ending", ["csv", "json", "parquet"])
def test_everyones_advice_is_written_in_pieces_that_do_not_show(
    demo_project, coscout, tmp_path, monkeypatch, ending
):
    def written(name):
        path = tmp_path / f"{name}.{ending}"
        options = "--top", 1, "--project", demo_project.path, "--output", path
        assert coscout("recommend", "--all", *options).status == 0
        return getattr(pl, f"read_{ending}")(path)

    whole = written("whole")
    monkeypatch.setattr("coscout.advice.partners.suggestions.PAIRS_PER_BLOCK", 1000)
    assert len(whole) > 2000
    assert written("pieces").equals(whole)
