"""A map as shapes: dots, curves, the outline and title of each cluster, and labels that fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d

from coscout.advice.maps.field_map import HEIGHT, UNCLUSTERED, WIDTH, Map, dot_radii
from coscout.arrays import Float64s, Integers
from coscout.report import wording
from coscout.report.map_labels import HIDDEN, SIDES, ZOOMS, offsets, place_labels, text_width
from coscout.report.network_files import UNWRITABLE

# A dot's colour, and a darker one for text on white. Patches and titles tell clusters apart too.
COLOURS = (
    ("#3b82d6", "#1a56a0"), ("#ee7f2d", "#a8480a"), ("#2fa66a", "#136b3f"), ("#d9485f", "#a11d35"),
    ("#8f66d2", "#6237a8"), ("#17a8b8", "#0a6973"), ("#d3a514", "#7a5d00"), ("#dd69b4", "#a02878"),
    ("#82ab2c", "#4a6a0b"), ("#a9714b", "#784421"), ("#5a64c8", "#383fa0"), ("#f08878", "#ad3f2e"),
    ("#4d8f8b", "#28615d"), ("#a8478f", "#7d2567"), ("#56aee8", "#14618f"), ("#9a9a3c", "#5f5f12"),
    ("#b58ae6", "#6f3fae"), ("#45c29a", "#0d6b4e"), ("#c2571f", "#8a3509"), ("#36648f", "#234768"),
)  # fmt: skip
GREY = ("#9aa5ad", "#59656d")
TITLE_SIZE, TITLE_LINE = 14, 15.5
PADDING = 12
LINKS_EACH = 4  # so many times as many links as items are drawn, the strongest

Shape = dict[str, Any]


@dataclass(frozen=True)
class Drawing:
    dots: list[Shape]
    patches: list[Shape]
    links: list[Shape]
    predicted: list[Shape]


def drawing_of(found: Map, address: Callable[[Shape], str | None]) -> Drawing:
    """`address` gives the page of a row of `members`."""
    members = found.members.with_columns(pl.col("label").str.replace_all(UNWRITABLE, " "))
    places, radii = members.select("x", "y").to_numpy(), dot_radii(members["papers"].to_numpy())
    clusters = members["cluster"].fill_null(0).to_numpy()
    named = found.clusters.with_columns(led_by=pl.col("leaders").list.join(", "))
    rows = named.with_columns(pl.col("name", "led_by").str.replace_all(UNWRITABLE, " ")).to_dicts()
    if loose := int((clusters == 0).sum()):
        rows.append(
            {"cluster": 0, "name": UNCLUSTERED, "led_by": "", "topics": [], "members": loose}
        )
    patches = [_patch(row, places, radii, clusters) for row in rows]
    titles = [_title_boxes(patches, zoom) for zoom in ZOOMS]

    least = np.clip(14 - len(members) / 50, 10, 13)
    sizes = (least + 3.5 * (radii - radii.min()) / max(np.ptp(radii), 4)).round(1)
    texts = [wording.shortened(label, 34) for label in members["label"]]
    halves = np.array([(text_width(t, s) / 2, 0.56 * s) for t, s in zip(texts, sizes, strict=True)])
    order = _label_order(members, found.clusters)
    placed = place_labels(places[order], radii[order], halves[order], titles, (WIDTH, HEIGHT))
    dots = members.to_dicts()
    for at, sides in zip(order, placed, strict=True):
        side, dot = sides[ZOOMS.index(1)], dots[at]
        dx, dy = offsets(radii[at], *halves[at])[max(SIDES.find(side), 0)].round(1)
        dot |= {"text": texts[at], "size": sizes[at], "radius": round(radii[at], 1), "sides": sides}
        dot |= {"dx": dx, "dy": round(dy + 0.35 * sizes[at], 1), "labelled": side != HIDDEN}
        dot |= {"cluster": int(clusters[at]), "colour": _colours(clusters[at])[0]}
        dot["href"] = address(dot)

    row_of = {dot["id"]: at for at, dot in enumerate(dots)}
    links = found.links.sort("strength", descending=True, maintain_order=True)
    curves = [_curve(link, row_of, dots, 0.12) for link in links.to_dicts()]
    heaviest = max((link["papers"] for link in curves), default=1)
    for rank, link in enumerate(curves):
        link["width"] = round(0.7 + 3 * (link["papers"] / max(heaviest, 10)) ** 0.7, 2)
        link["faint"] = rank >= LINKS_EACH * len(dots)
    predicted = [_curve(link, row_of, dots, -0.2) for link in found.predicted.to_dicts()]
    return Drawing(dots, patches, curves[::-1], predicted)


def _colours(cluster: int) -> tuple[str, str]:
    return COLOURS[cluster - 1] if cluster else GREY


def _label_order(members: pl.DataFrame, clusters: pl.DataFrame) -> Integers:
    """Those whom the key names and the largest of each cluster, and then all others by size."""
    named = pl.col("label").is_in(clusters["leaders"].explode(empty_as_null=False).implode())
    largest = pl.col("papers").rank("ordinal", descending=True).over("cluster") <= 2
    return (
        members.select(
            pl.arg_sort_by(named | largest, "papers", descending=True, maintain_order=True)
        )
        .to_series()
        .to_numpy()
    )


def _patch(row: Shape, places: Float64s, radii: Float64s, clusters: Integers) -> Shape:
    """A cluster with its outline, and its title at the top."""
    own = clusters == row["cluster"]
    outline = _outline(places[own], radii[own] + PADDING)
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    parts = [wording.capitalised(wording.shortened(part, 40)) for part in row["name"].split(" · ")]
    lines = [" · ".join(parts)]
    if text_width(lines[0], TITLE_SIZE) > 0.75 * (right - left):
        lines = parts
    half = max(text_width(line, TITLE_SIZE) for line in lines) / 2 + PADDING
    colour, ink = _colours(row["cluster"])
    return row | {
        "outline": "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in outline) + "Z",
        "box": [round(float(edge)) for edge in (left, top, right, bottom)],
        "x": round(np.clip((left + right) / 2, half, WIDTH - half)),
        "y": round(max(top + 5, TITLE_LINE * len(lines))),  # of the last line's base
        "lines": lines,
        "title": " · ".join(parts),
        "colour": colour,
        "ink": ink,
        "zooms": "",
    }


def _outline(places: Float64s, radii: Float64s, steps: int = 72) -> Float64s:
    """A rounded convex curve around circles: their support function, smoothed and then grown."""
    turns = np.linspace(0, 2 * np.pi, steps, endpoint=False)
    outward = np.column_stack([np.cos(turns), np.sin(turns)])
    support = (outward @ places.T + radii).max(axis=1)
    middle = outward @ places.mean(axis=0)
    smooth = middle + gaussian_filter1d(support - middle, steps / 28, mode="wrap")
    smooth += max((support - smooth).max() - PADDING / 2, 0)
    slope = (np.roll(smooth, -1) - np.roll(smooth, 1)) / (2 * np.sin(turns[1]))
    return np.asarray(smooth[:, None] * outward + slope[:, None] * outward[:, ::-1] * (-1, 1))


def _title_boxes(patches: list[Shape], zoom: float) -> Float64s:
    """The titles that fit at a zoom, the larger clusters first. Each patch notes if it does."""
    boxes = np.empty((0, 4))
    scale = title_scale(zoom)
    for patch in patches:
        across = max(text_width(line, 1.06 * TITLE_SIZE * scale) for line in patch["lines"]) / 2
        down = TITLE_LINE * scale * len(patch["lines"]) / 2
        box = np.array([patch["x"] * zoom, patch["y"] * zoom - down + 3, across, down])
        clash = (np.abs(boxes[:, :2] - box[:2]) < boxes[:, 2:] + box[2:]).all(axis=1).any()
        fits = zoom >= 1 or not (clash or box[0] < across - 8 or box[0] + across - 8 > WIDTH * zoom)
        patch["zooms"] += "t" if fits else HIDDEN
        boxes = np.vstack([boxes, box]) if fits else boxes
    return boxes


def title_scale(zoom: float) -> float:
    return float(np.clip(zoom, 0.72, 1))


def _curve(link: Shape, row_of: dict[str, int], dots: list[Shape], bend: float) -> Shape:
    a, b = row_of[link["a"]], row_of[link["b"]]
    (x0, y0), (x1, y1) = sorted((dots[end]["x"], dots[end]["y"]) for end in (a, b))
    x, y = (x0 + x1) / 2 + bend * (y1 - y0), (y0 + y1) / 2 - bend * (x1 - x0)
    inside = dots[a]["cluster"] == dots[b]["cluster"]
    return link | {
        "a": a,
        "b": b,
        "path": f"M{x0} {y0}Q{x:.0f} {y:.0f} {x1} {y1}",
        "inside": inside,
        "colour": dots[a]["colour"] if inside else GREY[0],
    }
