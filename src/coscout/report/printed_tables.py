"""Formatted tables: the same cells for HTML, LaTeX and the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, get_args

from coscout.choices import ModelName
from coscout.report.wording import number

NAMES = {
    "logistic": "Logistic",
    "svm": "SVM",
    "ranker": "Ranker",
    "recent_walk": "Recent walk",
    "common_neighbors": "Common neighbours",
    "jaccard": "Jaccard",
    "adamic_adar": "Adamic/Adar",
    "preferential_attachment": "Preferential attachment",
    "katz": "Katz",
    "propflow": "PropFlow",
    "intercept": "Intercept",
    "learned": "Learned",
    "name-affiliation": "Name and organisation",
    "name": "Name alone",
    "own ids": "Ids in the records",
}


@dataclass(frozen=True)
class Cell:
    text: str = ""
    small: str = ""  # set under the text, such as an interval
    span: int = 1
    published: bool = False  # the paper's figure, not ours


@dataclass(frozen=True)
class Table:
    """The first `stub` columns hold words, and the others numbers."""

    name: str  # of its files
    caption: str
    head: Sequence[Sequence[Cell]]
    groups: Sequence[Sequence[Sequence[Cell]]]  # of rows, with a rule between groups
    stub: int = 1
    note: str = ""


def model_name(model: str) -> str:
    """One of coscout's models in words. An outside one keeps the name that it was given."""
    return NAMES[model] if model in get_args(ModelName) else model


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def estimated(row: Mapping[str, Any], name: str, style: str = ".3f") -> Cell:
    """A measure with its interval."""
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    if low is None or high is None or low == high:
        return Cell(number(row.get(name), style))
    between = " to " if low < 0 else "–"
    return Cell(
        number(row[name], style), number(low, style).rstrip("%") + between + number(high, style)
    )


def measured(row: Mapping[str, Any], names: Sequence[str]) -> list[Cell]:
    """The measures of a row, or the remark that stands in their place."""
    if row.get("remark"):
        return [Cell(row["remark"], span=len(names))]
    return [estimated(row, name) for name in names]


def latex(table: Table) -> str:
    """A float for the booktabs package."""
    from pylatexenc.latexencode import unicode_to_latex

    def text(words: str) -> str:
        # The text font's × is a bitmap in a plain installation, which journals refuse.
        encoded = str(unicode_to_latex(words.replace("–", "--")))
        return encoded.replace(r"{\texttimes}", r"$\times$").replace("et al. ", r"et al.\ ")

    def cell(one: Cell) -> str:
        content = text(one.text)
        if one.small:
            under = rf"{content}\\[-2pt]{{\scriptsize {text(one.small)}}}"
            content = rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{under}\end{{tabular}}"
        if one.published:
            content = rf"\textit{{{content}}}"
        return rf"\multicolumn{{{one.span}}}{{c}}{{{content}}}" if one.span > 1 else content

    def line(row: Sequence[Cell]) -> str:
        gap = r" \addlinespace[2pt]" * any(one.small for one in row)
        return " & ".join(map(cell, row)) + rf" \\{gap}"

    def heading(row: Sequence[Cell]) -> str:
        """With a rule under each cell that spans columns."""
        ends = zip(row, accumulate(one.span for one in row), strict=True)
        rules = (rf" \cmidrule(lr){{{end - c.span + 1}-{end}}}" for c, end in ends if c.span > 1)
        return line(row) + "".join(rules)

    groups = [map(heading, table.head), *(map(line, group) for group in table.groups)]
    note = rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {text(table.note)}}}"
    numbers = sum(one.span for one in table.head[0]) - table.stub
    lines = [
        r"% Needs \usepackage{booktabs, graphicx}.",
        r"\begin{table}\centering\small",
        rf"\caption{{{text(table.caption)}}}\label{{tab:{table.name}}}\medskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * table.stub}{'r' * numbers}}}",
        r"\toprule",
        "\n\\midrule\n".join(map("\n".join, groups)),
        r"\bottomrule",
        r"\end{tabular}}",
        *([note] if table.note else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
