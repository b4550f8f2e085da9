import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coscout.names.parse import split_names
from coscout.records import parse_name, parse_orcid
from coscout.records.formats.author_lists import split_authors


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Smith, John A.", ("Smith", "John A.", None)),
        ("John A. Smith", ("Smith", "John A.", None)),
        ("Smith JA", ("Smith", "JA", None)),
        ("SMITH J A", ("SMITH", "J A", None)),
        ("J.-P. Sartre", ("Sartre", "J.-P.", None)),
        ("Jan van den Berg", ("van den Berg", "Jan", None)),
        ("van den Berg JA 2nd", ("van den Berg", "JA", "2nd")),
        ("Smith, John, Jr.", ("Smith", "John", "Jr.")),
        ("Smith, Jr., John", ("Smith", "John", "Jr.")),
        ("Smith, John A Jr", ("Smith", "John A", "Jr")),
        ("John Smith III", ("Smith", "John", "III")),
        ("Ivanov, IV", ("Ivanov", "IV", None)),
        ("de Vries JR", ("de Vries", "JR", None)),
        ("Prof. Dr. Anna Berg, PhD", ("Berg", "Anna", None)),
        ("Wei WANG", ("WANG", "Wei", None)),
        ("Kozlov, Serguei, V", ("Kozlov", "Serguei V", None)),
        ("V. Kozlov, Serguei", ("Kozlov", "Serguei V.", None)),
        ("Madonna", ("Madonna", None, None)),
        ("王伟", ("王", "伟", None)),
    ],
)
def test_names_are_split(written, parts):
    assert parse_name(written) == parts


WORDS = [
    "Li",
    "Li,",
    "van",
    "J.",
    "JA",
    "JA,",
    "Jr",
    "Jr.,",
    "IV",
    "Dr",
    "Dr.",
    "PhD",
    "Émile",
    ",",
]


@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), min_size=20)
)
def test_a_column_is_split_as_each_name_is(written):
    assert split_names(pl.Series(written)).rows() == [parse_name(name) for name in written]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Li X, Wu YL", ["Li X", "Wu YL"]),
        ("Li, Xin, Wu, Yan", ["Li, Xin", "Wu, Yan"]),
        ("Li, X., van Berg, A. B., & Wu, Y.", ["Li, X.", "van Berg, A. B.", "Wu, Y."]),
        ("Xin Li, Yan Wu and Jo Doe", ["Xin Li", "Yan Wu", "Jo Doe"]),
        ("García López, Ana", ["García López, Ana"]),
        ("Li X et al.", ["Li X", "et al."]),
    ],
)
def test_author_cells_are_split(cell, names):
    assert split_authors(cell) == names


@pytest.mark.parametrize(
    "written",
    ["http://orcid.org/0000-0002-1694-233x", "000000021694233X", "ORCID: 0000 0002 1694 233X"],
)
def test_orcids_are_standardised(written):
    assert parse_orcid(written) == "0000-0002-1694-233X"


@given(st.text("0123456789", min_size=15, max_size=15))
def test_only_the_right_check_digit_passes(digits):
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    passing = [check for check in "0123456789X" if parse_orcid(digits + check)]
    assert passing == ["0123456789X"[(12 - total % 11) % 11]]
