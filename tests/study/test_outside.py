"""Outside models in the backtest, and the task that they are built on."""

import networkx as nx
import numpy as np
import polars as pl
import pytest
from fields import coauthors, ring_field
from lightgbm import LGBMRanker
from polars.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from small import paper, project_of, write_jsonl

from coscout import CoscoutError

PAPERS, CUTOFF = ring_field(), 2015
MEASURES = pl.col("^(ndcg|hit|recall|candidate_recall).*$")
COLUMNS = ["author_id", "candidate_id", "score"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_of(PAPERS, tmp_path_factory.mktemp("ring"))


@pytest.fixture(scope="module")
def task(project):
    return project.task(CUTOFF)


def adamic_adar(graph):
    """NetworkX's scores, each pair once."""
    near = {(u, v) for hub in graph for u in graph[hub] for v in graph[hub] if u < v}
    return nx.adamic_adar_index(graph, [pair for pair in near if not graph.has_edge(*pair)])


def same_figures(table, one, other):
    assert_frame_equal(
        *(table.filter(model=name).select(MEASURES) for name in (one, other)), check_exact=True
    )


def test_a_file_of_adamic_adar_scores_gives_the_baseline_exactly(coscout, demo_project, tmp_path):
    ran = coscout("export", "task", "-p", demo_project.path, "--cutoff", 2010, "-o", tmp_path / "t")
    assert ran.status == 0
    graph = nx.Graph(pl.read_csv(tmp_path / "t" / "network.csv")["u", "v"].rows())
    once = pl.DataFrame(list(adamic_adar(graph)), COLUMNS, orient="row")
    both = pl.concat(
        [
            once,
            once.select(COLUMNS[1], COLUMNS[0], "score").rename(
                dict(zip(COLUMNS[:2], COLUMNS[1::-1], strict=True))
            ),
        ]
    )
    once.write_parquet(tmp_path / "once.parquet")
    both.write_csv(tmp_path / "both.csv")
    both.write_csv(tmp_path / "adamic_adar.csv")
    files = [tmp_path / name for name in ("once.parquet", "both.csv", "adamic_adar.csv")]
    scores = [word for file in files for word in ("--scores", file)]
    ran = coscout(
        "backtest", "-p", demo_project.path, "--cutoff", 2010, *scores, "-o", tmp_path / "b.csv"
    )
    models = pl.read_csv(tmp_path / "b.csv")
    for name in ("once", "both", str(files[2])):
        same_figures(models, "adamic_adar", name)
    assert "once lists each pair once" in ran.out
    assert "both lists" not in ran.out


def test_estimators_and_functions_see_the_same_past(project, task):
    logistic = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), LogisticRegression())

    def by_hand(past):
        model = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), LogisticRegression())
        model.fit(past.training[past.features].to_numpy(), past.training["label"])
        scores = model.decision_function(past.candidates[past.features].to_numpy())
        return past.candidates.with_columns(score=scores).to_pandas()

    models = {
        "estimator": logistic,
        "by hand": by_hand,
        "lambdamart": LGBMRanker(n_estimators=20, n_jobs=1, verbose=-1),
        "rows": lambda past: adamic_adar(past.network("networkx")),
        "matrix": lambda past: past.network() @ past.network(),
        "<oracle $_$>": task.answers.with_columns(score=-1),
    }
    result = project.backtest(CUTOFF, models=models)
    same_figures(result.models, "estimator", "by hand")
    same_figures(result.models, "rows", "adamic_adar")
    ndcg = dict(result.models["model", "ndcg"].rows())
    assert ndcg["<oracle $_$>"] == pytest.approx(1)
    assert min(ndcg[name] for name in ("estimator", "lambdamart", "matrix")) > ndcg["ranker"] / 2
    assert not hasattr(logistic[-1], "coef_")
    gap = result.differences.filter(model="<oracle $_$>", other="ranker").row(0, named=True)
    assert 0 < gap["ndcg_low"] < gap["ndcg"] == pytest.approx(1 - ndcg["ranker"])
    tie = result.differences.filter(model="rows", other="adamic_adar")
    assert tie.select("ndcg", "ndcg_low", "ndcg_high").row(0) == (0, 0, 0)
    assert "&lt;oracle $_$&gt;" in result.html() and "<oracle" not in result.html()


def test_the_task_holds_what_the_papers_say(task):
    before, after = coauthors(PAPERS, 0, CUTOFF), coauthors(PAPERS, CUTOFF + 1, CUTOFF + 3)
    asked = coauthors(PAPERS, CUTOFF - 2, CUTOFF).keys()
    answers = {(a, b) for a in asked for b in after.get(a, set()) & before.keys() - before[a]}
    assert set(task.answers["author_id", "candidate_id"].rows()) == answers
    past = task.past
    assert (
        set(past.people.filter("asked")["author_id"]) == set(past.candidates["author_id"]) == asked
    )
    sizes = [len(one["authors"]) for one in PAPERS if one["year"] <= CUTOFF]
    assert past.edges["papers"].sum() == sum(n * (n - 1) / 2 for n in sizes)
    assert past.edges["weight"].sum() == pytest.approx(sum(n / 2 for n in sizes if n > 1))
    for year, a, b, label in past.training[:, :4].sample(300, seed=0).rows():
        assert label == (b in coauthors(PAPERS, year + 1, min(year + 3, CUTOFF)).get(a, ()))


def test_rows_that_cannot_count_are_counted_and_named(project, task, tmp_path):
    (a, b, _), (u, v) = task.answers.row(0), task.past.edges["u", "v"].row(0)
    rows = [(a, b, "0,5"), (a, b, "0,25"), (a, "nobody", 9), (a, a, 9), (u, v, 9), (v, u, 9)]
    lines = ["My model", "", "Score;Author ID;Candidate ID", *(f"{s};{x};{y}" for x, y, s in rows)]
    (tmp_path / "mine.csv").write_text("\r\n".join(lines), "utf-8-sig")
    result = project.backtest(CUTOFF, models={"mine": tmp_path / "mine.csv"})
    assert dict(result.left_out["reason"].value_counts().rows()) == {
        "unknown id": 1,
        "same person": 1,
        "already co-authors": 2,
        "repeated": 1,
    }
    assert "1 row with an id that nobody has at the end of 2015 (nobody)" in result.caveats[0]
    assert "2 rows of pairs who were already co-authors" in result.caveats[2]
    assert f"{u} with {v}" in result.caveats[2]
    assert result.models.filter(model="mine")["hit"].item() == pytest.approx(1 / result.scored)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ([LogisticRegression()], "a name"),
        ({"ranker": LogisticRegression()}, "another name"),
        ({"m": LogisticRegression}, "instance"),
        ({"m": StandardScaler()}, "cannot score"),
        ({"m": "absent.csv"}, "absent.csv"),
        ({"m": "absent.parquet"}, "absent.parquet"),
        ({"m": {"author_id": ["a001"], "score": [1]}}, "no column candidate_id"),
        ({"m": [("a001", "a009", 1), ("a001", "a010", "high")]}, "row 2 has the score 'high'"),
        ({"m": [("a001", "a009", float("nan"))]}, "row 1"),
        ({"m": [(1, 2, 0.5)]}, "No row of m"),
        ({"m": lambda past: None}, "must be a table"),
        ({"m": lambda past: past.network()[:5]}, "a row and a column"),
    ],
)
def test_a_mistaken_model_is_refused(project, models, message):
    with pytest.raises(CoscoutError, match=message):
        project.backtest(CUTOFF, models=models)


def test_a_past_too_short_to_learn_from(project, tmp_path):
    assert project.task(2010, output=tmp_path).past.training.is_empty()
    with pytest.raises(CoscoutError, match="too few to train m"):
        project.backtest(2010, models={"m": LogisticRegression()})


def test_a_task_replaces_only_a_task(task, tmp_path):
    task.save(task.save(tmp_path / "task").parent)
    (tmp_path / "papers.csv").write_text("mine")
    with pytest.raises(CoscoutError, match="would replace"):
        task.save(tmp_path)
    assert (tmp_path / "papers.csv").read_text() == "mine"


def test_background_people_are_known_but_not_suggested(tmp_path):
    background = write_jsonl(
        tmp_path / "b.jsonl", [paper(2014, "a001", "x"), paper(2016, "a100", "x")]
    )
    project = project_of(PAPERS, tmp_path, background=[background])
    task = project.task(CUTOFF)
    assert task.past.people.filter(suggestible=False)["author_id"].to_list() == ["x"]
    assert "x" not in task.answers["candidate_id"]
    result = project.backtest(CUTOFF, sample=50, models={"m": [("a100", "x", 1)]})
    assert result.left_out.rows() == [("m", "a100", "x", "outside the field")]
