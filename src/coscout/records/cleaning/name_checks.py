"""The check, after every reader, that each entry of a byline can be one person's name."""

import re

import polars as pl

from coscout.names.parse import continues_name, is_affix, is_group, starts_with_particle
from coscout.records.formats.author_lists import ends_in_initials, split_authors
from coscout.records.staging import ITEM

SINGLE_LETTERS = "its authors are single letters, as a faulty converter writes them"

# Reference managers reduce a trial's number to "Nct" or "Euctr, D. E.".
_REGISTRIES = "NCT|ISRCTN|CHICTR|ACTRN|EUCTR|CTRI|CTIS|DRKS|IRCT|JPRN|JRCT|UMIN|PACTR|TCTR|SLCTR"
_NO_NAME = re.compile(
    rf"(?i)^(?:{_REGISTRIES})(?:[a-z]{{0,2}}\d|\W|$)|^(?:KCT|NTR|NL|PER|RPCEC|LBCTR|ITMCTR)-?\d{{3}}"
    r"|^(?:RBR|NL)-\w*\d|^(?:https?:|www\.|doi:|10\.\d{4,9}/)|^(?:\S+ ){11}"
)
_MISSING = re.compile(r"\b(?:null|undefined)\b|(?<=, )(?:None|NULL|N/A)$|^None(?= )")
_ROLE = re.compile(r"(?i) ?[(\[](?:corresponding |first )?authors?[)\]]|, author\.?$|[*†‡§]")
_AND = re.compile(r",? (?:and|&) ")
_SUSPECT = (
    r"[;|；，、…*†‡§/:]|\.\.\.|\b(?:null|undefined|None|NULL|and|et\.? al|(?i:authors?))\b|&|,.*,|"
    rf"^\[|^(?i:{_REGISTRIES}|www\.)|^\S*[0-9]|^[^ ,]+,?$|^[^,]+ [A-Z.]+, .* [A-Z.]+$|"
    r"(?: [^ ]+){11}"
).replace(r"\b", r"(?-u:\b)")
_CHANGES = pl.Schema(
    {"row": pl.UInt32(), "chunk": pl.UInt32(), "written": pl.String(), "names": pl.List(pl.String)}
)


def is_spelt_out(names: pl.Expr) -> pl.Expr:
    """Whether a staging table's `names` are the letters of a byline, one an item."""
    return names.str.contains(f"^(?:.?{ITEM}){{8,}}.?$") & names.str.contains(
        f"[A-Z]{ITEM}[a-z]{ITEM}"
    )


def check_names(entries: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Mend entries (record, chunk, position, written, own_id, …), and set aside what is no name.

    An entry that holds several names becomes several rows, with none of its other columns. The
    second table is (chunk, written). An entry with the user's own id is left as it is.
    """
    record, written = pl.col("record"), pl.col("written")
    suspect = written.str.contains(_SUSPECT) & pl.col("own_id").is_null()
    alone = (record != record.shift()).fill_null(True) & (record != record.shift(-1)).fill_null(
        True
    )
    entries = entries.with_row_index("row")
    suspects = entries.select("row", "chunk", "written", alone=alone).filter(
        entries.select(suspect).to_series()
    )
    suspects = suspects.with_columns(group=is_group(written))
    changes = [
        (row, chunk, text, names)
        for row, chunk, text, is_alone, group in suspects.iter_rows()
        if (names := _names_in(text, is_alone, group)) != [text]
    ]
    changed = pl.DataFrame(changes, schema=_CHANGES, orient="row")
    if changes:
        entries = _with_changes(entries, changed)
    rejected = changed.filter(pl.col("names").list.len() == 0).select("chunk", "written")
    return _in_the_files_order(entries.drop("row")), rejected


def _names_in(text: str, alone: bool, group: bool) -> list[str]:
    if _MISSING.search(text):
        text = _MISSING.sub("", text).lstrip(", ").strip() or "anonymous"
        text += "," * ("," not in text and text[0].islower() and starts_with_particle(text))
    text = _ROLE.sub("", text).strip() or text
    names = split_authors(text, commas_within=True) if _is_list(text, group) else [text]
    if alone and not group and len(names) <= 2:
        names = [name for part in names for name in _at_commas(part)]
    return [name for name in names if group or not _is_no_name(name)]


def _is_list(text: str, group: bool) -> bool:
    if re.search(r"[;|；、…]|\.\.\.|[, ]et\.? al\.?$|^\[['\"]", text):
        return True
    sides = _AND.split(text)
    return not group and len(sides) > 1 and ("," in text or all(" " in side for side in sides))


def _at_commas(text: str) -> list[str]:
    """A whole byline, unless it may be "García López, Ana María, Jr" or "Smith, Jr, John"."""
    parts = [part.strip() for part in re.split("[,，]", text) if part.strip()]
    full = [part for part in parts if not continues_name(part) and not is_affix(part)]
    several = len(parts) > 3 or len(full) > 2 or all(map(ends_in_initials, parts))
    if len(full) < 2 or not (several or "，" in text):
        return [text]
    if len(parts) == 3 and not all(" " in part for part in parts):
        return [text]
    return split_authors(text)


def _is_no_name(text: str) -> bool:
    degree = text.strip(" ,.") in ("PhD", "Ph.D", "MD", "M.D", "MPH", "MSc", "Jr", "FRCP")
    return degree or bool(_NO_NAME.search(text))


def _with_changes(entries: pl.DataFrame, changed: pl.DataFrame) -> pl.DataFrame:
    names = pl.col("names")
    touched = entries.join(changed.select("row", "names"), on="row", maintain_order="left")
    others = pl.exclude("row", "record", "chunk", "position", "written", "names")
    touched = touched.with_columns(pl.when(names.list.len() == 1).then(others).name.keep())
    touched = touched.explode("names").drop_nulls("names").with_columns(written=names).drop("names")
    kept = entries.filter(~pl.col("row").is_in(changed["row"].implode()))
    entries = pl.concat([kept, touched]).sort("row", maintain_order=True)
    added = pl.col("row") == pl.col("row").shift()
    shift = added.fill_null(False).cum_sum()
    within = shift - pl.when(pl.col("record").is_first_distinct()).then(shift).forward_fill()
    return entries.with_columns((pl.col("position") + within).cast(pl.UInt16))


def _in_the_files_order(entries: pl.DataFrame) -> pl.DataFrame:
    """Read "Berg Jan" as "Berg, Jan" in a file of "Family, Given" that tends to drop the comma.

    The file's other names tell which words are family names and which are given names.
    """
    written = pl.col("written")
    names = entries.select(
        "chunk", "record", "written", comma=written.str.contains(",", literal=True)
    )
    bare = names.with_row_index("row").filter(~pl.col("comma"))
    if bare.height == names.height or bare.is_empty():
        return entries
    mixed = names.group_by("chunk").agg(pl.col("comma").mean()).filter(pl.col("comma") >= 0.5)
    bare = bare.filter(
        pl.col("chunk").is_in(mixed["chunk"].implode()),
        written.str.contains(r"^\p{Lu}\p{Ll}\S* \p{Lu}\p{Ll}\S*(?: \p{Lu}\.?)?$"),
        ~is_group(written),
    )
    if bare.is_empty():
        return entries
    known = names.filter("comma", pl.col("chunk").is_in(bare["chunk"].implode()))
    known = known.select("chunk", written.str.splitn(", ", 2)).unnest("written")

    def in_chunk(word: pl.Expr) -> pl.Expr:
        return word.hash().xor(pl.col("chunk").cast(pl.UInt64))

    families, givens = known.select(
        in_chunk(pl.col("field_0")).implode(),
        in_chunk(pl.col("field_1").str.extract(r"^(\S+)")).implode(),
    )

    def is_family(at: int) -> pl.Expr:
        word = in_chunk(written.str.split(" ").list.get(at))
        return word.is_in(families).cast(pl.Int32) - word.is_in(givens).cast(pl.Int32)

    vote = pl.col("vote")
    bare = bare.with_columns(vote=(is_family(0) - is_family(1)).sign())
    turned = bare.filter(vote.sum().over("chunk") > 0, vote.sum().over("record") >= 0, vote >= 0)
    mended = turned["written"].str.replace(" ", ", ", literal=True)
    return entries.with_columns(entries["written"].clone().scatter(turned["row"], mended))
