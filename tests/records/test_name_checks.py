"""What cannot be a person's name is mended or reported, whichever reader gave it."""

import pytest

from coscout.records import read
from coscout.records.formats.author_lists import split_run_together

TWO = ["Berg, Jan", "Li, Xin"]
BYLINES = [
    (["Berg, Jan; Li, Xin"], TWO),
    (["Berg, Jan and Li, Xin"], TWO),
    (["Jan Berg & Xin Li"], TWO),
    (["Berg, Jan, Li, Xin"], TWO),
    (["Jan Berg, Xin Li, Ann Wu"], [*TWO, "Wu, Ann"]),
    (["Berg J, Li X"], ["Berg, J", "Li, X"]),
    (["Berg, J., Li, X., & Wu, A."], ["Berg, J.", "Li, X.", "Wu, A."]),
    (["Sutarmi, Berg J.A., Li X., Wu A."], ["Sutarmi", "Berg, J.A.", "Li, X.", "Wu, A."]),
    (["Berg, Jan", "Li, Xin et al."], TWO),
    (["Berg, Jan", "Li, Xin…"], TWO),
    (["Berg, Jan*", "PhD", "Li, Xin (Author)", "https://example.org/x"], TWO),
    (["Berg, Jan", "EUCTR2010-019353-18-DE,", "Nct,", "CTRI/2019/01/017", "Li, Xin"], TWO),
    (
        ["null van den Berg", "Li,null", "null null", "Null, Ann"],
        ["van den Berg", "Li", "Null, Ann"],
    ),
    (["M&uuml;ller, Jan"], ["Müller, Jan"]),
    (["柯望舒;欧阳岚"], ["柯, 望舒", "欧阳, 岚"]),
    (["García López, Ana María, Jr"], ["García López, Ana María"]),
    (["Smith, Jr, John"], ["Smith, John"]),
    (["Centers for Disease Control and Prevention", "Berg, Jan"], ["Berg, Jan"]),
]


def ris(*bylines):
    return "".join(
        "TY  - JOUR\n" + "".join(f"AU  - {name}\n" for name in names) + "PY  - 2020\nER  - \n"
        for names in bylines
    )


def names_of(source, record):
    names = source.authors.filter(record=record)["family", "given"].rows()
    return [", ".join(filter(None, name)) for name in names]


def test_entries_become_names(save):
    sources = read(save(ris(entries)) for entries, _ in BYLINES)
    assert [names_of(source, 0) for source in sources] == [names for _, names in BYLINES]


def test_those_after_a_split_entry_move_down(save):
    (source,) = read(save(ris(["Berg, Jan; Li, Xin", "Wu, Ann"], ["Wu, Ann", "A, B; C, D"])))
    assert source.authors["position"].to_list() == [1, 2, 3, 1, 2, 3]


@pytest.mark.parametrize(("bare", "other"), [("Berg Jan", "Wu Ann"), ("Jan Berg", "Ann Wu")])
def test_a_file_s_other_names_tell_the_order_of_one_without_a_comma(save, bare, other):
    (source,) = read(save(ris(TWO, [bare, other, "Li, Xin"])))
    assert names_of(source, 1) == ["Berg, Jan", "Wu, Ann", "Li, Xin"]


def test_names_run_together_are_parted():
    names = ["JoAnn Berg", "Ian McKay", "Émile LeBlanc", "Anh Le", "X. Li", "Ann MacLeod"]
    assert split_run_together("".join(names)) == names
    assert split_run_together("Jan Berg MD, PhDXin Li MD") == ["Jan Berg", "Xin Li"]
