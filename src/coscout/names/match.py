"""The search index of names: which bylines a typed name can mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl
from anyascii import anyascii

from coscout.names.analysis import analyse_names, written_names
from coscout.names.compare import Fit, given_fit
from coscout.names.normalise import (
    PARTICLES,
    are_initials,
    compact,
    given_words,
    is_east_asian,
    respell,
    respell_all,
)
from coscout.names.parse import is_affix
from coscout.spelling import fold, fold_all

MAX_WORDS = 10
_WORD = re.compile(r"[^\s.,;/‐-―-]+\.?")
_NO_BYLINES = pl.DataFrame(schema={"person": pl.UInt32, "fit": pl.Int32})


class _Reading(NamedTuple):
    family: str  # folded, without spaces
    compact_given: str  # likewise
    given: list[str]
    family_last: bool
    unusual: bool  # the family name first, then given names, and no comma between


@dataclass(frozen=True)
class NameIndex:
    """Bylines under their family name, each word of a compound one, and equivalent spellings.

    `table` has family (folded, without spaces), the `fit` of that key, the `words` and
    `compact_given` of `analyse_names`, and authorship. It is sorted by family, and does not depend
    on who is who.
    """

    table: pl.DataFrame

    @classmethod
    def of(cls, bylines: pl.DataFrame, analysed: pl.DataFrame | None = None) -> "NameIndex":
        """Index the bylines. `analysed` is their `analyse_names`, if that is at hand."""
        written = written_names(bylines.with_columns(suffix=pl.lit("")))
        analysed = analyse_names(written) if analysed is None else analysed
        names = analysed.unique(["family", "given"])
        names = names.select(
            "family", "given", "words", "compact_given", key=fold_all(names["family"])
        )
        key = pl.col("key")
        parts = (
            names.filter(key.str.contains(" ", literal=True))
            .with_columns(key.str.split(" "), fit=Fit.PART)
            .explode("key", empty_as_null=False)
            .filter(~key.is_in(PARTICLES))
        )
        keys = pl.concat([names.with_columns(compact(key), fit=Fit.FULL), parts])
        variants = keys.with_columns(respell_all(keys["key"]), pl.col("fit") | Fit.VARIANT)
        keys = pl.concat([keys, variants.filter(key != keys["key"])])
        table = written.with_row_index("authorship").join(keys, on=["family", "given"])
        table = table.select("authorship", "fit", "words", "compact_given", family=key)
        return cls(table.sort("family", "authorship", "fit"))

    def match(
        self, typed: str, person: pl.Series, *, begun: bool = False, typos: bool = True
    ) -> pl.DataFrame:
        """The `person` of each byline that fits, and its `fit`.

        Typos are tried only when nothing else fits. With `begun`, the last word may be unfinished.
        """

        def fitting(rows: pl.DataFrame, reading: _Reading, at_best: Fit) -> pl.DataFrame:
            rows = rows.with_columns(person=person.gather(rows["authorship"]))
            return _fitting(rows, reading, begun and at_best != Fit.TYPO, at_best)

        found = []
        for reading in _readings(typed):
            for key, fit in {
                respell(reading.family): Fit.VARIANT,
                reading.family: Fit.FULL,
            }.items():
                if key in self._known:
                    found.append(fitting(self._rows(key), reading, fit))
                if begun and reading.family_last:
                    fit = Fit.BEGUN if fit == Fit.FULL else Fit.VAGUE
                    found.append(fitting(self._rows(key, key + "~"), reading, fit))
        if typos and not any((rows["fit"] < Fit.FAR).any() for rows in found):
            for reading in _readings(typed.replace(",", " ")):  # the comma may be wrong
                found += [fitting(*guess, Fit.TYPO) for guess in self._typos(reading)]
        return pl.concat(found) if found else _NO_BYLINES

    def _rows(self, first: str, last: str | None = None) -> pl.DataFrame:
        families = self.table["family"]
        start = families.search_sorted(first, side="left")
        return self.table[start : families.search_sorted(last or first, side="right")]

    @cached_property
    def _families(self) -> list[str]:
        return self.table["family"].unique(maintain_order=True).to_list()

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self._families)

    def _typos(self, reading: _Reading) -> Iterator[tuple[pl.DataFrame, _Reading]]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        def near(word: str, words: list[str]) -> list[str]:
            typos = 0 if len(word) < 4 else 1 if len(word) < 9 else 2
            close = extract(word, words, scorer=OSA.distance, score_cutoff=typos, limit=50)
            return [other for other, _, _ in close]

        given = reading.given
        for other in near(reading.family, self._families):
            rows = self._rows(other)
            yield rows, reading
            first_names = rows["words"].str.extract(r"(\w*)").unique().sort().to_list()
            for first in near(given[0], first_names) if given else ():
                yield rows, reading._replace(given=[first, *given[1:]])


def _readings(typed: str) -> Iterator[_Reading]:
    """Each way to split a name into family and given names."""
    before, _, after = typed.partition(",")
    written = [[w for w in _WORD.findall(part) if fold(w)][:MAX_WORDS] for part in (before, after)]
    bare = [[word for word in words if not is_affix(word)] for words in written]
    # "Smith MD" has initials, so an affix is dropped only from a full name.
    affixed = bare != written and sum(map(len, bare)) > 1
    for head, tail in [written, bare] if affixed else [written]:
        if head and tail:
            yield _reading(head, tail, False)
            continue
        name = head + tail
        letters = [anyascii(word).rstrip(".") for word in name]
        for cut in range(1, len(name) + 1):
            spelled = any(len(w) > 1 and not are_initials(w) for w in letters[cut:])
            yield _reading(name[:cut], name[cut:], cut == len(name), unusual=spelled)
            if cut < len(name):
                yield _reading(name[cut:], name[:cut], True)


def _reading(family: list[str], given: list[str], last: bool, unusual: bool = False) -> _Reading:
    key, spelling = (fold("".join(words)).replace(" ", "") for words in (family, given))
    words = given_words(" ".join(given), is_east_asian(key), "".join(family).isupper())
    return _Reading(key, spelling, words or fold(" ".join(given)).split(), last, unusual)


def _fitting(rows: pl.DataFrame, reading: _Reading, begun: bool, at_best: Fit) -> pl.DataFrame:
    fit = _worst(pl.col("fit"), pl.lit(at_best))
    if typed := reading.given:
        words = pl.col("words")
        rows = rows.filter(words.str.starts_with(typed[0][0]))
        fits = {
            given: _given_fit(reading, given.split(), begun) for given in rows["words"].unique()
        }
        by_given = (
            pl.when(compact_given=reading.compact_given)
            .then(Fit.FULL)
            .otherwise(words.replace_strict(fits, default=None, return_dtype=pl.Int32))
        )
        rows = rows.with_columns(by_given=by_given)
        by_given = pl.col("by_given")
        partly = by_given.is_between(Fit.PART, Fit.PART_VARIANT)
        # "Maria" fits "M", but not someone who is "Moustapha" on their other papers.
        rows = rows.filter(
            by_given.is_not_null(), ~(partly & by_given.is_null().any().over("person"))
        )
        fit = _worst(fit, by_given)
        if at_best == Fit.BEGUN:
            fit = pl.when(partly).then(Fit.VAGUE).otherwise(fit)
        if reading.unusual:
            confirmed = words.str.contains(r"^\w\w") & (len(typed[0]) > 1)
            fit = pl.when(partly & ~confirmed).then(Fit.FAR).otherwise(fit)
    return rows.select("person", fit=fit.cast(pl.Int32))


def _worst(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    return pl.max_horizontal(one, other, (one | other) & Fit.PART_VARIANT)


def _given_fit(reading: _Reading, written: list[str], begun: bool) -> Fit | None:
    """`given_fit`, for text that may be unfinished or have initials in lower case."""
    typed, east_asian = reading.given, is_east_asian(reading.family)
    fits = [given_fit(typed, written, east_asian)]
    if fits[0] is not None and "".join(typed) != reading.compact_given:  # a particle was dropped
        fits[0] = Fit(fits[0] | Fit.VARIANT)
    if len(typed) == 1 < len(written) and are_initials(typed[0].upper()):
        fits.append(given_fit(list(typed[0]), written, east_asian))
    if begun and "".join(written).startswith(reading.compact_given):
        fits.append(Fit.BEGUN)
    return min((fit for fit in fits if fit is not None), default=None)
