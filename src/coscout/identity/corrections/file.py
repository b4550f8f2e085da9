"""The user's corrections, in a TOML file that coscout only ever appends to."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.identity.corrections.anchors import Anchor

# The lists of bylines that each action takes, and those that it must have.
_NEEDS = {
    "merge": ("bylines",),
    "split": ("bylines", "others"),
    "separate": ("bylines", "others"),
    "hide": ("bylines",),
    "dismiss": ("bylines", "others"),
    "join": ("organisations",),
    "part": ("organisations",),
    "undo": ("undoes",),
}
_KEYS = ("number", "action", "made", "bylines", "others", "organisations", "undoes")
HEADER = """\
# Your corrections, applied from top to bottom. You may edit this file: the next command sees it.
#
#   merge     `bylines` and `others` are one person
#   split     `bylines` are one person, and not the person of `others`
#   separate  `bylines` and `others` are different people
#   hide      the person of `bylines` appears in no result
#   dismiss   the person of `others` is not suggested to the person of `bylines`
#   join      the second of two `organisations` counts as the first
#   part      the second, a spelling, a unit or a relative, does not belong to the first
#   undo      the correction whose number is `undoes` no longer counts
#
# A byline is { paper = "its id, DOI or PMID", position = 1, name = "as written there" }.
"""


@dataclass(frozen=True)
class Correction:
    action: str
    bylines: tuple[Anchor, ...] = ()
    others: tuple[Anchor, ...] = ()
    undoes: int | None = None
    number: int = 0
    made: date | None = None
    organisations: tuple[str, ...] = ()


def in_force(corrections: Sequence[Correction]) -> list[Correction]:
    """The corrections that were not undone, in order. An undo can itself be undone."""
    undone: set[int | None] = set()
    for correction in reversed(corrections):
        if correction.number not in undone:
            undone.add(correction.undoes)
    return [c for c in corrections if c.action != "undo" and c.number not in undone]


def read_corrections(path: Path) -> list[Correction]:
    """Every entry of the file; none if there is no file."""
    try:
        document = tomllib.loads(_text(path))
        entries = document.pop("correction", [])
        if document or not isinstance(entries, list):
            raise ValueError("each entry must start with a line [[correction]]")
        return _parse_all(entries)
    except (ValueError, RecursionError) as error:
        cause = "its brackets are nested too deeply" if type(error) is RecursionError else error
        raise CoscoutError(f"{path} cannot be used: {cause}. Please mend the file.") from None


def append_correction(path: Path, correction: Correction) -> Correction:
    """Add an entry with the next number, leaving the user's own edits and comments as they are."""
    earlier = read_corrections(path)
    number = 1 + max((n for c in earlier for n in (c.number, c.undoes or 0)), default=0)
    correction = replace(correction, number=number, made=date.today())
    text = _text(path).rstrip() or HEADER.rstrip()
    with replacing(path) as draft:
        draft.write_text(f"{text}\n\n{_format(correction)}", encoding="utf-8")
    return correction


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise ValueError("it must be saved as UTF-8") from None


def _format(correction: Correction) -> str:
    lines = [
        "[[correction]]",
        f"number = {correction.number}",
        f'action = "{correction.action}"',
        f"made = {correction.made}",
    ]
    if correction.undoes:
        lines.append(f"undoes = {correction.undoes}")
    if correction.organisations:
        lines.append(f"organisations = {json.dumps(correction.organisations, ensure_ascii=False)}")
    for key, anchors in (("bylines", correction.bylines), ("others", correction.others)):
        if anchors:
            lines += [f"{key} = [", *(f"  {_format_anchor(one)}," for one in anchors), "]"]
    return "\n".join(lines) + "\n"


def _format_anchor(anchor: Anchor) -> str:
    paper = anchor.paper[0] if len(anchor.paper) == 1 else anchor.paper
    paper_text, name = (json.dumps(value, ensure_ascii=False) for value in (paper, anchor.name))
    written = f"{{ paper = {paper_text}, position = {anchor.position}, name = {name} }}"
    return re.sub("\x7f", r"\\u007f", written)  # the one character that JSON allows and TOML not


def _parse_all(entries: list[Any]) -> list[Correction]:
    corrections: dict[int, Correction] = {}
    for place, entry in enumerate(entries, 1):
        try:
            correction = _parse(entry, 1 + max(corrections, default=0))
            if correction.number in corrections:
                raise ValueError(f"the number {correction.number} is already taken")
        except ValueError as error:
            raise ValueError(f"in entry {place} from the top, {error}") from None
        corrections[correction.number] = correction
    return list(corrections.values())


def _parse(entry: Any, next_number: int) -> Correction:
    action = entry.get("action") if isinstance(entry, dict) else None
    if not isinstance(action, str) or action not in _NEEDS:
        raise ValueError(f"`action` must be one of {', '.join(_NEEDS)}, not {action!r}")
    if unknown := [key for key in entry if key not in _KEYS]:
        raise ValueError(f"`{unknown[0]}` is none of {', '.join(_KEYS)}")
    if missing := [key for key in _NEEDS[action] if not entry.get(key)]:
        raise ValueError(f"{action} needs `{missing[0]}`")
    made = entry.get("made")
    if made is not None and type(made) is not date:
        raise ValueError("`made` must be a date such as 2024-05-31, without quotes")
    return Correction(
        action,
        _anchors(entry, "bylines"),
        _anchors(entry, "others"),
        _counted(entry["undoes"], "undoes") if action == "undo" else None,
        _counted(entry.get("number", next_number), "number"),
        made,
        _two_names(entry["organisations"]) if "organisations" in _NEEDS[action] else (),
    )


def _two_names(names: Any) -> tuple[str, ...]:
    if not isinstance(names, list) or [type(name) for name in names] != [str, str]:
        raise ValueError('`organisations` must be two names, as ["Lund University", "Univ Lund"]')
    return tuple(names)


def _anchors(entry: dict[str, Any], key: str) -> tuple[Anchor, ...]:
    listed = entry.get(key, [])
    return tuple(_anchor(one, key) for one in (listed if isinstance(listed, list) else [listed]))


def _anchor(byline: Any, key: str) -> Anchor:
    if isinstance(byline, dict) and set(byline) == {"paper", "position", "name"}:
        ids = byline["paper"] if isinstance(byline["paper"], list) else [byline["paper"]]
        if ids and all(type(one) in (str, int) for one in ids) and isinstance(byline["name"], str):
            position = _counted(byline["position"], "position")
            return Anchor(tuple(map(str, ids)), position, byline["name"])
    example = '{ paper = "WOS:000123", position = 2, name = "Wang, Wei" }'
    raise ValueError(f"each of `{key}` must look like {example}, not {byline!r}")


def _counted(value: Any, key: str) -> int:
    if type(value) is not int or not 0 < value < 2**31:
        raise ValueError(f"`{key}` must be a whole number from 1 up, not {value!r}")
    return value
