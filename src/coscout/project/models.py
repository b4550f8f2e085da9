"""A project's models: what a build trains and stores, and how a question gets at them."""

from pathlib import Path

from coscout import progress, ranking
from coscout.corpus import Corpus
from coscout.project.settings import Settings
from coscout.project.snapshot import Snapshot
from coscout.project.store import fill_once

_RANKER = "ranker.json"


def train_models(corpus: Corpus, settings: Settings, serving: Path, into: Path) -> None:
    """Fill the part `models`. Only the default model is worth every build's time."""
    prepared = prepare_serving(corpus, settings, serving)
    ranking.train(corpus, "ranker", settings.max_authors, prepared).save(into / _RANKER)


def prepare_serving(corpus: Corpus, settings: Settings, part: Path) -> Path:
    """The ranker's profiles in the part `serving`. They depend on who is who, not on the model."""
    return fill_once(part, lambda folder: ranking.prepare(corpus, folder, settings.max_authors))


def recommender(state: Snapshot, model_name: str = "ranker") -> ranking.Recommender:
    """The named model on the whole corpus. Any but the ranker is trained when first asked for."""
    corpus = state.corpus

    def stored() -> ranking.Recommender:
        model = ranking.load_model(state.part("models") / _RANKER)
        try:
            prepared = prepare_serving(corpus, state.settings, state.part("serving"))
        except OSError:  # a read-only folder or a full disk: this process keeps them in memory
            prepared = None
        if ranking.is_outdated(model):
            progress.note(
                "An earlier release trained the stored model, so it is trained anew. "
                "`coscout build --retrain` does that once and for all."
            )
            model = ranking.train(corpus, "ranker", state.settings.max_authors, prepared)
        return ranking.recommender(corpus, model, prepared)

    def trained() -> ranking.Recommender:
        model = ranking.train(corpus, model_name, state.settings.max_authors)
        return ranking.recommender(corpus, model)

    key = ("recommender", model_name)
    return state.load(key, stored) if model_name == "ranker" else state.memo(key, trained)
