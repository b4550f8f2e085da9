"""How well `experts` and `team` recover the authors of later papers, and how fast they answer.

    python benchmarks/groups.py accuracy [CORPUS...] [--earlier]
    python benchmarks/groups.py speed PROJECT

Index, model and baselines see only the papers up to the corpus's cutoff. The questions are a seeded
sample of the next three years' papers. `--earlier` moves the cutoff back by three years, to where
the settings were chosen.
"""

import argparse
import json
import logging
import tempfile
import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import tantivy
from measuring import COSCOUT, SHARED, cost_of, print_header, print_row

from coscout import Project, ranking
from coscout.advice import Expertise, TeamRequest, choose_team, find_experts
from coscout.advice.experts.scoring import top_indices
from coscout.advice.experts.themes import COVERED, strengths
from coscout.advice.partners.reasons import explain
from coscout.corpus import from_own_ids
from coscout.records import Records, merge, read
from coscout.text import tfidf, word_counts
from coscout.text.indexing import build_index
from coscout.text.tokens import Stream, tokenise_papers

BENCH = SHARED / "bench"
CORPORA = ("bone", "archaeology", "acl")
SIZE = 5
SMALL_POOL, SMALL_CASES = 18, 50
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


def cut(records, year):
    papers = records.papers.filter(pl.col("year") <= year)
    past = pl.col("paper") < len(papers)
    return Records(papers, records.authorships.filter(past), records.affiliations.filter(past))


def later_papers(records, corpus, cutoff):
    """Shuffled (text, person numbers in byline order, with None for someone unknown)."""
    numbers = {author_id: person for person, author_id in enumerate(corpus.ids["author_id"])}
    bylines = records.authorships.group_by("paper", maintain_order=True).agg("own_id")["own_id"]
    papers = records.papers.with_columns(bylines).filter(
        pl.col("year").is_between(cutoff + 1, cutoff + 3)
    )
    rows = papers.select(pl.format("{}. {}", "title", "abstract"), "own_id").drop_nulls().rows()
    shuffled = (rows[at] for at in np.random.default_rng(0).permutation(len(rows)))
    return [(text, [numbers.get(author) for author in authors]) for text, authors in shuffled]


def nearest_by_cosine(texts, questions):
    vectors = tfidf(word_counts(pl.concat([texts, pl.Series(questions)])))
    papers = vectors[: len(texts)].T.tocsr()
    for row in range(len(texts), vectors.shape[0]):
        cosines = (vectors[[row]] @ papers).toarray()[0]
        yield (papers_found := top_indices(cosines, 50)), cosines[papers_found]


def nearest_by_bm25(texts, questions):
    builder = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem")
    schema = builder.add_unsigned_field("paper", fast=True).build()
    index = tantivy.Index(schema)
    with index.writer(num_threads=1) as writer:
        for paper, text in enumerate(texts):
            writer.add_json(json.dumps({"text": text, "paper": paper}))
    index.reload()
    searcher = index.searcher()
    for question in questions:
        like = tantivy.Query.more_like_this_document_fields_query(
            schema, {"text": question}, 1, None, 1, 200
        )
        scores, addresses = zip(*searcher.search(like, 50).hits, strict=True)
        yield searcher.fast_field_values("paper", list(addresses)), np.array(scores)


def ndcg(people, truth):
    return DISCOUNTS[: len(people)] @ np.isin(people, list(truth)) / DISCOUNTS[: len(truth)].sum()


def ratio(ours, theirs):
    """The ratio of means, with its 95% interval by the bootstrap over papers."""
    ours, theirs = np.array(ours), np.array(theirs)
    draws = np.random.default_rng(0).integers(len(ours), size=(1000, len(ours)))
    low, high = np.quantile(ours[draws].sum(axis=1) / theirs[draws].sum(axis=1), [0.025, 0.975])
    return f"{ours.sum() / theirs.sum():.2f} ({low:.2f}-{high:.2f})"


def top_experts(expertise, text, top):
    ids = expertise.corpus.ids["author_id"]
    found = find_experts(expertise, text, top, np.ones(len(ids), bool))
    return [ids.index_of(author_id) for author_id in found["author_id"]]


def judge_experts(expertise, past, later, count):
    cases = [(text, set(authors) - {None}) for text, authors in later]
    texts, truths = zip(*[case for case in cases if case[1]][:count], strict=True)
    written = pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True)
    known = past.papers.select(written).to_series()
    bylines = expertise.corpus.bylines
    lists = {
        name: [
            top_indices(scores @ bylines[papers], 10) for papers, scores in nearest(known, texts)
        ]
        for name, nearest in {
            "JANE, cosine": nearest_by_cosine,
            "JANE, BM25": nearest_by_bm25,
        }.items()
    }
    lists["experts"] = [top_experts(expertise, text, 10) for text in texts]
    scores = {name: list(map(ndcg, found, truths)) for name, found in lists.items()}
    rival = max(scores["JANE, cosine"], scores["JANE, BM25"], key=sum)
    means = {name: f"{np.mean(values):.3f}" for name, values in scores.items()}
    return {"papers": len(texts), **means, "to the better JANE": ratio(scores["experts"], rival)}


def called_weak(expertise, later):
    """The share of these papers for which nobody is said to be a real match."""
    everyone = np.ones(len(expertise.corpus.ids), bool)
    grades = (find_experts(expertise, text, 1, everyone)["match"][0] for text, _ in later)
    return f"{np.mean([grade == 'weak' for grade in grades]):.1%}"


def frequent_coauthors(corpus, lead):
    """By joint papers of the last three years; earlier ones break ties and fill seats."""
    own = corpus.papers_of[[lead]].indices
    ages = corpus.last_year - corpus.years[own]
    counts = ((ages < 3) + 1e-3 * 0.99**ages) @ corpus.bylines[own]
    counts[lead] = 0
    return top_indices(counts, SIZE - 1)


def share_of_optimum(choice):
    """The search against every possible team, in a small pool around the chosen one."""
    objective = choice.objective
    rivals = top_indices(objective.value_with([0]), SMALL_POOL).tolist()
    rows = list(dict.fromkeys(choice.members + rivals))[:SMALL_POOL]
    rows = [0, *sorted(rows[1:])]
    square = np.ix_(rows, rows)
    small = replace(
        objective,
        cover=objective.cover[rows],
        merit=objective.merit[rows],
        tie=objective.tie[square],
        apart=objective.apart[square],
        places=objective.places[rows],
    )
    teams = combinations(range(1, len(rows)), SIZE - 2)
    return small.value(small.choose([0], SIZE)) / max(
        small.value_with([0, *t]).max() for t in teams
    )


def judge_teams(expertise, later, count):
    corpus = expertise.corpus
    recommender = ranking.recommender(corpus, ranking.train(corpus))
    cases = [(text, authors[-1], set(authors) - {None, authors[-1]}) for text, authors in later]
    cases = [case for case in cases if case[1] is not None and case[2]][:count]
    found, covered, shares, ceiling = {}, {}, [], []
    for text, lead, truth in cases:
        request = TeamRequest(text, np.ones(len(corpus.ids), bool), SIZE, lead=lead)
        choice = choose_team(expertise, recommender, request)
        closer = choose_team(expertise, recommender, replace(request, cover_first=False))
        teams = {
            "top experts": [p for p in top_experts(expertise, text, SIZE) if p != lead][: SIZE - 1],
            "frequent co-authors": frequent_coauthors(corpus, lead),
            "team": choice.pool.people[choice.members[1:]],
            "team --ties-first": closer.pool.people[closer.members[1:]],
        }
        for name, people in teams.items():
            strength = strengths(expertise, choice.pool.themes, np.array([lead, *people]))
            found.setdefault(name, []).append(len(truth.intersection(people)))
            covered.setdefault(name, []).extend(strength.max(axis=0) >= COVERED)
        circle = corpus.bylines[corpus.papers_of[[lead]].indices].indices
        ceiling.append(min(len(truth.intersection(circle)), SIZE - 1))
        if len(shares) < SMALL_CASES:
            shares.append(share_of_optimum(choice))
    return {
        "papers": len(cases),
        **{name: f"{np.mean(found[name]):.2f}; {np.mean(covered[name]):.0%}" for name in found},
        "--ties-first to experts": ratio(found["team --ties-first"], found["top experts"]),
        "--ties-first to co-authors": ratio(
            found["team --ties-first"], found["frequent co-authors"]
        ),
        "past co-authors, by an oracle": f"{np.mean(ceiling):.2f}",
        "anyone, by an oracle": f"{np.mean([min(len(case[2]), SIZE - 1) for case in cases]):.2f}",
        "least share of the optimum": f"{min(shares):.1%}",
    }


def print_table(title, columns):
    print()
    print_header(title, *columns)
    for measure in next(iter(columns.values())):
        print_row(measure, *(column[measure] for column in columns.values()))


def accuracy(options):
    logging.getLogger("coscout").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        judge_all(options, Path(folder))


def judge_all(options, folder):
    cutoffs = json.loads((BENCH / "baselines.json").read_text("utf-8"))["ranking"]
    experts, teams, known, asked = {}, {}, {}, {}
    for name in options.corpora or CORPORA:
        cutoff = cutoffs[name]["cutoff"] - 3 * options.earlier
        records = merge(read([BENCH / "corpora" / f"{name}.jsonl.xz"]))[0]
        past = cut(records, cutoff)
        build_index(tokenise_papers(past.papers), folder / name)
        known[name] = expertise = Expertise(from_own_ids(past), folder / name)
        later = later_papers(records, expertise.corpus, cutoff)
        asked[name] = later[: options.weak]
        if options.experts:
            experts[name] = judge_experts(expertise, past, later, options.experts)
        if options.teams:
            teams[name] = judge_teams(expertise, later, options.teams)
    if options.weak:
        weak = {
            name: {
                f"abstracts of {field}": called_weak(known[name], asked[field]) for field in asked
            }
            for name in known
        }
        print_table("called weak", weak)
    if experts:
        print_table("nDCG@10", experts)
    if teams:
        print_table("real co-authors found; topics covered", teams)


def speed(options):
    logging.getLogger("coscout").setLevel(logging.ERROR)
    project = Project(options.project)
    state = project._snapshot()
    records = state.records
    abstracts = records.papers["abstract"].drop_nulls().sample(21, seed=0).to_list()
    active = state.corpus.active()
    people = state.corpus.ids["author_id"][active].sample(120, seed=0).to_list()
    askers = iter(people)
    jobs = {
        "experts, a phrase": lambda text: project.experts(" ".join(text.split()[3:6])),
        "experts, an abstract": project.experts,
        "team of eight": lambda text: project.team(text, 8),
        "team of eight with a lead": lambda text: project.team(text, 8, lead=people[0]),
        "conflicts, 20 by 100 people": lambda _: project.conflicts(people[:20], people[20:]),
        "reviewers for 20 applicants": lambda text: project.experts(
            text, no_conflicts_with=people[:20]
        ),
        "recommend": lambda _: project.recommend(next(askers)),
        "recommend --needs": lambda text: project.recommend(next(askers), needs=text),
    }
    print(f"{len(records.papers):,} papers\n")
    print_header("warm", "median, ms", "slowest, ms")
    for name, job in jobs.items():
        times = [1000 * seconds(job, text) for text in abstracts][1:]
        print_row(name, f"{np.median(times):.0f}", f"{max(times):.0f}")
    explainer, recommender = state.explainer, state.recommender()
    some = np.random.default_rng(0).choice(active, min(len(active), 10_000), replace=False)
    rate = len(some) / seconds(explain, explainer, recommender.suggest(some, explain=True))
    print(f"\nReasons for ten suggestions each: {rate:,.0f} authors a second")
    for words in (["recommend", people[0]], ["experts", abstracts[0]]):
        runs = [cost_of(*COSCOUT, *words, "--project", options.project).seconds for _ in range(3)]
        print(f"`coscout {words[0]}` as a whole command: {np.median(runs):.2f} s")
    kept = pl.col("paper") < len(records.papers) - 1000
    fewer = Records(records.papers[:-1000], records.authorships.filter(kept), records.affiliations)
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first"), Path(folder, "second")
        print(f"Indexing all but 1,000 papers: {seconds(index, fewer.papers, first):.1f} s")
        print(f"Adding those: {seconds(index, records.papers, second, Stream.load(first)):.1f} s")


def index(papers, into, previous=None):
    build_index(tokenise_papers(papers, previous), into)


def seconds(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("accuracy")
    command.add_argument("corpora", nargs="*")
    command.add_argument("--earlier", action="store_true")
    command.add_argument("--experts", type=int, default=1000, help="how many papers to ask about")
    command.add_argument("--teams", type=int, default=400, help="likewise")
    command.add_argument("--weak", type=int, default=300, help="likewise")
    command.set_defaults(run=accuracy)
    command = commands.add_parser("speed")
    command.add_argument("project", type=Path)
    command.set_defaults(run=speed)
    parsed = parser.parse_args()
    parsed.run(parsed)
