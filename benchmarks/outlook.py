"""The map's speed, and how right the report's suggested institutions are.

python benchmarks/outlook.py institutions    a backtest on bone and archaeology, beside three rules
python benchmarks/outlook.py fit             the weights of the suggestion, from earlier years
python benchmarks/outlook.py speed PROJECT   `coscout map` at each level, and `coscout report`

The first two need ../shared. `institutions` ends with status 1 if a rule does as well.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from measuring import COSCOUT, cost_of, print_header, print_row

from coscout import Project, ranking
from coscout.advice.maps.items import LEVELS
from coscout.advice.outlook.institutions import WEIGHTS, Institutions
from coscout.advice.outlook.unit import Unit, largest

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts"))
from train_ranker import benchmarks, corpus_of, papers_of

CORPORA, UNITS, TOP, HORIZON = ("bone", "archaeology"), 100, 10, ranking.HORIZON


def cases(corpus, cutoff):
    """For the organisations with most active people at the cutoff: their `Institutions`, the
    evidence, and by institution whether those people wrote with it in the next three years."""
    past, later = corpus.until(cutoff), corpus.until(cutoff + HORIZON)
    recommender = ranking.recommender(past, ranking.train(past))
    staff = past.people["organisation"].gather(past.active()).drop_nulls().value_counts()
    for name in staff.sort(-pl.col("count").cast(int), "organisation")["organisation"][:UNITS]:
        unit = Unit.at(past, name)
        places = Institutions(unit)
        people = np.pad(unit.people, (0, len(later.ids) - len(past.ids)))
        future = Institutions(Unit(later, people, unit.home))
        partners = future.table["organisation"].filter(future.last_joint > cutoff)
        came_true = places.table["organisation"].is_in(partners.implode()).to_numpy()
        yield places, places.evidence(places.likely_pairs(recommender)), came_true


def institutions():
    print_header("corpus", "suggested by", "came true", "coscout's lead (95% interval)")
    behind = []
    for name in CORPORA:
        cutoff, rows = benchmarks()[name]["cutoff"], []
        for places, evidence, came_true in cases(
            corpus_of(papers_of(name, cutoff + HORIZON)), cutoff
        ):
            # Equal years, and the places that former partners leave free, go to the largest.
            size, last = (places.sizes + 1e-6) / (places.sizes.max() + 1), places.last_joint
            rules = {
                "the largest": size,
                "written with least recently": (last > 0) * (cutoff - last) + size,
                "written with most recently": last + size,
            }
            lists = {"coscout": evidence["row"].head(TOP).to_numpy()}
            lists |= {rule: largest(score * places.open, TOP) for rule, score in rules.items()}
            rows.append({by: came_true[chosen].sum() / TOP for by, chosen in lists.items()})
        shares = pl.DataFrame(rows)
        draws = np.random.default_rng(1).integers(len(shares), size=(2000, len(shares)))
        for by in shares.columns:
            lead = (shares["coscout"] - shares[by]).to_numpy()
            low, high = 100 * np.percentile(lead[draws].mean(axis=1), [2.5, 97.5])
            interval = f"{100 * lead.mean():.1f} points ({low:.1f} to {high:.1f})"
            print_row(
                f"{name}, {cutoff}", by, f"{shares[by].mean():.1%}", interval * (by != "coscout")
            )
            if by != "coscout" and lead.mean() <= 0:
                behind.append(f"{by} on {name}")
    if behind:
        sys.exit(f"Not ahead of: {', '.join(behind)}.")


def fit():
    """Each corpus is cut at its cutoff as it is read. `outward` only sets a unit's base rate."""
    from sklearn.linear_model import LogisticRegression

    tables = []
    for name in CORPORA:
        cutoff = benchmarks()[name]["cutoff"]
        for places, evidence, came_true in cases(
            corpus_of(papers_of(name, cutoff)), cutoff - HORIZON
        ):
            outward = np.log1p((places.joint @ places.unit.recent).sum())
            true = came_true[evidence["row"].to_numpy()]
            tables.append(evidence.with_columns(outward=pl.lit(outward), true=true))
    table = pl.concat(tables)
    model = LogisticRegression(max_iter=1000).fit(table[*WEIGHTS, "outward"], table["true"])
    print(dict(zip(WEIGHTS, model.coef_[0].round(2).tolist(), strict=False)))


def speed(project):
    organisation = Project(project).authors()["organisation"].drop_nulls().mode()[0]
    commands = [["map", "--level", level] for level in LEVELS]
    print_header("command", "seconds", "MB")
    with tempfile.TemporaryDirectory() as folder:
        for words in [*commands, ["report", "--organisation", organisation]]:
            cost = cost_of(*COSCOUT, *words, "-p", project, "-o", folder)
            print_row(" ".join(words), f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    tasks = {"institutions": institutions, "fit": fit, "speed": speed}
    if not sys.argv[1:] or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
