"""The years that a conflict check covers, and what a reader must know about them."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from coscout.advice.conflicts.detection import window_start
from coscout.corpus import Corpus
from coscout.corpus.calendar import late_note
from coscout.years import span


@dataclass(frozen=True)
class Window:
    since: int
    until: int
    caveats: tuple[str, ...]

    @classmethod
    def of(cls, corpus: Corpus, years: int) -> "Window":
        caveats = _old_note(corpus.now), late_note(corpus)
        return cls(window_start(corpus, years), corpus.now, tuple(filter(None, caveats)))

    def __str__(self) -> str:
        return f"Conflicts were sought in papers and addresses of {span((self.since, self.until))}."

    def stamp(self, table: pl.DataFrame) -> pl.DataFrame:
        """Add `since`, `until` and `caveat`, so that a file or a single row of it says them."""
        return table.with_columns(
            since=pl.lit(self.since),
            until=pl.lit(self.until),
            caveat=pl.lit(" ".join(self.caveats) or None, pl.String),
        )


def _old_note(now: int) -> str | None:
    """Says that at least one whole year before today's is missing."""
    age = date.today().year - now
    if age < 2:
        return None
    return (
        f"This corpus ends in {now}, {age} years before today, so any conflict since then is "
        "missed. Add newer papers."
    )
