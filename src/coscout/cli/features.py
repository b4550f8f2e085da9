"""`coscout features`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.cli import options
from coscout.cli.output import save, show


def features(
    edges: Annotated[
        Path, typer.Argument(help="A table of `u`, `v` and an optional `weight`, perhaps packed.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write .csv, .tsv, .parquet, .json or .xlsx."
        ),
    ] = None,
    beta: Annotated[float, typer.Option(help="What is left of a Katz walk after a step.")] = 0.005,
    length: Annotated[int, typer.Option(help="The most steps of Katz and PropFlow.")] = 5,
    scheduler: options.Scheduler = None,
) -> None:
    """The paper's six link features for every pair two hops apart, in any network."""
    from coscout.network import link_feature_blocks, link_features
    from coscout.network.stream import MOST_PAIRS
    from coscout.report.tables import EXCEL_ROWS, check_output

    if output is None:
        table = link_features(edges, beta=beta, length=length)
        show(table.drop("propflow_uv", "propflow_vu"), None)
        return
    most = EXCEL_ROWS if check_output(output) == ".xlsx" else MOST_PAIRS
    save(link_feature_blocks(edges, beta=beta, length=length, most=most), output, "pair")
