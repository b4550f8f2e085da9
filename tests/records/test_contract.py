"""What every reader has to do."""

import csv
import gzip
import io
from dataclasses import replace

import polars as pl
import pytest
import xlsxwriter
from records.samples import ORCID, PAPERS, SAMPLES

from coscout.errors import CoscoutError
from coscout.records import Source, inspect, merge, read
from coscout.records.files import chunks
from coscout.records.tables import AFFILIATIONS, AUTHORSHIPS
from coscout.records.tables import PAPERS as PAPER_COLUMNS

SHEETS = [
    name
    for name in SAMPLES
    if name.split()[-1] in "excel csv 2015 2022 2024 embase lens dimensions sheet"
]
each_format = pytest.mark.parametrize("name", SAMPLES)


def text_of(name):
    return SAMPLES[name].write(PAPERS)


def content(source):
    return [table.rows() for table in (source.records, source.authors, source.addresses)]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@each_format
def test_papers_authors_and_addresses_arrive(name, load):
    records, account = load(text_of(name))
    holds = SAMPLES[name].holds
    authors = [author for paper in PAPERS for author in paper.authors]
    assert (account.records, account.papers, account.authorships) == (3, 3, 6)
    assert records.papers.select("paper_id", "year", "title", "venue").rows() == [
        (f"doi:{paper.doi}", paper.year, paper.title, paper.venue) for paper in PAPERS
    ]
    people = records.authorships
    assert people["position"].to_list() == [1, 2, 3, 1, 1, 2]
    assert people["family"].to_list() == [author.family for author in authors]
    assert people["given"].str.replace_all(".", "", literal=True).to_list() == [
        author.given if "names" in holds else author.initials for author in authors
    ]
    assert people["orcid"].to_list() == [
        ORCID if author.orcid and "orcids" in holds else None for author in authors
    ]
    linked = records.affiliations.drop_nulls("authorship").select("authorship", "address").rows()
    expected = [(row, place) for row, author in enumerate(authors) for place in author.addresses]
    if "links" in holds:
        assert sorted(linked) == sorted(expected)
    else:
        assert set(linked) <= set(expected)
    tables = (records.papers, records.authorships, records.affiliations)
    assert [table.schema for table in tables] == [PAPER_COLUMNS, AUTHORSHIPS, AFFILIATIONS]
    assert not any("" in row for table in tables for row in table.rows())


@each_format
def test_a_file_saved_another_way_is_read_alike(name, save):
    text = text_of(name)
    forms = [
        text.encode(),
        text.encode("utf-8-sig"),
        text.encode("cp1252"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r"),
        f"\n\n{text}\n\n",
        text.replace("ü", "u\u0308"),
        text.replace("Jörg Peter", "Jörg\u00a0Peter").replace(" JP", "\u00a0JP"),
        gzip.compress(text.encode()),
    ]
    clean, *others = read(map(save, forms))
    assert [content(other) for other in others] == [content(clean)] * len(others)


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_saved_again_by_excel_is_read_alike(name, save, tmp_path):
    rows = rows_of(text_of(name))
    header = max(range(len(rows)), key=lambda at: len(rows[at]))
    rows[header] = [f" {heading.upper()}" for heading in rows[header]]
    rows = [["My search, May"], [], *rows[:-1], ["", ""], rows[-1]]
    paths = [save(text_of(name))]
    for separator in ";\t":
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        paths.append(save(text.getvalue().encode("cp1252")))
    with xlsxwriter.Workbook(tmp_path / "book.dat", {"strings_to_numbers": True}) as book:
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        data = book.add_worksheet()
        for at, row in enumerate(rows):
            data.write_row(at, 0, row)
    clean, *others = read([*paths, tmp_path / "book.dat"])
    assert [content(other) for other in others] == [content(clean)] * 3


@each_format
def test_a_file_read_in_chunks_is_the_same(name, save, monkeypatch):
    path = save(SAMPLES[name].write([replace(PAPERS[n % 3], number=n) for n in range(1, 8)]))
    (whole,) = read(path)
    monkeypatch.setenv("COSCOUT_THREADS", "1")
    monkeypatch.setattr(chunks, "CHUNK_BYTES", path.stat().st_size // 3)
    (pieced,) = read(path)
    assert (content(pieced), pieced.digest, pieced.found) == (content(whole), whole.digest, 7)


@pytest.mark.parametrize("name", [name for name in SAMPLES if "own" not in name])
def test_a_cut_off_file_is_refused(name, save):
    text = text_of(name)
    path = save(text[: text.index("Late thrombosis") + 6])
    with pytest.raises(CoscoutError, match=r"export1\.dat, line \d+: the file ends in the middle"):
        read(path)


def test_every_format_of_a_paper_becomes_one_paper(save):
    paths = [save(text_of(name)) for name in SAMPLES]
    sources = read(paths)
    records, account = merge(sources)
    assert (account.papers, account.merged) == (3, 3 * len(SAMPLES) - 3)
    assert records.authorships["name"].to_list() == [a.full for p in PAPERS for a in p.authors]
    first = records.authorships.row(0, named=True)
    assert first["orcid"] == ORCID
    assert first["scopus_id"] and first["openalex_id"]
    assert {PAPERS[0].ut, "pmid:30000001", "openalex:W1"} < set(records.papers["source_ids"][0])
    backwards, same_account = merge(sources[::-1])
    assert same_account == account == inspect(paths)
    assert all(
        mine.equals(theirs)
        for mine, theirs in zip(vars(records).values(), vars(backwards).values(), strict=True)
    )


def test_a_source_is_stored_and_loaded(save, tmp_path):
    (source,) = read(save(text_of("json lines") + "{oops}\n"))
    source.save(tmp_path / "kept [1]")
    loaded = Source.load(tmp_path / "kept [1]")
    assert content(loaded) == content(source)
    described = [(each.name, each.digest, each.format, each.problems) for each in (loaded, source)]
    assert described[0] == described[1]
    assert loaded.problems[0].line == 4
    assert loaded.records.schema["year"] == pl.Int16
