"""Train the pair model of the learned identity, and write it into the package.

    python scripts/train_identity.py

The model judges pairs of groups as they grow, so its examples come from running it. Each corpus
gets a model of its own for that, and so the examples of one corpus owe nothing to another.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import polars as pl
from labelled_bylines import Labelled, keeping, load, titles_only, with_initials, with_namesakes

from coscout.arrays import Float32s, Int64s
from coscout.identity.model.batch import Bylines
from coscout.identity.model.classifier import PairModel
from coscout.identity.model.pair_features import Comparison
from coscout.identity.model.pipeline import batches, describe, resolve

MODEL = Path(__file__).resolve().parents[1] / "src/coscout/identity/model/pairs.jsonl"
CORPORA = ("bone", "archaeology", "song", "alzheimer")

_GRADED = ("coauthor_names", "coauthor_initials", "address", "team_address", "words", "references")
_MATCHED = ("organisation", "department", "city", "country", "venues")
# Whether more of a feature speaks for one person (1), against (-1), or either way (0).
FEATURES = {
    **{f"{kind}_{part}": 1 for kind in _GRADED for part in ("shared", "most")},
    **{f"{kind}_shared": 1 for kind in _MATCHED},
    **{f"{kind}_unlike": -1 for kind in ("address", "organisation", "city", "country")},
    **dict.fromkeys(("coauthor_initials_unlike", "words_unlike"), -1),
    **dict.fromkeys(("spelling_unlike", "family_spelling_unlike", "tail_one"), -1),
    **dict.fromkeys(("first_both", "second_initial_both", "tail_both", "share"), 1),
    **dict.fromkeys(("namesakes", "common", "crowd", "relatives", "initials"), -1),
    **dict.fromkeys(("second_initial_one", "years_apart", "rivals", "block_rivals"), -1),
    **dict.fromkeys(("smaller", "larger", "own_addresses", "first_one"), 0),
}
SETTINGS = {
    "objective": "binary",
    "max_depth": 3,
    "num_leaves": 8,
    "learning_rate": 0.1,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "min_sum_hessian_in_leaf": 3,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
TREES = 200
EASY_KEPT = 0.1
# Where ORCIDs are the labels, a quarter or so of the people have one. A pair of strangers needs
# two such people to be seen and a true pair only one, so strangers are far too few.
STRANGER_WEIGHT = 3


def copies(corpus: Labelled) -> Iterator[tuple[Labelled, float]]:
    """The corpus and the poorer exports that it might have been, each with its weight."""

    def cut(whole: Labelled) -> Labelled:
        return replace(whole, records=with_initials(whole.records))

    random, papers = np.random.default_rng(1), len(corpus.records.papers)
    planted = with_namesakes(corpus, 1, 3)
    yield corpus, 1.0
    yield cut(corpus), 0.5
    yield planted, 0.125
    yield titles_only(planted, addresses=True), 0.125
    yield titles_only(corpus, addresses=False), 0.2
    yield cut(titles_only(corpus, addresses=False)), 0.2
    yield keeping(corpus, np.flatnonzero(random.random(papers) < 0.1)), 0.5


def examples_of(corpus: Labelled, name: str) -> pl.DataFrame:
    """Labelled pairs of groups, as met by a model that learned from this corpus alone."""
    described = [(describe(c.records, c.bags)[0], c.person, weight) for c, weight in copies(corpus)]

    def met_by(model: PairModel | None) -> pl.DataFrame:
        return pl.concat(
            _pairs_met(bylines, person, model).with_columns(pl.col("weight") * weight)
            for bylines, person, weight in described
        )

    examples = met_by(fit(met_by(None), TREES // 2))
    stranger = 1 if name == "song" else STRANGER_WEIGHT
    return examples.with_columns(pl.col("weight") * (stranger + (1 - stranger) * pl.col("same")))


def _pairs_met(bylines: Bylines, person: Int64s, model: PairModel | None) -> pl.DataFrame:
    met = []
    known_in_block = np.bincount(bylines.block, person >= 0)
    random = np.random.default_rng(1)
    for rows in batches(bylines, np.flatnonzero(known_in_block[bylines.block] > 1)):

        def judge(pairs: Comparison, rows: Int64s = rows) -> Float32s:
            chance = model.probability(pairs) if model else np.zeros(len(pairs.a), np.float32)
            met.append(
                _labelled_pairs(pairs, person[rows])
                .with_columns(chance=pl.Series(chance))
                .drop_nulls()
            )
            return chance

        resolve(bylines, rows, judge)
    pairs = pl.concat(met)
    # Pairs that the model already gets right beyond doubt teach little: keep a sample of them.
    easy = (pairs["same"] - pairs["chance"]).abs().to_numpy() < (0.01 if model else 2)
    pairs = pairs.with_columns(pl.col("weight") / np.where(easy, EASY_KEPT, 1))
    return pairs.filter(~easy | (random.random(len(pairs)) < EASY_KEPT))


def _labelled_pairs(pairs: Comparison, person: Int64s) -> pl.DataFrame:
    """`same` is null unless each group has one known person. A group's pairs share its weight."""
    known = person >= 0
    high, low = np.full(len(person), -1), np.full(len(person), person.max() + 1)
    np.maximum.at(high, pairs.group[known], person[known])
    np.minimum.at(low, pairs.group[known], person[known])
    a, b = pairs.a, pairs.b
    usable = (high == low)[a] & (high == low)[b] & ~pairs.conflict
    met = np.bincount(np.concatenate([a, b]), minlength=len(person))
    return pl.DataFrame({name: pairs.features[name] for name in FEATURES}).with_columns(
        same=pl.when(pl.Series(usable)).then(pl.Series(high[a] == high[b]).cast(pl.Float32)),
        weight=pl.Series(np.sqrt(pairs.features["smaller"] / np.minimum(met[a], met[b]))),
    )


def train(examples: Iterable[pl.DataFrame]) -> PairModel:
    return fit(pl.concat(examples), TREES)


def fit(examples: pl.DataFrame, trees: int) -> PairModel:
    data = lightgbm.Dataset(
        examples.select(list(FEATURES)).to_numpy(),
        examples["same"].to_numpy(),
        weight=examples["weight"].to_numpy(),
    )
    settings = SETTINGS | {"monotone_constraints": list(FEATURES.values())}
    dumped = lightgbm.train(settings, data, trees).dump_model()["tree_info"]
    splits, thresholds, leaves = zip(
        *(_complete(tree["tree_structure"]) for tree in dumped), strict=True
    )
    model = PairModel(
        tuple(FEATURES),
        np.array(splits),
        np.array(thresholds, np.float32),
        np.array(leaves, np.float32),
    )
    return PairModel.from_text(model.to_text())


def _complete(root: dict[str, Any]) -> tuple[list[int], list[float], list[float]]:
    """A tree level by level; an early leaf is repeated under splits that change nothing."""
    nodes = [root]
    for at in range(7):
        nodes += [nodes[at].get(side, nodes[at]) for side in ("left_child", "right_child")]
    return (
        [node.get("split_feature", 0) for node in nodes[:7]],
        [node.get("threshold", 0.0) for node in nodes[:7]],
        [node["leaf_value"] for node in nodes[7:]],
    )


if __name__ == "__main__":
    MODEL.write_text(train(examples_of(load(name), name) for name in CORPORA).to_text(), "utf-8")
    print(f"Wrote {MODEL}")
