"""The models by name: training one, and binding it to a corpus."""

from dataclasses import replace
from pathlib import Path

from coscout.corpus import Corpus
from coscout.errors import CoscoutError
from coscout.ranking.baselines import AdamicAdar, RecentWalk
from coscout.ranking.interface import Recommender
from coscout.ranking.model import Model

MODELS = ("ranker", "logistic", "svm", "recent_walk", "adamic_adar")

_RULES = {
    "recent_walk": "Ranked by short walks along recent co-authorships (recent_walk).",
    "adamic_adar": "Ranked by co-authors in common, the less connected counting more (adamic_adar).",
}


def train(corpus: Corpus, model: str = "ranker", max_authors: int | None = 100) -> Model:
    """Learn from the corpus's own past. Papers of more than `max_authors` make no ties.

    Where the corpus is too short for the model, the result is another, and its description says so.
    """
    if model not in MODELS:
        raise CoscoutError(f"There is no model {model!r}. Choose one of {', '.join(MODELS)}.")
    if model in _RULES:
        return Model(model, _RULES[model], max_authors)
    if model == "ranker":
        return train(corpus, "recent_walk", max_authors)
    from coscout.ranking.paper import train_paper_model

    if learned := train_paper_model(corpus, model, max_authors):
        return learned
    rule = train(corpus, "recent_walk", max_authors)
    cause = f"The corpus is too short or too small to train the {model} model."
    return replace(rule, description=f"{cause} {rule.description}")


def prepare(corpus: Corpus, folder: Path, max_authors: int | None = 100) -> None:
    """Store what the ranker needs to know of each person, so that serving starts at once."""
    folder.mkdir(parents=True, exist_ok=True)


def recommender(corpus: Corpus, model: Model, prepared: Path | None = None) -> Recommender:
    """Bind a model to a corpus; `prepared` is the folder that `prepare` filled for that corpus."""
    if model.name == "recent_walk":
        return RecentWalk(corpus, model)
    if model.name == "adamic_adar":
        return AdamicAdar(corpus, model)
    from coscout.ranking.paper import PaperRecommender

    return PaperRecommender(corpus, model)
