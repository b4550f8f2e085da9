"""What a study was made from: its papers, its settings and the versions of the software."""

import hashlib
import platform
from collections.abc import Iterable
from importlib.metadata import version

import polars as pl

from coscout.models.measures import RESAMPLES
from coscout.report.printed_tables import NAMES, Table, cells
from coscout.report.wording import counted, number, years
from coscout.study import Study
from coscout.study.plan import FOLDS

_PACKAGES = ("coscout", "numpy", "numba", "scipy", "polars", "matplotlib")
_DIGITS = 16


def versions() -> dict[str, str]:
    return {**{name: version(name) for name in _PACKAGES}, "python": platform.python_version()}


def sources(study: Study) -> pl.DataFrame:
    """Each export's name, and the SHA-256 of its content as it was read."""
    rows = sorted((name, digest) for digest, name in study.origin.sources.items())
    return pl.DataFrame(rows, {"file": pl.String, "sha256": pl.String}, orient="row")


def provenance(study: Study) -> tuple[Table, pl.DataFrame]:
    parts = {"Papers": _papers(study), "Settings": _settings(study), "Versions": versions()}
    groups = [
        [cells("" if place else part, *fact) for place, fact in enumerate(facts.items())]
        for part, facts in parts.items()
    ]
    note = (
        f"A digest is the first {_DIGITS} digits of the SHA-256 of the sorted paper ids, or of the "
        "exports' checksums, one a line."
    )
    caption = "The papers, settings and versions that this study used."
    table = Table("provenance", caption, [cells("", "Item", "Value")], groups, stub=3, note=note)
    rows = [(part, *fact) for part, facts in parts.items() for fact in facts.items()]
    return table, pl.DataFrame(rows, ["part", "item", "value"], orient="row")


def _papers(study: Study) -> dict[str, str]:
    def listed(items: Iterable[str], noun: str) -> str:
        lines = sorted(f"{item}\n" for item in items)
        digest = hashlib.sha256("".join(lines).encode()).hexdigest()[:_DIGITS]
        return f"{counted(len(lines), noun)}, digest {digest}"

    papers, plan = study.papers, study.plan
    spans = {"T1": plan.t1, "T2": plan.t2}
    return {
        "Exports": listed(study.origin.sources, "file"),
        f"All, {years(papers['year'][0], papers['year'][-1])}": listed(papers["paper_id"], "paper"),
        **{
            f"{name}, {years(*span)}": listed(papers.filter(window=name)["paper_id"], "paper")
            for name, span in spans.items()
        },
    }


def _settings(study: Study) -> dict[str, str]:
    plan, origin, build = study.plan, study.origin, study.origin.build
    return {
        "Document types": ", ".join(build.get("types", ())) or "all",
        "Retracted papers": "kept" if build.get("keep_retracted") else "left out",
        "Errata and notices": "kept" if build.get("keep_errata") else "left out",
        "Aliases of organisations": number(len(build.get("aliases", ()))),
        "Who is who": f"{NAMES[origin.identity]}, {counted(origin.corrections, 'correction')}",
        "Most authors of a paper that links": str(plan.max_authors or "no limit"),
        "Katz's damping": f"{plan.beta:g}",
        "Longest walk": counted(plan.length, "step"),
        "Folds": str(FOLDS),
        "Resamples": str(RESAMPLES),
        "Seed": str(plan.seed),
    }
