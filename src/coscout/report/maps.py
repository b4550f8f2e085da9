"""A map together with its page, its picture and its tables."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import polars as pl
from markupsafe import Markup

from coscout.advice.maps.field_map import HEIGHT, WIDTH, Map
from coscout.files.results import saving_all
from coscout.report import wording
from coscout.report.map_drawing import TITLE_LINE, TITLE_SIZE, Drawing, Shape, drawing_of
from coscout.report.map_labels import ZOOMS
from coscout.report.pages import iframe, render
from coscout.report.tables import TABLE_SUFFIXES, check_output, write_file, write_sheets

MAP_SUFFIXES = (".html", ".svg", *TABLE_SUFFIXES)
_NOUNS = {
    "people": ("person", "people"),
    "organisations": ("organisation", None),
    "countries": ("country", "countries"),
    "topics": ("topic", None),
}


def static(*names: str) -> Markup:
    """The text of style sheets or scripts, for a page that stands alone."""
    folder = files("coscout.report") / "static"
    return Markup("".join((folder / name).read_text("utf-8") for name in names))


class FieldMap(Map):
    """A map that displays in a notebook and can be saved.

    Its frames are `members` (`cluster`, `id`, `label`, `papers`, `topics`, `x`, `y`), `clusters`
    (`cluster`, `name`, `leaders`, `topics`), and `links` and `predicted`
    between the ids `a` and `b`.
    """

    @property
    def caption(self) -> str:
        """What the map shows, in a sentence."""
        shown, total = len(self.members), wording.counted(self.total, *_NOUNS[self.level])
        years = wording.years(self.first_year, self.last_year)
        lines = "papers on both" if self.level == "topics" else "joint papers"
        part = "The" if shown == self.total else f"{shown:,} of the"
        return (
            f"{part} {total} in papers of {years}, "
            f"in {wording.counted(len(self.clusters), 'cluster')}. "
            f"A dot grows with its papers, and a line with {lines}."
        )

    def html(self) -> str:
        """One offline page, with zoom and search."""
        assets = {"style": static("page.css", "map.css"), "script": static("map.js")}
        return render("map.html", (), (), map=self, viewer=self.viewer(), **assets)

    def svg(self, predicted: bool = False) -> str:
        """The picture with its key, for print. `predicted` adds that layer."""
        return self._render(
            "map_print.svg", drawing_of(self, lambda member: None), predicted=predicted
        )

    def viewer(
        self, address: Callable[[Shape], str | None] = lambda member: None, key: bool = True
    ) -> Markup:
        """The interactive map, for a page that has `map.css` and `map.js`.

        `address` gives the page that a row of `members` leads to. `key` lists the clusters.
        """
        return Markup(self._render("map_viewer.html", drawing_of(self, address), key=key))

    def sheets(self) -> dict[str, pl.DataFrame]:
        """The tables, with names beside ids and numbers."""
        names = self.clusters.select("cluster", cluster_name="name")
        members = names.join(self.members, on="cluster", how="right", maintain_order="right")
        labels = dict(self.members.select("id", "label").rows())
        named = {f"{end}_label": pl.col(end).replace(labels) for end in "ab"}
        return {
            "members": members.select("cluster", pl.exclude("cluster")).sort(
                "cluster", nulls_last=True, maintain_order=True
            ),
            "clusters": self.clusters,
            "links": self.links.with_columns(**named),
            "predicted": self.predicted.with_columns(**named),
        }

    @saving_all()
    def save(self, path: str | Path, predicted: bool = False) -> list[Path]:
        """Write the page (.html), the picture (.svg), every table (.xlsx) or the members (.csv…).

        A path with no ending is a folder, and gets `map.html`, `map.svg` and `map.xlsx`.
        """
        path = Path(path).expanduser()
        paths = map_files(path)
        for file in paths:
            if file.suffix.lower() == ".html":
                write_file(file, self.html())
            elif file.suffix.lower() == ".svg":
                write_file(file, self.svg(predicted))
            else:
                write_sheets(self.sheets(), file)
        return paths

    def _render(self, template: str, drawing: Drawing, **options: bool) -> str:
        sizes = {"width": WIDTH, "height": HEIGHT, "title": TITLE_SIZE, "line": TITLE_LINE}
        shown = {"drawing": drawing, "data": _script_data(drawing)} | options
        return render(template, (), (), map=self, sizes=sizes, **shown)

    def _repr_html_(self) -> str:
        return iframe(self.html())


def map_files(path: Path) -> list[Path]:
    """The files that saving to `path` writes, or an error if it cannot."""
    folder = path.is_dir() or not path.suffix
    paths = [path / f"map.{ending}" for ending in ("html", "svg", "xlsx")] if folder else [path]
    for file in paths:
        check_output(file, MAP_SUFFIXES)
    return paths


def _script_data(drawing: Drawing) -> dict[str, Any]:
    def only(shapes: list[Shape], keys: str) -> list[Shape]:
        return [{key: shape[key] for key in keys.split() if key in shape} for shape in shapes]

    about = "label papers first_year last_year mean_year organisation country group topics leaders"
    chances = [
        {"chance": None if link["chance"] is None else wording.chance(link["chance"])}
        for link in drawing.predicted
    ]
    predicted = only(drawing.predicted, "a b people")
    return {
        "zooms": ZOOMS,
        "dots": only(drawing.dots, f"x y radius size sides cluster colour href {about}"),
        "patches": only(drawing.patches, "cluster title topics x y box zooms"),
        "links": [[link["a"], link["b"], link["papers"]] for link in drawing.links],
        "predicted": [link | chance for link, chance in zip(predicted, chances, strict=True)],
    }
