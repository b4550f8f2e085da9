import numpy as np
import pytest

from coscout.corpus.calendar import last_full_year, paper_ages, present_year

STEADY = dict.fromkeys(range(2015, 2021), 100)


def years(counts):
    return np.repeat(list(counts), list(counts.values())).astype(np.int16)


@pytest.mark.parametrize(
    ("counts", "now"),
    [
        (STEADY, 2020),
        (STEADY | {2052: 1}, 2020),
        (STEADY | {2024: 1}, 2020),
        (STEADY | {2021: 2}, 2020),
        (STEADY | {2022: 1, 2023: 2, 2025: 1}, 2020),
        (STEADY | {2021: 12}, 2021),
        (STEADY | {2021: 12, 2025: 1}, 2021),
        (STEADY | {2025: 60}, 2025),
        (STEADY | {2099: 500}, 2020),
        ({1905: 1} | STEADY, 2020),
        ({2016: 80, 2018: 90, 2020: 85}, 2020),
        ({2012: 1, 2013: 3, 2019: 1}, 2013),
        ({2010: 1, 2020: 1}, 2020),
        ({2001: 1, 2010: 1, 2015: 1}, 2015),
        ({2099: 2}, 2099),
    ],
)
def test_a_few_records_cannot_move_the_present(counts, now):
    assert present_year(years(counts)) == now


def test_a_late_paper_is_of_the_present_and_ages_no_other():
    ages = paper_ages(years(STEADY | {2052: 1}))
    assert ages[:-1].tolist() == paper_ages(years(STEADY)).tolist()
    assert ages[-1] == 0
    assert last_full_year(years(STEADY | {2052: 1})) == 2020
