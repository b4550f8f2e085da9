"""How good the methods are on the project's own papers."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from coscout.project.base import ProjectBase
from coscout.project.settings import IDENTITIES
from coscout.project.snapshot import Snapshot

if TYPE_CHECKING:
    from coscout.corpus import Corpus
    from coscout.report.reports import BacktestReport, StudyReport
    from coscout.study import Origin

SYNTHETIC = "These papers are synthetic, so the figures say nothing of any real field."


class Evidence(ProjectBase):
    def study(
        self,
        t1: tuple[int, int] | None = None,
        t2: tuple[int, int] | None = None,
        *,
        output: str | Path | None = None,
        max_authors: int | None = None,
        beta: float = 0.005,
        length: int = 5,
        seed: int = 1,
    ) -> "StudyReport":
        """Repeat the study of Yu et al. (2014): features from the years `t1`, links from `t2`.

        The windows default to the last six full years. A paper with over `max_authors` authors
        makes no links; the default is the project's limit, and 0 lifts it. `beta` and `length` are
        those of Katz and PropFlow. The result holds every table as a frame, displays in a notebook,
        and has `.html()` and `.save(folder)`; `output` saves it at once.
        """
        from coscout.report.reports import StudyReport, check_folder
        from coscout.study import Plan, choose_windows, run_study

        state = self._state()
        if output is not None:
            check_folder(output)
        limit = state.settings.max_authors if max_authors is None else max_authors or None
        plan = Plan(*choose_windows(state.corpus, t1, t2), limit, beta, length, seed)
        report = StudyReport(**vars(run_study(state.corpus, plan, *_identities(state))))
        if output is not None:
            report.save(output)
        return report

    def backtest(
        self, cutoff: int | None = None, *, top: int = 10, sample: int | None = None
    ) -> "BacktestReport":
        """Train each model on the papers up to `cutoff`, and score its advice on what followed.

        The cutoff defaults to three years before the last full year. Everyone active then is given
        `top` suggestions, or a random `sample` of them is. The result has a `.headline` and its
        tables as frames, displays in a notebook, and has `.html()` and `.save(path)`.
        """
        from coscout.report.reports import BacktestReport
        from coscout.study import run_backtest

        state = self._state()
        limit = state.settings.max_authors
        result = run_backtest(state.corpus, cutoff, top=top, sample=sample, max_authors=limit)
        if state.settings.synthetic:
            result = replace(result, caveats=(SYNTHETIC, *result.caveats))
        return BacktestReport(**vars(result))

    def evidence_digest(self) -> str:
        """Changes whenever a study or a backtest could come out differently.

        It covers the files, the settings, who is who, who is hidden, and coscout's version.
        """
        state = self._state()
        return state.memo("evidence digest", partial(_digest, state))


def _digest(state: Snapshot) -> str:
    made_from = (version("coscout"), sorted(state.manifest.sources), state.settings)
    digest = hashlib.sha256(repr(made_from).encode())
    for column in (state.corpus.authorships["person"], state.corpus.ids["hidden"]):
        digest.update(column.to_numpy().tobytes())
    return digest.hexdigest()


def _identities(state: Snapshot) -> tuple["Origin", dict[str, Callable[[], "Corpus"]]]:
    """How the project's people were identified, and the corpus under each of the other ways."""
    from coscout.corpus import assemble
    from coscout.corpus.storage import load_records
    from coscout.identity import first_organisations, identify
    from coscout.study import Origin

    # Read anew for each use: held throughout, the records would add to the study's peak memory.
    read = partial(load_records, state.part("records"), bulky=False)
    records, bags, own = read(), state.corpus.bags, state.settings.identity
    origin = Origin(left_out=state.account.left_out(), synthetic=state.settings.synthetic)
    if not records.authorships["own_id"].has_nulls():
        return origin, {}

    def corpus_by(method: str) -> "Corpus":
        again = read()
        return assemble(again, bags, identify(again, bags, method))

    unplaced = first_organisations(records).null_count()
    others = (method for method in IDENTITIES if method != own)
    return (
        replace(origin, identity=own, without_organisation=unplaced),
        {method: partial(corpus_by, method) for method in others},
    )
