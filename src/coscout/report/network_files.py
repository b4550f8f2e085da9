"""The co-authorship network as files for Gephi, Cytoscape and VOSviewer."""

from pathlib import Path

import numpy as np
import polars as pl

from coscout.corpus import Corpus
from coscout.corpus.ties import MAX_AUTHORS
from coscout.errors import CoscoutError, whole_number
from coscout.files.atomic import replacing
from coscout.network.coauthors import coauthor_graph
from coscout.report.tables import check_output, escape_formulas

_ATTRIBUTES = {
    "label": "string",
    "orcid": "string",
    "organisation": "string",
    "country": "string",
    "papers": "int",
    "first_year": "int",
    "last_year": "int",
}
# XML has no way to write most of these, and a line of a map file must stay one line.
_UNWRITABLE = r"[\x00-\x1f\x7f-\x9f\x{2028}\x{2029}\x{fffe}\x{ffff}]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def write_network(
    corpus: Corpus,
    path: Path,
    years: tuple[int, int] | None = None,
    max_authors: int | None = MAX_AUTHORS,
) -> list[Path]:
    """Write `.graphml`, or for `NAME.txt` VOSviewer's `NAME.map.txt` and `NAME.network.txt`.

    Nodes are the people with a paper in `years`, less the hidden ones, and an edge's weight is
    the number of joint papers. Gives the files written.
    """
    suffix = check_output(path, (".graphml", ".txt"))
    first, last = (whole_number(y, "A year", 0, 9999) for y in years or (0, 9999))
    people = _people(corpus, first, last)
    if people.is_empty():
        raise CoscoutError(
            f"The project has no papers of {first}-{last}. "
            f"Choose years within {corpus.first_year}-{corpus.last_year}."
        )
    numbers = people["person"].to_numpy()
    u, v, papers = coauthor_graph(corpus, first, last, max_authors, among=numbers).edges()
    rows = {"u": np.searchsorted(numbers, u), "v": np.searchsorted(numbers, v)}
    links = pl.DataFrame(rows).with_columns(weight=papers.astype(np.int64))
    path.parent.mkdir(parents=True, exist_ok=True)
    write = _write_graphml if suffix == ".graphml" else _write_vosviewer
    return write(people, links, path)


def _people(corpus: Corpus, first: int, last: int) -> pl.DataFrame:
    year = pl.col("year")
    careers = (
        corpus.authorships.filter(year.is_between(first, last))
        .group_by("person")
        .agg(papers=pl.len(), first_year=year.min(), last_year=year.max(), mean_year=year.mean())
        .sort("person")
    )
    who = corpus.people.select(
        "author_id", "orcid", "organisation", "country", "hidden", label="name"
    )
    people = careers.hstack(who[careers["person"]]).filter(hidden=False)
    return people.with_columns(pl.col(pl.String).str.replace_all(_UNWRITABLE, " "))


def _write_graphml(people: pl.DataFrame, links: pl.DataFrame, path: Path) -> list[Path]:
    people = people.with_columns(pl.col(pl.String).str.replace_many(_ESCAPES))
    # Gephi shows `label`, and Cytoscape `name`.
    people, attributes = people.with_columns(name="label"), {"name": "string"} | _ATTRIBUTES
    data = (pl.format(f'<data key="{key}">{{}}</data>', key) for key in attributes)
    node = pl.format('<node id="{}">{}</node>', "author_id", pl.concat_str(data, ignore_nulls=True))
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
    with replacing(path) as draft, draft.open("wb") as file:
        file.write("\n".join(head).encode())
        people.select(node).write_csv(file, include_header=False, quote_style="never")
        for part in links.iter_slices(500_000):
            ends = (pl.lit(people["author_id"].gather(part[end])) for end in "uv")
            lines = part.select(pl.format(edge, *ends, "weight"))
            lines.write_csv(file, include_header=False, quote_style="never")
        file.write(b"</graph>\n</graphml>\n")
    return [path]


def _write_vosviewer(people: pl.DataFrame, links: pl.DataFrame, path: Path) -> list[Path]:
    # VOSviewer renders a description as HTML.
    about = pl.concat_str("organisation", "country", "author_id", separator=", ", ignore_nulls=True)
    items = people.select(
        pl.int_range(1, pl.len() + 1).alias("id"),
        "label",
        about.str.replace_many(_ESCAPES).alias("description"),
        pl.col("papers").alias("weight<Papers>"),
        pl.col("mean_year").round(2).alias("score<Mean year>"),
    )
    paths = [path.with_suffix(f".{part}.txt") for part in ("map", "network")]
    with replacing(paths[0]) as map_draft, replacing(paths[1]) as network_draft:
        numbered = links.with_columns(pl.col("u", "v") + 1)
        with map_draft.open("wb") as map_file, network_draft.open("wb") as network_file:
            escape_formulas(items).write_csv(map_file, separator="\t")
            numbered.write_csv(network_file, separator="\t", include_header=False)
    return paths
