"""The paper's learners beside scikit-learn and Weka, and its study on real corpora.

python benchmarks/study.py learners
python benchmarks/study.py corpora [NAME...]
python benchmarks/study.py whole PROJECT
"""

import argparse
import resource
import tempfile
import time
import warnings
from contextlib import contextmanager

import numpy as np
from measuring import SHARED, print_header, print_row

from coscout import Project, progress
from coscout.corpus import from_own_ids
from coscout.models.design import stratified_folds
from coscout.models.linear import cross_validate, probability
from coscout.records import merge, read
from coscout.study import Plan, choose_windows, replication, robustness, sensitivity
from coscout.study.experiment import Experiment

CORPORA = ("bone", "neuroimaging", "archaeology", "acl")
PAPER_ROWS = 274_438


def row(*cells):
    print_row(*(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells))


def scikit_learn(model, features, labels, folds):
    """The same models in scikit-learn, with its fastest solver for each."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import MinMaxScaler, StandardScaler
    from sklearn.svm import LinearSVC

    log_odds = np.empty(len(labels))
    for fold in range(folds.max() + 1):
        train = folds != fold
        scaler = StandardScaler() if model == "logistic" else MinMaxScaler()
        inputs = scaler.fit(features[train]).transform(features)
        if model == "svm":
            machine = LinearSVC(loss="hinge", random_state=0).fit(inputs[train], labels[train])
            inputs = machine.decision_function(inputs)[:, None]
        fit = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(
            inputs[train], labels[train]
        )
        log_odds[~train] = fit.decision_function(inputs[~train])
    return log_odds


def learners(_):
    """The large table is Weka's, drawn with replacement and with 5% noise on all but the counts."""
    warnings.simplefilter("ignore")
    table = np.loadtxt(SHARED / "oracle" / "table.tsv", skiprows=1)
    weka = np.genfromtxt(SHARED / "oracle" / "table.weka_predictions.tsv", names=True)
    small = table[:, :6], table[:, 6] > 0, weka["fold"].astype(int)
    rng = np.random.default_rng(0)
    drawn = table[rng.integers(len(table), size=PAPER_ROWS)]
    drawn[:, 1:6] *= rng.lognormal(0, 0.05, (PAPER_ROWS, 5))
    large = drawn[:, :6], drawn[:, 6] > 0, stratified_folds(drawn[:, 6] > 0, 10, rng)
    print_header("model", "by", "5,000 rows, s", "274,438 rows, s", "largest difference from Weka")
    for model, column in (("logistic", "logistic_cv_p1"), ("svm", "smo_cv_p1")):
        for name, run in (("coscout", cross_validate), ("scikit-learn", scikit_learn)):
            difference = np.abs(probability(run(model, *small)) - weka[column]).max()
            seconds = []
            for inputs in (small, large):
                start = time.process_time()
                run(model, *inputs)
                seconds.append(time.process_time() - start)
            row(model, name, *seconds, f"{difference:.1e}")


def real_corpora(names):
    for name in names or CORPORA:
        yield (
            name,
            from_own_ids(merge(read([SHARED / "bench" / "corpora" / f"{name}.jsonl.xz"]))[0]),
        )


def corpora(names):
    print_header(
        *("corpus", "T1", "authors", "new links", "possible", "precision", "recall", "F1"),
        *("AUC", "95%", "SVM AUC", "shuffled", "average precision", "with all evidence"),
    )
    for name, corpus in real_corpora(names):
        experiment = Experiment(corpus, Plan(*choose_windows(corpus, None, None)))
        sample, (ours, svm) = experiment.sample(), experiment.results()
        row(
            name,
            "{}-{}".format(*experiment.plan.t1),
            *(f"{ours[count]:,}" for count in ("authors", "new_links", "possible_links")),
            *(ours[measure] for measure in ("precision", "recall", "f1", "auc")),
            f"{ours['auc_low']:.3f}-{ours['auc_high']:.3f}",
            svm["auc"],
            replication.accuracy(experiment, sample)["auc"][2],
            robustness.all_candidates(experiment, sample)[0]["average_precision"][0],
            sensitivity.beyond_topology(experiment, sample)["auc"][-1],
        )


def peak():
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f}"


class Stopwatch(progress.Listener):
    """Prints the time of each outermost task."""

    depth = 0

    @contextmanager
    def task(self, label, total):
        start, self.depth = (time.perf_counter(), time.process_time()), self.depth + 1
        yield lambda steps: None
        self.depth -= 1
        if not self.depth:
            row(
                label,
                f"{time.perf_counter() - start[0]:.1f}",
                f"{time.process_time() - start[1]:.1f}",
                peak(),
            )


def whole(projects):
    print_header("step", "seconds", "CPU seconds", "peak GB so far")
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, progress.listening(Stopwatch()):
        study = Project(projects[0]).study(output=folder)
    row("all", f"{time.perf_counter() - start:.1f}", f"{time.process_time():.1f}", peak())
    print(study.counts, study.forecast)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (learners, corpora, whole)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.names)
