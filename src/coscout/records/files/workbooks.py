"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

from coscout.errors import CoscoutError
from coscout.records.files.limits import MAX_WHOLE_BYTES, MEGABYTE

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED = 4 * MAX_WHOLE_BYTES


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(
        name.startswith("xl/workbook.") or name == "content.xml" for name in archive.namelist()
    )


def sheets(data: bytes, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet that holds anything: its title and its rows from row 1."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(ZIP):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > _MAX_UNPACKED:
                limit = _MAX_UNPACKED // MEGABYTE
                raise CoscoutError(f"{name} unpacks to over {limit:,} MB. Save it as CSV.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            if rows := sheet.to_python(skip_empty_area=False):
                yield title, [[_shown(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise CoscoutError(
            f"{name} is no workbook that can be read ({error}). Save it as CSV."
        ) from None


def _shown(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
