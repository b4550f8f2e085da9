"""The registry's names as arrays, with an inverted index from terms to names."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from coscout.arrays import Float32s, Int32s
from coscout.places.registry.terms import COMMA, tokenise

LEAST_SHARE = 0.6  # of a name's weight that an address must hold
# The terms that say what kind of body a name is. A term's `body` is its place here, from 1.
BODIES = ("univ", "hosp", "inst", "ctr", "coll", "sch", "acad", "fdn", "lab", "fac", "dept", "div")
UNIVERSITY, SCHOOL = BODIES.index("univ") + 1, BODIES.index("sch") + 1
KINDS = ("education", "healthcare", "company", "facility", "government")
UNKNOWN_WEIGHT = 8.0
_LONGEST_NAME = 24  # terms
_COMMON_WORDS = 800  # that a misspelling is compared with


class Arrays(NamedTuple):
    """Lists are given as `starts` and their items. The last term is the unknown one."""

    name_starts: Int32s
    name_terms: Int32s
    name_words: Int32s
    name_record: Int32s
    name_traits: Float32s  # acronym, main name, commas, namesakes, those in the country, derived
    posting_starts: Int32s
    postings: Int32s  # the name, and its three heaviest terms, each with its share in percent
    weight: Float32s  # by term: its inverse document frequency
    body: Int32s
    is_place: Int32s
    home: Int32s  # the country in which most records with the term are
    locality: Float32s  # the share of them that are
    city_starts: Int32s  # by record
    city_terms: Int32s
    country: Int32s
    record_traits: Float32s
    standing: Float32s  # a rough sum of those
    owners: Int32s  # the record, its institution, its first parent, and 1 for a university


class Tokens(NamedTuple):
    """Addresses in the numbers of an index."""

    starts: Int32s
    terms: Int32s
    words: Int32s
    before: Int32s
    capitals: Int32s
    country: Int32s  # by address; -1 if it is unknown


@dataclass(frozen=True, eq=False)
class NameIndex:
    arrays: Arrays
    terms: pl.DataFrame  # term, number, records
    words: pl.DataFrame  # folded, spelling (its number), number (its term's), uses
    countries: list[str]

    def encode(self, texts: pl.Series, countries: pl.Series) -> Tokens:
        tokens, words = tokenise(texts)
        words = words.join(self.terms, on="term", how="left", maintain_order="left")
        words = words.join(
            self.words.select("folded", "spelling"), on="folded", how="left", maintain_order="left"
        )
        strange = words.filter(pl.col("records").fill_null(0) < 2, ~pl.col("capitals"))
        meant = words["folded"].replace_strict(
            self._meant(strange), default=words["number"], return_dtype=pl.UInt32
        )
        word = tokens["word"]
        return Tokens(
            _starts(tokens["row"], len(texts)),
            _ints(meant.fill_null(len(self.terms)).gather(word)),
            _ints(words["spelling"].gather(word)),
            _ints(tokens["before"]),
            _ints(words["capitals"].gather(word)),
            _numbered(countries, self.countries),
        )

    def _meant(self, strange: pl.DataFrame) -> dict[str, int]:
        """The terms of unknown words that are a common word cut short, or with one slip."""
        common = self.words.head(5 * _COMMON_WORDS)
        size = pl.col("folded").str.len_bytes()
        beginnings = pl.concat(
            common.filter(size > length + 1).with_columns(pl.col("folded").str.head(length))
            for length in range(4, 8)
        ).sort("uses", descending=True, maintain_order=True)
        unknown = strange.filter(pl.col("number").is_null()).select("folded")
        cut = beginnings.unique("folded", keep="first").join(unknown, on="folded", how="semi")
        meant = dict(cut.select("folded", "number").rows())
        common = common.filter(size > 6).head(_COMMON_WORDS)
        long = strange.filter(size > 6)["folded"].to_list()
        if long and len(common):
            slips = cdist(
                long, common["folded"].to_list(), scorer=OSA.distance, score_cutoff=1, dtype=np.int8
            )
            for row in np.flatnonzero(slips.min(axis=1) <= 1):
                meant[long[row]] = common["number"][int(slips[row].argmin())]
        return meant


def build_index(table: pl.DataFrame) -> NameIndex:
    records = table.with_row_index("record")
    names = _names(records)
    countries = table["country"].drop_nulls().unique().sort().to_list()
    country = _numbered(table["country"], countries)
    places = pl.concat([table["city"], pl.Series(countries, dtype=pl.String)])
    tokens, words = tokenise(pl.concat([names["text"], places]))
    words = words.with_row_index().with_columns(number=_dense("term"), spelling=_dense("folded"))
    tokens = tokens.with_columns(words.select("number", "spelling")[tokens["word"]])
    placed = tokens.filter(pl.col("row") >= len(names)).with_columns(pl.col("row") - len(names))
    cities = placed.filter(pl.col("row") < len(table))
    tokens = tokens.filter(pl.col("row") < len(names))
    tokens = tokens.with_columns(record=names["record"].gather(tokens["row"]))

    terms = words.select("term", "number").filter(pl.col("number").is_first_distinct())
    count = len(terms) + 1
    spelled = tokens.filter(~names["acronym"].gather(tokens["row"]))
    held, home, locality = _spread(
        pl.concat([spelled.select("number", "record"), cities.select("number", record="row")]),
        country,
        count,
    )
    in_names = spelled.select("number", "record").unique()["number"]
    weight = np.log(len(table) / (3 + np.bincount(in_names, minlength=count)) + 1).astype(
        np.float32
    )
    weight[-1] = UNKNOWN_WEIGHT
    weight[terms.filter(pl.col("term").str.contains("^(?:[0-9]+|.)$"))["number"]] = 3
    body = np.zeros(count, np.int32)
    body[terms["number"]] = _numbered(terms["term"], list(BODIES)) + 1
    is_place = np.zeros(count, np.int32)
    is_place[placed.filter(pl.len().over("row") == 1)["number"]] = 1

    starts = _starts(tokens["row"], len(names))
    arrays = Arrays(
        starts,
        _ints(tokens["number"]),
        _ints(tokens["spelling"]),
        _ints(names["record"]),
        _name_traits(names, tokens, country),
        *_postings(tokens, weight, starts),
        weight,
        body,
        is_place,
        home,
        locality,
        _starts(cities["row"], len(table)),
        _ints(cities["number"]),
        country,
        traits := _record_traits(table),
        0.03 * traits[:, len(KINDS) :].sum(axis=1),
        _owners(records),
    )
    uses = np.bincount(spelled["spelling"], minlength=len(words))
    words = words.filter(pl.col("spelling").is_first_distinct())
    words = words.select("folded", "spelling", "number", uses=uses[words["spelling"]])
    return NameIndex(
        arrays,
        terms.with_columns(records=held[terms["number"]]),
        words.sort("uses", "spelling", descending=[True, False]),
        countries,
    )


def _names(records: pl.DataFrame) -> pl.DataFrame:
    """A row for each name of each record: text, acronym, main, derived."""
    records = records.filter(pl.col("status") != "withdrawn")
    listed = (
        records.select("record", text=column, acronym=column == "acronyms", main=False)
        .explode("text")
        .drop_nulls()
        for column in ("names", "acronyms")
    )
    own = records.select("record", text="name", acronym=False, main=True)
    # A firm's country stands in brackets after its name.
    text = pl.col("text").str.replace(r" \([^()]*\)$", "")
    names = pl.concat([own, *listed]).with_columns(text)
    acronym = pl.col("acronym") | pl.col("text").str.contains(r"^[A-Z]{2,4}$")
    names = names.with_columns(acronym=acronym, derived=False)
    return pl.concat([names, _short_forms(names, records)])


def _short_forms(names: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """What universities and hospitals are called at home, though the registry does not say so.

    Johannes Gutenberg University Mainz also goes without the city, and without the person.
    """
    homes = records.filter(pl.col("kind").is_in(KINDS[:2]), status="active")
    names = names.filter(~pl.col("acronym")).join(
        homes.select("record", "city"), on="record", maintain_order="left"
    )
    text, city = pl.col("text"), pl.col("city")
    less_city = text.str.strip_suffix(" " + city).str.replace(r"(?: of| de| zu| [-–]|,)$", "")
    less_city = pl.coalesce(less_city, text).str.replace(r" (?:in|at) \p{Lu}[\w. ]+$", "")
    named_after = less_city.str.contains(
        r"^(?:\p{Lu}\w+[ -]){2,3}Universi\w+$"
    ) & ~text.str.contains("Medi|Tech|[CK]athol|State|Nation|Normal|Agri|Open|City")
    forms = pl.concat(
        [
            names.filter(less_city != text, less_city.str.contains(" ")).with_columns(
                text=less_city
            ),
            names.filter(less_city != text, named_after).with_columns(text="University " + city),
        ]
    )
    forms = forms.drop_nulls("text").unique(["record", "text"], maintain_order=True)
    return forms.drop("city").with_columns(main=False, derived=True)


def _spread(held: pl.DataFrame, country: Int32s, terms: int) -> tuple[Int32s, Int32s, Float32s]:
    """By term: how many records hold it, the country of most of them, and their share."""
    held = held.unique()
    pairs = held.select("number", country=country[held["record"]]).group_by("number", "country")
    counts = pairs.len().sort("len", "country").unique("number", keep="last")
    records = np.bincount(held["number"], minlength=terms).astype(np.int32)
    home, most = np.full(terms, -1, np.int32), np.zeros(terms, np.float32)
    home[counts["number"]], most[counts["number"]] = counts["country"], counts["len"]
    return records, home, (most / (records + 1)).astype(np.float32)


def _postings(tokens: pl.DataFrame, weight: Float32s, starts: Int32s) -> tuple[Int32s, Int32s]:
    """Each name under its rarest terms, so many that the others fall short of `LEAST_SHARE`."""
    row, own = tokens["row"].to_numpy(), weight[tokens["number"]].astype(np.float64)
    order = np.argsort(row * 32.0 - own, kind="stable")
    sums = np.concatenate([[0], np.cumsum(own[order])])
    rest, total = sums[starts[row + 1]] - sums[:-1], np.diff(sums[starts])[row]
    needed = (rest >= LEAST_SHARE * total) & (np.diff(starts)[row] <= _LONGEST_NAME)
    listed = tokens.select("number", "row")[order[needed]].sort("number", maintain_order=True)
    name, terms = listed["row"].to_numpy(), tokens["number"].to_numpy()[order]
    columns, shares = [name], 100 * own[order] / total
    for rank in range(3):
        at = np.minimum(starts[name] + rank, len(terms) - 1)
        columns += [terms[at], shares[at] * (row[at] == name) * (starts[name] + rank == at)]
    return _starts(listed["number"], len(weight)), np.column_stack(columns).astype(np.int32)


def _name_traits(names: pl.DataFrame, tokens: pl.DataFrame, country: Int32s) -> Float32s:
    bag = np.zeros(len(names), np.uint64)
    row, number = tokens["row"].to_numpy(), tokens["number"].to_numpy().astype(np.uint64)
    mixed = (number + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    np.add.at(bag, row, mixed * (mixed >> np.uint64(29)))
    parts = np.bincount(row, (tokens["before"] == COMMA).to_numpy(), len(names))
    names = names.with_columns(bag=bag, country=country[names["record"]], commas=parts - 1)
    distinct = (pl.col("bag") + pl.col("record")).is_first_distinct()
    traits = names.select(
        "acronym",
        "main",
        "commas",
        namesakes=distinct.sum().over("bag").log(),
        near=distinct.sum().over(pl.col("bag") + pl.col("country").abs().cast(pl.UInt64)).log1p(),
        derived="derived",
    )
    return np.ascontiguousarray(traits.cast(pl.Float32).to_numpy())


def _record_traits(table: pl.DataFrame) -> Float32s:
    """What makes a record likelier to be named: its kind, and signs of its size."""
    children = table["parents"].explode().drop_nulls().value_counts(name="children")
    table = table.join(
        children, left_on="ror", right_on="parents", how="left", maintain_order="left"
    )
    traits = table.select(
        *((pl.col("kind") == kind).alias(kind) for kind in KINDS),
        "funder",
        pl.col("status") == "active",
        pl.col("part_of").is_not_null(),
        pl.col("children").fill_null(0).log1p(),
        pl.col("names", "related", "parents").list.len().log1p(),
    )
    return np.ascontiguousarray(traits.cast(pl.Float32).to_numpy())


def _owners(records: pl.DataFrame) -> Int32s:
    def row(ror: pl.Expr) -> pl.Expr:
        return ror.replace_strict(records["ror"], records["record"], default=None)

    owners = records.select(
        "record",
        row(pl.col("part_of")),
        row(pl.col("parents").list.first()),
        pl.col("kind") == "education",
    )
    return np.column_stack([_ints(column) for column in owners])


def _dense(column: str) -> pl.Expr:
    """Numbers from 0 for a column's values, by first appearance in a table with `index`."""
    first = pl.col("index").min().over(column)
    return ((first == pl.col("index")).cum_sum() - 1).gather(first)


def _numbered(values: pl.Series, known: list[str]) -> Int32s:
    return _ints(values.cast(pl.Enum(known), strict=False).to_physical())


def _ints(values: pl.Series) -> Int32s:
    return values.cast(pl.Int32).fill_null(-1).to_numpy(writable=True)


def _starts(sorted_rows: pl.Series, count: int) -> Int32s:
    sizes = np.bincount(sorted_rows.to_numpy(), minlength=count)
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
