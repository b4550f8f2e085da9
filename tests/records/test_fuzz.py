"""Damaged input ends in a result or a clear error. `COSCOUT_FUZZ_ROUNDS` makes a longer run."""

import os
import random
from contextlib import suppress

import pytest
from records.samples import PAPERS, SAMPLES

from coscout.errors import CoscoutError
from coscout.records import merge, read_aliases, read_roster, read_table
from coscout.records.reading import read_with_skipped

ROUNDS = range(int(os.environ.get("COSCOUT_FUZZ_ROUNDS", "1")))
MARKS = [
    *(bytes([code]) for code in b'\0\t\n\r\x1e\x1f "#&(),-./:;<=>@[\\]{|}\x81\xff'),
    *(
        b"\\u001f",
        b"\\ud800",
        b"null",
        b"[]",
        b"{}",
        b"1e999",
        b" and ",
        b"\nER\n",
        b"\n\n",
        b"9" * 30,
    ),
]


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at, length = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 5, 40])
        elsewhere = chance.randrange(len(data) + 1)
        data[at : at + length] = chance.choice(
            [b"", *[chance.choice(MARKS)] * 3, data[elsewhere : elsewhere + 30]]
        )
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.15 else data)


@pytest.mark.parametrize("seed", ROUNDS)
@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_exports(name, seed, save, tmp_path):
    chance, clean = random.Random(f"{name} {seed}"), SAMPLES[name].write(PAPERS).encode()
    paths = [save(clean), *(save(damaged(clean, chance)) for _ in range(20))]
    # An error in one file ends the reading, so that file is taken away and the rest read again.
    while True:
        try:
            sources, skipped = read_with_skipped(tmp_path)
            break
        except CoscoutError as error:
            (culprit,) = (path for path in paths if str(path) in str(error))
            paths.remove(culprit)
            culprit.unlink()
    records, account = merge(sources)
    assert len(sources) + len(skipped) == len(paths)
    assert account.papers + sum(account.left_out().values()) == account.records
    assert records.papers["paper_id"].n_unique() == account.papers >= 1
    assert records.authorships["paper"].n_unique() == account.papers
    assert (records.authorships["family"].fill_null("") != "").all()


@pytest.mark.parametrize("seed", ROUNDS)
@pytest.mark.parametrize("reader", [read_table, read_roster, read_aliases])
def test_damaged_sheets(reader, seed, save):
    chance, results = random.Random(seed), 0
    clean = 'name,institution\n"Müller, Jörg",Univ Oslo\nLi X,UCL\nWu Y,MIT\n'.encode()
    for _ in range(100):
        with suppress(CoscoutError):
            reader(save(damaged(clean, chance)))
            results += 1
    assert results
