"""The study's tables. Tables 2 to 4 are numbered as in the paper."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from coscout.report import published
from coscout.report.printed_tables import NAMES, Cell, Table, cells, estimated, measured
from coscout.report.wording import number
from coscout.study import Study
from coscout.study.robustness import TOPS

MEASURES = list(published.MEASURES)
MEASURES_HEAD = cells(*published.MEASURES.values())
COUNTS = ("authors", "new_links", "possible_links")
COUNTS_HEAD = cells("Authors", "New links", "Possible links")


def study_tables(study: Study) -> list[tuple[Table, pl.DataFrame]]:
    """Each table in order, with the figures behind it."""
    return [
        (_steps(study.steps), study.steps),
        (_productivity(study.by_productivity), study.by_productivity),
        (_accuracy(study.accuracy), study.accuracy),
        (_selection(study.selection), study.selection),
        (_weights(study.weights), study.weights),
        (_all_candidates(study.all_candidates), study.all_candidates),
        (_identities(study.by_identity), study.by_identity),
        (_author_limits(study.by_author_limit), study.by_author_limit),
        (_beyond(study.beyond_topology), study.beyond_topology),
    ]


def set_name(papers: int) -> str:
    return "All" if papers == 1 else f"≥ {papers}"


def feature_names(features: Iterable[str]) -> str:
    return ", ".join(NAMES[feature] for feature in features)


def _groups(table: pl.DataFrame, by: str) -> list[list[dict[str, Any]]]:
    return [group.to_dicts() for group in table.partition_by(by, maintain_order=True)]


def _counts(row: Mapping[str, Any]) -> list[Cell]:
    return [Cell(number(row.get(name))) for name in COUNTS]


def _published(values: Iterable[float], style: str = ".3f") -> list[Cell]:
    return [Cell(number(value, style), published=True) for value in values]


def _steps(steps: pl.DataFrame) -> Table:
    def line(row: Mapping[str, Any]) -> list[Cell]:
        if row["dropped"] is None:
            return cells(row["step"], "", number(row["remaining"]))
        return cells(f"less those {row['step']}", number(row["dropped"]), number(row["remaining"]))

    groups = [[line(row) for row in group] for group in _groups(steps, "unit")]
    caption = "Records, people and pairs at each step."
    note = "A paper over the limit on authors makes no links, but counts as its authors' paper."
    return Table("steps", caption, [cells("", "Dropped", "Remaining")], groups, note=note)


def _productivity(table: pl.DataFrame) -> Table:
    rows = [
        [
            Cell(set_name(row["min_papers"])),
            *_counts(row),
            *_published(published.COUNTS[row["min_papers"]], ","),
        ]
        for row in table.filter(model="logistic").to_dicts()
    ]
    head = [
        [Cell(), Cell("This corpus", span=3), Cell("Yu et al.", span=3, published=True)],
        [Cell("Papers in T1"), *COUNTS_HEAD, *COUNTS_HEAD],
    ]
    note = "A pair belongs to a set when at least one of its two authors does."
    return Table("productivity", "The author sets, by productivity.", head, [rows], note=note)


def _accuracy(table: pl.DataFrame) -> Table:
    head = [
        [
            Cell(),
            Cell(),
            Cell("Weighted over both classes", span=3),
            Cell(),
            Cell("New links alone", span=3),
        ],
        [*cells("Labels", "Model"), *MEASURES_HEAD, *MEASURES_HEAD[:3]],
    ]
    own = [*MEASURES, *(f"positive_{name}" for name in MEASURES[:3])]
    groups = []
    for group in _groups(table, "labels"):
        rows = []
        for place, row in enumerate(group):
            labels = "" if place else row["labels"].capitalize()
            rows.append([*cells(labels, NAMES[row["model"]]), *measured(row, own)])
            theirs = _published(published.RESULTS[row["labels"], row["model"]])
            rows.append([Cell(), Cell("Yu et al.", published=True), *theirs, *cells("", "", "")])
        groups.append(rows)
    caption = "Both models on the balanced sample, with its true labels and with those shuffled."
    return Table("accuracy", caption, head, groups, stub=2)


def _selection(table: pl.DataFrame) -> Table:
    stages = {
        "before": "All six features",
        "after": "Selected features",
        "nested": "Nested estimate",
    }
    sources = {"before": "true", "after": "selected"}
    groups, chosen = [], []
    for group in _groups(table, "model"):
        model, rows = group[0]["model"], list[list[Cell]]()
        for row in group:
            stub = cells("" if rows else NAMES[model], stages[row["stage"]])
            rows.append([*stub, *measured(row, MEASURES)])
            if row["stage"] in sources:
                theirs = _published(published.RESULTS[sources[row["stage"]], model])
                rows.append([Cell(), Cell("Yu et al.", published=True), *theirs])
        groups.append(rows)
        chosen.append(
            f"{NAMES[model]} selected {feature_names(group[1]['features'])} "
            f"(Yu et al.: {feature_names(published.SELECTED[model])})."
        )
    head = [[*cells("Model", ""), *MEASURES_HEAD]]
    caption = "Before and after wrapper selection."
    return Table("selection", caption, head, groups, stub=2, note=" ".join(chosen))


def _weights(table: pl.DataFrame) -> Table:
    def pair(row: Mapping[str, Any]) -> list[Cell]:
        decimals = max(2 - math.floor(math.log10(abs(row["weight"]) or 1)), 0)
        return [
            Cell(number(row["weight"], f",.{min(decimals, 9)}f")),
            estimated(row, "per_sd", ".2f"),
        ]

    rows = [
        [Cell(NAMES[logistic["feature"]]), *pair(logistic), *pair(svm)]
        for logistic, svm in _groups(table, "feature")
    ]
    head = [
        [Cell(), Cell("Logistic", span=2), Cell("SVM, calibrated", span=2)],
        cells("Feature", *["Per unit", "Per SD"] * 2),
    ]
    caption = "The learned weights: log odds of a link on the balanced sample."
    return Table("weights", caption, head, [rows], note="SD: standard deviation in the sample.")


def _all_candidates(table: pl.DataFrame) -> Table:
    tops = [top for top in TOPS if f"precision_at_{top}" in table.columns]
    names = ["auc", "average_precision", "positive_precision", *(f"precision_at_{k}" for k in tops)]
    head = [
        [*cells("", "", ""), Cell("Precision among", span=1 + len(tops))],
        cells("Model", "AUC", "Average precision", "p > 0.5", *(f"top {k:,}" for k in tops)),
    ]
    rows = [[Cell(NAMES[row["model"]]), *measured(row, names)] for row in table.to_dicts()]
    rows.append(
        cells("Guessing", "0.500", *[number(table["real_rate"][0], ".3f")] * (len(names) - 1))
    )
    caption = "The same models on all candidates, none sampled away."
    return Table("all_candidates", caption, head, [rows])


def _comparison(
    name: str, caption: str, stub: list[str], rows: list[list[Cell]], note: str
) -> Table:
    head = [
        [*cells(*[""] * (len(stub) + 3)), Cell("Logistic", span=2), Cell("SVM", span=2)],
        [*cells(*stub), *COUNTS_HEAD, *cells("F1", "AUC", "F1", "AUC")],
    ]
    return Table(name, caption, head, [rows], note=note)


def _both_models(rows: list[dict[str, Any]]) -> list[Cell]:
    return [*_counts(rows[0]), *(cell for row in rows for cell in measured(row, ["f1", "auc"]))]


def _identities(table: pl.DataFrame) -> Table:
    rows = [
        [*cells(NAMES[group[0]["identity"]], number(group[0]["people"])), *_both_models(group)]
        for group in _groups(table.filter(min_papers=1), "identity")
    ]
    caption = "The study under each way of identifying people."
    note = "Authors are the people who published in both windows."
    return _comparison("identities", caption, ["Identity", "People"], rows, note)


def _author_limits(table: pl.DataFrame) -> Table:
    rows = [
        [
            *cells(str(group[0]["max_authors"] or "None"), number(group[0]["papers_over"])),
            *_both_models(group),
        ]
        for group in _groups(table, "max_authors")
    ]
    caption = "The study as the limit on authors per paper moves."
    note = "The limit applies to both windows. Yu et al. had none."
    return _comparison("author_limits", caption, ["Limit", "Papers over"], rows, note)


def _beyond(table: pl.DataFrame) -> Table:
    added = {
        "nothing": "The paper's six features",
        "network": "+ other network measures",
        "place": "+ places",
        "topic": "+ topics, venues, references",
        "activity": "+ activity and career",
        "everything": "+ all of these",
    }
    names = [*MEASURES, "auc_gain"]
    rows = [
        [*cells(added[row["added"]], number(row["features"])), *measured(row, names)]
        for row in table.to_dicts()
    ]
    caption = "Logistic regression with the ranker's evidence added, on the same sample and folds."
    head = [[*cells("Evidence", "Features"), *MEASURES_HEAD, Cell("Gain in AUC")]]
    return Table("beyond_topology", caption, head, [rows])
