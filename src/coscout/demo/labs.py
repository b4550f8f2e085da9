"""The labs of the synthetic field: where each is and what it studies."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from coscout.arrays import Float64s, Int64s
from coscout.demo.lexicon import combine_parts, lexicon
from coscout.demo.sampling import weighted, zipf

PAPERS_PER_LAB = 12
NICHES_PER_TOPIC = 5


@dataclass(frozen=True)
class Organisation:
    name: str
    city: str  # the rest of the address
    country: int  # row in places.toml


@dataclass(frozen=True)
class Labs:
    """Arrays by lab. A niche is a topic together with the lab's favourite subject in it."""

    organisations: list[Organisation]
    organisation: Int64s
    country: Int64s
    niche: Int64s
    productivity: Float64s

    def __len__(self) -> int:
        return len(self.niche)

    @property
    def topic(self) -> Int64s:
        return self.niche // NICHES_PER_TOPIC

    def addresses(self) -> list[str]:
        """Each lab's address as Web of Science writes it."""
        topics = lexicon("topics")["topics"]
        homes = (self.organisations[number] for number in self.organisation)
        return [
            f"{home.name}, {topics[topic]['department']}, {home.city}."
            for home, topic in zip(homes, self.topic, strict=True)
        ]


def found_labs(rng: Generator, papers: int) -> Labs:
    """As many labs as write `papers` papers, in a few large organisations and many small ones."""
    count = max(papers // PAPERS_PER_LAB, 4)
    organisations = _found_organisations(rng, round(count**0.8))
    organisation = weighted(rng, rng.lognormal(0, 0.9, len(organisations)), count)
    # A small field has fewer topics, so that each still has several labs.
    topics = min(len(lexicon("topics")["topics"]), count // 3)
    topic = zipf(rng, topics, count, flatness=10)
    return Labs(
        organisations,
        organisation,
        country=np.array([home.country for home in organisations])[organisation],
        niche=topic * NICHES_PER_TOPIC + zipf(rng, NICHES_PER_TOPIC, count),
        productivity=rng.lognormal(0, 0.6, count),
    )


def _found_organisations(rng: Generator, count: int) -> list[Organisation]:
    places, traditions = lexicon("places"), lexicon("names")
    founders = {key: combine_parts(rng, t["founders"], t["seats"]) for key, t in traditions.items()}
    shares = np.array([country["weight"] for country in places["countries"]], dtype=float)
    founded = dict.fromkeys(traditions, 0)
    organisations = []
    for number in weighted(rng, shares, count):
        country = places["countries"][number]
        name = _name(founders[country["names"]], places["forms"], founded[country["names"]])
        founded[country["names"]] += 1
        organisations.append(Organisation(name, str(rng.choice(country["cities"])), int(number)))
    return organisations


def _name(founders: list[str], forms: list[str], number: int) -> str:
    """A different name for each number: one founder while they last, then two."""
    turn, first = divmod(number, len(founders))
    second = f" {founders[(first + turn) % len(founders)]}" if turn else ""
    return forms[(first + turn // len(founders)) % len(forms)].format(founders[first] + second)
