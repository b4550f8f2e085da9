"""Names as they come: each pair writes with the same team at the same place."""

from itertools import islice, product

import pytest
from small import paper, records_of

from coscout.identity import identify
from coscout.identity.model.blocking import MANY_NAMES
from coscout.text import make_bags

TEAM = ["Okonkwo, Adaeze", "Lindqvist, Torsten", "Brzezinski, Ottokar"]
PLACE = ["Department of Hepatology, University of Tartu, Tartu, Estonia"]


def people_behind(*names, others=(), **fields):
    papers = [
        paper(2020, *({"name": n, "affiliations": PLACE} for n in TEAM), title="Liver fibrosis")
        for _ in names
    ]
    for one, name in zip(papers, names, strict=True):
        one["authors"].insert(0, {"name": name, "affiliations": PLACE, **fields})
    records = records_of([*papers, *others])
    ids = identify(records, make_bags(records.papers))
    return ids.filter(records.authorships["position"] == 1).to_list()[: len(names)]


@pytest.mark.parametrize(
    "names",
    [
        ("Müller, Jürgen", "Mueller, Juergen", "Muller, Jurgen", "MÜLLER, JÜRGEN"),
        ("Søndergaard, Åse", "Sondergaard, Ase", "Soendergaard, Aase"),
        ("van der Merwe, Nikolaas J.", "Merwe, Nikolaas van der", "Vandermerwe, NJ"),
        ("O'Brien, Sean", "O Brien, Sean", "OBrien, S."),
        ("Mc Donald, Fiona", "McDonald, Fiona"),
        ("King, Martin L., Jr.", "King, Martin L."),
        ("García-López, María", "Garcia Lopez, Maria", "Garcia, Maria", "Garcialopez, M"),
        ("Whitfield-Ames, Ruth", "Ames, Ruth"),
        ("Gasser, Jurg Walter", "Gasser, JW", "Gasser, J.W.", "GASSER, JW", "Gasser, J."),
        ("Zhao, Cheng Hu", "Zhao, Cheng-Hu", "Zhao, Chenghu", "Zhao, CH", "ZHAO, CHENGHU"),
        ("Kim, Sung Ho", "Kim, Sungho", "Kim, S.-H."),
        ("Dupont, Anne-Marie", "Dupont, Annemarie", "Dupont, A.-M."),
        ("Zhang, Xiaoming", "Xiaoming, Zhang"),
        ("Ferreirinha, Thandiwe", "Thandiwe, Ferreirinha"),
        ("Иванов, Юрий", "Иванов, Ю.", "Ivanov, Yuriy"),
        ("王伟", "Wang, Wei"),
        ("Harlow, Robert", "Harlow, Bob"),
        ("Harlow, Michael", "Harlow, Micheal"),
        ("Rehren, Thilo", "Rehren, Th."),
        ("Suharto", "SUHARTO"),
        ("Rao, Mala V.", "Rao, Mala"),
        ("Wang, Xiaoming K.", "Wang, Xiaoming", "Wang, XM"),
        ("Lee, Dana V.", "Lee, DV"),
        ("Harlow, Sam C. H.", "Harlow, Sam C. C."),
        ("Harlow, Vladimir", "Harlow, Valdimir"),
    ],
    ids=lambda names: names[0],
)
def test_spellings_of_one_name_are_one_person(names):
    assert len(set(people_behind(*names))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("Li, Xin", "Li, Xiao"),
        ("Li, Jian", "Li, Jianhua"),
        ("Wang, Yan", "Wang, Yang"),
        ("Wang, Xiaoming", "Wang, XL"),
        ("Xue, Ming", "Xu, Ming"),
        ("Li, Yang", "Yang, Li"),
        ("Kim, Sung Ho", "Kim, Sung Hee"),
        ("Sato, Hiroshi", "Sato, Hitoshi"),
        ("Rossi, Daniel", "Rossi, Daniela"),
        ("Harlow, Christine", "Harlow, Christina"),
        ("Martin, Jean-Marc", "Martin, Jean-Michel"),
        ("Harlow, John A.", "Harlow, John B."),
        ("Garcia-Lopez, Maria", "Garcia-Perez, Maria"),
        ("King, Martin, Jr.", "King, Martin, Sr."),
        ("王伟", "王薇"),
    ],
    ids=lambda names: names[1],
)
def test_conflicting_names_stay_apart_on_any_evidence(names):
    assert len(set(people_behind(*names))) == 2


def test_an_initial_is_no_bridge_between_conflicting_names():
    ids = people_behind("Harlow, Jane", "Harlow, J.", "Harlow, John", "Harlow, J.", "Harlow, Jane")
    assert ids[0] == ids[4] != ids[2]


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (("Harlow, Jane", "Petrakis, Jane"), 1),
        (("Harlow, J. Robert", "Harlow, Robert"), 1),
        (("Harlow, Katherine", "Harlow, Catherine", "Harlow, Kate"), 1),
        (("Harlow, John A.", "Harlow, John B."), 1),
        (("Li, Yang", "Yang, Li"), 1),
        (("Harlow, Jane", "Petrakis, Nikos"), 2),
        (("Harlow, Jane", "Harlow, J.", "Harlow, John"), 2),
        (("Wang, Wei", "Li, Wei"), 2),
    ],
)
def test_an_orcid_joins_all_but_contradicting_names(names, people):
    assert len(set(people_behind(*names, orcid="0000-0002-1825-0097"))) == people


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (("Harlow, Tobias", "Harlow, Tabias"), 1),
        (("Harlow, Aleksander", "Harlow, Aleks"), 1),
        (("Harlow, Daniel", "Harlow, Daniela"), 2),
        (("Harlow, Marta", "Harlow, Malta", "Ames, Marta", "Ames, Malta"), 4),
        (("Kumar, Rajesh", "Kumar, Ramesh"), 2),
    ],
)
def test_among_many_first_names_an_unknown_one_is_a_slip(names, people):
    firsts = islice(product("BDGKL", "aiou", "mnprst", "aiou", "mnprst"), MANY_NAMES)
    crowd = paper(2021, *({"name": f"Quist, {''.join(first)}"} for first in firsts))
    assert len(set(people_behind(*names, others=[crowd]))) == people
