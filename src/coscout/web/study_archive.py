"""Caching a study's files, and serving them as one ZIP archive.

The cache holds no name or id, so a person who is hidden later leaves no trace in it. People are
stored as row numbers of `Project.authors()`, which stay valid for as long as the study does.
"""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from coscout import StudyReport
from coscout.files.atomic import replacing
from coscout.report.reports import PAIR_FILES
from coscout.report.tables import write_file, write_sheets, write_table
from coscout.web.report_cache import ReportCache

# For each: the id that says whom it is about, and the column of `authors()` that restores it.
PERSON_COLUMNS = {
    "author_id": ("author_id", "author_id"),
    "candidate_id": ("candidate_id", "author_id"),
    "author": ("author_id", "name"),
    "candidate": ("candidate_id", "name"),
}


def keep_study(study: StudyReport, cache: ReportCache, scratch: Path) -> None:
    ids = cache.project.authors()["author_id"]
    cache.check_unchanged()
    page, tables = study.save(scratch), study.tables()
    write_sheets(tables, cache.path("study", "xlsx"))
    write_table(tables["accuracy"], cache.path("study", "csv"))
    for name, pairs in study.pair_tables().items():
        (scratch / name).unlink()
        numbered = pairs.with_columns(
            pl.col(source).replace_strict(ids, range(len(ids)), default=None).alias(column)
            for column, (source, _) in PERSON_COLUMNS.items()
            if column in pairs
        )
        write_table(numbered, cache.path("study", f"{name}.parquet"))
    write_file(cache.path("study", "html"), page.read_bytes())
    with replacing(cache.path("study", "zip")) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as files:
        for path in sorted(scratch.rglob("*.*")):
            files.write(path, path.relative_to(scratch))
    cache.complete("study", (scratch / "study.json").read_text("utf-8"))


def study_archive(cache: ReportCache, scratch: Path) -> Path:
    """Every file that `coscout study` writes."""
    people = cache.project.authors()
    cache.check_unchanged()
    archive = shutil.copyfile(cache.path("study", "zip"), scratch / "study.zip")
    with ZipFile(archive, "a", ZIP_DEFLATED) as files:
        for name in PAIR_FILES:
            numbered = pl.read_parquet(cache.path("study", f"{name}.parquet").read_bytes())
            pairs = numbered.with_columns(
                people[fact].gather(numbered[column]).alias(column)
                for column, (_, fact) in PERSON_COLUMNS.items()
                if column in numbered
            )
            write_table(pairs, scratch / name)
            files.write(scratch / name, name)
    return archive
