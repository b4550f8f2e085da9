"""The look that all figures share, and writing one as SVG or PDF."""

import io
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, with a marker each so that the series stay apart in black and white.
SERIES = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "^"))
GREY = "#6b7280"
WIDTH = 7.2  # inches: two columns of a journal
STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#e5e7eb",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "coscout",
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
}
# Matplotlib's settings are global, and the web app draws from several threads.
_drawing = threading.RLock()


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    caption: str
    draw: Callable[[], Figure]

    @cached_property
    def svg(self) -> str:
        return self._render(
            "svg", {"Date": None, "Creator": None, "Format": None, "Type": None}
        ).decode()

    @property
    def pdf(self) -> bytes:
        return self._render("pdf", {"CreationDate": None})

    def _repr_svg_(self) -> str:
        return self.svg

    @cached_property
    def _figure(self) -> Figure:
        return self.draw()

    def _render(self, kind: str, metadata: dict[str, None]) -> bytes:
        file = io.BytesIO()
        with _drawing, matplotlib.rc_context(STYLE):
            self._figure.savefig(file, format=kind, metadata=metadata)
        return file.getvalue()


def panels(
    count: int, height: float, left: float = 0.55, gap: float = 0.12, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A row of panels with room for titles above and a legend below; margins are in inches."""
    figure = Figure((WIDTH, height))
    margins = {
        "left": left / WIDTH,
        "right": 0.985,
        "top": 1 - 0.26 / height,
        "bottom": 0.72 / height,
    }
    axes = figure.subplots(
        1, count, squeeze=False, gridspec_kw={**margins, "wspace": gap}, **sharing
    )
    return figure, list(axes[0])


def legend(figure: Figure) -> None:
    """One legend under the panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        entries.values(), entries, loc="lower center", ncols=len(entries), borderaxespad=0.1
    )


def dot_plot(
    axes: Axes,
    places: Sequence[float],
    rows: Sequence[Mapping[str, Any]],
    measure: str,
    series: int = 0,
    label: str | None = None,
    *,
    horizontal: bool = False,
) -> None:
    """A dot and its interval at each place whose row has the measure."""
    colour, marker = SERIES[series]
    known = [
        (at, row) for at, row in zip(places, rows, strict=True) if row.get(measure) is not None
    ]
    at = [place for place, _ in known]
    value, low, high = ([row[measure + end] for _, row in known] for end in ("", "_low", "_high"))
    (axes.hlines if horizontal else axes.vlines)(at, low, high, colors=colour, linewidth=1)
    axes.plot(*((value, at) if horizontal else (at, value)), marker, color=colour, label=label)
