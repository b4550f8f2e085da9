import hashlib
import json
import re
import shutil
import subprocess
from collections import Counter

import lxml.html
import numpy as np
import polars as pl
import pytest
from fields import coauthors, ring_field
from lxml import etree
from scipy.io import arff
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale
from small import project_of

from coscout.errors import CoscoutError
from coscout.network import FEATURES
from coscout.report.printed_tables import Cell, Table, latex


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return project_of(ring_field(), tmp_path_factory.mktemp("ring"))


@pytest.fixture(scope="module")
def study(project):
    return project.study()


@pytest.fixture(scope="module")
def saved(study, tmp_path_factory):
    return study.save(tmp_path_factory.mktemp("study")).parent


def assert_stands_alone(text):
    page = lxml.html.fromstring(text)
    assert not page.xpath("//script | //img | //*[@src]")
    for target in page.xpath("//a/@href"):
        assert page.get_element_by_id(target.removeprefix("#")) is not None
    assert not re.search(r"\b(nan|inf)\b", page.text_content())
    assert "all years in view" in " ".join(page.text_content().split())
    return page


def test_the_report_is_one_offline_page_with_the_published_figures(study, saved):
    text = (saved / "report.html").read_text(encoding="utf-8")
    page = assert_stands_alone(text)
    table = page.get_element_by_id("table-accuracy").text_content()
    assert "Table 3." in table
    assert "0.742" in table
    assert f"{study.accuracy['auc'][0]:.3f}" in table
    assert "too few (0 links)" in page.get_element_by_id("figure-productivity_svm").text_content()
    assert study.html() == text
    assert lxml.html.fromstring(study._repr_html_()).get("srcdoc") == text


def test_every_table_and_figure_has_its_files(saved):
    page = lxml.html.parse(saved / "report.html")
    for kind, name in (one.split("-") for one in page.xpath("//figure/@id")):
        if kind == "table":
            assert len(pl.read_csv(saved / "tables" / f"{name}.csv"))
            assert (saved / "tables" / f"{name}.tex").read_bytes().isascii()
        else:
            assert etree.parse(saved / "figures" / f"{name}.svg").getroot().tag.endswith("svg")
            assert (saved / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_others_can_check_the_result_from_the_feature_table(saved):
    summary = json.loads((saved / "study.json").read_text(encoding="utf-8"))
    table, weka = pl.read_csv(saved / "features.csv"), arff.loadarff(saved / "features.arff")[0]
    assert len(table) == 2 * summary["new_links"]
    for name in (*FEATURES, "label"):
        assert np.array_equal(weka[name].astype(float), table[name])
    scores = cross_val_predict(
        LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10),
        scale(table[FEATURES].to_numpy()),
        table["label"].to_numpy(),
        cv=PredefinedSplit(table["fold"]),
        method="decision_function",
    )
    assert summary["logistic"]["auc"] == pytest.approx(
        roc_auc_score(table["label"], scores), abs=1e-4
    )
    assert {"precision", "recall", "f1", "auc"} <= summary["svm"].keys()
    remaining = {row["unit"]: row["remaining"] for row in summary["tables"]["steps"]}
    assert remaining == {"records": 6 * 70, "people": summary["authors"], "pairs": len(table)}


def test_the_forecast_lists_what_it_counts(study):
    links = study.forecast_links
    assert len(links) == study.forecast["predicted_links"] > 0
    assert links["probability"].min() >= 0.5
    assert links["chance"].sum() == pytest.approx(study.forecast["expected_among_predicted"])


def test_the_command_gives_the_same_files_on_one_thread(
    coscout, project, saved, tmp_path, monkeypatch
):
    monkeypatch.setenv("COSCOUT_THREADS", "1")
    ran = coscout(
        "study", "-p", project.path, "--t1", "2013-2015", "--t2", "2016-2018", "-o", tmp_path
    )
    assert (ran.status, "report.html" in ran.out) == (0, True)
    for file in saved.rglob("*.*"):
        assert (tmp_path / file.relative_to(saved)).read_bytes() == file.read_bytes(), file.name


def test_the_demo_compares_identities(demo_project):
    study = demo_project.study()
    everyone = study.by_identity.filter(min_papers=1, model="logistic")
    people = dict(everyone["identity", "people"].rows())
    assert list(people) == ["learned", "name-affiliation", "name"]
    assert people["name"] < people["name-affiliation"]
    page = assert_stands_alone(study.html())
    assert "Name alone" in page.get_element_by_id("figure-identities").text_content()


@pytest.mark.parametrize(
    "options",
    [
        {"t1": "2013-2015"},
        {"t2": (2018, 2016)},
        {"seed": -1},
        {"beta": float("nan")},
        {"length": 0},
        {"max_authors": 1},
        {"output": __file__},
    ],
)
def test_nonsense_is_refused(project, options):
    with pytest.raises(CoscoutError):
        project.study(**options)


def test_the_backtest_prints_and_saves(coscout, project, tmp_path):
    result = project.backtest()
    assert result.headline in assert_stands_alone(result.html()).text_content()
    printed = coscout("backtest", "-p", project.path).out
    assert printed.startswith(result.headline)
    assert f"{result.models['ndcg'][1]:.3f}" in printed
    assert coscout("backtest", "-p", project.path, "-o", tmp_path / "b.csv").status == 0
    assert pl.read_csv(tmp_path / "b.csv")["ndcg"].equals(result.models["ndcg"])
    result.save(tmp_path / "b.xlsx")
    assert (tmp_path / "b.xlsx").read_bytes().startswith(b"PK")
    assert coscout("backtest", "-p", project.path, "-o", tmp_path / "b.doc").status == 2


def test_the_study_describes_the_field_and_what_it_used(study, saved):
    assert study.growth["papers"].to_list() == [70] * 9
    degrees = Counter(len(ids) - 1 for ids in coauthors(ring_field(), 2013, 2015).values())
    assert dict(study.degrees.filter(window="T1")["coauthors", "people"].rows()) == degrees
    used = pl.read_csv(saved / "tables" / "papers.csv").filter(window="T2")["paper_id"]
    digest = hashlib.sha256("".join(f"{one}\n" for one in sorted(used)).encode()).hexdigest()
    facts = dict(pl.read_csv(saved / "tables" / "provenance.csv")["item", "value"].rows())
    assert facts["T2, 2016–2018"] == f"210 papers, digest {digest[:16]}"
    assert (facts["Seed"], facts["polars"]) == ("1", pl.__version__)
    assert study.tables()["sources"]["file"].to_list() == ["p.jsonl"]
    assert "<svg" in study.figures()["degrees"]._repr_svg_()


def test_latex_keeps_text_as_text():
    table = Table("t", "5% & more_", [[Cell("a", span=2)]], [[[Cell(r"\input"), Cell("1–2")]]])
    text = latex(table)
    assert r"\caption{5\% \& more\_}" in text
    assert r"{\textbackslash}input & 1--2 \\" in text
    assert r"\begin{tabular}{lr}" in text


def test_no_file_names_a_hidden_person_and_the_sample_stays_whole(study, tmp_path):
    project = project_of(ring_field(), tmp_path)
    sampled = {*study.features["author_id"]} & {*study.features["candidate_id"]}
    hidden = min(sampled & {*study.forecast_links["author_id"]})
    project.hide(hidden)
    project.study(output=tmp_path / "study")
    for ending in ("html", "json"):
        project.backtest().save(tmp_path / "study" / f"backtest.{ending}")
    naming = re.compile(rf"\b{hidden}\b".encode())
    files = (tmp_path / "study").rglob("*.*")
    assert [file.name for file in files if naming.search(file.read_bytes())] == []
    sample, ids = pl.read_csv(tmp_path / "study" / "features.csv"), ["author_id", "candidate_id"]
    assert sample[ids].equals(study.features.select(pl.col(ids).replace(hidden, None)))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_the_latex_compiles_within_the_margins(saved, tmp_path):
    tables = "".join(file.read_text("ascii") for file in (saved / "tables").glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs, graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(preamble + tables + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0 and "Overfull" not in ran.stdout, ran.stdout
