"""A study or a backtest together with its page and its files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from coscout import progress
from coscout.errors import CoscoutError
from coscout.files.results import saving_all
from coscout.models.measures import RESAMPLES
from coscout.network import FEATURES
from coscout.ranking.protocol import MIN_LINKS
from coscout.report import published
from coscout.report.backtest_tables import backtest_tables
from coscout.report.pages import iframe, render
from coscout.report.printed_tables import latex
from coscout.report.provenance import provenance, sources, versions
from coscout.report.study_tables import study_tables
from coscout.report.tables import (
    TABLE_SUFFIXES,
    check_output,
    write_file,
    write_sheets,
    write_table,
)
from coscout.study import Backtest, Study
from coscout.study.backtest import UNFROZEN

if TYPE_CHECKING:
    from coscout.report.plotting import Chart

BACKTEST_SUFFIXES = (*TABLE_SUFFIXES, ".html")
LEFT_OUT_LISTED = 100_000
PAIR_FILES = ("features.csv", "forecast.csv")


class BacktestReport(Backtest):
    """A backtest that displays in a notebook and can be saved."""

    def html(self) -> str:
        """One offline page."""
        tables = [table for table, _ in backtest_tables(self)]
        return render("backtest.html", tables, [self.figure()], backtest=self)

    def figure(self) -> "Chart":
        """The models and their calibration. It displays in a notebook, and has `svg` and `pdf`."""
        from coscout.report.figures import backtest_chart

        return backtest_chart(self)

    def save(self, path: str | Path) -> None:
        """Write the page (.html), every table (.xlsx), or the models' (.csv, .json, .parquet)."""
        path = Path(path).expanduser()
        suffix = check_output(path, BACKTEST_SUFFIXES)
        if suffix == ".html":
            write_file(path, self.html())
        else:
            sheets = {table.name: figures for table, figures in backtest_tables(self)}
            notes = pl.DataFrame({"note": [self.headline, *self.caveats]})
            if len(self.left_out):
                sheets["left_out"] = self.left_out.head(LEFT_OUT_LISTED)
            write_sheets({**sheets, "notes": notes}, path)

    def _repr_html_(self) -> str:
        return iframe(self.html())


class StudyReport(Study):
    """A study that displays in a notebook and can be saved."""

    def html(self) -> str:
        """One offline page, with the figures in it."""
        return self._page(self._charts())

    def summary(self) -> dict[str, Any]:
        """What `study.json` holds: the counts, both models' measures, the settings, every table."""
        models = self.accuracy.filter(labels="true").drop("labels", "model").to_dicts()
        return {
            **self.counts,
            **dict(zip(("logistic", "svm"), models, strict=True)),
            "forecast": self.forecast,
            "settings": {**asdict(self.plan), **asdict(self.origin), "resamples": RESAMPLES},
            "versions": versions(),
            "caveats": list(self.backtest.caveats if self.backtest else [UNFROZEN]),
            "tables": {name: figures.to_dicts() for name, figures in self.tables().items()},
        }

    def tables(self) -> dict[str, pl.DataFrame]:
        """The numbers behind the report, by the name of their file."""
        unprinted = ("single_features", "subsets", "forward", "growth", "degrees")
        details = {name: getattr(self, name) for name in unprinted} | {"sources": sources(self)}
        return {table.name: figures for table, figures in self._tables()} | details

    def figures(self) -> dict[str, "Chart"]:
        """The report's figures by name. Each displays in a notebook, and has `svg` and `pdf`."""
        return {chart.name: chart for chart in self._charts()}

    def pair_tables(self) -> dict[str, pl.DataFrame]:
        """The only files that name people, each by `author_id` and `candidate_id`."""
        return dict(zip(PAIR_FILES, (self.features, self.forecast_links), strict=True))

    @saving_all()
    def save(self, folder: str | Path) -> Path:
        """Write the report, its tables, figures and data into a folder; give the report's path."""
        folder, charts = check_folder(folder), self._charts()
        with progress.task("Writing the report", len(charts)) as advance:
            for chart in charts:
                write_file(folder / "figures" / f"{chart.name}.svg", chart.svg)
                write_file(folder / "figures" / f"{chart.name}.pdf", chart.pdf)
                advance(1)
        for table, _ in self._tables():
            write_file(folder / "tables" / f"{table.name}.tex", latex(table))
        for name, figures in (
            self.tables() | {"curves": self.curves, "papers": self.papers}
        ).items():
            write_table(figures, folder / "tables" / f"{name}.csv")
        for name, pairs in self.pair_tables().items():
            write_table(pairs, folder / name)
        write_file(folder / "features.arff", _arff(self.features))
        write_file(
            folder / "study.json", json.dumps(self.summary(), indent=1, allow_nan=False) + "\n"
        )
        write_file(folder / "report.html", self._page(charts))
        return folder / "report.html"

    def _repr_html_(self) -> str:
        return iframe(self.html())

    def _tables(self) -> list[tuple[Any, pl.DataFrame]]:
        backtest = backtest_tables(self.backtest) if self.backtest else []
        return [*study_tables(self), *backtest, provenance(self)]

    def _charts(self) -> list["Chart"]:
        from coscout.report.figures import backtest_chart, study_charts

        return study_charts(self) + ([backtest_chart(self.backtest)] if self.backtest else [])

    def _page(self, charts: list["Chart"]) -> str:
        return render(
            "study.html",
            [table for table, _ in self._tables()],
            charts,
            study=self,
            published=published,
            resamples=RESAMPLES,
            min_links=MIN_LINKS,
        )


def check_folder(folder: str | Path) -> Path:
    """The folder for a study's files, or an error if a file is in the way. Call it before work."""
    folder = Path(folder).expanduser()
    for path in (folder / "tables", folder / "figures", folder, *folder.parents):
        if path.is_file():
            raise CoscoutError(f"{path} is a file. Name a folder for the study's report.")
    return folder


def _arff(features: pl.DataFrame) -> str:
    """The six features and the class, which is all that Weka should learn from."""
    attributes = "".join(f"@attribute {name} numeric\n" for name in FEATURES)
    data = features.select(*FEATURES, "label").write_csv(include_header=False)
    return f"@relation coauthor_links\n\n{attributes}@attribute label {{0,1}}\n\n@data\n{data}"
