"""The backtest: train on the papers up to a cutoff, and score suggestions on the later ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout import progress, ranking
from coscout.corpus import Corpus
from coscout.corpus.ties import MAX_AUTHORS
from coscout.errors import whole_number
from coscout.ranking import HORIZON
from coscout.ranking.interface import MOST_EACH
from coscout.ranking.protocol import MODEL_NAMES
from coscout.study import outside, scoring
from coscout.study.experiment import Row, frame
from coscout.study.intervals import Estimator
from coscout.study.past import Past
from coscout.study.score_tables import LEFT_OUT
from coscout.study.split import Resolver, Split, split_corpus
from coscout.years import span

# Everyone whom a model scores is a long list, so candidate recall comes from this many people.
CANDIDATE_SAMPLE = 1000
_SPOKEN = {
    "ranker": "the ranker",
    "recent_walk": "the recent walk",
    "adamic_adar": "Adamic/Adar",
    **{name: f"the {words}" for name, words in MODEL_NAMES.items()},
}
FROZEN = (
    "coscout's models saw nothing of this corpus's later papers, not even through who is who. Only "
    "the answers were worked out with all years in view."
)
UNFROZEN = (
    "Who is who was resolved with all years in view. Beyond that, coscout's models saw nothing of "
    "this corpus's later papers."
)


@dataclass(frozen=True, eq=False)
class Backtest:
    """Each measure has its 95% interval in the columns `_low` and `_high`."""

    cutoff: int
    last_year: int  # of those that followed and were scored
    top: int
    active: int  # people with a paper in the three years up to the cutoff
    asked: int  # those of them who were given suggestions
    scored: int  # those of the asked who took on a new, known partner
    models: pl.DataFrame  # ndcg, hit, recall, candidate_recall, over_paper
    differences: pl.DataFrame  # ndcg, hit and recall of each `model` less each `other`, paired
    by_productivity: pl.DataFrame  # ndcg, hit and recall, by papers up to the cutoff
    by_distance: pl.DataFrame  # the share of new partners found, by how far away they were
    calibration: pl.DataFrame  # stated chance and what came true, for "all" and by band
    left_out: pl.DataFrame  # outside scores that could not be used, each with its `reason`
    caveats: tuple[str, ...]

    @property
    def headline(self) -> str:
        hit = self.models.filter(model="ranker")["hit"].item()
        sampled = "sampled " if self.asked < self.active else ""
        return (
            f"For {hit:.0%} of the {self.scored:,} {sampled}researchers who took on a new "
            f"partner from this field in {span((self.cutoff + 1, self.last_year))}, one of the "
            f"{self.top} people suggested at the end of {self.cutoff} became a co-author."
        )


def run_backtest(
    corpus: Corpus,
    cutoff: int | None = None,
    *,
    top: int = 10,
    sample: int | None = None,
    max_authors: int | None = MAX_AUTHORS,
    seed: int = 1,
    resolve: Resolver | None = None,
    models: Mapping[str, object] | None = None,
) -> Backtest:
    """Train every model on the papers up to `cutoff`, and score it on the next three years.

    A suggestion is right when the two had never written together, and then did. The outside
    `models` go first, so that a mistake in one of them shows early.
    """
    whole_number(top, "The number of suggestions a person", most=MOST_EACH)
    models = outside.checked({} if models is None else models)
    split = split_corpus(
        corpus, cutoff, sample=sample, max_authors=max_authors, seed=seed, resolve=resolve
    )
    past, scored = split.past, split.truth["person"].unique().sort().to_numpy()
    probed = np.sort(np.random.default_rng(seed).permutation(scored)[:CANDIDATE_SAMPLE])
    shown = Past(past, split.cutoff, split.asked, max_authors)
    trials, left_out, remarks = {}, [LEFT_OUT.to_frame()], []
    for name in (*models, *ranking.MODELS):
        with progress.task(f"Trying {_SPOKEN.get(name, name)} as of {split.cutoff}"):
            if name in models:
                advisor = outside.recommender(name, models[name], shown)
            else:
                advisor = ranking.recommender(past, ranking.train(past, name, max_authors))
            trials[name] = scoring.try_model(advisor, split.truth, split.asked, probed, top)
        if isinstance(advisor, outside.ScoreRecommender):
            left_out.append(advisor.scores.left_out)
            remarks += advisor.scores.remarks
    trials = {name: trials[name] for name in (*ranking.MODELS, *models)}
    papers, estimator = np.diff(past.papers_of.indptr)[scored], Estimator(split.together)

    def by_model(rows: Callable[[scoring.Trial], list[Row]]) -> pl.DataFrame:
        return frame([{"model": name, **row} for name in trials for row in rows(trials[name])])

    return Backtest(
        *(split.cutoff, split.last_year, top, len(split.active), len(split.asked), len(scored)),
        models=by_model(lambda trial: [scoring.overall(trial, trials["logistic"], estimator)]),
        differences=frame(scoring.differences(trials, estimator)),
        by_productivity=by_model(lambda trial: scoring.by_productivity(trial, papers, estimator)),
        by_distance=by_model(lambda trial: scoring.by_distance(trial, estimator)),
        calibration=by_model(lambda trial: scoring.calibration(trial, estimator)),
        left_out=pl.concat(left_out),
        caveats=(*remarks, *_caveats(split, trials)),
    )


def _caveats(split: Split, trials: dict[str, scoring.Trial]) -> list[str]:
    caveats = [
        f"The papers up to {split.cutoff} are too few to train {_SPOKEN[name]}, "
        f"so {_SPOKEN[trial.model]} stands in for it."
        for name, trial in trials.items()
        if trial.model != name
    ]
    if not split.full_years:
        caveats.append(
            f"The corpus has fewer than {HORIZON} full years after {split.cutoff}, so fewer "
            "suggestions have come true than the chances promise."
        )
    return [*caveats, FROZEN if split.frozen else UNFROZEN]
