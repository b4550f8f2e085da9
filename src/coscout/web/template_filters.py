"""Template filters that only the web app needs. Those of `report.wording` come as well."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape

from coscout.errors import Remedy
from coscout.names.display import display_name
from coscout.records.missing_fields import Gap
from coscout.report.letters import Letter, first_approach
from coscout.report.wording import shortened

DOWNLOADS = {
    Remedy.FETCH_PUBMED: "“Search PubMed” gets the full records.",
    Remedy.FETCH_OPENALEX: "Whoever runs coscout can download all that OpenAlex has.",
}


def short_name(name: str, most: int = 17) -> str:
    """The form "G. Family", cut to fit beside a dot in the picture."""
    family, _, given = name.partition(", ")
    return shortened(f"{given[0]}. {family}" if given else family, most)


def initials(name: str) -> str:
    family, _, given = name.partition(", ")
    return (given[:1] + family[:1]).upper()


def code_spans(text: str) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def page_remedy(gap: Gap) -> str:
    """A gap's remedy, which points to the Data page's own PubMed form."""
    return gap.advised(DOWNLOADS)


def file_name(source: str) -> str:
    """A source's name without its folders, which visitors are not shown."""
    return re.split(r"[/\\]", source)[-1]


def mailto(letter: Letter) -> str:
    """An address with no recipient, since the records' e-mail addresses are never shown."""
    fields = {"subject": letter.subject, "body": letter.body.replace("\n", "\r\n")}
    return f"mailto:?{urlencode(fields, quote_via=quote)}"


def first_letter(candidate: Mapping[str, Any]) -> Letter:
    """A newcomer's letter to a suggested partner."""
    name = display_name(candidate["candidate_name"])
    return first_approach(name, candidate["papers"], need=candidate.get("need"))
