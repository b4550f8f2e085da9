"""The rows of a team's table: what a call requires in so many words, and its other themes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.experts.themes import Theme, overlap, split_call, tabulate, theme_of
from coscout.errors import CoscoutError
from coscout.spelling import fold
from coscout.text.index import Index
from coscout.text.phrasing import Phrasing
from coscout.text.search import MOST_FACETS, Query, checked_text, parse_query
from coscout.text.stances import BULLET, VERDICT, read_stances
from coscout.text.tokens import listed_words

MOST_THEMES = 40
PASSING = 0.4  # the amount of a mention lies below this
REQUIRED = 1.5  # a requirement's weight beside that of the weightiest other theme

_SKILL = r"(?:expertise|experience|skills?|competenc\w+|specialists?|experts?|strengths?)"
_DEMAND = (
    r"\b(?:must|should|shall|(?:required|expected|needs?|have) to)\s+(?:\w+\s+){0,2}?"
    r"(?:include|involve|incorporate|bring|combine|integrate|cover|address|comprise)\b"
    rf"|\b{_SKILL}\s+(?:in|with|of)\b|\b(?:required|essential)\s+(?:{_SKILL}|disciplines)"
    rf"|\b{_SKILL}\s+(?:required|needed)(?=\s*:)"
)
_BULLET = rf"\.?\n\n?{BULLET}"
_CLAUSE = r"(?:[^.!?\n]|\.(?!\s|$)|\n(?!\n)){0,600}"  # lines of a PDF end anywhere
_AFTER = re.compile(rf"(?i)(?:{_DEMAND})(?:[^.:\n]{{0,40}}:)?({_CLAUSE})")
_BEFORE = re.compile(
    r"(?i)(?:^|(?<=[.;:\n]))([^.;:\n]{1,150}?)\s"
    r"(?:is|are) (?:required|essential|mandatory)\s*(?=[.;]|$)"
)
_NEGATION = re.compile(r"(?i)\b(?:not|no|never)\b")
_LEAD_IN = re.compile(
    rf"(?i)\b{_SKILL}\s+(?:in|with|of)\b|\b(?:at least \w+|such as|including|as well as)\b"
)
_ASIDE = re.compile(
    r"(?i)\([^)]*\)|(?:,\s*)?\b(?:so that|in order to|to ensure|and (?:must|should|will|be))\b[^;]*"
)
_BETWEEN_ITEMS = (",", ";", ":", ".", "and", "or", "&")
_PROFESSIONS = {
    "statistician": "statistics",
    "economist": "economics",
    "ologist": "ology",
    "informatician": "informatics",
}


def topics_of_call(index: Index, text: str, seats: int) -> pl.DataFrame:
    return tabulate(call_themes(index, text, parse_query(index, text), seats))


def call_themes(
    index: Index,
    text: str | None,
    query: Query,
    seats: int,
    topics: Sequence[str] = (),
    require: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> list[Theme]:
    """The requirements, the user's among them, and then the other themes, less those to `ignore`.

    Listed `topics` stand in place of all that the text gives, and weigh the same.
    """
    stated = (
        []
        if topics
        else [_listed(index, label) for label in stated_requirements(index, text or "")]
    )
    others = (
        _all_listed(index, topics) if topics else split_call(index, query, seats) if text else []
    )
    wished = [] if topics else [_listed(index, label) for label in _wishes(index, text or "")]
    heaviest = max((theme.weight for theme in others), default=1)
    for theme in wished:
        if not any(overlap(theme, other) for other in others):
            others.append(replace(theme, weight=heaviest))
    found = {fold(theme.label) for theme in stated + others} | set(map(fold, require))
    if unknown := [label for label in ignore if fold(label) not in found]:
        progress.note(f"Not among the topics, so not left out: {'; '.join(unknown)}.")
    required: list[Theme] = []
    for theme in stated + _all_listed(index, require):
        if all(theme.keys != other.keys for other in required):
            required.append(theme)
    weight = REQUIRED * heaviest
    others = [theme for theme in others if not any(overlap(theme, each) for each in required)]
    themes = [replace(theme, weight=weight, required=True) for theme in required] + others
    unwanted = set(map(fold, ignore)) - set(map(fold, require))
    return [theme for theme in themes if fold(theme.label) not in unwanted]


def stated_requirements(index: Index, text: str) -> list[str]:
    """The subjects that follow "must include", "expertise in" and the like, paperwork aside."""
    return _subjects(index, read_stances(text).firm)


def _wishes(index: Index, text: str) -> list[str]:
    """Likewise for the subjects that "are desirable"."""
    return _subjects(index, VERDICT.sub("is required", " . ".join(read_stances(text).wished)))


def _subjects(index: Index, text: str) -> list[str]:
    text = re.sub(_BULLET, " ; ", re.sub(r"\n{3,}", "\n\n", text))
    clauses = [
        found[1]
        for pattern in (_AFTER, _BEFORE)
        for found in islice(pattern.finditer(text), MOST_THEMES)
        if not _NEGATION.search(found[0])
    ]
    listed = _LEAD_IN.sub(" ; ", _ASIDE.sub(" ", VERDICT.sub(" ; ", " ; ".join(clauses))))
    for person, subject in _PROFESSIONS.items():
        listed = re.sub(rf"(?i){person}s?\b", subject, listed)
    return list(dict.fromkeys(_items(Phrasing(index, index.analyse(listed)))))[:MOST_THEMES]


def _items(phrasing: Phrasing) -> Iterator[str]:
    paperwork = {word for name in ("admin", "paperwork") for word in listed_words(name)[0]}
    for spans in phrasing.clauses(_BETWEEN_ITEMS):
        whole = spans[0][0], spans[-1][1]
        if (
            not paperwork.isdisjoint(
                phrasing.words[start] for start, stop in spans if stop - start == 1
            )
            or phrasing.words[whole[1] - 1] in paperwork
        ):
            continue
        if len(spans) > MOST_FACETS:  # a sentence rather than a subject
            yield from (phrasing.written(span) for span in spans if span[1] - span[0] > 1)
        elif phrasing.keys(whole):
            yield phrasing.written(whole)


def _all_listed(index: Index, topics: Sequence[str]) -> list[Theme]:
    labels = list(dict.fromkeys(" ".join(checked_text(topic).split()) for topic in topics))
    if len(labels) > MOST_THEMES:
        raise CoscoutError(f"List at most {MOST_THEMES} topics, not {len(labels)}.")
    return [_listed(index, label) for label in labels]


def _listed(index: Index, label: str) -> Theme:
    """Whoever is to cover a topic that was asked for by name needs more than passing mentions."""
    phrasing = parse_query(index, label).phrasing
    spans = phrasing.spans(0, len(phrasing.words)) or [(0, max(len(phrasing.words) - 1, 1))]
    theme = theme_of(phrasing, phrasing.facet((spans[0][0], spans[-1][1])))
    amounts = theme.amounts * np.where(theme.amounts > PASSING, 1, 0.3).astype(np.float32)
    return replace(theme, label=label, amounts=amounts)
