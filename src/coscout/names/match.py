"""Which bylines a typed name can mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import polars as pl

from coscout.spelling import fold, fold_all

TITLES = frozenset(("dr", "prof", "professor", "mr", "mrs", "ms", "md", "phd", "jr", "sr", "iii"))
PARTICLES = ("al", "da", "de", "del", "der", "den", "di", "dos", "el", "la", "le", "van", "von")
MAX_WORDS = 10
LONGEST_RUN_OF_INITIALS = 3


class Fit(IntEnum):
    """How well a byline bears out a typed name; lower is better."""

    FULL = 0  # everything typed is in the byline
    PART = 1  # the byline says less (initials only), or has a longer family name
    BEGUN = 2  # the typed text is the start of the name
    VAGUE = 3  # the start of the family name, with a byline that says less
    TYPO = 4
    FAR = 5  # only "Thomas, D" for "Thomas Deller": shown as a near miss, and never taken


_NO_BYLINES = pl.DataFrame(schema={"person": pl.UInt32, "fit": pl.Int32})


class _Reading(NamedTuple):
    family: str
    given: list[str]
    family_last: bool = False
    unusual: bool = False  # the family name first, then given names, and no comma between


@dataclass(frozen=True)
class NameIndex:
    """Bylines under their family name, and under each word of a compound one.

    `table` has family (folded, without spaces), given (folded, initials apart), whole and
    authorship, sorted by family. It does not depend on who is who.
    """

    table: pl.DataFrame

    @classmethod
    def of(cls, authorships: pl.DataFrame) -> "NameIndex":
        given = _spread_initials(authorships["given"].fill_null(""))
        names = pl.DataFrame({"family": fold_all(authorships["family"]), "given": fold_all(given)})
        names = names.with_row_index("authorship")
        family = pl.col("family")
        words = (
            names.filter(family.str.contains(" ", literal=True))
            .with_columns(family.str.split(" "), whole=False)
            .explode("family", empty_as_null=False)
            .filter(~family.is_in(PARTICLES))
        )
        whole = names.with_columns(family.str.replace_all(" ", "", literal=True), whole=True)
        return cls(pl.concat([whole, words]).sort("family", "authorship"))

    def match(
        self, typed: str, person: pl.Series, *, begun: bool = False, typos: bool = True
    ) -> pl.DataFrame:
        """The `person` of each byline that fits, and its `fit`.

        Typos are tried only when nothing else fits. With `begun`, the last word may be unfinished.
        """

        def fitting(rows: pl.DataFrame, reading: _Reading, at_best: Fit) -> pl.DataFrame:
            rows = rows.with_columns(person=person.gather(rows["authorship"]))
            return _fitting(rows, reading, begun and at_best != Fit.TYPO, at_best)

        readings = list(_readings(typed))
        known = [reading for reading in readings if reading.family in self._known]
        found = [fitting(self._rows(reading.family), reading, Fit.FULL) for reading in known]
        if begun:
            found += [
                fitting(self._rows(reading.family, reading.family + "~"), reading, Fit.BEGUN)
                for reading in readings
                if reading.family_last
            ]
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
            first_names = rows["given"].str.extract(r"(\w*)").unique().sort().to_list()
            for first in near(given[0], first_names) if given else ():
                yield rows, reading._replace(given=[first, *given[1:]])


def _spread_initials(given: pl.Series) -> pl.Series:
    """Write "JW" as "J W". Three capitals with a vowel inside ("JAN") are taken for a name."""
    two = given.str.replace(r"^(\p{Lu})(\p{Lu})$", "$1 $2")
    return two.str.replace(r"^(\p{Lu})([\p{Lu}--AEIOU])(\p{Lu})$", "$1 $2 $3")


def _readings(typed: str) -> Iterator[_Reading]:
    """Each way to split a name into family and given names."""
    capitals = fold(" ".join(re.findall(r"\b[A-Z]{2,3}\b", typed))).split()

    def are_initials(word: str) -> bool:
        return word in capitals or re.fullmatch(r".|[^aeiouy]{2,3}", word) is not None

    def words(text: str) -> list[str]:
        return fold(text).split()[:MAX_WORDS]

    before, _, after = typed.partition(",")
    seen = []
    for skipped in (frozenset[str](), TITLES):
        head, tail = ([w for w in words(part) if w not in skipped] for part in (before, after))
        if (head, tail) in seen:
            continue
        seen.append((head, tail))
        if head and tail:
            yield _Reading("".join(head), tail)
            continue
        name = head + tail
        for cut in range(1, len(name) + 1):
            spelled = not all(map(are_initials, name[cut:]))
            yield _Reading("".join(name[:cut]), name[cut:], cut == len(name), unusual=spelled)
            if cut < len(name):
                yield _Reading("".join(name[cut:]), name[:cut], family_last=True)


def _fitting(rows: pl.DataFrame, reading: _Reading, begun: bool, at_best: Fit) -> pl.DataFrame:
    fit = pl.when("whole").then(at_best).otherwise(max(at_best, Fit.PART))
    if typed := reading.given:
        rows = rows.filter(pl.col("given").str.starts_with(typed[0][0]))
        fits = {given: _given_fit(typed, given.split(), begun) for given in rows["given"].unique()}
        by_given = pl.col("given").replace_strict(fits, default=None, return_dtype=pl.Int32)
        partly = by_given == Fit.PART
        # "Maria" fits "M", but not someone who is "Moustapha" on their other papers.
        rows = rows.filter(
            by_given.is_not_null(), ~(partly & by_given.is_null().any().over("person"))
        )
        fit = pl.max_horizontal(fit, by_given)
        if at_best == Fit.BEGUN:
            fit = pl.when(partly).then(Fit.VAGUE).otherwise(fit)
        if reading.unusual:
            borne_out = (pl.col("given") + " ").str.starts_with(f"{typed[0]} ") & (
                len(typed[0]) > 1
            )
            fit = pl.when(partly & ~borne_out).then(Fit.FAR).otherwise(fit)
    return rows.select("person", fit=fit.cast(pl.Int32))


def _given_fit(typed: list[str], written: list[str], begun: bool) -> Fit | None:
    if "".join(typed) == "".join(written):
        return Fit.FULL
    fits = [_word_by_word(typed, written)]
    run_together = len(typed) == 1 and 1 < len(typed[0]) <= LONGEST_RUN_OF_INITIALS
    if run_together and len(written) > 1:
        fits.append(_word_by_word(list(typed[0]), written))
    if begun and "".join(written).startswith("".join(typed)):
        fits.append(Fit.BEGUN)
    return min((fit for fit in fits if fit is not None), default=None)


def _word_by_word(typed: list[str], written: list[str]) -> Fit | None:
    fit = Fit.FULL if len(typed) <= len(written) else Fit.PART
    for wanted, word in zip(typed, written, strict=False):
        if wanted not in (word, word[0]):
            if word != wanted[0]:
                return None
            fit = Fit.PART
    return fit
