import polars as pl
import pytest
from records.samples import json_lines

from coscout.errors import CoscoutError
from coscout.places.analysis import locate
from coscout.places.registry.table import load_registry
from coscout.records import parse_country


def parse_addresses(addresses):
    return locate(load_registry(), addresses)


US, UK = "United States", "United Kingdom"
ADDRESSES = {
    "Univ Melbourne, Dept Med, Fitzroy, Vic 3065, Australia": (
        "Dept Med",
        "Univ Melbourne",
        "Fitzroy",
        "Australia",
    ),
    "Mayo Clin, Dept Surg, Rochester, MN 55905 USA": ("Dept Surg", "Mayo Clin", "Rochester", US),
    "Wuhan Univ, Wuhan 430030, Hubei, Peoples R China": (None, "Wuhan Univ", "Wuhan", "China"),
    "UCL, Inst Archaeol, London WC1H 0PY, England": ("Inst Archaeol", "UCL", "London", UK),
    "Georgia Inst Technol, Atlanta, GA 30332 USA": (None, "Georgia Inst Technol", "Atlanta", US),
    "Emory University School of Medicine, Atlanta, Georgia": (
        None,
        "Emory University",
        "Atlanta",
        US,
    ),
    "Ilia State University, Tbilisi, Georgia": (
        None,
        "Ilia State University",
        "Tbilisi",
        "Georgia",
    ),
    "Division of Cardiology, Beth Israel Hospital, Boston": (
        "Division of Cardiology",
        "Beth Israel Hospital",
        "Boston",
        US,
    ),
    "Unit of Ageing, Rockefeller University, 1230 York Avenue, New York, NY 10065": (
        "Unit of Ageing",
        "Rockefeller University",
        "New York",
        US,
    ),
    "University of New Mexico, Albuquerque, New Mexico": (
        None,
        "University of New Mexico",
        "Albuquerque",
        US,
    ),
    "Genentech, Inc., South San Francisco, California, USA": (
        None,
        "Genentech Inc",
        "South San Francisco",
        US,
    ),
    "Hôpital Bichat, F-75018 Paris Cedex 18, France": (None, "Hôpital Bichat", "Paris", "France"),
    "Department of Medicine": ("Department of Medicine", None, None, None),
    "Norway": (None, None, None, "Norway"),
}


def test_addresses_are_taken_apart():
    assert (
        dict(zip(ADDRESSES, parse_addresses(pl.Series(list(ADDRESSES))).rows(), strict=True))
        == ADDRESSES
    )


def test_an_address_is_read_alone_as_among_others():
    for address, parts in list(ADDRESSES.items())[::3]:
        assert parse_addresses(pl.Series([address])).rows() == [parts]


@pytest.mark.parametrize(
    ("address", "country"),
    [
        ("Umeå University Umeå Sweden", "Sweden"),
        ("University of New Mexico", US),
        ("University of New South Wales", "Australia"),
        ("Public Health, Kingston, ON", "Canada"),
        ("University of Tokyo, Tokyo (T.I.)", "Japan"),
        ("Hospital of the Prince of Wales", None),
        ("Department of Zoology, Cambridge", None),
    ],
)
def test_the_last_words_imply_a_country(address, country):
    assert parse_addresses(pl.Series([address]))["country"].item() == country


def test_countries_have_one_spelling():
    written = ["USA", "U.K.", "England", "de", "KOR", "The Netherlands", "Turkey", "Atlantis", ""]
    assert [parse_country(name) for name in written] == [
        US,
        UK,
        UK,
        "Germany",
        "South Korea",
        "Netherlands",
        "Türkiye",
        None,
        None,
    ]


@pytest.fixture
def organisations(load):
    def of(*addresses, **selection):
        authors = [{"name": f"Name{n}", "affiliations": [each]} for n, each in enumerate(addresses)]
        records, _ = load(json_lines([{"year": 2020, "authors": authors}]), **selection)
        return records.affiliations["organisation"].to_list()

    return of


def test_spellings_of_an_organisation_become_the_commonest(organisations):
    spellings = [
        "UNIV TOKYO",
        "Tokyo Univ, Japan",
        "The University of Tokyo",
        "The University of Tokyo, Japan",
    ]
    assert organisations(*spellings) == ["The University of Tokyo"] * 4
    spellings = ["UNIV VARNHOLT", "Varnholt Univ", "University of Varnholt", "Varnholt Univ, Japan"]
    assert organisations(*spellings) == ["Varnholt Univ"] * 4
    campus = ["Univ Calif San Diego, La Jolla, CA USA", "University of California, San Diego, CA"]
    assert len(set(organisations(*campus))) == 1


@pytest.mark.parametrize(
    "addresses",
    [
        ("Fudan Univ, Affiliated Hosp 3", "The Third Affiliated Hospital of Fudan University"),
        ("UCL, London", "UCL Institute of Neurology", "University College London Medical School"),
        ("Johns Hopkins Univ", "Johns Hopkins Bloomberg School of Public Health, Baltimore"),
        ("Lund Univ, Malmo", "Skåne University Hospital, Lund University, Malmö"),
        ("Kings Coll London", "King's College London SE5 8AF, United Kingdom"),
        ("Univ Calif San Diego", "University of California, San Diego, La Jolla, CA"),
    ],
)
def test_a_part_of_a_university_is_that_university(organisations, addresses):
    assert len(set(organisations(*addresses))) == 1


def test_a_note_in_place_of_an_address_is_no_organisation(organisations):
    note = "Author affiliations are provided at the end of the article."
    assert organisations(note, "Univ Lyon") == ["Université de Lyon"]


def test_like_names_stay_apart(organisations):
    names = [
        "Washington Univ, St Louis, MO USA",
        "Univ Washington, Seattle, WA USA",
        "University Hospital, Basel, Switzerland",
        "Univ Hosp, Essen, Germany",
        "University of California, Davis, CA",
        "University of California, Irvine, CA",
        "Natl Canc Ctr, Tokyo, Japan",
        "Natl Canc Ctr, Goyang, South Korea",
    ]
    assert len(set(organisations(*names))) == len(names)


def test_aliases_join_organisations(organisations):
    aliases = {"Ullevål Hospital": "Rikshospitalet", "RIKSHOSPITALET": "Oslo University Hospital"}
    addresses = ["Ulleval Hosp, Oslo", "Rikshospitalet, Oslo", "Oslo Univ Hosp, Oslo", "Univ Lyon"]
    assert organisations(*addresses, aliases=aliases) == ["Oslo University Hospital"] * 3 + [
        "Université de Lyon"
    ]
    with pytest.raises(CoscoutError, match="circle"):
        organisations("Alpha", aliases={"Alpha": "Beta", "Beta": "Alpha"})


@pytest.mark.parametrize(
    ("address", "organisation"),
    [
        (
            "Tech Univ Dresden, Dept Med 3, D-01307 Dresden, Germany",
            "Technische Universität Dresden",
        ),
        ("Katholieke Univ Leuven, Leuven, Belgium", "KU Leuven"),
        ("Dept of Oncology, Univeristy of Leuven, Belgium", "KU Leuven"),
        ("Universität zu Köln, Köln, Deutschland", "University of Cologne"),
        ("Sichuan University, Chengdu, China", "Sichuan University"),
        ("Shanghai Key Lab Stomatol, Shanghai, Peoples R China", "Shanghai Key Lab Stomatol"),
        ("Wuxing Varnholt Hosp, Huzhou, Zhejiang, Peoples R China", "Wuxing Varnholt Hosp"),
        ("Harvard Medical School, Boston, MA", "Harvard University"),
        ("Massachusetts General Hospital, Harvard Medical School, Boston", "Harvard University"),
        (
            "Division of Cardiology, National Heart, Lung, and Blood Institute, Bethesda, MD, USA",
            "National Heart Lung and Blood Institute",
        ),
        (
            "University of Eldermoor Edwin K. Sallow School of Medicine, Miami, FL",
            "University of Eldermoor",
        ),
        ("From Tarnwick University (T.O.), Boston, MA", "Tarnwick University"),
        ("Halvik University Hospital, Bergen, Norway", "Halvik University Hospital"),
        *(
            (
                f"Department of Oncology, Tarnwick University {unit}, Boston, MA, USA",
                "Tarnwick University",
            )
            for unit in (
                "Health Science Center",
                "Harbor Cancer Center",
                "Northgate Hospital",
                "Graduate School",
                "Cancer Hospital & Institute",
            )
        ),
    ],
)
def test_an_address_has_its_institution_or_else_its_spelling(organisations, address, organisation):
    assert organisations(address) == [organisation]


def test_the_city_tells_which_korea_or_congo_is_meant():
    places = ["Pyongyang, DPR Korea", "Seoul, Korea", "Kinshasa, Congo", "Brazzaville, Congo"]
    countries = parse_addresses("Lukunga University, " + pl.Series(places))["country"]
    assert countries.to_list() == [
        "North Korea",
        "South Korea",
        "Democratic Republic of the Congo",
        "Congo",
    ]


def test_an_alias_comes_before_the_registry(organisations):
    addresses = ["Harvard Medical School, Boston, MA", "Harvard Univ, Cambridge, MA USA"]
    assert organisations(*addresses, aliases={"Harvard Med Sch": "HMS"}) == [
        "HMS",
        "Harvard University",
    ]
    assert organisations(*addresses, aliases={"Harvard University": "Harvard"}) == ["Harvard"] * 2


def test_what_an_export_states_settles_an_open_address(load):
    wos = (
        "FN Clarivate\nVR 1.0\nPT J\nAU Quill, A\nTI Bones\nPY 2020\n"
        "C1 [Quill, A] Varnholt Ctr, Dresden, Germany.\n"
        "C3 Technische Universitat\n   Dresden\nER\nEF"
    )
    pubmed = (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal>"
        "<JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue></Journal><AuthorList>"
        "<Author><LastName>Quill</LastName><AffiliationInfo><Affiliation>Varnholt Centre."
        '</Affiliation><Identifier Source="ROR">https://ror.org/042aqky30</Identifier>'
        "</AffiliationInfo></Author></AuthorList></Article></MedlineCitation></PubmedArticle>"
        "</PubmedArticleSet>"
    )
    byline = {
        "raw_author_name": "Ada Quill",
        "raw_affiliation_strings": ["Varnholt Centre"],
        "institutions": [{"id": "I1", "ror": "https://ror.org/042aqky30"}],
        "affiliations": [{"raw_affiliation_string": "Varnholt Centre", "institution_ids": ["I1"]}],
    }
    openalex = {"id": "https://openalex.org/W1", "publication_year": 2020, "authorships": [byline]}
    for export in (wos, pubmed, json_lines([openalex])):
        assert load(export)[0].affiliations["organisation", "ror"].rows() == [
            ("Technische Universität Dresden", "042aqky30")
        ]
