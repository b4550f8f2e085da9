"""A research office's questions, put to one snapshot."""

from datetime import date
from pathlib import Path

import polars as pl

from coscout.advice.assignment.affinity import Meanings
from coscout.advice.assignment.funding_round import Rules, assign_reviewers
from coscout.advice.assignment.result import Assignment
from coscout.advice.assignment.sentences import SentenceModel, passages
from coscout.advice.collaborators import Collaborators, list_collaborators
from coscout.corpus import find_person
from coscout.corpus.storage import load_records
from coscout.errors import CoscoutError
from coscout.project.queries import completed
from coscout.project.snapshot import Snapshot
from coscout.records import People

VECTORS = "vectors"  # the folder of the papers' sentence vectors, which may be deleted at any time


def assign(
    snapshot: Snapshot,
    proposals: str | Path,
    reviewers: People | None,
    rules: Rules,
    sentence_model: str | Path | None,
) -> Assignment:
    if sentence_model is not None and reviewers is None:
        raise CoscoutError("A sentence model is too slow for a whole corpus. List the reviewers.")

    def read_meanings(table: pl.DataFrame) -> Meanings:
        name, cache = sentence_model or "", snapshot.project / VECTORS
        model = snapshot.memo(("sentence model", name), lambda: SentenceModel(name))
        return Meanings(
            model.vectors(passages(table), "proposals"),  # they are confidential, so never stored
            lambda rows: model.vectors(passages(snapshot.records.papers[rows]), "papers", cache),
        )

    reading = None if sentence_model is None else read_meanings
    return assign_reviewers(
        snapshot.expertise, proposals, reviewers, rules, snapshot.has_own_id, reading
    )


def collaborators(snapshot: Snapshot, who: str, months: int) -> Collaborators:
    person = find_person(snapshot.corpus, who)
    left_out = load_records(snapshot.part("records"), bulky=False).left_out
    day = _completed_on(snapshot, person)
    return list_collaborators(snapshot.corpus, left_out, person, months, day, date.today())


def _completed_on(snapshot: Snapshot, person: int) -> date | None:
    """The day on which all of a person's papers were last looked up, if they ever were."""
    done = completed(snapshot).filter(
        "complete", author_id=snapshot.corpus.ids["author_id"][person]
    )
    return next(iter(done["looked_up"]), None)
