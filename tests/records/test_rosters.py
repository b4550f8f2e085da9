import pytest

from coscout.records import read_roster

JANE, JOHN = ("Jane Smith", "Univ Leeds"), ("John Doe", "York Hospital")


@pytest.mark.parametrize(
    "content",
    [
        "Jane Smith, Univ Leeds\nJohn Doe - York Hospital\n",
        "PI,Host institution,Co-applicant 1,Co-applicant 1 institution,Co-applicant 2\n"
        "Jane Smith,Univ Leeds,John Doe,York Hospital,n/a\n",
        "Name (in full),Institution,Co-investigators\n"
        "Jane Smith,Univ Leeds,John Doe (York Hospital);\n",
        "Applicant,Reviewer name,Reviewer institution\n"
        "Al Bo,Jane Smith,Univ Leeds\nAl Bo,John Doe,York Hospital\n",
    ],
    ids=range(4),
)
def test_everyone_is_read_with_their_organisation(save, content):
    assert read_roster(save(content), "reviewer")["name", "organisation"].rows() == [JANE, JOHN]


@pytest.mark.parametrize(
    "content", ["Li, X; Roe, K\nPoe, L\n", 'Name,Unit\n"Li, X and Roe, K",A\n"Poe, L",B\n']
)
def test_several_people_on_a_line_are_all_read(save, content):
    assert read_roster(save(content))["name"].to_list() == ["Li, X", "Roe, K", "Poe, L"]
