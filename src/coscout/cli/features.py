"""`coscout features`."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.cli import options
from coscout.cli.output import print_table, save


def features(
    edges: Annotated[
        Path,
        typer.Argument(metavar="EDGES", help="A table of `u`, `v` and perhaps `weight`."),
    ],
    output: Annotated[
        Path | None,
        options.output_option("Write .csv, .tsv, .parquet, .json or .xlsx."),
    ] = None,
    beta: options.Beta = 0.005,
    length: options.Length = 5,
    scheduler: options.Scheduler = None,
) -> None:
    """The paper's six link features for every pair two hops apart, in any network."""
    from coscout.network import link_feature_blocks, link_features
    from coscout.network.stream import MOST_PAIRS
    from coscout.report.tables import EXCEL_ROWS, check_output

    if output is None:
        table = link_features(edges, beta=beta, length=length)
        print_table(table.drop("propflow_uv", "propflow_vu"))
        return
    most = EXCEL_ROWS if check_output(output) == ".xlsx" else MOST_PAIRS
    save(link_feature_blocks(edges, beta=beta, length=length, most=most), output, "pair")
