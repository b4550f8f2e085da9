"""What a call asks for, what it only wishes for, and what it rules out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

BULLET = r"(?:[•▪◦] ?|(?:[*–-]|\(?\w[.)]) )"
_IS = r"\b(?:is|are|(?:would|will) be)\s+(?:(?:also|\w+ly)\s+)?"
_WELCOME = (
    r"(?:desirable|desired|preferred|optional|advantageous|encouraged|welcomed?"
    r"|an?\s+(?:advantage|asset|plus|bonus))"
)
_NEEDED = r"(?:required|essential|mandatory)"
# What is said of a subject, and is no part of it.
VERDICT = re.compile(
    rf"(?i){_IS}(?:{_WELCOME}|{_NEEDED})(?:,?\s+but\s+not\s+{_NEEDED})?(?=\s*(?:[.,;:]|and\b|$))"
)
_WISH = re.compile(
    rf"(?i){_IS}{_WELCOME}\b|\b(?:desirable|optional)(?:\s+\w+)?\s*:|^\W*(?:ideally|preferably)\b"
    r"|\bshould\s+(?:ideally|preferably)\b"
)
# The past tense is left alone: "smokers were excluded" is from an abstract.
_EXCLUSION = re.compile(
    r"(?i)\b(?:(?:will|shall|can|may)\s*not|won['’]t)\s+(?:\w+ly\s+)?be\s+"
    r"(?:funded|supported|considered(?=\s*(?:[.,;:]|for\s+funding|$))|accepted|eligible)"
    rf"|{_IS}(?:excluded|ineligible|not\s+(?:eligible|funded|fundable|allowed|permitted))\b"
    r"|\b(?:out\s+of|outside(?:\s+of)?|beyond|not\s+(?:with)?in)\s+(?:(?:the|our|its|this)\s+)?"
    r"(?:call['’]s\s+)?(?:scope|remit)\b"
    r"|\b(?:do|does|will|can)\s*not\s+fund\b|\b(?:we|call|scheme|programme)\s+"
    r"(?:excludes?|(?:do|does|will|can)\s*not\s+(?:cover|accept)|will\s+not\s+support)\b"
    r"|\b(?:must|should|shall)\s+not\s+(?:include|involve|address|focus|cover)\b"
    r"|^\W*(?:exclusions|excluded|ineligible|not\s+(?:eligible|funded))(?:\s+\w+)?\s*:"
    r"|^\W*(?:excluding|except)\b"
)
# "Bids that do not address sleep will not be funded" asks for sleep.
_LACKING = re.compile(
    r"(?i)\b(?:(?:that|which)\s+(?:do(?:es)?\s+not|lacks?|fails?)|without|lacking|unless"
    r"|not\s+\w+ing)\b"
)
_VERB = re.compile(r"(?i)\b(?:is|are|must|should|shall|will|would|can|cannot|may|invites?|funds)\b")
_OPENER = re.compile(r"(?i)\s*(?:research|studies|projects|proposals|work|experience|expertise)\b")

# Lines of a PDF end anywhere, so a new line opens a sentence only with a capital or a bullet.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!^\w\.)\s+|\n\n"
    rf"|\n(?={BULLET})|(?<!,)(?<!\b(?:on|of|or|in|to))(?<!\b(?:and|for|the))\n(?=[A-Z])",
    re.MULTILINE,
)
_TURN = re.compile(
    r"(?i)(;|,? \b(?:but(?! not\b)|whereas|while|although)\b|,(?= (?:excluding|except)\b)"
    r"| and(?= (?:must|should|shall)\b)|(?:(?<=essential)|(?<=required)|(?<=desirable)) and\b"
    r"|, and\b)"
)


@dataclass(frozen=True)
class Stances:
    kept: str  # the text without what it rules out
    firm: str  # and without its wishes
    wished: list[str]
    excluded: list[str]


@lru_cache(maxsize=4)
def read_stances(text: str) -> Stances:
    """Sort a text's clauses. A list goes with the clause that opens it by a colon.

    >>> read_stances("Bids must cover sleep, but gout is out of scope.").excluded
    ['gout is out of scope']
    """
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    kept, firm, wished, excluded = [], [], [], []
    for clause, gap in _clauses(text):
        if _EXCLUSION.search(clause) and not _LACKING.search(clause.partition(":")[0]):
            excluded.append(" ".join(clause.split()).strip(" .,"))
            kept.append(f" .{gap}")
            firm.append(f" .{gap}")
        elif _WISH.search(clause):
            wished.append(clause)
            kept.append(clause + gap)
            firm.append(f" .{gap}")
        else:
            kept.append(clause + gap)
            firm.append(clause + gap)
    return Stances("".join(kept), "".join(firm), wished, excluded)


def _clauses(text: str) -> Iterator[tuple[str, str]]:
    """Each clause, and what stands between it and the next."""
    for sentence, gap in _sentences(text):
        head, colon, listed = sentence.partition(":")
        if not (colon and (_EXCLUSION.search(head + colon) or _WISH.search(head + colon))):
            head, colon, listed = sentence, "", ""
        clause, *rest = _TURN.split(head)
        has_verb = bool(_VERB.search(clause))
        for turn, part in zip(rest[::2], rest[1::2], strict=True):
            if turn != ", and" or (has_verb and (_VERB.search(part) or _OPENER.match(part))):
                yield clause, turn
                clause, has_verb = part, False
            else:  # the last item of a list
                clause += turn + part
            has_verb = has_verb or bool(_VERB.search(part))
        yield clause + colon + listed, gap


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Likewise for sentences. One that excludes or wishes, and ends in a colon, takes its list."""
    start, listing = 0, False
    for end in _SENTENCE_END.finditer(text):
        if not listing:
            sentence = text[start : end.start()].rstrip()
            listing = sentence.endswith(":") and bool(
                _EXCLUSION.search(sentence) or _WISH.search(sentence)
            )
        following = text[end.end() : end.end() + 80].lstrip().partition("\n")[0]
        is_item = re.match(BULLET, following) or (
            end[0] == "\n" and not _VERB.search(following) and ":" not in following
        )
        if not (listing and is_item):
            yield text[start : end.start()], end[0]
            start, listing = end.end(), False
    yield text[start:], ""
