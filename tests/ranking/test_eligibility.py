from dataclasses import replace

import polars as pl
from small import corpus_of, number, paper

from coscout import ranking


def test_nobody_is_offered_the_coauthors_of_their_probable_duplicate():
    papers = [paper(2020, "me", "a"), paper(2020, "twin", "b"), paper(2020, "a", "b", "c")]
    corpus = corpus_of(papers)
    me, twin = number(corpus, "me"), number(corpus, "twin")

    def offered(corpus):
        model = ranking.recommender(corpus, ranking.train(corpus, "adamic_adar"))
        return set(corpus.ids["author_id"].gather(model.suggest([me])["candidate"]))

    doubts = pl.DataFrame([(me, twin, 0.4, None)], corpus.doubts.schema, orient="row")
    assert offered(corpus) == {"b", "c"}
    assert offered(replace(corpus, doubts=doubts)) == {"c"}
