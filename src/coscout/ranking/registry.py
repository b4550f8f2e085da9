"""The models by name: training one, and binding it to a corpus."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

import polars as pl
from numpy.typing import ArrayLike

from coscout.choices import ModelName
from coscout.corpus import Corpus
from coscout.corpus.ties import MAX_AUTHORS
from coscout.errors import CoscoutError
from coscout.models.listwise import Scorer
from coscout.ranking.baselines import AdamicAdar, RecentWalk
from coscout.ranking.features import as_table, features_of_pairs
from coscout.ranking.interface import Recommender
from coscout.ranking.model import Model, load_model
from coscout.ranking.profiles import Profiles
from coscout.ranking.ranker import Ranker
from coscout.ranking.training import SHIPPED, train_ranker

MODELS = get_args(ModelName)

_RULES = {
    "recent_walk": "Ranked by short walks along recent co-authorships (recent_walk).",
    "adamic_adar": "Ranked by co-authors in common, weighted by their rarity (adamic_adar).",
}


def train(
    corpus: Corpus,
    model: str = "ranker",
    max_authors: int | None = MAX_AUTHORS,
    prepared: Path | None = None,
) -> Model:
    """Learn from the corpus's own past. Papers of more than `max_authors` make no ties.

    Where the corpus is too short for the model, the result is another, and its description says so.
    `prepared` is the folder that `prepare` filled for this corpus.
    """
    if model not in MODELS:
        raise CoscoutError(f"There is no model {model!r}. Choose one of {', '.join(MODELS)}.")
    if model in _RULES:
        return Model(model, _RULES[model], max_authors)
    if model == "ranker":
        return train_ranker(corpus, _profiles(corpus, max_authors, prepared), max_authors)
    from coscout.ranking.paper import train_paper_model

    if learned := train_paper_model(corpus, model, max_authors):
        return learned
    rule = train(corpus, "recent_walk", max_authors)
    cause = f"The corpus is too short or too small to train the {model} model."
    return replace(rule, description=f"{cause} {rule.description}")


def prepare(corpus: Corpus, folder: Path, max_authors: int | None = MAX_AUTHORS) -> None:
    """Store what the ranker needs to know of each person, so that serving starts at once."""
    folder.mkdir(parents=True, exist_ok=True)
    Profiles.of(corpus, max_authors).save(folder)


def describe_pairs(
    corpus: Corpus, persons: ArrayLike, candidates: ArrayLike, max_authors: int | None = MAX_AUTHORS
) -> pl.DataFrame:
    """The ranker's features of any pairs, in their order, as ln(1 + x / scale), standardised.

    A column's name is its kind, which is one of `EVIDENCE` or "author", a dot, and the feature.
    """
    features = features_of_pairs(Profiles.of(corpus, max_authors), persons, candidates)
    shipped = load_model(SHIPPED).parameters
    table = Scorer.from_json(shipped["scorer"]).standardise(as_table(features, shipped["features"]))
    return pl.DataFrame(table, schema=list(features), orient="row")


def recommender(corpus: Corpus, model: Model, prepared: Path | None = None) -> Recommender:
    """Bind a model to a corpus; `prepared` is the folder that `prepare` filled for that corpus."""
    if model.name == "ranker":
        return Ranker(corpus, model, _profiles(corpus, model.max_authors, prepared))
    if model.name == "recent_walk":
        return RecentWalk(corpus, model)
    if model.name == "adamic_adar":
        return AdamicAdar(corpus, model)
    from coscout.ranking.paper import PaperRecommender

    return PaperRecommender(corpus, model)


def _profiles(corpus: Corpus, max_authors: int | None, prepared: Path | None) -> Profiles:
    return Profiles.load(prepared) if prepared else Profiles.of(corpus, max_authors)
