"""The chance that two groups of bylines are one person: boosted trees of depth three."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from coscout.arrays import Float32s, Int64s
from coscout.blocks import kernel
from coscout.identity.model.pair_features import Comparison, Features

# Log odds added when a pair shares such an identifier, and when both have one but differ. They are
# set by judgement, since the labelled corpora have too few. Databases do split one person's
# profile, and people do change their address, so a difference is no conflict.
IDENTIFIER_ODDS = {
    "email": (6.0, 0.0),
    "openalex_id": (4.0, -1.0),
    "inferred_orcid": (4.0, -3.0),
    "researcher_id": (4.0, -1.0),
    "scopus_id": (4.0, -3.0),
}
# A common name with none of these in common joins nobody: its log odds stay below even.
_SUPPORT = ("coauthor_initials", "address", "organisation", "words", "references")
_NAME_ALONE = -0.4
_TILE = 512


@dataclass(frozen=True)
class PairModel:
    """Each tree has seven splits, level by level, and eight leaves. Above a threshold is right."""

    features: tuple[str, ...]
    splits: Int64s
    thresholds: Float32s
    leaves: Float32s

    def log_odds(self, features: Features) -> Float32s:
        table = np.stack([features[name] for name in self.features], dtype=np.float32)
        return _sum_trees(table, self.splits, self.thresholds, self.leaves)

    def probability(self, pairs: Comparison) -> Float32s:
        odds = self.log_odds(pairs.features)
        for kind, (same, different) in IDENTIFIER_ODDS.items():
            odds += same * (pairs.features[f"{kind}_shared"] > 0)
            odds += different * (pairs.features[f"{kind}_unlike"] == 1)
        support = sum(pairs.features[f"{kind}_shared"] for kind in (*_SUPPORT, *IDENTIFIER_ODDS))
        odds = np.where(
            (pairs.features["common"] > 0) & (support == 0), np.minimum(odds, _NAME_ALONE), odds
        )
        chance: Float32s = ~pairs.conflict / (1 + np.exp(-odds))
        return chance

    def to_text(self) -> str:
        """One tree a line: [[feature, threshold], ...], then the leaves."""
        lines = []
        for splits, thresholds, leaves in zip(
            self.splits, self.thresholds, self.leaves, strict=True
        ):
            tests = [
                [self.features[s], float(f"{t:.5g}")]
                for s, t in zip(splits, thresholds, strict=True)
            ]
            lines.append(json.dumps([tests, [round(float(leaf), 4) for leaf in leaves]]))
        return "\n".join(lines) + "\n"

    @classmethod
    def from_text(cls, text: str) -> "PairModel":
        trees = [json.loads(line) for line in text.splitlines()]
        features = tuple(sorted({name for tests, _ in trees for name, _ in tests}))
        return cls(
            features,
            np.array([[features.index(name) for name, _ in tests] for tests, _ in trees], np.int64),
            np.array([[threshold for _, threshold in tests] for tests, _ in trees], np.float32),
            np.array([leaves for _, leaves in trees], np.float32),
        )


@cache
def shipped_model() -> PairModel:
    """The model that scripts/train_identity.py wrote."""
    return PairModel.from_text((files(__package__) / "pairs.jsonl").read_text("utf-8"))


@kernel
def _sum_trees(table: Float32s, splits: Int64s, thresholds: Float32s, leaves: Float32s) -> Float32s:
    """Taking all seven tests of a tree, not a path, lets the processor do many pairs at once."""
    total = np.zeros(table.shape[1], np.float32)
    for start in range(0, len(total), _TILE):
        odds = total[start : start + _TILE]
        for tree in range(len(splits)):
            s0, s1, s2, s3, s4, s5, s6 = splits[tree]
            x0, x1, x2 = table[s0, start:], table[s1, start:], table[s2, start:]
            x3, x4, x5, x6 = (
                table[s3, start:],
                table[s4, start:],
                table[s5, start:],
                table[s6, start:],
            )
            t0, t1, t2, t3, t4, t5, t6 = thresholds[tree]
            l0, l1, l2, l3, l4, l5, l6, l7 = leaves[tree]
            for i in range(len(odds)):
                ll, lr = (l1 if x3[i] > t3 else l0), (l3 if x4[i] > t4 else l2)
                rl, rr = (l5 if x5[i] > t5 else l4), (l7 if x6[i] > t6 else l6)
                left, right = (lr if x1[i] > t1 else ll), (rr if x2[i] > t2 else rl)
                odds[i] += right if x0[i] > t0 else left
    return total
