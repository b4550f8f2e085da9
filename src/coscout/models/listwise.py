"""Listwise learning to rank: a small neural network trained with a softmax loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coscout.arrays import Float32s, Int64s
from coscout.blocks import kernel, spans

_CHUNK = 2000


@dataclass(frozen=True)
class Lists:
    """Rows of features in consecutive lists."""

    features: Float32s
    sizes: Int64s  # by list
    gains: Float32s  # by row: how much it matters that the row comes first; 0 for most
    sample_weights: Float32s  # by row: 1 / the chance with which it was sampled

    @classmethod
    def joined(cls, parts: Sequence["Lists"]) -> "Lists":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(frozen=True)
class Schedule:
    """AdamW, with a rate that falls linearly to 0."""

    rate: float
    epochs: int
    decay: float
    anchored: bool = False  # weights decay to where they started, and not to 0
    dropout: float = 0.1
    batch: int = 64
    seed: int = 0


@dataclass(frozen=True)
class Scorer:
    """Two rectified layers and a linear path past them, on standardised ln(1 + x / scale)."""

    scale: Float32s
    centre: Float32s
    spread: Float32s
    weights: tuple[Float32s, ...]  # first layer and its bias, second and its bias, output, skip

    @classmethod
    def untrained(
        cls, features: Float32s, widths: tuple[int, int] = (32, 16), seed: int = 0
    ) -> "Scorer":
        """Random weights. A feature's scale is the lower quartile of its values above 0."""
        scale = np.array([np.quantile(x[x > 0], 0.25) if x.any() else 1 for x in features.T], "f")
        squashed = np.log1p(features / scale, dtype=float)
        rng, inputs, (first, second) = np.random.default_rng(seed), len(scale), widths
        weights = (
            rng.normal(0, inputs**-0.5, (inputs, first)),
            np.zeros(first),
            rng.normal(0, first**-0.5, (first, second)),
            np.zeros(second),
            rng.normal(0, 0.3 * second**-0.5, (second, 1)),
            np.zeros((inputs, 1)),
        )
        centre, spread = squashed.mean(0).astype("f"), squashed.std(0).clip(0.01).astype("f")
        return cls(scale, centre, spread, tuple(w.astype("f") for w in weights))

    def to_json(self) -> dict[str, Any]:
        def plain(array: Float32s) -> Any:
            return array.astype(str).astype(float).tolist()  # the fewest digits that read back

        vectors = {name: plain(getattr(self, name)) for name in ("scale", "centre", "spread")}
        return vectors | {"weights": [plain(w) for w in self.weights]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Scorer":
        scale, centre, spread = (np.array(stored[n], "f") for n in ("scale", "centre", "spread"))
        return cls(scale, centre, spread, tuple(np.array(w, "f") for w in stored["weights"]))

    def standardise(self, features: Float32s) -> Float32s:
        inputs = features / self.scale
        inputs += 1
        np.log(inputs, out=inputs)
        inputs -= self.centre
        inputs /= self.spread
        return inputs

    def score(self, inputs: Float32s) -> Float32s:
        """The score of each row of standardised features."""
        return _forward(self.weights, inputs)[-1]

    def rate(self, features: Float32s) -> Float32s:
        """The score of each row of raw features, in strips that stay in the cache."""
        scores = np.empty(len(features), np.float32)
        for start, stop in spans(len(features), _CHUNK):
            scores[start:stop] = self.score(self.standardise(features[start:stop]))
        return scores


def fit(start: Scorer, lists: Lists, schedule: Schedule) -> Scorer:
    """Train on from `start`, to minimise -Σ gain · ln softmax(score) within each list."""
    lists = replace(
        lists,
        features=start.standardise(lists.features),
        gains=lists.gains * np.float32(len(lists.sizes) / lists.gains.sum(dtype=float)),
    )
    rng = np.random.default_rng(schedule.seed)
    starts = np.cumsum(lists.sizes) - lists.sizes
    batches = [
        batch
        for _ in range(schedule.epochs)
        for batch in np.array_split(rng.permutation(len(starts)), -(-len(starts) // schedule.batch))
    ]
    weights = tuple(w.copy() for w in start.weights)
    moments = [(np.zeros_like(w), np.zeros_like(w)) for w in weights]
    anchors = [w * schedule.anchored for w in start.weights]
    for step, chosen in enumerate(batches, 1):
        batch = _batch(lists, starts[chosen], lists.sizes[chosen])
        # A feature is dropped for a whole list, so that its rows stay comparable.
        kept = rng.random((len(chosen), batch.features.shape[1])) >= schedule.dropout
        batch.features[:] *= np.repeat(kept / np.float32(1 - schedule.dropout), batch.sizes, 0)
        rate = schedule.rate * (1 - (step - 1) / len(batches))
        slopes = gradients(weights, batch)
        for weight, anchor, slope, (mean, square) in zip(
            weights, anchors, slopes, moments, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= rate * schedule.decay * (weight - anchor)
            weight -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return replace(start, weights=weights)


def gradients(weights: tuple[Float32s, ...], lists: Lists) -> tuple[Float32s, ...]:
    """Of the mean loss of lists whose features are standardised, for each of `weights`."""
    inputs, sizes = lists.features, lists.sizes
    starts = np.cumsum(sizes) - sizes
    first, second, scores = _forward(weights, inputs)
    odds = (
        np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        * lists.sample_weights
    )
    per_odds = np.add.reduceat(lists.gains, starts) / np.add.reduceat(odds, starts)
    at_output = ((odds * np.repeat(per_odds, sizes) - lists.gains) / len(sizes))[:, None]
    at_second = at_output * weights[4].T * (second > 0)
    at_first = _times(at_second, weights[2].T) * (first > 0)
    return (
        _times(at_first.T, inputs).T,
        at_first.sum(0),
        _times(at_second.T, first).T,
        at_second.sum(0),
        _times(at_output.T, second).T,
        _times(at_output.T, inputs).T,
    )


def _batch(lists: Lists, starts: Int64s, sizes: Int64s) -> Lists:
    rows = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return Lists(lists.features[rows], sizes, lists.gains[rows], lists.sample_weights[rows])


def _forward(
    weights: tuple[Float32s, ...], inputs: Float32s
) -> tuple[Float32s, Float32s, Float32s]:
    into_first, first_bias, into_second, second_bias, output, skip = weights
    across = np.ascontiguousarray(inputs.T)
    first = np.maximum(_times(into_first.T, across) + first_bias[:, None], 0)
    second = np.maximum(_times(into_second.T, first) + second_bias[:, None], 0)
    return first.T, second.T, (_times(output.T, second) + _times(skip.T, across))[0]


def _times(left: Float32s, right: Float32s) -> Float32s:
    return product(np.ascontiguousarray(left), np.ascontiguousarray(right))


@kernel
def product(left: Float32s, right: Float32s) -> Float32s:
    """The matrix product, added up in one fixed order.

    BLAS is twice as fast, but its rounding depends on threads and on an entry's place.
    """
    inner, width = right.shape
    out = np.zeros((len(left), width), np.float32)
    for start in range(0, width, 256):  # a strip of `right` stays in the cache
        stop = min(start + 256, width)
        for i in range(len(left)):
            for k in range(0, inner - 3, 4):
                a, b, c, d = left[i, k], left[i, k + 1], left[i, k + 2], left[i, k + 3]
                for j in range(np.uint64(start), np.uint64(stop)):
                    near = a * right[k, j] + b * right[k + 1, j]
                    out[i, j] += near + (c * right[k + 2, j] + d * right[k + 3, j])
            for k in range(inner - inner % 4, inner):
                for j in range(np.uint64(start), np.uint64(stop)):
                    out[i, j] += left[i, k] * right[k, j]
    return out
