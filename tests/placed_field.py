"""A small field in which people write with colleagues, and with those who share their topic."""

import numpy as np
from small import paper

_COUNTRIES = ("France", "Japan", "Brazil")
_DISEASES = ("gout", "asthma", "malaria", "sepsis", "scurvy", "rickets", "tetanus", "measles")
_LABS, _TOPICS = 45, 40


def placed_field(seed=0, people=900, years=range(2009, 2019), papers_a_year=130):
    rng = np.random.default_rng(seed)
    labs, topics = rng.integers(_LABS, size=people), rng.integers(_TOPICS, size=people)
    energy = rng.gamma(2, size=people)

    def author(person):
        lab = labs[person]
        place = f"Dept {_word(lab)}, Univ {_word(lab // 2)}, {_word(lab // 4)}ville"
        addresses = [f"{place}, {_COUNTRIES[lab // 4 % 3]}"] if rng.random() < 0.8 else []
        return {"name": f"a{person}", "id": f"a{person}", "affiliations": addresses}

    def one(year):
        lead = rng.choice(people, p=energy / energy.sum())
        pull = energy * (0.003 + (labs == labs[lead]) + (topics == topics[lead]))
        team = dict.fromkeys([lead, *rng.choice(people, rng.integers(1, 4), p=pull / pull.sum())])
        topic = topics[lead]
        return paper(
            year,
            *map(author, team),
            title=" ".join(_word(topic * 8 + n) for n in rng.integers(10, size=5)),
            abstract=_DISEASES[topic % len(_DISEASES)],
            venue=f"Journal {topic % 5}",
            references=[f"10.1000/{topic}.{n}" for n in rng.integers(year - 2000, size=4)],
        )

    return [one(year) for year in years for _ in range(papers_a_year)]


def _word(number):
    return "Q" + "".join("abcdefghij"[int(digit)] for digit in str(number)) + "on"
