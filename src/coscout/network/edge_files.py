"""Reading edge lists from text files, archives and workbooks."""

import re
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.network.edge_tables import Network, column_roles, from_edges, named_ends
from coscout.records.files.archives import SkippedFile, streams
from coscout.records.files.decoding import decode
from coscout.records.files.sheets import guess_separator, split_rows

_SAVE_EDGES = "Save the edges as a table with the columns u, v and, if you like, weight."
_HEAD_CHARACTERS, _HEAD_ROWS = 1 << 20, 200
_COMMENT = r"^(?:[#%]+(?:\s|$)|sep=)"
_NUMBER = re.compile(r"[+-]?(?:[\d.,]+(?:e[+-]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE)
_OTHER_FORMATS = {
    "XML, such as GraphML or GEXF": r"<(?:\?xml|graphml|gexf)\b",
    "a Pajek file": r"\*(?:vertices|network)\b",
    "a GML file": r"(?:creator .*\s+)?graph\s*\[",
    "a Matrix Market file": r"%%matrixmarket",
    "JSON": r'\[\s*[\[{]|\{\s*"',
}
# NetworkX's write_edgelist ends each line with the edge's attributes as a dict.
_ATTRIBUTES = re.compile(r"\{(?:'[^{}\n]*)?\}(?=\r?$)", re.MULTILINE)
_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,)}]*)")


def read_edge_file(path: Path) -> Network:
    """Text with any separator, also spaces; packed, in a workbook, or without a header."""
    text = _text(path)
    _refuse_other_formats(path, text[:1000].lstrip())
    if _ATTRIBUTES.search(text, 0, 1000):
        text = _ATTRIBUTES.sub(lambda found: [*_WEIGHT.findall(found[0]), "1"][0], text)
    separator = _separator(text)
    head = list(islice(split_rows(text[:_HEAD_CHARACTERS], separator), _HEAD_ROWS))
    line, first = _first_row(path, head)
    body = text.split("\n", line - 1)[-1]
    cells = _cells(body, separator).with_columns(pl.col("line") + line - 1)
    if not named_ends(first):
        cells = cells.select(column for column in cells if column.count())
    first = [cell or "" for cell in cells.drop("line").row(0)]
    headed = _is_header(first, [row for at, row in head if at > line])
    width = max(at for at, cell in enumerate(first, 1) if cell)
    rows = cells.slice(int(headed)).filter(~pl.nth(1).str.contains(_COMMENT).fill_null(False))
    # Joined files repeat their header.
    if headed:
        repeated = (pl.nth(at).eq_missing(cell or None) for at, cell in enumerate(first, 1))
        rows = rows.filter(~pl.all_horizontal(repeated))
    _check_widths(path, rows, width)
    if _is_matrix(cells.drop("line"), first):
        raise CoscoutError(f"{path} looks like an adjacency matrix. {_SAVE_EDGES}")
    roles = column_roles(first[:width] if headed else None, width, str(path))
    edges = rows.select("line", **{role: pl.nth(at + 1) for role, at in roles.items()})
    return from_edges(edges, f"{path}, line")


def _text(path: Path) -> str:
    with closing(streams(path, lambda size: None)) as found:  # type: ignore[type-var]
        texts = [
            decode(stream.whole(), stream.name)
            for stream in islice(found, 8)
            if not isinstance(stream, SkippedFile)
        ]
    # Gephi's workbooks and archives have the nodes beside the edges.
    if len(texts) > 1:
        texts = [text for text in texts if _has_header(text)]
    if len(texts) != 1 or "\0" in texts[0]:
        raise CoscoutError(f"{path} is not one table of edges. Save the edges alone, as CSV.")
    return texts[0]


def _refuse_other_formats(path: Path, start: str) -> None:
    for name, opening in _OTHER_FORMATS.items():
        if re.match(opening, start, re.IGNORECASE):
            raise CoscoutError(f"{path} is {name}. {_SAVE_EDGES}")


def _is_matrix(cells: pl.DataFrame, first: list[str]) -> bool:
    """Square, and either wider than edges are or with a first column like its first row."""
    if not cells.height == cells.width > 3 or named_ends(first):
        return False
    return cells.width > 4 or cells.to_series().to_list()[1:] == first[1:]


def _has_header(text: str) -> bool:
    rows = split_rows(text[:_HEAD_CHARACTERS], _separator(text))
    return any(named_ends(cells) for _, cells in islice(rows, _HEAD_ROWS))


def _separator(text: str) -> str:
    lines = text[:_HEAD_CHARACTERS].split("\n", _HEAD_ROWS)[:_HEAD_ROWS]
    sample = "\n".join(line for line in lines if not re.match(_COMMENT, line))
    separator = guess_separator(sample)
    widths = [len(cells) for _, cells in split_rows(sample, separator)]
    spaced = next(split_rows(sample, " "), (0, []))[1]
    # A comma in a file that spaces separate is a decimal comma.
    if widths[:1] == [1] and named_ends(spaced):
        return " "
    return separator if any(width > 1 for width in widths[-2:]) else " "


def _first_row(path: Path, head: list[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """The header if it has usual names, or else the first row that could be an edge."""
    if not head:
        raise CoscoutError(f"{path} is empty.")
    rows = [
        (line, cells)
        for line, cells in head
        if sum(map(bool, cells)) > 1 and not re.match(_COMMENT, cells[0])
    ]
    if not rows:
        raise CoscoutError(f"{path} has no row with two nodes. Give it the columns u and v.")
    # Further down, nodes may well be called "a" and "b".
    for line, cells in rows[:4]:
        if named_ends(cells):
            return line, cells
    return rows[0]


def _cells(body: str, separator: str) -> pl.DataFrame:
    """`line`, and a column of stripped text or null for each cell of the rows that hold any."""
    cells = None
    # Polars is twenty times as fast, but does not take ragged rows or padding around quotes.
    if ' "' not in body and '" ' not in body and (separator != " " or "  " not in body):
        with suppress(pl.exceptions.PolarsError):
            cells = pl.read_csv(
                body.encode(), has_header=False, separator=separator, infer_schema=False
            ).with_row_index("line", 1)
    if cells is None or (separator == " " and "\n " in "\n" + body):
        lines, rows = zip(*split_rows(body, separator), strict=True)
        listed = pl.Series(rows, dtype=pl.List(pl.String)).list
        columns = (listed.get(at, null_on_oob=True) for at in range(max(map(len, rows))))
        cells = pl.DataFrame({"line": lines} | {str(at): c for at, c in enumerate(columns)})
    texts = pl.exclude("line")
    cells = cells.with_columns(texts.str.strip_chars().replace("", None))
    return cells.filter(pl.any_horizontal(texts.is_not_null()))


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """By its names, or by words above numbers. An unrecognised header is only a lone edge."""
    if named_ends(first):
        return True
    words = not any(_NUMBER.fullmatch(cell) for cell in first)
    return words and bool(below) and any(_NUMBER.fullmatch(cell) for cell in below[0])


def _check_widths(path: Path, rows: pl.DataFrame, width: int) -> None:
    for column in rows.get_columns()[width + 1 :]:
        if column.count():
            line = rows["line"].filter(column.is_not_null())[0]
            raise CoscoutError(
                f"{path}, line {line} has more than the {width} cells of the first row. "
                "Give every edge the same columns, and put quotes around a name or a number "
                "that holds the separator."
            )
