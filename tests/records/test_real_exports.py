"""Real exports against counts that were made independently."""

import csv

import pytest

from coscout.errors import CoscoutError
from coscout.records import merge, read

# Where the manifest's count of bylines differs from ours, which is of named persons.
DIFFERENCES = {
    "bibtex_plain/jabref_authors.bib": -1,  # "and others"
    "bibtex_plain/pubmed_parser_paper.bib": -1,  # "and others"
    "pubmed_xml/fatcat_nlm_sample_2019.xml.gz": -4,  # misspellings marked ValidYN="N"
    "pubmed_xml/jabref_italics.xml": -1,  # an initiative entered as a person
    "wos_bibtex/bibliometrix_2017_isi_keys.bib": -1,  # an editorial board
    "wos_plain/metaknowledge_old_records_nobom.isi": 3,  # a record with AF but no AU
    "wos_ris/user_genai_authorship.ris": -7,  # five [Anonymous] and two groups
}
NO_AUTHORS = "wos_excel/user_prosumer.xlsx"


@pytest.fixture(scope="module")
def exports(shared):
    return shared / "exports"


def test_every_export_gives_its_counts(exports):
    with (exports / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = [
            row
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["records"] and row["file"] != NO_AUTHORS
        ]
    sources = read(exports / row["file"] for row in rows)
    for row, source in zip(rows, sources, strict=True):
        assert (source.name, source.records.height, source.problems) == (
            source.name,
            int(row["records"]),
            (),
        )
        if row["author_mentions"]:
            expected = int(row["author_mentions"]) + DIFFERENCES.get(row["file"], 0)
            assert (source.name, source.authors.height) == (source.name, expected)
    _, account = merge(sources)
    assert account.papers + sum(account.left_out().values()) == sum(
        int(row["records"]) for row in rows
    )


def test_a_workbook_without_authors_is_refused(exports):
    with pytest.raises(CoscoutError, match="has no author column"):
        read(exports / NO_AUTHORS)


def test_one_search_in_three_layouts_is_read_alike(exports):
    text, *tabs = read([exports / "wos_plain/wosfile_thomson_bom.txt", exports / "wos_tab"])
    for tab in tabs:
        assert tab.authors.equals(text.authors)
        assert tab.addresses.equals(text.addresses)
    assert merge([text, *tabs])[1].papers == 50


def test_one_search_through_five_reference_managers_is_ten_papers(exports):
    managers = [
        exports / f"ris_other/asreview_{name}.ris"
        for name in ("endnote", "mendeley", "rayyan", "zotero")
    ]
    _, account = merge(read([exports / "embase", *managers]))
    assert (account.records, account.merged) == (70, 60)
