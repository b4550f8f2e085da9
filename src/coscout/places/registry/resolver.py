"""Which records an address names.

Candidates come from an inverted index of names. A small network scores how each fits the address,
and a second one scores it again beside its rivals. `scripts/train_resolver.py` trains both.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from coscout.arrays import Float32s, Int32s, Mask
from coscout.blocks import kernel, map_blocks, spans
from coscout.places.registry import alignment, retrieval
from coscout.places.registry.index import Arrays, Tokens
from coscout.places.registry.retrieval import ADDRESS, NAME, START, STOP
from coscout.places.registry.table import Registry

MODEL = Path(__file__).with_name("resolver.json")
SURE = 0.7  # the probability from which a record counts as named
SURE_BESIDES = 0.8  # beside a likelier one
POSSIBLE = 0.02  # and from which it does if the export says so too
LONGEST_ADDRESS = 4000  # characters; the rest is not read
# Whether the spans of two joined candidates share a term.
OVERLAP = (pl.col("start") < pl.col("stop_right")) & (pl.col("start_right") < pl.col("stop"))
_HOPELESS = 0.003
_BLOCK = 2000

Network = list[tuple[Float32s, Float32s]]  # each layer's weights and biases


class Candidates(NamedTuple):
    found: Int32s  # the columns of `retrieval`
    owners: Int32s  # as in the index
    features: Float32s


def resolve(registry: Registry, addresses: pl.Series, countries: pl.Series) -> pl.DataFrame:
    """(row, record, start, stop, probability, sure) for what each address names or may name.

    `start` and `stop` count the address's terms. Of candidates that overlap, one at most is sure.
    """
    tokens = registry.index.encode(addresses.str.head(LONGEST_ADDRESS), countries)
    networks, named = _model()
    shared = registry.index.arrays, tokens, networks, times_named(registry, named)
    return pl.concat(map_blocks(_resolve_block, shared, spans(len(addresses), _BLOCK) or [(0, 0)]))


def _resolve_block(
    shared: tuple[Arrays, Tokens, list[Network], Float32s], block: tuple[int, int]
) -> pl.DataFrame:
    index, tokens, networks, named = shared
    candidates = candidates_of(index, tokens, *block)
    candidates = with_prior(candidates, named[candidates.owners[:, 0]])
    return choose(candidates, probabilities(networks, candidates))


def times_named(registry: Registry, named: Mapping[str, int]) -> Float32s:
    return (
        registry.table["ror"].replace_strict(named, default=0, return_dtype=pl.Float32).to_numpy()
    )


def with_prior(candidates: Candidates, named: Float32s) -> Candidates:
    """Of two namesakes, the one that addresses often name is the likelier."""
    return candidates._replace(features=np.column_stack([candidates.features, np.log1p(named) / 2]))


def probabilities(networks: list[Network], candidates: Candidates) -> Float32s:
    alone, together = networks
    kept, inputs = plausible(candidates, alone)
    scores = np.zeros(len(kept), np.float32)
    scores[kept] = predict(together, inputs)
    return scores


def candidates_of(index: Arrays, tokens: Tokens, first: int, last: int) -> Candidates:
    windows = np.diff(tokens.starts[first : last + 1]) // retrieval.STRIDE + 1
    found = np.empty((int(windows.sum()) * retrieval.KEPT, 6), np.int32)
    found = found[: retrieval.find_candidates(index, tokens, first, last, found)]
    names = found[:, NAME]
    records = index.name_record[names]
    measures = np.empty((len(found), alignment.FEATURES), np.float32)
    alignment.describe(index, tokens, found, measures)
    features = np.hstack([measures, index.name_traits[names], index.record_traits[records]])
    return Candidates(found, index.owners[records], features)


def plausible(candidates: Candidates, alone: Network) -> tuple[Mask, Float32s]:
    """Which candidates the first network leaves, and the second network's inputs."""
    scores = predict(alone, candidates.features)
    kept = scores > _HOPELESS
    candidates = Candidates._make(array[kept] for array in candidates)
    return kept, _beside_rivals(candidates, scores[kept])


def _beside_rivals(candidates: Candidates, scores: Float32s) -> Float32s:
    """The second network's inputs: the features, the first score, and the rivals' best."""
    rivals = np.zeros((len(scores), 10), np.float32)
    alignment.compare_rivals(candidates.found, candidates.owners, scores, rivals)
    lead = np.tanh(8 * (scores[:, None] - rivals[:, :4]))
    return np.column_stack([candidates.features, scores, rivals, lead])


def predict(network: Network, inputs: Float32s) -> Float32s:
    for layer, (weights, biases) in enumerate(network, 1):
        outputs = np.tile(biases, (len(inputs), 1))
        _add_products(np.ascontiguousarray(inputs), weights, outputs)
        inputs = np.maximum(outputs, 0, out=outputs) if layer < len(network) else outputs
    return np.asarray(0.5 + 0.5 * np.tanh(inputs[:, 0] / 2), np.float32)


@kernel
def _add_products(inputs: Float32s, weights: Float32s, outputs: Float32s) -> None:
    """Unlike BLAS, this gives a row the same result whatever rows stand beside it."""
    for row in range(len(inputs)):
        for column in range(len(weights)):
            value = inputs[row, column]
            if value != 0:
                for unit in range(weights.shape[1]):
                    outputs[row, unit] += value * weights[column, unit]


def choose(
    candidates: Candidates, scores: Float32s, sure: float = SURE, besides: float = SURE_BESIDES
) -> pl.DataFrame:
    found, owners, probability = candidates.found, candidates.owners, pl.col("probability")
    table = pl.DataFrame(
        {
            "row": found[:, ADDRESS].astype(np.uint32),
            "record": owners[:, 0].astype(np.uint32),
            "institution": np.where(owners[:, 1] < 0, owners[:, 0], owners[:, 1]),
            "start": found[:, START],
            "stop": found[:, STOP],
            "probability": scores,
        }
    )
    table = table.filter(probability >= POSSIBLE).sort(
        probability, descending=True, maintain_order=True
    )
    table = table.unique(["row", "record"], keep="first", maintain_order=True).with_row_index(
        "rank"
    )
    # Doubt between a university and its own school is no reason to name neither.
    rivals = table.join(table, on=["row", "institution"]).filter(OVERLAP)
    pooled = rivals.group_by("rank").agg(pooled=pl.col("probability_right").sort().sum())
    table = table.join(pooled, on="rank", maintain_order="left")
    table = table.with_columns(
        sure=pl.col("pooled")
        >= pl.when(pl.col("row").is_first_distinct()).then(sure).otherwise(besides)
    )
    likely = table.filter("sure")
    beaten = likely.join(likely, on="row").filter(OVERLAP, pl.col("rank_right") < pl.col("rank"))
    chosen = pl.col("sure") & ~pl.col("rank").is_in(beaten["rank"].implode())
    return (
        table.with_columns(sure=chosen)
        .sort("row", "start", "rank")
        .drop("rank", "institution", "pooled")
    )


@cache
def _model() -> tuple[list[Network], dict[str, int]]:
    """The networks, and how many addresses of their training named each record."""
    stored = json.loads(MODEL.read_bytes())
    networks = [
        [
            (np.array(weights, np.float32), np.array(biases, np.float32))
            for weights, biases in layers
        ]
        for layers in stored["networks"]
    ]
    return networks, stored["named"]
