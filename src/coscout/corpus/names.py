"""Which bylines a typed name can mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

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

    def match(self, typed: str, *, begun: bool = False) -> pl.DataFrame:
        """The authorships that fit, with their `fit`; typos are tried only when nothing else fits.

        With `begun`, the last word may be unfinished.
        """
        readings = list(_readings(typed))
        found = [_fitting(self._rows(family), given, begun) for family, given, _ in readings]
        if begun:
            found += [
                _fitting(self._rows(family, family + "~"), given, begun, at_best=Fit.BEGUN)
                for family, given, last in readings
                if last
            ]
        if not any(len(rows) for rows in found):
            for family, given, _ in _readings(typed.replace(",", " ")):  # the comma may be wrong
                found += self._typos(family, given)
        return pl.concat(found or [_fitting(self.table.clear(), [], begun)])

    def _rows(self, first: str, last: str | None = None) -> pl.DataFrame:
        families = self.table["family"]
        start = families.search_sorted(first, side="left")
        return self.table[start : families.search_sorted(last or first, side="right")]

    @cached_property
    def _families(self) -> list[str]:
        return self.table["family"].unique(maintain_order=True).to_list()

    def _typos(self, family: str, given: list[str]) -> Iterator[pl.DataFrame]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        def near(word: str, words: list[str]) -> list[str]:
            slips = 0 if len(word) < 4 else 1 if len(word) < 9 else 2
            close = extract(word, words, scorer=OSA.distance, score_cutoff=slips, limit=50)
            return [other for other, _, _ in close]

        for other in near(family, self._families):
            rows = self._rows(other)
            yield _fitting(rows, given, False, at_best=Fit.TYPO)
            first_names = rows["given"].str.extract(r"(\w*)").unique().sort().to_list()
            for first in near(given[0], first_names) if given else ():
                yield _fitting(rows, [first, *given[1:]], False, at_best=Fit.TYPO)


def _spread_initials(given: pl.Series) -> pl.Series:
    """Write "JW" as "J W". Three capitals with a vowel inside ("JAN") are taken for a name."""
    two = given.str.replace(r"^(\p{Lu})(\p{Lu})$", "$1 $2")
    return two.str.replace(r"^(\p{Lu})([\p{Lu}--AEIOU])(\p{Lu})$", "$1 $2 $3")


def _readings(typed: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each way to split a name: family, given words, and whether the family name comes last."""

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
            yield "".join(head), tail, False
            continue
        name = head + tail
        for cut in range(1, len(name) + 1):
            yield "".join(name[:cut]), name[cut:], cut == len(name)
            if cut < len(name):
                yield "".join(name[cut:]), name[:cut], True


def _fitting(
    rows: pl.DataFrame, typed: list[str], begun: bool, at_best: Fit = Fit.FULL
) -> pl.DataFrame:
    fit = pl.when("whole").then(at_best).otherwise(max(at_best, Fit.PART))
    if typed:
        rows = rows.filter(pl.col("given").str.starts_with(typed[0][0]))
        fits = {given: _given_fit(typed, given.split(), begun) for given in rows["given"].unique()}
        by_given = pl.col("given").replace_strict(fits, default=None, return_dtype=pl.Int32)
        rows = rows.filter(by_given.is_not_null())
        fit = pl.max_horizontal(fit, by_given)
        if at_best == Fit.BEGUN:
            fit = pl.when(by_given == Fit.PART).then(Fit.VAGUE).otherwise(fit)
    return rows.select("authorship", fit=fit.cast(pl.Int32))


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
