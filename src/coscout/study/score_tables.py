"""An outside model's scores: reading them, and accounting for the rows that cannot be used."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from coscout.arrays import Mask
from coscout.arrays.csr import CSR, look_up
from coscout.blocks import split
from coscout.corpus import Corpus
from coscout.errors import CoscoutError
from coscout.ranking.baselines import SCORE_DIGITS
from coscout.ranking.eligibility import Coauthorship
from coscout.records.files.sheets import heading_key, read_table

IDS = ("author_id", "candidate_id")
COLUMNS = (*IDS, "score")
LEFT_OUT = pl.Schema(dict.fromkeys(("model", *IDS, "reason"), pl.String()))
_REASONS = {
    "unknown id": "with an id that nobody has at the end of {cutoff}",
    "same person": "pairing someone with themselves",
    "already co-authors": "of pairs who were already co-authors",
    "outside the field": "whose candidate has only background papers",
    "probable duplicate": "whose candidate may be the author, or a co-author, under another id",
    "repeated": "repeating a pair, whose highest score counts",
}
_NAMED = 5
_ROWS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Scores:
    pairs: pl.DataFrame  # person, candidate and score, sorted by person
    left_out: pl.DataFrame
    remarks: list[str]


def read_score_file(path: Path) -> pl.DataFrame:
    """Parquet, JSON as coscout writes it, or a sheet as people save one."""
    if (suffix := path.suffix.lower()) in (".parquet", ".json"):
        try:
            with path.open("rb") as file:
                table = pl.read_json(file) if suffix == ".json" else pl.read_parquet(file)
        except (OSError, pl.exceptions.PolarsError) as error:
            raise CoscoutError(f"{path} cannot be read: {error}") from None
        return as_score_table(table, str(path))
    # A program writes millions of rows in plain CSV, which Polars reads far more quickly.
    with suppress(OSError, pl.exceptions.PolarsError), path.open("rb") as file:
        plain = pl.read_csv(file, infer_schema=False)
        if set(COLUMNS) <= set(plain.columns):
            return as_score_table(plain, str(path))
    return as_score_table(read_table(path), str(path))


def as_score_table(scores: Any, what: str, ids: pl.Series | None = None) -> pl.DataFrame:
    """The `COLUMNS` of a frame, a dict of columns, rows, or a sparse matrix of `ids` by `ids`."""
    if ids is not None and sparse.issparse(scores):
        if scores.shape != (len(ids), len(ids)):
            raise CoscoutError(f"{what} must have a row and a column for each of `past.people`.")
        entries = sparse.csr_array(scores).tocoo()
        columns = [ids.gather(entries.row), ids.gather(entries.col), entries.data]
    elif isinstance(scores, pl.LazyFrame):
        columns = _named_columns(scores.collect(), what)
    elif isinstance(scores, Mapping) or hasattr(scores, "columns"):
        columns = _named_columns(scores, what)
    else:
        rows = list(scores) if isinstance(scores, Iterable) else []
        if not rows or not all(isinstance(row, tuple | list) and len(row) == 3 for row in rows):
            raise CoscoutError(f"{what} must be a table, or rows, of {', '.join(COLUMNS)}.")
        columns = list(zip(*rows, strict=True))
    if len(set(map(len, columns))) > 1:
        raise CoscoutError(f"{what} has columns of different lengths.")
    return _typed(pl.DataFrame(dict(zip(COLUMNS, map(_series, columns), strict=True))), what)


def _named_columns(table: Any, what: str) -> list[Any]:
    headings = {heading_key(str(heading)): heading for heading in getattr(table, "columns", table)}
    if missing := [name for name in COLUMNS if heading_key(name) not in headings]:
        raise CoscoutError(f"{what} has no column {missing[0]}. It needs {', '.join(COLUMNS)}.")
    return [table[headings[heading_key(name)]] for name in COLUMNS]


def _series(values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    return pl.Series(values.tolist() if hasattr(values, "tolist") else values, strict=False)


def _typed(table: pl.DataFrame, what: str) -> pl.DataFrame:
    if any(kind.is_nested() or kind.is_object() for kind in table.dtypes):
        raise CoscoutError(f"{what} must hold one id or number in each cell.")
    table = table.with_row_index("row", 1).filter(~pl.all_horizontal(pl.col(COLUMNS).is_null()))
    score = table["score"]
    if score.dtype == pl.String:
        score = score.str.strip_chars().str.replace(",", ".", literal=True)
    typed = table.select(
        pl.col(IDS).cast(pl.String).str.strip_chars(),
        score.cast(pl.Float64, strict=False).fill_nan(None),
    )
    for column in typed:
        if column.has_nulls():
            at = column.is_null().arg_true()[0]
            found = table[column.name][at]
            fault = f"has no {column.name}" if found is None else f"has the score {found!r}"
            raise CoscoutError(
                f"{what}, row {table['row'][at]:,} {fault}. Give each row two ids and a number."
            )
    return typed


def usable_scores(name: str, table: pl.DataFrame, past: Corpus, cutoff: int) -> Scores:
    """The rows that could be suggestions at the cutoff, and an account of the others."""
    current = past.ids.select(alias="author_id").with_row_index("person")
    known = pl.concat([current, past.aliases.select(current.columns)])
    known = known.filter(past.visible[known["person"].to_numpy()])
    numbers = pl.col(IDS).replace_strict(known["alias"], known["person"], default=None)
    rows = table.hstack(table.select(numbers).rename({IDS[0]: "person", IDS[1]: "candidate"}))
    strangers, rows = rows.filter(pl.any_horizontal(pl.all().is_null())), rows.drop_nulls()
    if rows.is_empty():
        raise CoscoutError(
            f"No row of {name} names two people known at the end of {cutoff}. Use the ids of "
            "this project's task at that cutoff."
        )
    rows = rows.sort("person", "score", descending=[False, True], maintain_order=True)
    rows = rows.with_columns(reason=_reasons(rows, Coauthorship.of(past)))
    left_out = pl.concat([strangers.with_columns(reason=pl.lit("unknown id")), rows.drop_nulls()])
    remarks = [
        _remark(name, group, _REASONS[reason].format(cutoff=cutoff))
        for reason in _REASONS
        if len(group := left_out.filter(reason=reason))
    ]
    score = pl.col("score").round_sig_figs(SCORE_DIGITS)
    # Barred pairs stay until the ranking, since a pair may be barred in one direction only.
    distinct = rows.unique(["person", "candidate"], keep="first", maintain_order=True)
    pairs = distinct.select("person", "candidate", score)
    if _undirected(pairs, len(past.ids)):
        reverse = pairs.select(person="candidate", candidate="person", score="score")
        pairs = pl.concat([pairs, reverse]).sort("person")
        remarks.append(f"{name} lists each pair once, so a score counts for both people.")
    left_out = left_out.with_columns(model=pl.lit(name)).select(LEFT_OUT.names())
    return Scores(pairs.rechunk(), left_out, remarks)


def _reasons(rows: pl.DataFrame, coauthorship: Coauthorship) -> pl.Expr:
    """Why each row is no suggestion, or null. The rows are sorted by person, the best first."""
    parts = [_barred(part, coauthorship) for part in split(rows, _ROWS_AT_ONCE)]
    coauthors, barred = (pl.Series(np.concatenate(flags)) for flags in zip(*parts, strict=True))
    pair = pl.col("person").cast(pl.UInt64) * 2**32 + pl.col("candidate")
    faults: dict[str, pl.Expr | pl.Series] = {
        "same person": pl.col("person") == pl.col("candidate"),
        "already co-authors": coauthors,
        "outside the field": pl.Series(~coauthorship.suggestible[rows["candidate"].to_numpy()]),
        "probable duplicate": barred,
        "repeated": ~pair.is_first_distinct(),
    }
    return pl.coalesce(pl.when(fault).then(pl.lit(reason)) for reason, fault in faults.items())


def _barred(rows: pl.DataFrame, coauthorship: Coauthorship) -> tuple[Mask, Mask]:
    """By row, whether the two are co-authors, and whether anything at all bars the pair."""
    persons, everyone = rows["person"].to_numpy(), coauthorship.suggestible
    eligible = coauthorship.eligible(np.unique(persons), everyone)
    pairs = eligible.pairs(persons, rows["candidate"].to_numpy())
    coauthors = coauthorship.with_coauthors(CSR.one_hot(eligible.people, len(everyone)))
    return look_up(coauthors, pairs) > 0, ~eligible.admits(pairs)


def _undirected(pairs: pl.DataFrame, people: int) -> bool:
    """Whether these are the pairs u < v in some order of the people, as graph libraries list them.

    Lists of advice differ: they lead round in circles, unless few of the candidates have a list.
    """
    u, v = pairs["person"].to_numpy(), pairs["candidate"].to_numpy()
    graph = sparse.csr_array((np.ones(len(u)), (u, v)), shape=(people, people))
    acyclic = connected_components(graph, connection="strong", return_labels=False) == people
    return bool(acyclic and 2 * np.isin(v, u).sum() > len(v))


def _remark(name: str, rows: pl.DataFrame, why: str) -> str:
    """How many rows were left out for one reason, and the first ids or pairs among them."""
    culprit = (
        pl.when(pl.col("person").is_null())
        .then("author_id")
        .when(pl.col("candidate").is_null())
        .then("candidate_id")
        .otherwise(pl.format("{} with {}", *IDS))
    )
    named = rows.select(culprit.unique(maintain_order=True)).to_series()
    more = f" and {len(named) - _NAMED:,} more" if len(named) > _NAMED else ""
    count = f"{len(rows):,} row{'s' * (len(rows) > 1)}"
    return f"Left out of {name}: {count} {why} ({', '.join(named.head(_NAMED))}{more})."
