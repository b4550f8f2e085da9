"""How good the methods are on the project's own papers."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path, PurePath

from coscout.choices import Method
from coscout.corpus import Corpus, assemble
from coscout.corpus.background import field_records
from coscout.corpus.storage import load_records
from coscout.identity import METHODS, first_organisations, identify, in_force, read_corrections
from coscout.project.frozen import frozen_past
from coscout.project.manifest import CORRECTIONS
from coscout.project.snapshot import Snapshot
from coscout.records import Records
from coscout.report.reports import BacktestReport, StudyReport, check_folder
from coscout.report.task import Task, check_task_folder
from coscout.study import Origin, Plan, choose_windows, run_backtest, run_study
from coscout.study.split import split_corpus

SYNTHETIC = "These papers are synthetic, so the figures say nothing of any real field."


def study(
    snapshot: Snapshot,
    t1: tuple[int, int] | None,
    t2: tuple[int, int] | None,
    output: str | Path | None,
    max_authors: int | None,
    beta: float,
    length: int,
    seed: int,
) -> StudyReport:
    if output is not None:
        check_folder(output)
    limit = snapshot.settings.max_authors if max_authors is None else max_authors or None
    plan = Plan(*choose_windows(snapshot.field, t1, t2), limit, beta, length, seed)
    report = StudyReport(**vars(run_study(snapshot.field, plan, *_identities(snapshot))))
    if output is not None:
        report.save(output)
    return report


def backtest(
    snapshot: Snapshot,
    cutoff: int | None,
    top: int,
    sample: int | None,
    models: Mapping[str, object] | None,
    freeze_identity: bool,
) -> BacktestReport:
    result = run_backtest(
        snapshot.corpus,
        cutoff,
        top=top,
        sample=sample,
        max_authors=snapshot.settings.max_authors,
        resolve=partial(frozen_past, snapshot) if freeze_identity else None,
        models=models,
    )
    if snapshot.settings.synthetic:
        result = replace(result, caveats=(SYNTHETIC, *result.caveats))
    return BacktestReport(**vars(result))


def task(
    snapshot: Snapshot,
    cutoff: int | None,
    output: str | Path | None,
    sample: int | None,
    freeze_identity: bool,
) -> Task:
    if output is not None:
        check_task_folder(output)
    split = split_corpus(
        snapshot.corpus,
        cutoff,
        sample=sample,
        max_authors=snapshot.settings.max_authors,
        resolve=partial(frozen_past, snapshot) if freeze_identity else None,
    )
    made = Task(split)
    if output is not None:
        made.save(output)
    return made


def _identities(snapshot: Snapshot) -> tuple[Origin, dict[str, Callable[[], Corpus]]]:
    """How the project's people were identified, and the corpus under each of the other ways."""

    # Read anew for each use: held throughout, the records would add to the study's peak memory.
    def read() -> Records:
        return field_records(load_records(snapshot.part("records"), bulky=False))

    records, bags, own = read(), snapshot.field.bags, snapshot.settings.identity
    files = {digest: PurePath(s.name).name for digest, s in snapshot.manifest.sources.items()}
    origin = Origin(
        left_out=snapshot.account.left_out(),
        synthetic=snapshot.settings.synthetic,
        sources=dict(sorted(files.items())),
        build=asdict(snapshot.settings),
        corrections=len(in_force(read_corrections(snapshot.part("people") / CORRECTIONS))),
    )
    if not records.authorships["own_id"].has_nulls():
        return origin, {}

    def corpus_by(method: Method) -> Corpus:
        again = read()
        return assemble(again, bags, identify(again, bags, method))

    unplaced = first_organisations(records).null_count()
    others = (method for method in METHODS if method != own)
    return (
        replace(origin, identity=own, without_organisation=unplaced),
        {method: partial(corpus_by, method) for method in others},
    )
