"""The synthetic field as Web of Science plain text."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator

from coscout.arrays import Int64s
from coscout.demo.literature import Literature, doi
from coscout.demo.names import Written, name_people
from coscout.demo.prose import Prose, Writer
from coscout.demo.sampling import owners
from coscout.demo.teams import Field, simulate
from coscout.errors import CoscoutError, whole_number
from coscout.progress import task

MAX_PAPERS = 5_000_000
BATCH = 1000  # as in a real export
HEADER = "FN Synthetic field made by coscout: no paper, person or organisation is real\nVR 1.0\n"
UNLINKED = 0.04  # the share of records that do not tie addresses to authors
REVIEWS = 0.09
MORE = "\n   "


def write_field(folder: str | Path, papers: int = 4000, seed: int = 0) -> list[Path]:
    """Write a synthetic medical field into `folder`, and return its files.

    The same `papers` and `seed` give the same bytes. The files of an earlier field in the folder
    are replaced, and nothing else there is touched.
    """
    papers = whole_number(papers, "The number of papers", most=MAX_PAPERS)
    seed = whole_number(seed, "The seed", least=0)
    try:
        return _write_batches(Path(folder), papers, np.random.default_rng(seed))
    except OSError as error:
        raise CoscoutError(
            f"Cannot write the synthetic field to {folder}: {error.strerror}. "
            "Choose another folder or make room."
        ) from error


def _write_batches(folder: Path, papers: int, rng: Generator) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.glob("synthetic-[0-9][0-9][0-9][0-9].txt"):
        earlier.unlink()
    paths = []
    with task("Writing a synthetic field", papers) as advance:
        writer = _RecordWriter(rng, simulate(rng, papers))
        for number, first in enumerate(range(0, papers, BATCH), start=1):
            batch = np.arange(first, min(first + BATCH, papers))
            paths.append(folder / f"synthetic-{number:04d}.txt")
            text = "".join([HEADER, *writer.records(batch), "EF\n"])
            paths[-1].write_text(text, encoding="utf-8", newline="\n")
            advance(len(batch))
    return paths


class _RecordWriter:
    """Formats a field's papers as records, a batch at a time."""

    def __init__(self, rng: Generator, field: Field) -> None:
        self._rng, self._field = rng, field
        self._names = name_people(rng, field)
        self._writer = Writer(rng, field.labs)
        self._literature = Literature(rng, field, self._names)
        self._addresses = field.labs.addresses()

    def records(self, papers: Int64s) -> Iterator[str]:
        field = self._field
        leading, first = field.lab[field.bounds[papers + 1] - 1], field.lab[field.bounds[papers]]
        for paper, (names, places), prose, references, source, chance in zip(
            papers.tolist(),
            self._bylines(papers),
            self._writer.write(leading, first),
            self._literature.references(papers),
            self._literature.sources(papers),
            self._rng.random(len(papers)).tolist(),
            strict=True,
        ):
            journal, year, volume, page = source
            cited = f"CR {MORE.join(references)}\n" if references else ""
            yield (
                f"PT J\n{names}{_content(prose, journal, chance < REVIEWS)}{places}{cited}"
                f"NR {len(references)}\nPU SYNTHETIC RECORD\nPY {year}\nVL {volume}\n"
                f"BP {page}\nEP {page + 7}\nDI {doi(paper)}\nUT WOS:SYNTH{paper + 1:010d}\nER\n\n"
            )

    def _bylines(self, papers: Int64s) -> Iterator[tuple[str, str]]:
        """For each paper, the lines that name its authors and those that say where they are."""
        bounds = self._field.bounds[papers[0] : papers[-1] + 2]
        seats = slice(bounds[0], bounds[-1])
        authors = self._names.written(self._rng, self._field.person[seats], owners(np.diff(bounds)))
        addresses = [self._addresses[lab] for lab in self._field.lab[seats].tolist()]
        linked = (self._rng.random(len(papers)) >= UNLINKED).tolist()
        for (first, end), links in zip(
            pairwise((bounds - bounds[0]).tolist()), linked, strict=True
        ):
            team = Written(*(column[first:end] for column in authors))
            names = f"AU {MORE.join(team.short)}\nAF {MORE.join(team.full)}\n"
            yield names, _address_fields(team, addresses[first:end], links)


def _content(prose: Prose, journal: str, is_review: bool) -> str:
    return (
        f"TI {_wrap(prose.title)}\nSO {journal}\nLA English\n"
        f"DT {'Review' if is_review else 'Article'}\n"
        f"DE {_wrap('; '.join(prose.keywords))}\nAB {prose.abstract}\n"
    )


def _address_fields(team: Written, addresses: list[str], linked: bool) -> str:
    """The addresses, the reprint author with an e-mail address, and the ORCID iDs."""
    at: dict[str, list[str]] = {}
    for name, address in zip(team.full, addresses, strict=True):
        at.setdefault(address, []).append(name)
    lines = [f"[{'; '.join(names)}] {place}" if linked else place for place, names in at.items()]
    leader, home = team.short[-1], addresses[-1]
    family, initials = leader.split(", ")
    mailbox = f"{initials[0]}.{_letters(family)}@{_letters(home.partition(',')[0])}.example"
    orcids = "; ".join(filter(None, team.orcid))
    return (
        f"C1 {MORE.join(lines)}\nRP {leader} (reprint author), {home}\nEM {mailbox.lower()}\n"
        + (f"OI {_wrap(orcids)}\n" if orcids else "")
    )


@lru_cache(maxsize=1 << 16)
def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _wrap(text: str, width: int = 70) -> str:
    """Break at spaces as the exports do. `textwrap` would double the time of the whole field."""
    if len(text) <= width:
        return text
    cut = text.rindex(" ", 0, width + 1)
    return text[:cut] + MORE + _wrap(text[cut + 1 :])
