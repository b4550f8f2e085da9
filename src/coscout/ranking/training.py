"""Training the ranker: the shipped network, adapted to the corpus's own past and calibrated."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coscout.corpus import Corpus
from coscout.models.listwise import Lists, Schedule, Scorer, fit
from coscout.ranking.calibration import TOP, calibrate, fit_curve, top_rate, top_tens
from coscout.ranking.eligibility import Scope
from coscout.ranking.examples import Examples, ScopeOf, gather_by_scope
from coscout.ranking.features import columns_of
from coscout.ranking.model import Model, load_model
from coscout.ranking.profiles import Profiles
from coscout.ranking.ranker import Ranker
from coscout.years import span

SHIPPED = Path(__file__).with_name("shipped.json")

_AUTHORS: dict[ScopeOf, int] = {
    Scope.anyone: 16_000,
    Scope.leaders: 5_000,
    Scope.between_leaders: 3_000,
}
_AUTHORS_TODAY = 2_000
_FEWEST_AUTHORS = 50
_FINE_TUNING = Schedule(rate=0.001, epochs=2, decay=5, anchored=True)
# Entry n - 1 is the discounted gain of a top ten that starts with n right suggestions.
_IDEAL_GAIN = np.cumsum(1 / np.log2(np.arange(2, 12)))


def train_ranker(
    corpus: Corpus, profiles: Profiles, max_authors: int | None, start: Model | None = None
) -> Model:
    """Adapt `start`, by default the shipped model, which stays as it is if the past is too thin."""
    start = start or load_model(SHIPPED)
    examples, *of_leaders = gather_by_scope(corpus, max_authors, _AUTHORS)
    if examples is None or len((lists := ranked_lists(examples)).sizes) < _FEWEST_AUTHORS:
        description = (
            "Ranked by the model that comes with coscout, learned on other fields, because this "
            "corpus is too short or too small to learn from. So it gives no chances."
        )
        return replace(start, description=description, max_authors=max_authors)
    scorer = fit(Scorer.from_json(start.parameters["scorer"]), lists, _FINE_TUNING)
    for_leaders = _for_leaders(scorer, [ranked_lists(some) for some in of_leaders if some])
    del lists, of_leaders
    scores = scorer.rate(examples.features)
    of_author = columns_of("author", examples.names)
    traits = scorer.standardise(examples.features)[:, of_author]
    model = ranker_model(scorer, examples.names, _learned_from(corpus, examples), max_authors)

    calibration = calibrate(scores, traits, examples.pairs)
    log_odds = calibration.log_odds(scores, traits)
    suggested = top_tens(examples.pairs.with_columns(score=scores, log_odds=log_odds))

    asked = np.random.default_rng(0).permutation(corpus.active())[:_AUTHORS_TODAY]
    ranker = Ranker(corpus, model, profiles)
    found = ranker.suggest(asked, TOP)
    today = calibration.log_odds(found["score"].to_numpy(), ranker.traits(found["person"]))
    curve = fit_curve(suggested, today, top_rate(suggested))
    chances = {"calibration": asdict(calibration), "curve": asdict(curve)}
    return replace(model, parameters=model.parameters | {"chances": chances} | for_leaders)


def _for_leaders(scorer: Scorer, parts: list[Lists]) -> dict[str, Any]:
    """The scorer trained on, with only leaders at other organisations as candidates."""
    if sum(len(part.sizes) for part in parts) < _FEWEST_AUTHORS:
        return {}
    return {"leaders": fit(scorer, Lists.joined(parts), _FINE_TUNING).to_json()}


def ranker_model(
    scorer: Scorer, names: list[str], description: str, max_authors: int | None
) -> Model:
    return Model(
        "ranker", description, max_authors, {"features": names, "scorer": scorer.to_json()}
    )


def ranked_lists(examples: Examples) -> Lists:
    """A list for each author and cutoff at which a retrieved candidate became a partner.

    A partner's gain is their weight in nDCG@10, so that authors with many do not dominate.
    """
    author = ("cutoff", "person")
    pairs = examples.pairs.with_row_index("row").filter("retrieved")
    pairs = pairs.filter(pl.col("linked").any().over(author))
    sizes = pairs.group_by(author, maintain_order=True).len()["len"]
    ideal = _IDEAL_GAIN[pairs["partners"].clip(1, len(_IDEAL_GAIN)).to_numpy() - 1]
    return Lists(
        examples.features[pairs["row"].to_numpy()],
        sizes.cast(pl.Int64).to_numpy(),
        (pairs["linked"].to_numpy() / ideal).astype(np.float32),
        pairs["candidates"].to_numpy(),
    )


def _learned_from(corpus: Corpus, examples: Examples) -> str:
    first, last = int(examples.pairs["cutoff"].to_numpy().min()) + 1, corpus.now
    years = span((min(first, last), last))
    return f"Ranked by the ranker, trained on who first wrote together in this corpus in {years}."
