"""The lists of a conflict check: who each entry is, and who else it may be."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from coscout.advice.conflicts.detection import NAMESAKES, Party
from coscout.arrays import Mask
from coscout.corpus import Corpus, match_roster
from coscout.names.compare import Fit
from coscout.names.parse import less_signature

INNER = ("person", "candidates", "typed", "unplaced")  # columns that no result shows
MOST_GUESSED = 2000  # near misses are slow to find, and on a longer list nobody reads them
_EXPLANATIONS = {
    "not found": "nobody in this project matches",
    "ambiguous": "fits several people: give an id or ORCID",
    "mismatched": "the name and the ORCID are not the same person's here",
    "hidden": "cannot be checked in this project",
}


def match_panel(corpus: Corpus, listed: pl.DataFrame, role: str) -> pl.DataFrame:
    """role, line, written, checked, author_id, name, organisation, listed_at, note, and `INNER`.

    A name from a column that was not read is unchecked, and has its candidates.
    """
    read = pl.col("unread").is_null()
    matched = match_roster(corpus, listed, typos=len(listed) <= MOST_GUESSED)
    matched = matched.with_columns(pl.when(read).then("person"))
    placed = corpus.affiliations.filter(pl.col("organisation").is_not_null())["person"]
    known = corpus.people.select("author_id", "name", "organisation")[matched["person"]]
    checked = pl.col("person").is_not_null()
    why = pl.concat_str(
        pl.col("status").replace(_EXPLANATIONS),
        "perhaps " + _names(corpus, matched["candidates"].list.head(3)),
        separator="; ",
        ignore_nulls=True,
    )
    unread = pl.format('stands in {}, which was not read: head it "{}"', "unread", pl.lit(role))
    unplaced = checked & pl.col("organisation").is_null()
    unplaced &= ~pl.col("person").is_in(placed.drop_nulls().implode())
    caution = pl.concat_str(
        pl.when("loosely").then(pl.lit("taken to be " + known["name"])),
        pl.when(unplaced).then(pl.lit("no address known, so only joint papers were checked")),
        separator="; ",
        ignore_nulls=True,
    )
    return matched.select(
        pl.lit(role).alias("role"),
        "line",
        "written",
        checked.alias("checked"),
        *known,
        listed_at="organisation",
        note=pl.when(checked).then(caution.replace("", None)).otherwise(pl.coalesce(unread, why)),
        person="person",
        candidates="candidates",
        typed="name",
        unplaced=unplaced,
    )


def party_of(corpus: Corpus, panel: pl.DataFrame, final: Mask | None) -> Party:
    """The identified people. Those whose id is `final`, the user's own, have no namesakes."""
    found = panel.drop_nulls("person")
    rows = [
        (person, *namesake)
        for person, name, typed in found.select("person", "name", "typed").unique().iter_rows()
        if final is None or not final[person]
        for namesake in _namesakes(corpus, person, name, typed)
    ]
    stated = found.select("person", organisation="listed_at").drop_nulls()
    return Party(found["person"], pl.DataFrame(rows, NAMESAKES, orient="row"), stated)


def _namesakes(
    corpus: Corpus, person: int, name: str, typed: str | None
) -> Iterable[tuple[int, bool]]:
    """Whoever else has a byline that fits the name, and whether the two share a co-author."""
    persons = corpus.authorships["person"]
    fitting = pl.concat(
        corpus.names.match(text, persons, typos=False)
        for text in {name, less_signature(typed or name)}
    )
    others = np.setdiff1d(fitting.filter(pl.col("fit") <= Fit.PART_VARIANT)["person"], [person])
    if not len(others):
        return ()
    circles = corpus.papers_of[np.r_[person, others]] @ corpus.bylines
    close = (circles[1:] @ circles[[0]].T).toarray().ravel() > 0
    return zip(others.tolist(), close.tolist(), strict=True)


def _names(corpus: Corpus, people: pl.Series) -> pl.Series:
    """Each list of people as text, or null for an empty one."""
    about = pl.concat_str("author_id", "organisation", separator=", ", ignore_nulls=True)
    texts = corpus.people.select(pl.format("{} ({})", "name", about)).to_series()
    return pl.Series(
        [("; ".join(texts[one] for one in some) or None) for some in people.to_list()],
        dtype=pl.String,
    )
