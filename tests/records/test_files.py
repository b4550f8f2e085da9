"""Folders, archives, bad files and limits."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from dataclasses import replace

import pytest
from records.samples import PAPERS, Author, json_lines, plain, pubmed_set, pubmed_xml, ris, wos_text

from coscout.errors import CoscoutError
from coscout.records import inspect, read
from coscout.records.files import chunks, limits

WOS = wos_text(PAPERS).encode()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def test_packing_changes_nothing(save):
    nested = zipped({"inner.tar.xz": lzma.compress(tarred({"a.gz": gzip.compress(WOS)}))})
    packings = [WOS, bz2.compress(WOS), zipped({"a": WOS, "__MACOSX/a": WOS}), nested]
    sources = read(map(save, packings))
    assert len(sources) == 4
    assert len({(source.digest, source.found) for source in sources}) == 1
    assert sources[-1].name.endswith("export4.dat/inner.tar.xz/a.gz")


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_archives_are_not_unpacked(save, tmp_path, pack):
    path = save(pack({"../outside.txt": WOS}), "in/archive")
    assert read(path)[0].found == 3
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_skipped_in_a_folder_are_named_and_passed_over(save, tmp_path, caplog):
    save(WOS, "a/savedrecs.txt")
    skipped = {"notes.txt": "To do", "logo.png": b"\x89PNG\r\n\x1a\n\0\0\x81", "empty": ""}
    unseen = {".DS_Store": "x", ".git/b.txt": WOS, "project/.coscout-lock": "", "project/c": WOS}
    for name, content in (skipped | unseen).items():
        save(content, name)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert [source.found for source in read(tmp_path)] == [3]
    assert all(name in caplog.text for name in skipped)
    passed_over = inspect(tmp_path).passed_over
    assert [stray.file for stray in passed_over] == sorted(str(tmp_path / name) for name in skipped)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Dear colleague,\n", "is no export that coscout knows"),
        (b"%PDF-1.7\n\x81\x8d", "is a PDF"),
        (pubmed_set(""), "holds no records"),
        ("Authors,Year\n", "holds no records"),
        (zipped({"readme": "Hello"}), "readme is no export"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "is no workbook that can be read"),
        (gzip.compress(WOS)[:-20], "damaged, cut off or locked"),
        (lzma.compress(tarred({"a": WOS}))[:-20], "damaged, cut off or locked"),
        (zipped({"a": WOS})[:-20], "damaged, cut off or locked"),
        (pubmed_xml(PAPERS).removesuffix("</PubmedArticleSet>\n"), "the file ends"),
        ('{"year": 2020, "authors": 3}\n', 'line 1: "authors" must be a list'),
    ],
    ids=range(12),
)
def test_a_named_file_that_cannot_be_read_is_an_error(save, content, message):
    with pytest.raises(CoscoutError, match=message):
        read([save(WOS), save(content)])


def test_missing_paths_are_errors(tmp_path):
    for paths, message in (
        ([], "Name at least one"),
        (tmp_path / "x", "no file or folder"),
        (tmp_path, "holds no export"),
    ):
        with pytest.raises(CoscoutError, match=message):
            read(paths)


def test_inspect_counts_the_record_at_a_cut(save):
    account = inspect(save(WOS[:-60]))
    assert (account.records, account.papers, account.unreadable) == (3, 2, 1)


@pytest.mark.parametrize("text", [wos_text(PAPERS), ris(PAPERS), pubmed_xml(PAPERS)], ids=range(3))
def test_joined_files_are_read_through(save, text):
    assert read(save(text.encode("utf-8-sig") * 2))[0].found == 6


def test_a_damaged_record_costs_no_other(save):
    xml = pubmed_xml(PAPERS).replace("&amp;", "&")
    unclosed = wos_text(PAPERS).replace("ER\n", "", 1)
    for source, line in zip(read([save(xml), save(unclosed)]), (10, 3), strict=True):
        assert (source.records.height, [problem.line for problem in source.problems]) == (2, [line])


def test_xml_entities_are_never_loaded(save):
    secret = save("SECRET")
    doctype = (
        f'<!DOCTYPE PubmedArticleSet SYSTEM "{secret.as_uri()}" '
        f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    )
    (source,) = read(save(pubmed_xml(PAPERS).replace("?>", f"?>{doctype}").replace("&amp;", "&x;")))
    assert "SECRET" not in str(source.records.rows()) + str(source.problems)
    assert (source.records.height, len(source.problems)) == (2, 1)


def test_long_bylines_are_read_up_to_the_limit(save):
    def crowd(size):
        return replace(
            PAPERS[0],
            authors=tuple(Author(f"Name{n}", "Jo", (f"Place {n % 99}",)) for n in range(size)),
        )

    (source,) = read(save(json_lines(plain(crowd(n)) for n in (6000, limits.MAX_AUTHORS + 1))))
    assert (source.authors.height, source.addresses.height) == (6000, 6000)
    assert source.problems[0].reason == "it has over 20,000 authors"


def test_a_huge_record_is_refused(save, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", limits.MEGABYTE)
    with pytest.raises(CoscoutError, match="a record of over 1 MB at line 1"):
        read(save(json.dumps({"authors": ["Li"], "abstract": "x" * 3_000_000})))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_an_archive_that_swells_is_refused(save, monkeypatch, pack):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", limits.MEGABYTE)
    with pytest.raises(CoscoutError, match="unpacks to over 1 MB"):
        read(save(pack(WOS + b"\n" * 3_000_000)))


def test_endless_nesting_is_refused(save):
    data = WOS
    for _ in range(limits.MAX_NESTING + 1):
        data = gzip.compress(data)
    with pytest.raises(CoscoutError, match="packed over 4 deep"):
        read(save(data))


def test_worker_processes_give_what_one_thread_gives(save, monkeypatch):
    path = save(pubmed_xml([replace(PAPERS[n % 3], number=n) for n in range(12)]))
    (whole,) = read(path)
    monkeypatch.setenv("COSCOUT_THREADS", "2")
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 2000)
    (pieced,) = read(path)
    assert pieced.records.equals(whole.records)
    assert pieced.addresses.equals(whole.addresses)


def test_the_inspect_command(coscout, save):
    path = save(WOS.replace(b"PY 2018\n", b""), "[red]x.txt")
    told = coscout("inspect", path)
    assert "Found 3 records in 1 file of Web of Science text." in told.out
    assert "1  without a year" in told.out
    counts = json.loads(coscout("inspect", path, "--json").out)
    assert (counts["records"], counts["papers"], counts["authorships"]) == (3, 2, 6)
    assert coscout("inspect", save("Hello")).status == 2
