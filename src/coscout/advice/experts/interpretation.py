"""Telling the user how their text was understood."""

from textwrap import shorten

import numpy as np
import polars as pl

from coscout import progress
from coscout.advice.experts.expertise import Expertise
from coscout.advice.experts.related_topics import related_topics
from coscout.advice.experts.themes import Theme, split_call
from coscout.errors import CoscoutError
from coscout.text.facets import Facet, is_same
from coscout.text.index import Index
from coscout.text.search import Query, parse_query

MATCHING = 0.15  # the relevance from which a paper matches; one passing mention has less
SHOWN = 8  # topics or unknown words of a longer text

_SCHEMA = {"written": pl.String, "kind": pl.String, "meaning": pl.String, "papers": pl.UInt32}


def interpret(index: Index, text: str) -> pl.DataFrame:
    query = parse_query(index, text)
    return interpretation(query, split_call(index, query))


def interpretation(query: Query, themes: list[Theme]) -> pl.DataFrame:
    """What was `written`, its `kind`, its `meaning`, and the `papers` that mention it.

    The kinds are "typo", "concept" (with another name or a long form), "words" and "unmatched".
    """
    rows: list[tuple[str, str, str | None, int | None]]
    rows = [(typo, "typo", word, None) for typo, word in query.mended.items()]
    for facet in (facet for need in query.needs for facet in need.facets):
        kind = "unmatched" if not facet.papers else "concept" if facet.meaning else "words"
        rows.append((facet.written, kind, facet.meaning, facet.papers))
    if not query.needs:
        for theme in themes:
            kind = "concept" if theme.meaning else "words"
            rows += [(theme.label, kind, theme.meaning, len(theme.papers))] * bool(
                len(theme.papers)
            )
        rows += [(word, "unmatched", None, 0) for word in query.unknown]
    return pl.DataFrame(rows, _SCHEMA, orient="row").unique(maintain_order=True)


def announce(query: Query, themes: list[Theme]) -> None:
    """`interpretation` as notes, and the needs whose parts no paper has together."""
    table = interpretation(query, themes)
    _announce_changes(query)
    if len(found := table.filter(pl.col("papers") > 0).head(len(table) if query.needs else SHOWN)):
        opening = "Searched for" if query.needs else "Searched for the whole text, above all"
        counted = (_counted(*row) for row in found["written", "meaning", "papers"].iter_rows())
        progress.note(f"{opening}: {'; '.join(counted)}.")
    if len(absent := table.filter(kind="unmatched")):
        progress.note(f"No paper here mentions {_listed(absent)}.")
    for need in query.needs:
        parts = [facet for facet in need.facets if not facet.generic]
        if all(facet.papers for facet in parts) and need.match.max() < MATCHING:
            progress.note(_thin(need.label, parts))


def announce_themes(query: Query, themes: list[Theme]) -> None:
    """For a team, whose table shows the rest: typos, exclusions, and themes with other names."""
    _announce_changes(query)
    if renamed := [theme for theme in themes if not is_same(theme.label, theme.meaning)]:
        counted = (_counted(theme.label, theme.meaning, len(theme.papers)) for theme in renamed)
        progress.note(f"Searched for: {'; '.join(counted)}.")


def announce_related(index: Index, query: Query) -> None:
    if advice := _related(index, query):
        progress.note(advice)


def _announce_changes(query: Query) -> None:
    if query.mended:
        progress.note(_typos(query))
    if query.excluded:
        progress.note(_exclusions(query))


def _exclusions(query: Query) -> str:
    quoted = [f"“{shorten(clause, 120, placeholder=' …')}”" for clause in query.excluded[:SHOWN]]
    more = len(query.excluded) - len(quoted)
    rest = f"; and {more:,} more" if more else ""
    return f"Left out, because the text excludes it: {'; '.join(quoted)}{rest}."


def _related(index: Index, query: Query) -> str:
    topics = ", ".join(f"“{topic}”" for topic in related_topics(index, query))
    return topics and f"Try this field's own topics with those words: {topics}."


def no_match(expertise: Expertise, query: Query) -> CoscoutError:
    papers = expertise.corpus.papers
    if papers["title"].null_count() == len(papers) and not len(expertise.index.topics):
        return CoscoutError(
            "The project's papers have no titles. Export them with titles and abstracts."
        )
    absent = interpretation(query, []).filter(kind="unmatched")
    if query.excluded and not len(absent):
        return CoscoutError(f"{_exclusions(query)} Say what you are looking for.")
    advice = "Check the spelling, or try other words for it."
    if absent["meaning"].count():
        advice = "Its synonyms and narrower terms were searched for too. Try a broader subject."
    advice = f"{advice} {_related(expertise.index, query)}".rstrip()
    typos = f"{_typos(query)} " if query.mended else ""
    return CoscoutError(
        f"{typos}No paper in this project mentions {_listed(absent) or 'that'}. {advice}"
    )


def _typos(query: Query) -> str:
    return f"Read {', '.join(f'“{typo}” as “{word}”' for typo, word in query.mended.items())}."


def _thin(label: str, parts: list[Facet]) -> str:
    if len(parts) > 1 and not np.all([facet.counts > 0 for facet in parts], axis=0).any():
        return f"No paper here has all of “{label}”, so those listed know only a part of it."
    return f"Papers here mention “{label}” only in passing."


def _counted(written: str, meaning: str | None, papers: int) -> str:
    named = f"“{written}”" if is_same(written, meaning) else f"“{written}” as {meaning}"
    return f"{named} ({papers:,} paper{'s' * (papers != 1)})"


def _listed(absent: pl.DataFrame) -> str:
    names = [
        f"“{written}”" if is_same(written, meaning) else f"“{written}” ({meaning})"
        for written, meaning in absent["written", "meaning"].head(SHOWN).iter_rows()
    ]
    more = len(absent) - len(names)
    return ", ".join(names) + (f" or {more:,} more of its words" if more else "")
