"""The figures of the study and of a backtest. Figures 1 to 3 are numbered as in the paper."""

from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from coscout.report import published
from coscout.report.plotting import GREY, SERIES, Chart, dot_plot, legend, panels
from coscout.report.printed_tables import NAMES, model_name
from coscout.report.study_tables import set_name
from coscout.report.wording import counted, shortened, years
from coscout.study import Backtest, Study

MODELS = ("logistic", "svm")
DOTTED: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": ":"}


def study_charts(study: Study) -> list[Chart]:
    sets = "by the papers that the more productive author of a pair had in T1."
    charts = [
        Chart(
            "productivity_logistic",
            f"Logistic regression, {sets}",
            partial(_by_productivity, study, "logistic"),
        ),
        Chart("productivity_svm", f"The SVM, {sets}", partial(_by_productivity, study, "svm")),
        Chart(
            "single_features",
            "Each feature alone, and all six together.",
            partial(_single_features, study),
        ),
        Chart(
            "curves",
            "ROC and precision-recall curves of the held-out predictions. Sampling leaves the "
            "ROC curve as it is, and raises precision.",
            partial(_curves, study),
        ),
    ]
    if study.by_identity["identity"].n_unique() > 1:
        caption = "Logistic regression by productivity, under each way of identifying people."
        charts.append(Chart("identities", caption, partial(_identities, study)))
    growth = "The field by year. Newcomers have no earlier paper here. A pale year is not whole."
    degrees = "The degree distribution of each window's whole network, on logarithmic axes."
    return [
        *charts,
        Chart("growth", growth, partial(_growth, study)),
        Chart("degrees", degrees, partial(_degrees, study)),
    ]


def backtest_chart(backtest: Backtest) -> Chart:
    caption = (
        "Left: how good each model's list was. Right: stated chances against what came true, in "
        "bands of 30 suggestions or more; the diagonal is a chance that holds."
    )
    return Chart("backtest", caption, partial(_backtest, backtest))


def _published(axes: Axes, x: float, y: float) -> None:
    axes.plot(
        x, y, "D", color="black", markerfacecolor="none", markeredgewidth=0.8, label="Yu et al."
    )


def _set_panels(table: pl.DataFrame) -> tuple[Figure, list[Axes]]:
    figure, row = panels(4, 2.6, left=0.4, sharey=True)
    sets = table["min_papers"].unique().sort()
    # The same scale for both models, which always shows guessing and the published figures.
    ends = table.select(
        cs.ends_with("_low", "_high") & cs.starts_with(*published.MEASURES)
    ).to_numpy()
    row[0].set_ylim(min(np.nanmin(ends), 0.5) - 0.02, max(np.nanmax(ends), 0.75) + 0.02)
    for axes, title in zip(row, published.MEASURES.values(), strict=True):
        axes.set(title=title, xlabel="Papers in T1", xlim=(-0.7, len(sets) - 0.4))
        axes.set_xticks(
            range(len(sets)), [set_name(n).replace(" ", "") for n in sets], fontsize=6.5
        )
        axes.grid(axis="y")
        axes.axhline(0.5, label="Guessing", **DOTTED)
    return figure, row


def _mark_too_few(axes: Axes, place: int, text: str) -> None:
    where = axes.get_xaxis_transform()
    axes.text(
        place,
        0.6,
        text,
        transform=where,
        rotation=90,
        ha="center",
        va="center",
        color=GREY,
        fontsize=6.5,
    )


def _by_productivity(study: Study, model: str) -> Figure:
    figure, row = _set_panels(study.by_productivity)
    sets = study.by_productivity.filter(model=model).to_dicts()
    theirs = published.RESULTS["true", model]
    for axes, measure, value in zip(row, published.MEASURES, theirs, strict=True):
        dot_plot(
            axes,
            range(len(sets)),
            sets,
            measure,
            MODELS.index(model),
            "This corpus, with 95% interval",
        )
        _published(axes, -0.35, value)
        for place, one in enumerate(sets):
            if one["remark"]:
                _mark_too_few(axes, place, f"too few ({counted(one['new_links'], 'link')})")
    legend(figure)
    return figure


def _identities(study: Study) -> Figure:
    figure, row = _set_panels(study.by_identity)
    table = study.by_identity.filter(model="logistic")
    groups = table.partition_by("identity", maintain_order=True)
    lacking = table.group_by("min_papers", maintain_order=True).agg(pl.col("auc").is_null().all())
    for axes, measure in zip(row, published.MEASURES, strict=True):
        for series, group in enumerate(groups):
            places = np.arange(len(group)) + 0.26 * (series - (len(groups) - 1) / 2)
            dot_plot(
                axes, list(places), group.to_dicts(), measure, series, NAMES[group["identity"][0]]
            )
        for place in lacking["auc"].arg_true():
            _mark_too_few(axes, place, "too few")
    legend(figure)
    return figure


def _single_features(study: Study) -> Figure:
    figure, row = panels(4, 3.0, left=1.58, gap=0.16, sharex=True, sharey=True)
    features = study.single_features["feature"].unique(maintain_order=True).to_list()
    for column, (axes, (measure, title)) in enumerate(
        zip(row, published.MEASURES.items(), strict=True)
    ):
        axes.axvline(0.5, label="Guessing", **DOTTED)
        for series, model in enumerate(MODELS):
            rows = study.single_features.filter(model=model).to_dicts()
            rows += study.accuracy.filter(model=model, labels="true").to_dicts()
            places = np.arange(len(rows)) + 0.25 * series - 0.04
            dot_plot(axes, list(places), rows, measure, series, NAMES[model], horizontal=True)
        for key, place in (("adamic_adar", features.index("adamic_adar")), ("true", len(features))):
            _published(axes, published.RESULTS[key, "logistic"][column], place - 0.3)
        axes.set(title=title, ylim=(len(features) + 0.6, -0.6))
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
        axes.grid(axis="x")
    row[0].set_yticks(range(len(features) + 1), [*(NAMES[name] for name in features), "All six"])
    legend(figure)
    return figure


def _curves(study: Study) -> Figure:
    figure, (roc, balanced, real) = panels(3, 2.85, gap=0.3)
    for series, model in enumerate(MODELS):
        look: dict[str, Any] = {
            "color": SERIES[series][0],
            "linestyle": ("-", "--")[series],
            "label": NAMES[model],
        }
        sample, everything = (study.curves.filter(model=model, pairs=p) for p in ("sample", "all"))
        roc.plot([0, *sample["false_positive_rate"]], [0, *sample["recall"]], **look)
        balanced.plot(sample["recall"], sample["precision"], **look)
        real.plot(everything["recall"], everything["precision"], **look)
    roc.plot([0, 1], [0, 1], label="Guessing", **DOTTED)
    roc.set(title="ROC, balanced sample", xlabel="False positive rate", ylabel="Recall")
    rate = study.all_candidates["real_rate"][0]
    for axes, title, level in ((balanced, "balanced sample", 0.5), (real, "all candidates", rate)):
        axes.plot([0, 1], [level, level], label="Guessing", **DOTTED)
        axes.set(title=f"Precision, {title}", xlabel="Recall", ylabel="Precision")
    for axes in figure.axes:
        axes.set(xlim=(0, 1), ylim=(0, 1.01), xticks=np.linspace(0, 1, 6))
        axes.grid()
    legend(figure)
    return figure


def _growth(study: Study) -> Figure:
    figure, (papers, people) = panels(2, 2.6, gap=0.22, sharex=True)
    growth, blue, orange = study.growth, SERIES[0][0], SERIES[1][0]
    papers.bar(growth["year"], growth["papers"], color=GREY)
    returning = growth["authors"] - growth["newcomers"]
    people.bar(growth["year"], returning, color=blue, label="Returning authors")
    people.bar(
        growth["year"], growth["newcomers"], bottom=returning, color=orange, label="Newcomers"
    )
    for axes, title in ((papers, "Papers"), (people, "Authors")):
        for bars in axes.containers:
            for bar in compress(bars, growth["partial"]):
                bar.set_alpha(0.45)
        axes.set(title=title, xlabel="Year", ylim=(0, 1.1 * axes.get_ylim()[1]))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        for name, (first, last) in (("T1", study.plan.t1), ("T2", study.plan.t2)):
            axes.axvspan(first - 0.45, last + 0.45, color=GREY, alpha=0.12, linewidth=0, zorder=0)
            where = axes.get_xaxis_transform()
            axes.text((first + last) / 2, 0.98, name, transform=where, ha="center", va="top")
        axes.grid(axis="y")
    legend(figure)
    return figure


def _degrees(study: Study) -> Figure:
    figure, (exactly, at_least) = panels(2, 2.8, left=0.65, gap=0.3, sharex=True)
    for series, (window, span) in enumerate((("T1", study.plan.t1), ("T2", study.plan.t2))):
        own = study.degrees.filter(pl.col("coauthors") > 0, window=window)
        colour, marker = SERIES[series]
        look: dict[str, Any] = {"color": colour, "label": f"{window}, {years(*span)}"}
        exactly.loglog(own["coauthors"], own["people"], marker, markersize=2, **look)
        at_least.loglog(own["coauthors"], own["share_at_least"], marker, markersize=2, **look)
    exactly.set(title="With exactly so many co-authors", ylabel="People")
    at_least.set(title="With at least so many", ylabel="Share of people")
    for axes, style in ((exactly, "{x:,.0f}"), (at_least, "{x:g}")):
        axes.set(xlabel="Co-authors")
        for axis, ticks in ((axes.xaxis, "{x:,.0f}"), (axes.yaxis, style)):
            axis.set(major_formatter=ticks, minor_formatter=NullFormatter())
        axes.grid()
    legend(figure)
    return figure


def _backtest(backtest: Backtest) -> Figure:
    models = backtest.models.to_dicts()
    names = [shortened(model_name(row["model"]), 28) for row in models]
    height, left = max(3.0, 1 + 0.2 * len(models)), 0.15 + 0.07 * max(map(len, names))
    figure, (quality, chances) = panels(2, height, left=left, gap=0.3)
    values, places = backtest.models["ndcg"], range(len(models))
    colours = [colour for colour, _ in (SERIES[2], *SERIES[:2])] + ["#9ca3af"] * (len(models) - 3)
    quality.barh(places, values, 0.6, color=colours)
    quality.hlines(
        places, backtest.models["ndcg_low"], backtest.models["ndcg_high"], "black", linewidth=1
    )
    quality.set_yticks(places, names, parse_math=False)
    quality.set(
        title="Quality of the list", xlabel=f"nDCG@{backtest.top}", ylim=(len(models) - 0.4, -0.6)
    )
    quality.grid(axis="x")
    bands = backtest.calibration.filter(pl.col("band") != "all", pl.col("suggestions") >= 30)
    for series, model in enumerate((*MODELS, "ranker")):
        if len(own := bands.filter(model=model)):
            dot_plot(
                chances, own["chance"].to_list(), own.to_dicts(), "came_true", series, NAMES[model]
            )
    chances.axline((0, 0), (0.01, 0.01), label="As stated", **DOTTED)
    # Chances run from a few in a thousand to one in two, and what came true can be none.
    roots = (lambda share: np.sqrt(np.abs(share)), np.square)
    for axis, scale in ((chances.xaxis, chances.set_xscale), (chances.yaxis, chances.set_yscale)):
        scale("function", functions=roots)
        axis.set_ticks([0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.7])
        axis.set_major_formatter(PercentFormatter(1, 0))
    most = 1.1 * max([0.1, *bands["chance"], *bands["came_true_high"]])
    chances.set(
        title="Calibration",
        xlabel="Stated chance",
        ylabel="Came true",
        xlim=(0, most),
        ylim=(0, most),
    )
    chances.grid()
    legend(figure)
    return figure
