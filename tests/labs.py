"""A small field of labs, each with a leader, a place and a subject of its own."""

from itertools import cycle, islice

from small import paper

LABS = {
    "Abel": ("University of Oslo, Oslo, Norway", "hip fracture"),
    "Berg": ("University of Oslo, Oslo, Norway", "kidney dialysis"),
    "Cruz": ("University of Oslo, Oslo, Norway", "kidney dialysis"),
    "Dahl": ("Uppsala University, Uppsala, Sweden", "hip fracture"),
    "Endo": ("Kyoto University, Kyoto, Japan", "kidney dialysis"),
    "Fiore": ("University of Bologna, Bologna, Italy", "gut microbiome"),
}
GIVEN = ("Lea", "Max", "Nia", "Ola", "Pia")


def member(lab, number):
    """Number 0 leads the lab. The id is the lab's name and the number, such as "Abel0"."""
    name = f"{lab}{'' if number == 0 else 'abcd'[number - 1] + 'son'}, {GIVEN[number]}"
    return {"name": name, "id": f"{lab}{number}", "affiliations": [LABS[lab][0]]}


def lab_paper(year, lab, *authors):
    subject = LABS[lab][1]
    return paper(year, *authors, title=f"On {subject} in {year}", keywords=[subject])


def labs_field(years=range(2010, 2020)):
    """Each lab writes four papers a year, and Abel's one more with Dahl's."""
    papers = []
    for year in years:
        for lab in LABS:
            for turn in range(4):
                juniors = islice(cycle((1, 2, 3, 4)), turn, turn + 3)
                papers.append(lab_paper(year, lab, *(member(lab, n) for n in (*juniors, 0))))
        papers.append(
            lab_paper(year, "Abel", member("Dahl", 1), member("Dahl", 0), member("Abel", 0))
        )
    return papers
