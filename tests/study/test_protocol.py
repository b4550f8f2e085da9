import json
from itertools import combinations

import numpy as np
import pytest
from fields import coauthors, real_bylines, ring_field
from small import corpus_of, paper

from coscout.corpus.calendar import last_full_year
from coscout.errors import CoscoutError
from coscout.models.linear import fit_linear, probability
from coscout.network import pair_features, two_hop_pairs
from coscout.network.coauthors import coauthor_graph
from coscout.ranking.protocol import balanced_rows, feature_matrix
from coscout.study import Plan, choose_windows, replication, robustness, run_study, sensitivity
from coscout.study.experiment import Experiment, SampledExperiment, papers_in
from coscout.study.forecast import forecast

PAPERS = ring_field()
PLAN = Plan((2013, 2015), (2016, 2018))


@pytest.fixture(scope="module")
def experiment():
    return Experiment(corpus_of(PAPERS), PLAN)


def yearly(counts, first=2010):
    return corpus_of(
        [paper(first + n, "a") for n, count in enumerate(counts) for _ in range(count)]
    )


def two_hops(neighbours):
    pairs = combinations(sorted(neighbours), 2)
    return {(a, b) for a, b in pairs if b not in neighbours[a] and neighbours[a] & neighbours[b]}


def test_candidates_labels_and_sets_follow_the_definitions(experiment):
    before, after = coauthors(PAPERS, *PLAN.t1), coauthors(PAPERS, *PLAN.t2)
    kept = before.keys() & after.keys()
    expected = {(a, b): b in after[a] for a, b in two_hops({a: before[a] & kept for a in kept})}
    ids = experiment.corpus.ids["author_id"]
    pairs = zip(*(ids.gather(experiment.pairs[end]) for end in "uv"), strict=True)
    assert dict(zip((tuple(sorted(p)) for p in pairs), experiment.linked, strict=True)) == expected

    bylines = [a["id"] for p in PAPERS if 2013 <= p["year"] <= 2015 for a in p["authors"]]
    productive = {a for a in kept if bylines.count(a) >= 5}
    members = [linked for pair, linked in expected.items() if productive & set(pair)]
    row = experiment.results([5])[0]
    counts = row["authors"], row["new_links"], row["possible_links"]
    assert counts == (len(productive), sum(members), len(members))

    everyone = two_hops(before)
    assert robustness.coverage(experiment) == {
        "new_partnerships": sum(len(after[a] & kept - before[a]) for a in kept) // 2,
        "possible_links_of_everyone": len(everyone),
        "new_links_of_everyone": sum(b in after.get(a, ()) for a, b in everyone),
    }


def test_the_sample_holds_every_link_and_as_many_others(experiment):
    sample = experiment.sample()
    assert len(set(sample.rows)) == 2 * sample.labels.sum() == 2 * experiment.linked.sum()
    mostly_links = np.arange(10) < 7
    assert (
        mostly_links[balanced_rows(mostly_links, np.random.default_rng(0))].tolist().count(True)
        == 3
    )


def test_no_feature_sees_t2(experiment):
    """Later papers among the same authors change labels only."""
    ids = experiment.corpus.ids["author_id"].filter(experiment.kept)
    other = Experiment(corpus_of([*PAPERS, paper(2017, *ids[:40])]), PLAN)
    assert other.pairs.equals(experiment.pairs)
    assert np.array_equal(other.features, experiment.features)
    assert other.linked.sum() > experiment.linked.sum()


def test_features_for_the_samples_alone_give_the_same_results(experiment):
    assert SampledExperiment(experiment.corpus, PLAN).results([1, 5]) == experiment.results([1, 5])


def test_the_forecast_scores_pairs_as_the_model_scores_their_features(experiment):
    sample, corpus = experiment.sample(), experiment.corpus
    model = fit_linear("logistic", sample.features, sample.labels)
    graph = coauthor_graph(corpus, 2013, 2018, among=papers_in(corpus, (2013, 2018)) >= 5)
    expected = probability(
        model.log_odds(feature_matrix(pair_features(graph, two_hop_pairs(graph))))
    )
    counts, links = forecast(experiment, model)
    assert counts["possible_links"] == len(expected) > len(links) > 0
    assert links["probability"].to_list() == pytest.approx(sorted(expected[expected >= 0.5])[::-1])


def test_a_set_with_too_few_links_keeps_its_counts(experiment):
    row = replication.by_productivity(experiment).filter(min_papers=100).row(0, named=True)
    assert (row["remark"], row["new_links"], row["auc"]) == ("too few", 0, None)


def test_the_limit_on_authors_moves_the_links_and_a_giant_paper_is_not_attempted():
    crowd = [f"c{n}" for n in range(1300)]
    team = paper(2017, *(f"a{n:03}" for n in range(30)))
    experiment = Experiment(
        corpus_of([*PAPERS, team, paper(2014, *crowd), paper(2017, *crowd)]), PLAN
    )
    table = sensitivity.by_author_limit(experiment, replication.by_productivity(experiment))
    table = table.filter(model="svm")
    assert table["papers_over"].to_list() == [3, 3, 2, 0]
    assert table["new_links"][1] < table["new_links"][2]
    assert table["remark"].to_list() == [None, None, None, "too dense"]
    with pytest.raises(CoscoutError, match="max_authors"):
        run_study(experiment.corpus, Plan(PLAN.t1, PLAN.t2, None))


@pytest.mark.parametrize(
    ("counts", "last"),
    [
        ([9, 9, 9], 2012),
        ([9, 9, 9, 4], 2012),
        ([9, 9, 9, 4, 1], 2012),
        ([9, 9, 0, 0, 1], 2011),
        ([3], 2010),
    ],
)
def test_a_thin_final_year_is_incomplete(counts, last):
    assert last_full_year(yearly(counts).years) == last


@pytest.mark.parametrize(
    ("years", "t1", "t2", "expected"),
    [
        (9, None, None, ((2013, 2015), (2016, 2018))),
        (5, None, None, ((2010, 2012), (2013, 2014))),
        (2, None, None, ((2010, 2010), (2011, 2011))),
        (9, (2010, 2011), None, ((2010, 2011), (2012, 2013))),
        (9, None, [2017, 2018], ((2015, 2016), (2017, 2018))),
        (9, (2000, 2011), (2015, 2030), ((2010, 2011), (2015, 2018))),
    ],
)
def test_windows(years, t1, t2, expected):
    assert choose_windows(yearly([2] * years), t1, t2) == expected


@pytest.mark.parametrize(
    ("counts", "t1", "t2", "cause"),
    [
        ([2, 2, 2], (2010, 2011), (2011, 2012), "must end before"),
        ([2, 2, 2], (2012, 2012), (2010, 2011), "must end before"),
        ([2, 2, 2], (2001, 2003), (2010, 2012), r"T1 \(2001–2003\) holds no paper"),
        ([2], None, None, "two windows"),
        ([2, 2], None, None, "none made a new link"),
    ],
)
def test_a_refusal_names_the_years_that_there_are(counts, t1, t2, cause):
    corpus = yearly(counts)
    with pytest.raises(CoscoutError, match=cause + r".*2010 \(2\)"):
        run_study(corpus, Plan(*choose_windows(corpus, t1, t2)))


@pytest.mark.parametrize("name", ["bone", "neuroimaging", "archaeology", "acl"])
def test_real_corpora_give_what_an_independent_implementation_gives(shared, name):
    baselines = json.loads((shared / "bench" / "baselines.json").read_text(encoding="utf-8"))
    theirs, corpus = baselines["study"][name], corpus_of(real_bylines(shared, name))
    plan = Plan(*choose_windows(corpus, None, None))
    assert [f"{a}-{b}" for a, b in (plan.t1, plan.t2)] == [theirs["t1"], theirs["t2"]]
    experiment = Experiment(corpus, plan)
    ours = experiment.results()[0]
    for count in ("authors", "new_links", "possible_links"):
        assert ours[count] == theirs[count]
    allowed = 0.01 + 3 * theirs["logistic_auc_sd"]
    assert ours["auc"] == pytest.approx(theirs["logistic_auc"], abs=allowed)
    for row in (
        replication.accuracy(experiment, experiment.sample()).filter(labels="shuffled").to_dicts()
    ):
        assert row["auc_low"] < 0.5 < row["auc_high"]
