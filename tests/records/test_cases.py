"""Exports on which coscout once failed, against their wanted results."""

import csv

import pytest

from coscout.cli import ADVICE
from coscout.errors import CoscoutError
from coscout.records import Selection, merge, read

# Where a message will do and is what coscout gives.
REFUSED = {
    "ris_one_letter_authors.ris": "single letters",
    "pubmed_summary.txt": "--pmids",
    "pubmed_abstract.txt": "--pmids",
    "pmid_list.txt": "--pmids",
    "ebsco.xml": "RIS",
}
# Among the counted bylines: groups, "et al." and "Anonymous".
NO_PERSONS = {
    "zotero_csl.json": 2, "dimensions_first200.csv": 1, "cochrane_text.txt": 6, "ovid_data.xls": 2,
}  # fmt: skip
TRIALS = ["ChiCTR2599999993,", "ISRCTN99999992,", "NCT09999991,"]


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module")
def cases(shared):
    return shared / "cases" / "exports"


def test_every_case_gives_its_counts_and_first_author(cases):
    rows = [row for row in table(cases / "CASES.tsv") if row["file"] not in REFUSED]
    found, wanted = {}, {}
    for row, source in zip(rows, read(cases / row["file"] for row in rows), strict=True):
        first = ", ".join(filter(None, source.authors["family", "given"].row(0)))
        with_addresses = row["want"] == "read with addresses"
        placed = source.addresses["record"].n_unique() if with_addresses else source.found
        found[row["file"]] = (source.records.height, placed, source.authors.height, first)
        records = int(row["records"])
        wanted[row["file"]] = (records, records, int(row["bylines"]), row["first_author"])
    assert found == wanted


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_what_to_do(cases, name):
    with pytest.raises(CoscoutError) as refusal:
        read(cases / name)
    assert REFUSED[name] in refusal.value.advised(ADVICE)


@pytest.mark.parametrize(
    "name",
    [
        *("dimensions_name_again_without_address.csv", "ebsco_n1_affiliations.ris"),
        *("ovid_medline_m2.ris", "ovid_tagged.txt", "ovid_embase.xlsx", "scopus_russian.csv"),
        "dimensions_stray_bracket.csv",
    ],
)
def test_each_address_goes_to_its_author(cases, name):
    (source,) = read(cases / name)
    first = source.addresses.filter(record=0)
    assert first["position"].to_list() == [1, 2, 3]
    assert first["address"][1:].to_list() == [
        "Department of Surgery, University of Eldermoor, Leeds, UK",
        "Halvik University Hospital, Bergen, Norway",
    ]


@pytest.mark.parametrize("name", ["ebsco_cinahl.csv", "wos_scielo_type.ris", "springer_link.csv"])
def test_articles_keep_their_type_journal_and_title(cases, name):
    records, _ = merge(read(cases / name), Selection(types=["article"]))
    assert records.papers["venue"].to_list() == ["Journal of Ward Studies"] * 3
    assert records.papers["title"][0].startswith("Night dosing")


def test_what_else_the_cases_hold(cases):
    names = ("ovid_medline_m2.ris", "cochrane_text.txt", "dimensions_mapping_export.csv")
    names += ("publish_or_perish_cut_bylines.csv", "cochrane_registry_numbers.ris")
    names += ("lens_null_given_name.csv", "wos_converted_one_ut.txt")
    ovid, cochrane, mapping, cut, trials, lens, converted = read(cases / name for name in names)
    assert ovid.records["pmid"][0] == cochrane.records["pmid"][0] == "99000000"
    assert mapping.records["references"][0].to_list() == ["10.5555/old.1"]
    assert mapping.addresses["address"][1] == "Halvik University Hospital, Norway"
    assert cut.records["shortened"].all()
    assert merge([trials])[1].not_names == TRIALS
    assert set(lens.authors["given"]) == {"Ilse", "Tayo", "Moira", None}
    assert merge([converted])[1].papers == 4


def test_every_real_file_gives_its_counts(shared):
    rows = table(shared / "cases" / "real" / "FILES.tsv")
    found = {}
    for row in rows:
        (source,) = read(shared / "cases" / "real" / row["file"])
        found[row["file"]] = (source.records.height, source.authors.height)
    assert found == {
        row["file"]: (int(row["records"]), int(row["bylines"]) - NO_PERSONS.get(row["file"], 0))
        for row in rows
    }
