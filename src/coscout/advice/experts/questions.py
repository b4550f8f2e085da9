"""Experts for each of a sheet of questions."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.scoring import EVIDENCE, find_experts, listing
from coscout.arrays import Mask
from coscout.errors import CoscoutError, Damaged, whole_number
from coscout.records.files.sheets import heading_key, read_table

MOST_QUESTIONS = 10_000
_TEXTS = ("text", "question", "query", "subject", "topic", "title", "abstract")


def read_questions(path: Path) -> dict[str, str]:
    """A sheet's texts by their `id`, or by their number if it has no such column."""
    table = read_table(path)
    columns = {heading_key(name): table[name] for name in table.columns}
    if not (parts := [columns[name] for name in _TEXTS if name in columns]):
        raise CoscoutError(f"{path} needs a column headed “text”, and may have one headed “id”.")
    numbers = pl.int_range(1, len(table) + 1, eager=True).cast(pl.String)
    ids = columns.get("id", numbers).fill_null("row " + numbers)
    if ids.is_duplicated().any():
        raise CoscoutError(
            f"{path} has the id {ids.filter(ids.is_duplicated())[0]} twice. Change one."
        )
    texts = pl.select(pl.concat_str(parts, separator=". ", ignore_nulls=True)).to_series()
    return dict(zip(ids, texts, strict=True))


def find_experts_for_each(
    expertise: Expertise, questions: Path | Mapping[str, str], top: int, allowed: Mask
) -> pl.DataFrame:
    """`find_experts` by question, with its id as `query` and its notes as `understood`."""
    top = whole_number(top, "The number of people to list")
    questions = read_questions(questions) if isinstance(questions, Path) else questions
    whole_number(len(questions), "The number of questions", most=MOST_QUESTIONS)
    nobody = listing(expertise, [], np.empty(0), EVIDENCE.to_frame())
    answers, unanswered = [], []
    with progress.task("Finding experts", len(questions)) as advance:
        for name, text in questions.items():
            heard = _Notes()
            try:
                with progress.listening(heard):
                    found = find_experts(expertise, text, top, allowed)
            except Damaged:
                raise
            except CoscoutError:
                found = nobody
            understood = pl.lit(" ".join(heard.notes))
            answers.append(
                found.select(pl.lit(str(name)).alias("query"), pl.all(), understood=understood)
            )
            unanswered += [str(name)] * found.is_empty()
            advance(1)
    if unanswered:
        progress.note(f"Questions without an answer: {'; '.join(unanswered)}.")
    return pl.concat(answers)


class _Notes(progress.Listener):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)
