"""A network as files for Gephi, Cytoscape and VOSviewer."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from coscout.files.results import saving, saving_all
from coscout.report.tables import check_output, escape_formulas

NETWORK_SUFFIXES = (".graphml", ".txt")
# XML has no way to write most of these, and a line of a map file must stay one line.
UNWRITABLE = r"[\x00-\x1f\x7f-\x9f\x{2028}\x{2029}\x{fffe}\x{ffff}]"
_ATTRIBUTES = {
    "name": "string",
    "label": "string",
    "orcid": "string",
    "organisation": "string",
    "country": "string",
    "papers": "int",
    "first_year": "int",
    "last_year": "int",
    "cluster": "int",
    "x": "float",
    "y": "float",
}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def write_network(nodes: pl.DataFrame, joint: sparse.csr_array, path: Path) -> list[Path]:
    """Write `.graphml`, or for `NAME.txt` VOSviewer's `NAME.map.txt` and `NAME.network.txt`.

    `nodes` are described items, perhaps with a map's `cluster`, `x` and `y`. An edge's weight is
    the number of `joint` papers. Gives the files written.
    """
    suffix = check_output(path, NETWORK_SUFFIXES)
    nodes = nodes.with_columns(pl.col(pl.String).str.replace_all(UNWRITABLE, " "))
    if "y" in nodes.columns:
        nodes = nodes.with_columns(-pl.col("y"))  # in both programs y points up
    edges = sparse.triu(joint, format="csr").tocoo()
    links = pl.DataFrame({"u": edges.row, "v": edges.col, "weight": edges.data.astype(np.int64)})
    path.parent.mkdir(parents=True, exist_ok=True)
    write = _write_graphml if suffix == ".graphml" else _write_vosviewer
    return write(nodes, links, path)


def _write_graphml(nodes: pl.DataFrame, links: pl.DataFrame, path: Path) -> list[Path]:
    nodes = nodes.with_columns(pl.col(pl.String).str.replace_many(_ESCAPES))
    # Gephi shows `label`, and Cytoscape `name`.
    nodes = nodes.with_columns(name="label")
    attributes = {key: kind for key, kind in _ATTRIBUTES.items() if key in nodes.columns}
    data = (pl.format(f'<data key="{key}">{{}}</data>', key) for key in attributes)
    node = pl.format('<node id="{}">{}</node>', "id", pl.concat_str(data, ignore_nulls=True))
    edge = '<edge source="{}" target="{}"><data key="weight">{}</data></edge>'
    keys = [("node", *attribute) for attribute in attributes.items()] + [
        ("edge", "weight", "double")
    ]
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{key}" for="{of}" attr.name="{key}" attr.type="{kind}"/>'
            for of, key, kind in keys
        ),
        '<graph edgedefault="undirected">\n',
    ]
    with saving(path) as draft, draft.open("wb") as file:
        file.write("\n".join(head).encode())
        nodes.select(node).write_csv(file, include_header=False, quote_style="never")
        for part in links.iter_slices(500_000):
            ends = (pl.lit(nodes["id"].gather(part[end])) for end in "uv")
            lines = part.select(pl.format(edge, *ends, "weight"))
            lines.write_csv(file, include_header=False, quote_style="never")
        file.write(b"</graph>\n</graphml>\n")
    return [path]


def _write_vosviewer(nodes: pl.DataFrame, links: pl.DataFrame, path: Path) -> list[Path]:
    # VOSviewer renders a description as HTML.
    told = (column for column in ("organisation", "country", "id") if column in nodes.columns)
    about = pl.concat_str(told, separator=", ", ignore_nulls=True)
    items = nodes.select(
        pl.int_range(1, pl.len() + 1).alias("id"),
        "label",
        about.str.replace_many(_ESCAPES).alias("description"),
        pl.col("papers").alias("weight<Papers>"),
        pl.col("mean_year").alias("score<Mean year>"),
    )
    if "cluster" in nodes.columns:
        last = pl.col("cluster").max().fill_null(0) + 1
        items = items.hstack(nodes.select("x", "y", pl.col("cluster").fill_null(last)))
    paths = [path.with_suffix(f".{part}.txt") for part in ("map", "network")]
    with saving_all(), saving(paths[0]) as map_draft, saving(paths[1]) as network_draft:
        numbered = links.with_columns(pl.col("u", "v") + 1)
        with map_draft.open("wb") as map_file, network_draft.open("wb") as network_file:
            escape_formulas(items).write_csv(map_file, separator="\t")
            numbered.write_csv(network_file, separator="\t", include_header=False)
    return paths
