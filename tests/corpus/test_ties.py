import numpy as np
import pytest
from small import corpus_of, number, paper

from coscout.corpus.ties import tie_strengths, tie_weights

PAPERS = [paper(2000, *"ab"), paper(2001, *"abc"), paper(2002, *"abcde")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"max_authors": None}, [0.49, 0.7 / 2, 1 / 4]),
        ({"max_authors": 3}, [0.49, 0.7 / 2, 0]),
        ({"max_authors": 5, "decay": 0.5, "undiluted": 2}, [0.25, 0.5, 2 / 4]),
        ({"max_authors": None, "ages": np.zeros(3)}, [1, 1 / 2, 1 / 4]),
    ],
)
def test_a_papers_weight_fades_and_is_shared_among_coauthors(options, expected):
    assert tie_weights(corpus_of(PAPERS), **options) == pytest.approx(expected)


def test_a_tie_is_the_sum_over_joint_papers():
    corpus = corpus_of(PAPERS)
    ties = tie_strengths(corpus, np.array([number(corpus, "a")]), np.array([1, 10, 100]))
    assert [ties[0, number(corpus, other)] for other in "bcd"] == [111, 110, 100]
