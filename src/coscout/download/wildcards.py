"""Dividing a Boolean query between OpenAlex's stemmed search and its exact one.

Only the exact search takes wildcards, and there "stent" misses "stents". A request may have one
search of each kind, joined by AND. So a query that mixes the kinds under OR takes several requests.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from coscout import progress

MOST_SEARCHES = 8  # each costs its own pages

_TOKEN = re.compile(r'"[^"]*"(?:~\d+(?:~"[^"]*")?)?|[()]|[^\s()"]+')
_SYNTAX = {"AND", "OR", "NOT", "(", ")"}

Tokens = list[str]


class Divided(NamedTuple):
    """Two searches that a work must both match. Either may be empty."""

    stemmed: str
    exact: str


class _Term(NamedTuple):
    text: str
    wild: bool
    negated: bool = False


class _Indivisible(Exception):
    pass


def divide(query: str) -> list[Divided]:
    """Searches whose hits together are those of the query.

    >>> divide("stent AND thromb*")
    [Divided(stemmed='stent', exact='thromb*')]
    """
    tokens = _TOKEN.findall(query)
    if len(kinds := _kinds(tokens)) < 2:
        return [Divided("", query) if True in kinds else Divided(query, "")]
    try:
        return [_divided(terms) for terms in _conjunctions(tokens)]
    except (_Indivisible, RecursionError):
        progress.note(
            "With wildcards in these places OpenAlex takes every word as it is typed, so that "
            '"stent" misses "stents". End the other words with * too, or write the wildcards out.'
        )
        return [Divided("", query)]


def _kinds(tokens: Tokens) -> set[bool]:
    return {"*" in token or "?" in token for token in tokens if token not in _SYNTAX}


def _term(tokens: Tokens, negated: bool = False) -> _Term:
    text = tokens[0] if len(tokens) == 1 else f"({' '.join(tokens)})"
    return _Term(text, True in _kinds(tokens), negated)


def _conjunctions(tokens: Tokens) -> list[list[_Term]]:
    """The disjunctive normal form, in which a group of one kind stays one term."""
    if len(_kinds(tokens)) < 2:
        return [[_term(tokens)]]
    found: list[list[_Term]] = []
    of_kind: dict[bool, Tokens] = {}
    for operands in _alternatives(tokens):
        flat = [token for no, each in operands for token in ["NOT"] * no + _bracketed(each)]
        if len(kinds := _kinds(flat)) == 1:
            of_kind.setdefault(kinds.pop(), []).extend(["OR", *flat])
            continue
        choices = ([[_term(each, True)]] if no else _conjunctions(each) for no, each in operands)
        for choice in product(*choices):
            found.append([term for terms in choice for term in terms])
            if len(found) > MOST_SEARCHES:
                raise _Indivisible
    return [[_term(joined[1:])] for joined in of_kind.values()] + found


def _bracketed(tokens: Tokens) -> Tokens:
    return tokens if len(tokens) == 1 else ["(", *tokens, ")"]


def _alternatives(tokens: Tokens) -> Iterator[list[tuple[bool, Tokens]]]:
    """Between each outer OR and the next: the operands, and whether NOT stands before them."""
    operands: list[tuple[bool, Tokens]] = []
    depth, start = 0, 0
    for at, token in enumerate([*tokens, "OR"]):
        start = at if depth == 0 else start
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "OR" and operands:
            yield operands
            operands = []
        elif depth == 0 and token not in ("AND", "OR", "NOT"):
            negated = start > 0 and tokens[start - 1] == "NOT"
            operands.append((negated, tokens[start + 1 : at] if token == ")" else [token]))


def _divided(terms: list[_Term]) -> Divided:
    """A search cannot be only of NOTs, so those go to the side that has something to find."""
    sides = {term.wild for term in terms if not term.negated}
    if any(term.wild for term in terms) and True not in sides:
        raise _Indivisible
    stemmed = [term for term in terms if not term.wild and False in sides]
    return Divided(_joined(stemmed), _joined([term for term in terms if term not in stemmed]))


def _joined(terms: list[_Term]) -> str:
    wanted = " AND ".join(term.text for term in terms if not term.negated)
    return wanted + "".join(f" NOT {term.text}" for term in terms if term.negated)
