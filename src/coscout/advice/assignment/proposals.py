"""Reading a round's proposals: a sheet, or a folder of documents."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from coscout import progress
from coscout.advice.assignment.sheets import heading_words, tables_with
from coscout.errors import CoscoutError
from coscout.records.files.documents import ENDINGS, OTHER_ENDINGS, read_document
from coscout.records.files.sheets import SheetRows, check_widths
from coscout.records.people_lists.column_roles import (
    APPLICANT,
    REVIEWER,
    find_people,
    parse_heading,
)
from coscout.records.people_lists.mentions import is_nobody, looks_like_name, people_in
from coscout.records.rosters import ROSTER, read_roster
from coscout.spelling import fold
from coscout.text.search import MOST_CHARACTERS

MOST_PROPOSALS = 5000
SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
COVER_LINES = 40  # of a document, in which its title and applicants are looked for

_IT = "(?:proposal|project|application|grant|submission|study|research|award|paper)"
_WHO = "(?: reviewers?| referees?)?"
_COLUMNS = {
    "id": rf"(?:{_IT} ?)?(?:id|ref(?:erence)?(?: no| number)?|no|nr|number|code|file(?: ?name)?)",
    "title": rf"(?:{_IT} |full |short )?tit(?:le|el)(?: of (?:the )?{_IT})?|{_IT} name",
    "abstract": rf"(?:\w+ ){{0,2}}(?:abstract|summary|synopsis|zusammenfassung)(?: text)?|"
    rf"(?:{_IT} |specific )?(?:description|text|aims|objectives|key ?words)",
    "pinned": rf"(?:pin(?:ned)?|must review|fixed|required){_WHO}",
    "barred": rf"(?:bar(?:red)?|exclude[ds]?|exclusions?|non preferred|opposed|must not review|"
    rf"(?:declared )?conflicts?(?: of interest)?){_WHO}|reviewers? to (?:exclude|avoid)",
}
_SUMMARY = re.compile(r"(?im)^\W*(?:\d+\W+)?(?:\w+ )?(?:abstract|summary)\s*(?::|$)")
_FIELDS = dict.fromkeys(("proposal", "title", "abstract", "pinned", "barred"), pl.String)

IsKnown = Callable[[str], bool]


@dataclass(frozen=True)
class Proposals:
    table: pl.DataFrame
    """proposal (its id), title, abstract, and the reviewers who are pinned and barred, as typed."""
    applicants: pl.DataFrame
    """A roster, whose `line` is the row of the proposal."""


def read_proposals(path: str | Path, is_known: IsKnown) -> Proposals:
    """`is_known` tells a person's name, for a column of applicants under an unusual heading."""
    path = Path(path).expanduser()
    if path.is_dir():
        files = sorted(f for f in path.rglob("*") if f.is_file() and _is_shown(f.relative_to(path)))
        found = _of_files(path, files, is_known)
    elif _is_document(path):
        found = _of_files(path, [path], is_known)
    else:
        found = _of_sheet(path, is_known)
    table = found.table
    if table.is_empty():
        raise CoscoutError(f"{path} holds no proposal.")
    if twice := [name for name, count in Counter(table["proposal"]).items() if count > 1]:
        raise CoscoutError(f"Each proposal needs an id of its own, but {twice[0]} stands twice.")
    blank = table.filter(pl.all_horizontal(pl.col("title", "abstract").is_null()))["proposal"]
    if len(blank):
        raise CoscoutError(f"Proposal {blank[0]} has no title and no abstract. Add one of them.")
    cut = pl.col("title", "abstract").str.head(MOST_CHARACTERS)
    return Proposals(table.with_columns(cut), found.applicants)


def _is_document(path: Path) -> bool:
    """A .txt file is a sheet if it has a header, as Excel saves one."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in {*ENDINGS, *OTHER_ENDINGS} - {*SHEET_ENDINGS}
    headers = ([heading_words(cell) for cell in rows[0][1]] for rows in tables_with(path, _column))
    return not any(len(set(map(_column, words)) - {None}) > 1 for words in headers)


def _is_shown(file: Path) -> bool:
    """Systems and word processors leave files of their own in a folder."""
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in file.parts)


def _column(words: str) -> str | None:
    return next((name for name, forms in _COLUMNS.items() if re.fullmatch(forms, words)), None)


def _check_count(path: Path, proposals: int) -> None:
    if proposals > MOST_PROPOSALS:
        raise CoscoutError(
            f"{path} has more than {MOST_PROPOSALS:,} proposals. Assign one panel's at a time."
        )


def _of_sheet(path: Path, is_known: IsKnown, *, beside_documents: bool = False) -> Proposals:
    for rows in tables_with(path, lambda words: _column(words) or re.fullmatch(_IT, words)):
        words = [heading_words(cell) for cell in rows[0][1]]
        kinds = [_column(each) for each in words]
        # A bare "Proposal" is whichever of the two the sheet has no other column for.
        for at in (at for at, each in enumerate(words) if re.fullmatch(_IT, each)):
            kinds[at] = next((kind for kind in ("id", "title") if kind not in kinds), None)
        if {"title", "abstract"}.intersection(kinds) or (beside_documents and "id" in kinds):
            break
    else:
        raise CoscoutError(
            f"{path} has no column headed title or abstract. A sheet of proposals has id, title, "
            "abstract and applicants; documents go in a folder."
        )
    check_widths(path, rows)
    (top, header), *body = rows
    body = [(line, cells + [""] * len(header)) for line, cells in body if cells != header]
    _check_count(path, len(body))
    told = [f"{header[at]} ({kind})" for at, kind in enumerate(kinds) if kind]
    if any(kind and words[at] != kind for at, kind in enumerate(kinds)):
        progress.note(f"The proposals of {path.name} are read from: {', '.join(told)}.")

    def cells_of(kind: str, cells: list[str]) -> list[str]:
        found = [cells[at] for at, each in enumerate(kinds) if each == kind and cells[at]]
        if kind == "title":  # a further "Title" is the applicant's, such as "Dr"
            return sorted(found, key=len)[-1:]
        return found[:1] if kind == "id" else found

    table = [["\n".join(cells_of(kind, cells)) or None for kind in _COLUMNS] for _, cells in body]
    numbered = pl.format("line {}", pl.Series([line for line, _ in body], dtype=pl.Int64))
    frame = pl.DataFrame(table, _FIELDS, orient="row")
    others = [at for at, kind in enumerate(kinds) if not kind]
    rest = [(line, [cells[at] for at in others]) for line, cells in [(top, header), *body]]
    applicants = _applicants(path.name, rest, is_known)
    return Proposals(frame.with_columns(pl.col("proposal").fill_null(numbered)), applicants)


def _applicants(name: str, rows: SheetRows, is_known: IsKnown) -> pl.DataFrame:
    """Read the columns of people as any list is read, from a copy with the same line numbers."""
    (top, header), *body = rows
    columns = {}
    for at, title in enumerate(header):
        heading, cells = parse_heading(title), [cells[at] for _, cells in body]
        if heading.side == REVIEWER or all(map(is_nobody, cells)):
            continue
        if heading.part not in ("", "thing"):
            columns[at] = title
        elif not heading.part and _holds_people(cells, is_known):
            columns[at] = f"Co-applicant {100 + at}"
    if not find_people([parse_heading(title) for title in columns.values()]):
        return ROSTER.to_frame()
    lines = [""] * rows[-1][0]
    for line, cells in [(top, [columns.get(at, "") for at in range(len(header))]), *body]:
        texts = (re.sub(r"\s*[\r\n]\s*", "; ", cells[at]).replace('"', '""') for at in columns)
        lines[line - 1] = "\t".join(f'"{text}"' for text in texts)
    with TemporaryDirectory() as folder:
        copy = Path(folder, name)
        if len(columns) == 1:  # a lone column would be read as lines, with numbers and comments
            lines = [
                line and f"{line}\t" + "organisation" * (n == top)
                for n, line in enumerate(lines, 1)
            ]
        copy.write_text("\n".join(lines), "utf-8-sig")
        try:
            with progress.listening(progress.Silent()):
                roster = read_roster(copy, APPLICANT)
        except CoscoutError as error:
            raise CoscoutError(error.cause.replace(str(copy), name)) from None
    progress.note(f"The applicants are read from: {', '.join(header[at] for at in columns)}.")
    row_of = {line: row for row, (line, _) in enumerate(body)}
    return roster.with_columns(pl.col("line").replace_strict(row_of, return_dtype=pl.UInt32))


def _holds_people(cells: list[str], is_known: IsKnown) -> bool:
    filled = [cell for cell in cells if not is_nobody(cell)][:30]
    names = ([one.get("name", "") for one in people_in(cell[:500])] for cell in filled)
    known = sum(any(looks_like_name(name) and is_known(name) for name in some) for some in names)
    return 3 * known >= len(filled)


def _of_files(path: Path, files: list[Path], is_known: IsKnown) -> Proposals:
    """A document's name is its id. A sheet among them adds to what the documents say."""
    sheets = [file for file in files if file.suffix.lower() in SHEET_ENDINGS]
    documents = [
        f for f in files if f.suffix.lower() in ENDINGS + OTHER_ENDINGS and f not in sheets
    ]
    if len(sheets) > 1:
        raise CoscoutError(
            f"There are several sheets among the proposals: {', '.join(s.name for s in sheets)}. "
            "Keep only the one that lists them."
        )
    if passed := [file.name for file in files if file not in {*sheets, *documents}]:
        progress.note(f"Not read as proposals: {'; '.join(passed)}.")
    if sheets and not documents:
        return _of_sheet(sheets[0], is_known)
    _check_count(path, len(documents))
    rows, people = [], [ROSTER.to_frame()]
    with progress.task("Reading the proposals", len(documents)) as advance:
        for row, file in enumerate(documents):
            fields, applicants = _of_document(read_document(file))
            rows.append(fields | {"proposal": file.stem})
            if applicants:
                people.append(read_roster(applicants).with_columns(line=pl.lit(row, pl.UInt32)))
            advance(1)
    found = Proposals(pl.DataFrame(rows, _FIELDS), pl.concat(people))
    if not sheets:
        return found
    return _joined(_of_sheet(sheets[0], is_known, beside_documents=True), found)


def _of_document(text: str) -> tuple[dict[str, Any], list[str]]:
    """The title and text, and the applicants on lines such as "Principal investigator: ...".

    A form's label may also stand alone, with its answer on the lines that follow.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    title, applicants, rest, label = None, [], [], None
    for line in lines[:COVER_LINES]:
        before, colon, after = (part.strip() for part in line.partition(":"))
        heading = parse_heading(before)
        if _column(heading_words(before)) == "title":
            label, line = "title", after
        elif heading.part == "name" and heading.side == APPLICANT and heading.is_plain:
            label, line = APPLICANT, after
        elif label == APPLICANT and (
            colon or not any(looks_like_name(one.get("name", "")) for one in people_in(line))
        ):
            label = None
        if line and label == APPLICANT:
            applicants += [] if is_nobody(line) else [line]
        elif line and label == "title":
            title, label = title or line, None
        elif line:
            rest.append(line)
    body = "\n".join(rest + lines[COVER_LINES:])
    if title is None and rest and len(rest[0]) < 300:
        title, body = rest[0].lstrip("# "), body[len(rest[0]) :]
    summary = _SUMMARY.search(body[:5000])  # what comes before it is a cover sheet, so it goes last
    body = f"{body[summary.end() :]}\n{body[: summary.start()]}" if summary else body
    return {"title": title, "abstract": body.strip() or None}, applicants


def _joined(listed: Proposals, documents: Proposals) -> Proposals:
    """The sheet's rows, each with the documents whose name is or begins with its id."""
    ids = {
        fold(re.sub(r"(?i)\.(txt|md|docx|pdf)$", "", name)): row
        for row, name in enumerate(listed.table["proposal"])
    }
    rows = []
    for name in documents.table["proposal"]:
        words = fold(name).split()
        starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        if (row := next((ids[start] for start in starts if start in ids), None)) is None:
            raise CoscoutError(f"The document {name} has no row in the sheet. Name it by its id.")
        rows.append(row)
    row_of = pl.Series("row", rows, pl.UInt32)
    read = documents.table.with_columns(row_of).group_by("row")
    table = listed.table.with_row_index("row").join(
        read.agg(first=pl.first("title"), text=pl.col("abstract").str.join("\n")),
        on="row",
        how="left",
        maintain_order="left",
    )
    text = pl.concat_str("abstract", "text", separator="\n", ignore_nulls=True).replace("", None)
    table = table.with_columns(title=pl.coalesce("title", "first"), abstract=text)
    more = documents.applicants.with_columns(line=row_of.gather(documents.applicants["line"]))
    applicants = pl.concat([listed.applicants, more]).unique(
        ["line", "written"], keep="first", maintain_order=True
    )
    return Proposals(table.select(*_FIELDS), applicants)
