"""Train the two networks that match addresses to the registry.

    python scripts/train_resolver.py LABELS EXPORTS [--check]

LABELS is JSON Lines (.xz) of {"address", "ror": [ids]}. EXPORTS holds Web of Science records, whose
unified names label their abbreviated addresses. With --check, a quarter of each is held out and
scored, and nothing is written.
"""

import argparse
import json
import lzma
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.neural_network import MLPClassifier

from coscout.places.analysis import locate
from coscout.places.registry import alignment, resolver
from coscout.places.registry.table import load_registry
from coscout.records import read
from coscout.records.cleaning.stated_organisations import stated_rows
from coscout.records.source import stack
from coscout.spelling import fold_all

UNIFIED_ADDRESSES = 6000
STRANGERS = 5  # one address in so many is copied without its organisations
FOLDS = 5
UNLABELLED, DOUBTFUL = 0.3, 0.05


def labelled(path: Path) -> pl.DataFrame:
    with lzma.open(path) as lines:
        rows = pl.DataFrame(map(json.loads, lines), {"address": str, "ror": pl.List(pl.String)})
    return rows.with_columns(source=pl.lit("labelled"))


def unified(exports: Path) -> pl.DataFrame:
    """Addresses of the papers whose unified names are each the name of exactly one record.

    An address's labels are those of its whole paper, so it names only some of them.
    """
    records, _, addresses = stack((s.records, s.authors, s.addresses) for s in read([exports]))
    names = load_registry().table.filter(status="active")
    names = names.select("ror", key=pl.concat_list("name", "names")).explode("key")
    names = names.with_columns(key=_key(names["key"])).unique().unique("key", keep="none")
    stated = stated_rows(records.select("organisations").with_row_index("paper"))
    stated = stated.select(record="paper", key=_key(stated["name"])).join(
        names, on="key", how="left"
    )
    papers = stated.group_by("record").agg("ror", whole=pl.col("ror").null_count() == 0)
    rows = addresses.join(papers.filter("whole"), on="record").sort("address", "record")
    rows = rows.unique("address", keep="first", maintain_order=True)
    rows = rows.sample(min(len(rows), UNIFIED_ADDRESSES), seed=1)
    return rows.select("address", "ror", source=pl.lit("unified"))


def _key(names: pl.Series) -> pl.Series:
    folded = fold_all(names.str.replace(r" \([^()]*\)$", ""))
    return folded.str.replace_all(r"\b(?:the|of|and|at)\b| ", "")


def with_variants(rows: pl.DataFrame) -> pl.DataFrame:
    """Add copies as other publishers write them: without commas, in capitals, or two in one."""
    plain = rows.filter(pl.col("address").str.contains(","), source="labelled")
    address = pl.col("address")
    plain = plain.sort("fold", maintain_order=True)
    other = plain.select(pl.col("address", "ror").reverse().over("fold"))
    joined = plain.with_columns(
        address + "; " + other["address"], pl.concat_list("ror", other["ror"])
    )
    variants = [
        plain.sample(fraction=0.3, seed=1).with_columns(address.str.replace_all(",", "")),
        plain.sample(fraction=0.02, seed=2).with_columns(address.str.to_uppercase()),
        joined.sample(fraction=0.1, seed=4),
    ]
    return pl.concat([rows, *variants])


def examples(rows: pl.DataFrame) -> tuple[resolver.Candidates, np.ndarray, np.ndarray, np.ndarray]:
    """The candidates, whether each is right, the weight of that label, and whether it stands
    apart from all that is labelled."""
    registry = load_registry()
    tokens = registry.index.encode(rows["address"], locate(registry, rows["address"])["country"])
    candidates = resolver.candidates_of(registry.index.arrays, tokens, 0, len(rows))
    found, features = candidates.found, candidates.features
    table = pl.DataFrame(found[:, :4], ["row", "name", "start", "stop"]).with_row_index()
    gold = rows["ror"].gather(table["row"])
    ror = registry.table["ror"].gather(candidates.owners[:, 0])
    table = table.with_columns(
        right=gold.list.contains(ror),
        record=candidates.owners[:, 0],
        fit=features[:, alignment.IN_SPAN] - 0.1 * features[:, alignment.CROSSINGS],
        unified=rows["source"].gather(table["row"]) == "unified",
        labels=gold.list.len(),
    )
    right = table["right"].to_numpy()
    # A record's lesser names say nothing: it would be right without them.
    lesser = table.select(pl.col("fit") < pl.col("fit").max().over("row", "record") - 0.01)
    weights = np.where(right & lesser.to_series().to_numpy(), 0.0, 1.0)
    # A paper's other addresses may be what names the record.
    weights[right & table["unified"].to_numpy() & (table["fit"].to_numpy() < 0.5)] = 0
    named = table.filter(pl.Series(right & (weights > 0)))
    overlapping = table.join(named, on="row").filter(
        pl.col("start") < pl.col("stop_right"), pl.col("start_right") < pl.col("stop")
    )
    apart = ~table["index"].is_in(overlapping["index"].implode()) & (table["labels"] > 0)
    return candidates, right, weights, apart.to_numpy()


def fitted(
    inputs: np.ndarray, right: np.ndarray, weights: np.ndarray, layers: tuple[int, ...], epochs: int
) -> resolver.Network:
    used = weights > 0
    scale = np.maximum(inputs.std(axis=0), 0.1)
    mean = inputs.mean(axis=0)
    scaled = ((inputs - mean) / scale)[used]
    model = MLPClassifier(layers, alpha=0.03, batch_size=256, random_state=1)
    for epoch in range(epochs):
        model.partial_fit(scaled, right[used], weights[used], classes=[False, True])
        model._optimizer.learning_rate_init = 0.003 * (1 - (epoch + 1) / epochs)
    model.coefs_[0] /= scale[:, None]
    model.intercepts_[0] -= mean @ model.coefs_[0]
    trained = zip(model.coefs_, model.intercepts_, strict=True)
    return [(w.round(4).astype(np.float32), b.round(4).astype(np.float32)) for w, b in trained]


def named(rows: pl.DataFrame) -> dict[str, int]:
    """How many distinct labelled addresses name each record."""
    labels = rows.filter(source="labelled").select("address", "ror").explode("ror").drop_nulls()
    return dict(labels.unique().group_by("ror").len().sort("ror").rows())


def prior(rows: pl.DataFrame) -> np.ndarray:
    return resolver.times_named(load_registry(), named(rows))


def train(rows: pl.DataFrame) -> list[resolver.Network]:
    """Many addresses have only one of their organisations labelled, and some a wrong one.

    So a first round on the labels as they are decides which others to count or to leave open.
    """
    rows = rows.with_columns(fold=pl.col("address").rank("dense") % FOLDS)
    varied = with_variants(rows)
    candidates, right, weights, apart = examples(varied)
    # An address's own label must not be in its prior.
    others = np.stack([prior(rows.filter(pl.col("fold") != fold)) for fold in range(FOLDS)])
    fold = varied["fold"].to_numpy()[candidates.found[:, 0]]
    candidates = resolver.with_prior(candidates, others[fold, candidates.owners[:, 0]])
    first = both_networks(candidates, right, weights)
    believed = resolver.probabilities(first, candidates)
    best = resolver.choose(candidates, believed, UNLABELLED, UNLABELLED).filter("sure")
    keys = candidates.found[:, 0].astype(np.int64) << 32 | candidates.owners[:, 0]
    chosen = np.isin(
        keys, best["row"].to_numpy().astype(np.int64) << 32 | best["record"].to_numpy()
    )
    weights[right & (believed < DOUBTFUL / 5)] = 0
    weights[apart & chosen & (believed <= UNLABELLED)] = 0
    # A name that stands in full is seldom wrong, unless the labelled one does too. More often
    # the label is a slip, or older than the record.
    whole = candidates.features[:, alignment.IN_ORDER] + candidates.features[:, alignment.EXACT] > 0
    unrivalled = ~np.isin(candidates.found[:, 0], candidates.found[right & whole, 0])
    weights[~right & ~apart & chosen & whole & unrivalled] = 0
    right = right | (apart & chosen & (believed > UNLABELLED))
    return both_networks(*with_strangers(candidates, right, weights))


def with_strangers(
    candidates: resolver.Candidates, right: np.ndarray, weights: np.ndarray
) -> tuple[resolver.Candidates, np.ndarray, np.ndarray]:
    """Add copies of some addresses as if the registry lacked their organisations.

    Few labelled addresses are of unregistered ones, and those must not get a look-alike.
    """
    address, (record, institution) = (
        candidates.found[:, 0].astype(np.int64),
        candidates.owners.T[:2],
    )
    keys = address << 32 | np.where(institution >= 0, institution, record)
    exact = candidates.features[:, alignment.EXACT] > 0
    rows = np.flatnonzero((address % STRANGERS == 0) & ~np.isin(keys, keys[right]) & ~exact)
    copies = resolver.Candidates(*(array[rows] for array in candidates))
    copies.found[:, 0] += address.max() + 1
    return (
        resolver.Candidates(*map(np.concatenate, zip(candidates, copies, strict=True))),
        np.concatenate([right, right[rows]]),
        np.concatenate([weights, weights[rows]]),
    )


def both_networks(
    candidates: resolver.Candidates, right: np.ndarray, weights: np.ndarray
) -> list[resolver.Network]:
    alone = fitted(candidates.features, right, weights, (32,), 5)
    kept, inputs = resolver.plausible(candidates, alone)
    return [alone, fitted(inputs, right[kept], weights[kept], (96, 32), 16)]


def check(
    rows: pl.DataFrame, training: pl.DataFrame, networks: list[resolver.Network]
) -> pl.DataFrame:
    """Print precision, and the share of labelled addresses with a right record."""
    candidates = examples(rows)[0]
    candidates = resolver.with_prior(candidates, prior(training)[candidates.owners[:, 0]])
    chosen = resolver.choose(candidates, resolver.probabilities(networks, candidates)).filter(
        "sure"
    )
    chosen = chosen.with_columns(found=load_registry().table["ror"].gather(chosen["record"]))
    rows = rows.with_row_index("row").join(
        chosen.group_by("row").agg("found"), on="row", how="left"
    )
    rows = rows.with_columns(pl.col("found").fill_null([]))
    hits, labels = pl.col("found").list.set_intersection("ror").list.len(), pl.col("ror").list.len()
    scores = rows.group_by("source").agg(
        addresses=pl.len(),
        precision=hits.sum() / pl.col("found").list.len().sum(),
        found=(hits > 0).sum() / (labels > 0).sum(),
    )
    print(scores.sort("source"))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("exports", type=Path)
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    rows = pl.concat([labelled(args.labels), unified(args.exports)])
    if args.check:
        held_out = rows["address"].rank("dense") % 4 == 0
        training = rows.filter(~held_out)
        check(rows.filter(held_out), training, train(training))
        return
    layers = [[[w.tolist(), b.tolist()] for w, b in network] for network in train(rows)]
    rounded = json.loads(json.dumps(layers), parse_float=lambda text: round(float(text), 4))
    resolver.MODEL.write_text(
        json.dumps({"networks": rounded, "named": named(rows)}, separators=(",", ":")) + "\n"
    )


if __name__ == "__main__":
    main()
