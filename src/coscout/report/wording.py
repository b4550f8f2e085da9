"""Numbers, years and papers as text, the same in the terminal, on pages and in sheets.

It imports no other library, so that `coscout --help` stays quick.
"""

import math
import re
from collections.abc import Mapping, Sequence
from string import capwords
from typing import Any
from urllib.parse import quote

from coscout.years import span


def number(value: float | None, style: str = ",.0f") -> str:
    """Format with a true minus sign, and a dash for no value."""
    return "–" if value is None else format(value, "z" * ("." in style) + style).replace("-", "−")


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count with its noun, such as "1 paper" or "1,200 papers"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def percent(share: float | None) -> str:
    """A percentage that is never rounded to 0% or 100%.

    >>> [percent(share) for share in (0.00001, 0.0004, 0.034, 0.27, 0.999, 1)]
    ['<0.01%', '0.04%', '3.4%', '27%', '>99%', '100%']
    """
    if share is None or math.isnan(share):
        return "–"
    if 0 < share < 0.0001:
        return "<0.01%"
    if 0.99 < share < 1:
        return ">99%"
    decimals = 0 if share == 0 or share >= 0.0995 else 1 if share >= 0.00095 else 2
    return f"{share:.{decimals}%}"


def chance(probability: float) -> str:
    """`percent` for a model's estimate, which is never certain: 0 and 1 come from rounding."""
    return percent(min(max(probability, 1e-9), 0.999))


def lift(ratio: float) -> str:
    """A multiple of the usual rate, to the two significant digits that are known: "1,200×"."""
    return f"{float(f'{ratio:.2g}'):,.10g}×"


def years(first: int, last: int) -> str:
    return span((first, last))


def career(person: Mapping[str, Any]) -> str:
    """A person's output, such as "3 papers, 2010–2014"."""
    active = years(person["first_year"], person["last_year"])
    return f"{counted(person['papers'], 'paper')}, {active}"


def group(leader: Mapping[str, Any]) -> str:
    """A suggested leader's standing, such as "Led 4 papers in five years, in a group of 9."."""
    size = f", in a group of {leader['group_size']:,}" if leader["group_size"] > 1 else ""
    return f"Led {counted(leader['papers_led'], 'paper')} in five years{size}."


def same_person(reason: str | None, probability: float) -> str:
    """Why two entries may be one person: a rule's reason, or else the model's probability."""
    return reason or f"{chance(probability)} likely the same"


def both_people(pair: Mapping[str, Any]) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    """Split a row of `Project.review` into two people with the same keys."""
    other = {name.removeprefix("other_"): pair[name] for name in pair if name.startswith("other_")}
    return pair, other | {"author_id": other["id"]}


def citation(paper: Mapping[str, Any], doi: bool = False) -> str:
    """A paper's title and year, and its DOI on request.

    >>> citation({"title": "Heart valves.", "year": 2020, "doi": "10.1/x"}, doi=True)
    'Heart valves (2020) doi:10.1/x'
    """
    cited = f"{(paper['title'] or paper['paper_id']).rstrip('.')} ({paper['year']})"
    return f"{cited} doi:{paper['doi']}" if doi and paper["doi"] else cited


def assignment(result: Any) -> str:
    """The sum of a `Project.assign` in a sentence or two."""
    filled, loads = len(result.seats), result.reviewers["load"]
    seats = filled + result.proposals["open_seats"].sum()
    proposals = counted(len(result.proposals), "proposal")
    told = f"Filled {filled:,} of {counted(seats, 'seat')} for {proposals}"
    if not filled:
        return f"{told}."
    told += f", by {counted((loads > 0).sum(), 'reviewer')} with at most {loads.max()} each."
    if (cost := result.best_total - result.total) > 1e-6:
        share = percent(cost / abs(result.best_total))
        told += f" Helping the worst-served proposal cost {share} of the total score."
    return told


def journal_case(venue: str) -> str:
    """Title-case a journal that Web of Science has in capitals, unless it may be an acronym."""
    if not venue.isupper() or (len(venue) <= 5 and " " not in venue):
        return venue
    return re.sub(r" (Of|And|In|For|The)\b", lambda small: small[0].lower(), capwords(venue))


def paper_links(paper: Mapping[str, Any]) -> dict[str, str]:
    """Identifiers come from the records, so they only ever form the end of a fixed address."""
    sites = {
        "DOI": ("https://doi.org/", "doi"),
        "PubMed": ("https://pubmed.ncbi.nlm.nih.gov/", "pmid"),
    }
    return {label: site + quote(paper[key]) for label, (site, key) in sites.items() if paper[key]}


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are, and so "mRNA" too."""
    symbol = re.match(r"[a-z]+[A-Z]", text)
    return text if symbol else text[:1].upper() + text[1:]


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
