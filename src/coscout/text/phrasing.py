"""Reading a text as facets: by concepts, the corpus's abbreviations and topics, and words."""

from collections.abc import Container
from dataclasses import replace
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np
import polars as pl

from coscout.arrays import Float32s, Int32s
from coscout.text.concepts import MESH, SKIPPED
from coscout.text.facets import Facet, Span
from coscout.text.index import AnalysedText, Index
from coscout.text.phrases import MOST_WORDS
from coscout.text.tokens import listed_words, respell, stems_of

APART = 0.5  # what a phrase's parts count if they do not stand together
SCATTERED = 0.35  # likewise for the words of a concept, which has terms of its own
COGNATE = 0.5  # what a word of the same stem counts beside a concept's own terms
NARROWER = 0.7  # what a narrower concept counts, if it does not outnumber the concept

# Nouns that say nothing alone, and make a subject with a generic word: "patient experience".
_HEADS = ("experience", "involvement", "perspective", "relationship", "review")
# Words of a concept's term that a paper on it may well lack: "stem cell research".
_IDLE = ("research", "study", "based", "related", "associated")
# One subject that MeSH has only as a qualifier, and so no paper is tagged with.
_HARMS = (["side", "effect"], ["adverse", "effect"], ["adverse", "event"], ["adverse", "reaction"])


class Phrasing:
    """The concepts, topics and abbreviations of a text by their place, to read any part of it."""

    def __init__(self, index: Index, analysed: AnalysedText, *, expands: bool = True) -> None:
        self.index, self._expands = index, expands
        self.spellings, self.words, self._stems, self._ends, self._content = (
            analysed.tokens[name].to_list()
            for name in ("spelling", "word", "stem", "ends", "content")
        )
        self._broad = analysed.tokens["broad"].to_list()
        self.concepts = _by_span(analysed.concepts, "concept")
        self._topics = _by_span(analysed.topics, "topic")

    def written(self, span: Span) -> str:
        return respell(self.spellings[slice(*span)])

    def spans(self, start: int, stop: int, *, parts: bool = False) -> list[Span]:
        """The longest known phrases, and the other words that matter. `parts` bars the whole."""
        short, long = self._abbreviations
        known = [*self.concepts, *short, *long, *self._topics, *self._harms, *self._compounds]
        known = [
            s for s in known if start <= s[0] < s[1] <= stop and not (parts and s == (start, stop))
        ]
        words = [(at, at + 1) for at in range(start, stop) if not self._ends[at]]
        taken: set[int] = set()
        chosen = []
        for span in sorted(known + words, key=lambda span: span[0] - span[1]):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                chosen.append(span)
        return sorted(chosen)

    def clauses(self, separators: Container[str]) -> list[list[Span]]:
        """All `spans`, cut wherever one of the separators stands between two."""
        clauses: list[list[Span]] = []
        reached = 0
        for span in self.spans(0, len(self.words)):
            gap = self.spellings[reached : span[0]]
            if not clauses or any(token.lower() in separators for token in gap):
                clauses.append([])
            clauses[-1].append(span)
            reached = span[1]
        return clauses

    def facets(self, start: int, stop: int, *, parts: bool = False) -> list[Facet]:
        return self.facets_of(self.spans(start, stop, parts=parts))

    def facets_of(self, spans: list[Span]) -> list[Facet]:
        """A generic word may be lacking only beside a specific one, unlike in "drug delivery"."""
        facets = list(map(self.facet, spans))
        if any(stop - at > 1 or (self._content[at] and not self._broad[at]) for at, stop in spans):
            return facets
        return [replace(facet, generic=False) for facet in facets]

    def facet(self, span: Span) -> Facet:
        (start, stop), written = span, self.written(span)
        short, long = self._abbreviations
        if span in self._harms:
            return Facet(span, written, "adverse events", self.exact(span))
        if span in self._compounds:
            return Facet(span, written, None, self.exact(span), generic=True)
        if span in short:
            spelt_out = Phrasing(
                self.index, self.index.analyse(short[span]["label"]), expands=False
            )
            inner = spelt_out.facet((0, len(spelt_out.words) - 1))
            literal = self._phrase(self.words[start:stop]) * short[span]["distinct"]
            counts = np.maximum(inner.counts, literal * short[span]["share"])
            return Facet(span, written, inner.meaning or inner.written, counts)
        concept, senses, meaning = self.concepts.get(span), long.get(span, []), None
        if stop - start == 1:
            counts = self._all_of([self._stems[start]]) * (1 if concept is None else COGNATE)
        else:
            parts = self.facets(*span, parts=True)
            counts = _loosely(self._all_parts(parts), APART if concept is None else SCATTERED)
            if concept is not None and any(map(self._is_qualifier, range(start, stop))):
                # The parts lack such words as "working", without which it is another subject.
                counts = np.minimum(counts, self._scattered(self.words[start:stop]))
            if any(part.translated for part in parts):
                meaning = " + ".join(part.meaning or part.written for part in parts)
        counts = np.maximum(counts, self.exact(span))
        if concept is not None:
            _, meaning, words = MESH.concepts.row(concept)
            counts = np.maximum(counts, self._scattered(words.split()))
            senses = senses + self.index.abbreviations.filter(concept=concept).to_dicts()
        generic = stop - start == 1 and not self._content[start]
        return Facet(span, written, meaning, self._with_short_forms(counts, senses), generic)

    def exact(self, span: Span) -> Float32s:
        """By paper, the count of the phrase itself, its synonyms and narrower concepts."""
        found = [self._phrase(words) for words in _HARMS if span in self._harms]
        if span in self._topics:
            found.append(self._all_of([self.index.first_topic + self._topics[span]]))
        if span in self.concepts:
            found.append(self._concept(self.concepts[span]))
        return reduce(np.maximum, found or [self._phrase(self.words[slice(*span)])])

    def keys(self, span: Span) -> frozenset[object]:
        """What a phrase is made of, by which "PET imaging" is seen to be a part of "tau PET"."""
        short, _ = self._abbreviations
        if span in self._harms:
            return frozenset(_HARMS[1][:1])
        if span in self._compounds:
            return frozenset(self.words[slice(*span)])
        if span in short and (short[span]["concept"] or span[1] - span[0] == 1):
            return frozenset([short[span]["concept"] or short[span]["long"]])
        if span in self.concepts:
            return frozenset([self.concepts[span]])
        if span[1] - span[0] <= 1:
            return frozenset([self.words[span[0]]] if self._content[span[0]] else [])
        return frozenset().union(*map(self.keys, self.spans(*span, parts=True)))

    @cached_property
    def _harms(self) -> set[Span]:
        return {(at, at + 2) for at in range(len(self.words)) if self.words[at : at + 2] in _HARMS}

    @cached_property
    def _compounds(self) -> set[Span]:
        pairs = {
            (at, at + 2)
            for at, head in enumerate(self.words[1:])
            if head in _HEADS
            and not (self._ends[at] or self._content[at])
            and self.words[at + 2 : at + 3] not in (["in"], ["with"])  # "clinical experience in"
        }
        return pairs - self.concepts.keys() - self._topics.keys()

    @cached_property
    def _abbreviations(self) -> tuple[dict[Span, dict[str, Any]], dict[Span, list[dict[str, Any]]]]:
        """The commonest sense of each short form in the text, and the senses of each long form."""
        phrases: dict[str, list[Span]] = {}
        for start in range(len(self.words)):
            phrase = ""
            for stop, word in enumerate(self.words[start : start + MOST_WORDS], start + 1):
                if not word or (word in SKIPPED and not phrase):
                    break
                if word not in SKIPPED:
                    phrase = f"{phrase} {word}".lstrip()
                    phrases.setdefault(phrase, []).append((start, stop))
        short: dict[Span, dict[str, Any]] = {}
        long: dict[Span, list[dict[str, Any]]] = {}
        table = self.index.abbreviations
        for sense in table.filter(
            pl.any_horizontal(pl.col("short", "long").is_in(list(phrases)))
        ).to_dicts():
            for span in phrases.get(sense["long"], []):
                long.setdefault(span, []).append(sense)
            for span in phrases.get(sense["short"], []) if self._expands else []:
                if sense["distinct"] or self.spellings[span[0]][:2].isupper():
                    short.setdefault(span, sense)
        return short, long

    def _all_parts(self, parts: list[Facet]) -> Float32s:
        if not parts:
            return self._all_of([])
        needed = [part.counts for part in parts if not part.generic or len(parts) == 2]
        return np.asarray(np.min(needed or [part.counts for part in parts], axis=0))

    def _is_qualifier(self, at: int) -> bool:
        """Whether a word is no facet, though it changes the meaning of a term."""
        word = self.words[at]
        return bool(self._ends[at] and word not in _IDLE and self.index.stems([word]))

    def _scattered(self, words: list[str]) -> Float32s:
        """A concept's words anywhere in a paper, unless any paper might have them all.

        "Patient participation" has the stems of "patients" and "participants".
        """
        if _commonplace().issuperset(stems_of(pl.Series(words, dtype=pl.String))):
            return self._dense()
        return _loosely(self._all_of(self.index.stems(words)), SCATTERED)

    def _concept(self, concept: int) -> Float32s:
        term = self.index.first_concept + concept
        counts = self._all_of([term])
        below = self.index.postings[self.index.first_concept + MESH.narrower(concept)]
        if below.nnz:
            weight = NARROWER * min(1, np.sqrt((np.count_nonzero(counts) + 20) / below.nnz))
            counts += weight * np.bincount(below.indices, np.exp(below.data - 1), len(counts))
        return counts

    def _with_short_forms(self, counts: Float32s, senses: list[dict[str, Any]]) -> Float32s:
        """A short form counts in full where the long one occurs, and elsewhere by its share."""
        shares = {sense["short"]: sense["share"] for sense in senses[::-1] if sense["distinct"]}
        spelt_out = counts >= 1
        for short, share in shares.items():
            uses = self._phrase(short.split())
            counts = counts + np.where(spelt_out, uses, uses * (share**2 / 2))
        return counts

    def _all_of(self, terms: list[int | None]) -> Float32s:
        known = [term for term in terms if term is not None]
        return (
            self._dense(*self.index.papers_with_all(known))
            if known == terms != []
            else self._dense()
        )

    def _phrase(self, words: list[str]) -> Float32s:
        stems = self.index.stems(words)
        known = [stem for stem in stems if stem is not None]
        return (
            self._dense(*self.index.papers_with_phrase(known))
            if known == stems != []
            else self._dense()
        )

    def _dense(self, papers: Int32s | None = None, counts: Float32s | None = None) -> Float32s:
        dense = np.zeros(self.index.postings.shape[1], np.float32)
        if papers is not None:
            dense[papers] = counts
        return dense


@cache
def _commonplace() -> frozenset[str]:
    """The stems of stop words, fillers and generic words."""
    lists = (listed_words(name)[0] for name in ("stop", "filler", "generic"))
    return frozenset(stems_of(pl.concat(lists)))


def _loosely(counts: Float32s, weight: float) -> Float32s:
    """Words that stand apart show a subject only if each is repeated, or in the title."""
    return np.asarray(weight * counts * (counts > 1.5), np.float32)


def _by_span(found: pl.DataFrame, kind: str) -> dict[Span, int]:
    return {(at, at + length): each for at, length, each in found["at", "length", kind].iter_rows()}
