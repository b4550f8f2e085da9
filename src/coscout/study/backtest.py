"""The backtest: train on the papers up to a cutoff, and score suggestions on the later ones."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coscout import progress, ranking
from coscout.corpus import Corpus
from coscout.corpus.calendar import last_full_year
from coscout.corpus.ties import MAX_AUTHORS
from coscout.errors import Remedy, whole_number
from coscout.ranking import HORIZON
from coscout.ranking.interface import MOST_EACH
from coscout.ranking.protocol import MODEL_NAMES, span
from coscout.study import scoring
from coscout.study.experiment import Row, frame
from coscout.study.partnerships import new_partners
from coscout.study.plan import refusal

# Everyone whom a model scores is a long list, so candidate recall comes from this many people.
CANDIDATE_SAMPLE = 1000
_SPOKEN = {
    "ranker": "the ranker",
    "recent_walk": "the recent walk",
    "adamic_adar": "Adamic/Adar",
    **{name: f"the {words}" for name, words in MODEL_NAMES.items()},
}
CAVEAT = (
    "Who is who was resolved with all years in view. Beyond that, the models saw nothing of this "
    "corpus's later papers."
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
    by_productivity: pl.DataFrame  # ndcg, hit and recall, by papers up to the cutoff
    by_distance: pl.DataFrame  # the share of new partners found, by how far away they were
    calibration: pl.DataFrame  # stated chance and what came true, for "all" and by band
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
) -> Backtest:
    """Train every model on the papers up to `cutoff`, and score it on the next three years.

    Everyone active at the cutoff is asked, or a `sample` of them. A suggestion is right when the
    two had never written together, and then did.
    """
    whole_number(top, "The number of suggestions a person", most=MOST_EACH)
    cutoff = _choose_cutoff(corpus, cutoff)
    past, rng = corpus.until(cutoff), np.random.default_rng(seed)
    active = past.active(cutoff - HORIZON + 1)
    asked = active = active[past.visible[active]]
    if sample is not None:
        whole_number(sample, "The sample", 1)
        asked = np.sort(rng.permutation(active)[:sample])
    truth = new_partners(corpus, cutoff, asked, max_authors)
    if truth.is_empty():
        cause = f"Nobody asked at the end of {cutoff} took on a new partner known by then."
        raise refusal(corpus, cause, Remedy.CUTOFF)
    scored = truth["person"].unique().sort().to_numpy()
    probed = np.sort(rng.permutation(scored)[:CANDIDATE_SAMPLE])
    trials: dict[str, scoring.Trial] = {}
    for name in ranking.MODELS:
        with progress.task(f"Trying {_SPOKEN[name]} as of {cutoff}"):
            advisor = ranking.recommender(past, ranking.train(past, name, max_authors))
            trials[name] = scoring.try_model(advisor, truth, asked, probed, top)
    papers = np.diff(past.papers_of.indptr)[scored]

    def by_model(rows: dict[str, list[Row]]) -> pl.DataFrame:
        return frame([{"model": name, **row} for name in rows for row in rows[name]])

    last_year = min(cutoff + HORIZON, corpus.now)
    return Backtest(
        *(cutoff, last_year, top, len(active), len(asked), len(scored)),
        by_model({name: [scoring.overall(t, trials["logistic"])] for name, t in trials.items()}),
        by_model({name: scoring.by_productivity(t, papers) for name, t in trials.items()}),
        by_model({name: scoring.by_distance(t) for name, t in trials.items()}),
        by_model({name: scoring.calibration(t) for name, t in trials.items()}),
        _caveats(corpus, cutoff, trials),
    )


def _choose_cutoff(corpus: Corpus, cutoff: int | None) -> int:
    if cutoff is None:
        cutoff = max(last_full_year(corpus.field_years) - HORIZON, corpus.first_year)
    whole_number(cutoff, "The cutoff year", 0)
    if not corpus.first_year <= cutoff < corpus.now:
        raise refusal(
            corpus, f"A backtest needs papers up to {cutoff} and after it.", Remedy.CUTOFF
        )
    return int(cutoff)


def _caveats(corpus: Corpus, cutoff: int, trials: dict[str, scoring.Trial]) -> tuple[str, ...]:
    caveats = [
        f"The papers up to {cutoff} are too few to train {_SPOKEN[name]}, "
        f"so {_SPOKEN[trial.model]} stands in for it."
        for name, trial in trials.items()
        if trial.model != name
    ]
    if cutoff + HORIZON > last_full_year(corpus.field_years):
        caveats.append(
            f"The corpus has fewer than {HORIZON} full years after {cutoff}, so fewer suggestions "
            "have come true than the chances promise."
        )
    return (*caveats, CAVEAT)
