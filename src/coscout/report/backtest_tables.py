"""A backtest's tables."""

from typing import Any

import polars as pl

from coscout.report.printed_tables import Cell, Table, cells, estimated, model_name
from coscout.report.wording import number
from coscout.study import Backtest


def backtest_tables(backtest: Backtest) -> list[tuple[Table, pl.DataFrame]]:
    """Each table in order, with the figures behind it."""
    return [
        (_models(backtest), backtest.models),
        (_differences(backtest), backtest.differences),
        (_productivity(backtest), backtest.by_productivity),
        (_distance(backtest), backtest.by_distance),
        (_calibration(backtest), backtest.calibration),
    ]


def _models(backtest: Backtest) -> Table:
    styles = {
        "ndcg": ".3f",
        "over_paper": ".2f",
        "hit": ".1%",
        "recall": ".1%",
        "candidate_recall": ".1%",
    }
    rows = [
        [Cell(model_name(row["model"])), *(estimated(row, *measure) for measure in styles.items())]
        for row in backtest.models.to_dicts()
    ]
    head = cells(
        "Model", f"nDCG@{backtest.top}", "× logistic", "Hit rate", "Recall", "Candidate recall"
    )
    note = (
        "nDCG is 1 when a person's new partners head their list. Hit rate: people with a right "
        "suggestion. Recall: the share of a person's new partners that were suggested. Candidate "
        "recall: the share that the model considered at all."
    )
    caption = f"Advice given at the end of {backtest.cutoff}, against what followed."
    return Table("backtest", caption, [head], [rows], note=note)


def _differences(backtest: Backtest) -> Table:
    def line(row: dict[str, Any]) -> list[Cell]:
        verdict = (
            "better" if row["ndcg_low"] > 0 else "worse" if row["ndcg_high"] < 0 else "unclear"
        )
        gaps = (estimated(row, *measure) for measure in styles.items())
        return [Cell(model_name(row["model"])), *gaps, Cell(verdict)]

    styles = {"ndcg": ".3f", "hit": ".1%", "recall": ".1%"}
    rows = [line(row) for row in backtest.differences.filter(other="ranker").to_dicts()]
    head = cells("Model", f"nDCG@{backtest.top}", "Hit rate", "Recall", "By nDCG")
    caption = "Each model less the ranker, paired by person."
    note = "Unclear: the interval includes no difference. Percentages are points."
    return Table("backtest_differences", caption, [head], [rows], note=note)


def _by_model(
    table: pl.DataFrame, by: str, count: str, measure: str, style: str
) -> tuple[list[list[Cell]], list[list[list[Cell]]]]:
    """The head and the rows of a table with a row for each `by` and a column for each model."""
    models = (model_name(model) for model in table["model"].unique(maintain_order=True))
    rows = [
        [
            *cells(group[by][0], number(group[count][0])),
            *(estimated(row, measure, style) for row in group.to_dicts()),
        ]
        for group in table.partition_by(by, maintain_order=True)
    ]
    return [cells(by.capitalize(), count.capitalize(), *models)], [rows]


def _productivity(backtest: Backtest) -> Table:
    content = _by_model(backtest.by_productivity, "papers", "people", "ndcg", ".3f")
    caption = f"nDCG@{backtest.top} by the number of papers that a person had at the cutoff."
    return Table("backtest_productivity", caption, *content)


def _distance(backtest: Backtest) -> Table:
    content = _by_model(backtest.by_distance, "distance", "partners", "found", ".1%")
    caption = "The share of new partners who were suggested, by how far away they stood."
    note = "Two steps is a co-author's co-author. Further includes those with no path at all."
    return Table("backtest_distance", caption, *content, note=note)


def _calibration(backtest: Backtest) -> Table:
    """Every model that states chances as a whole, and the ranker also band by band."""
    whole = pl.col("band") == "all"
    stated = backtest.calibration.filter(
        pl.col("chance").is_not_null(), whole | (pl.col("model") == "ranker")
    )
    groups = [
        [
            [
                *cells(model_name(row["model"]) if row["band"] == "all" else "", row["band"]),
                *cells(number(row["suggestions"]), number(row["chance"], ".2%")),
                estimated(row, "came_true", ".2%"),
            ]
            for row in model.to_dicts()
        ]
        for model in stated.partition_by("model", maintain_order=True)
    ]
    caption = "Stated chances and what came true, over everyone who was given suggestions."
    note = (
        "These shares are small because most people take on no new partner from the field in three "
        "years. The models fill their lists unequally, so compare along a row, not down a column."
        if groups
        else "The papers up to the cutoff are too few for any model to state chances."
    )
    head = cells("Model", "Chances", "Suggestions", "Mean chance", "Came true")
    return Table("backtest_calibration", caption, [head], groups, stub=2, note=note)
