"""Numbers, names and messages as a page words them."""

import math
import re
from collections.abc import Callable, Mapping
from string import capwords
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def percent(share: float | None) -> str:
    """Small chances keep their first digit, and none is rounded to nothing or to certainty."""
    if share is None or math.isnan(share):
        return "–"
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.99 < share < 1:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def times(lift: float) -> str:
    """Two significant digits: a lift is known no better."""
    rounded = float(f"{lift:.2g}")
    return f"{rounded:,.0f}×" if rounded >= 10 else f"{rounded:g}×"


def years(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def spoken(name: str) -> str:
    """ "Given Family" for "Family, Given"."""
    family, _, rest = name.partition(", ")
    given, _, suffix = rest.partition(", ")
    return " ".join(filter(None, (given, family, suffix)))


def brief(name: str, most: int = 17) -> str:
    """ "G. Family", cut to fit beside a dot in the picture."""
    family, _, given = name.partition(", ")
    short = f"{given[0]}. {family}" if given else family
    return short if len(short) <= most else f"{short[: most - 1]}…"


def initials(name: str) -> str:
    family, _, given = name.partition(", ")
    return (given[:1] + family[:1]).upper()


def sentence(text: str) -> str:
    """A capital in front, and the rest as it is."""
    return text[:1].upper() + text[1:]


def calm(venue: str) -> str:
    """Web of Science has journals in capitals. A short single word may be an acronym, and stays."""
    if not venue.isupper() or (len(venue) <= 5 and " " not in venue):
        return venue
    return re.sub(r" (Of|And|In|For|The)\b", lambda small: small[0].lower(), capwords(venue))


def message(text: str) -> Markup:
    """A message of the library, which marks commands with backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def file_name(source: str) -> str:
    """Where a file lay on the server is no visitor's concern."""
    return re.split(r"[/\\]", source)[-1]


def paper_links(paper: Mapping[str, Any]) -> dict[str, str]:
    """Identifiers come from the records, so they only ever form the end of a fixed address."""
    sites = {
        "DOI": ("https://doi.org/", "doi"),
        "PubMed": ("https://pubmed.ncbi.nlm.nih.gov/", "pmid"),
    }
    return {label: site + quote(paper[key]) for label, (site, key) in sites.items() if paper[key]}


def introduction(pair: Mapping[str, Any], link: Mapping[str, Any]) -> str:
    """A mailto address with no recipient, which asks the middle of a chain for an introduction."""
    one, other = (spoken(person["name"]) for person in pair["people"])
    shared = [each["topic"] for each in pair["topics"] if each["kind"] == "shared"][:2]
    paper = link["papers"][0]
    title = f"“{paper['title']}”" if paper["title"] else "a paper"
    wish = f"I would like to explore a joint project with {other}"
    paragraphs = [
        f"Dear {spoken(link['name'])},",
        f"{wish}, as we both work on {' and '.join(shared)}." if shared else f"{wish}.",
        f"You wrote {title} together in {paper['year']}. Would you introduce us?",
        f"With thanks,\r\n{one}",
    ]
    letter = {"subject": f"An introduction to {other}", "body": "\r\n\r\n".join(paragraphs)}
    return f"mailto:?{urlencode(letter, quote_via=quote)}"


FILTERS: dict[str, Callable[..., object]] = {
    each.__name__: each
    for each in (
        *(number, counted, percent, times, years),
        *(spoken, brief, initials, sentence, calm, message, file_name),
        *(paper_links, introduction),
    )
}
