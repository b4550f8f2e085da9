"""Draft letters: a request for an introduction, and a first approach without one.

A letter states only what the papers show. What the writer must add stands in square brackets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from coscout.names.display import display_name

if TYPE_CHECKING:
    from coscout.advice import Pair

Row = Mapping[str, Any]

_IDEA = "[Your idea, in a sentence or two.]"
_NAMED_TOPICS = 2


@dataclass(frozen=True)
class Letter:
    """A draft for the first of two people to edit and send."""

    to: str
    subject: str
    body: str
    chain: int | None = None  # of `Pair.chains`, if it asks for an introduction


def draft_letters(pair: "Pair", need: str | None = None) -> list[Letter]:
    """A request to each person with whom a chain begins, and last a letter to the other person."""
    sender, other = (display_name(name) for name in pair.people["name"])
    topics = pair.topics.to_dicts()
    shared = [each["topic"] for each in topics if each["kind"] == "shared"]
    theirs = [paper for each in topics for paper in each["other_papers"][:1]]
    joint = pair.joint_papers.head(1).to_dicts()
    chains = groupby([] if joint else pair.chains.to_dicts(), key=lambda link: link["chain"])
    requests: dict[str, Letter] = {}
    for _, chain in chains:
        links = list(chain)
        request = _introduction(sender, links, _motive(shared, need))
        requests.setdefault(links[0]["other_id"], request)
    return [
        *requests.values(),
        first_approach(other, joint or theirs, shared, need, sender, known=bool(joint)),
    ]


def first_approach(
    recipient: str,
    papers: Sequence[Row],
    shared: Sequence[str] = (),
    need: str | None = None,
    sender: str = "[Your name]",
    known: bool = False,
) -> Letter:
    """A letter that opens with the first of the recipient's `papers`: a joint one if `known`."""
    opening = "We wrote {} together in {}." if known else "I came across your paper {} ({})."
    met = opening.format(_title(papers[0]), papers[0]["year"]) if papers else ""
    paragraphs = [
        f"Dear {recipient},",
        f"{met} {_motive(shared, need)}".strip(),
        f"I would like to explore a joint project with you. {_IDEA}",
        "Would you have time for a short call?",
        f"With best wishes,\n{sender}",
    ]
    return Letter(recipient, "A possible joint project", "\n\n".join(filter(None, paragraphs)))


def _introduction(sender: str, links: Sequence[Row], motive: str) -> Letter:
    via, following, *further = (display_name(link["other_name"]) for link in links)
    other = further[-1] if further else following
    paper = links[1]["papers"][0]
    tie = f"You wrote {_title(paper)} with {following} in {paper['year']}"
    onward = "".join(f", who has written with {name}" for name in further[1:])
    if further:
        tie += f", and {following} has written with {further[0]}{onward}"
    paragraphs = [
        f"Dear {via},",
        " ".join(
            filter(None, [f"I would like to explore a joint project with {other}.", motive, _IDEA])
        ),
        f"{tie}. Would you introduce {f'me to {following}' if further else 'us'}?",
        f"With thanks,\n{sender}",
    ]
    return Letter(via, f"An introduction to {other}", "\n\n".join(paragraphs), links[0]["chain"])


def _motive(shared: Sequence[str], need: str | None) -> str:
    if need and len(need.split()) <= 12:  # a pasted abstract does not fit in a sentence
        return f"I am looking for a partner who knows {need.strip().rstrip('.')}."
    return f"We have both written on {' and '.join(shared[:_NAMED_TOPICS])}." if shared else ""


def _title(paper: Row) -> str:
    return f"“{paper['title'].rstrip('.')}”" if paper["title"] else "[its title]"
