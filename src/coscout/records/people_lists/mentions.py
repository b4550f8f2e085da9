"""The people whom a line of a list or a cell of a sheet names."""

import re
from collections.abc import Iterator

from coscout.names.parse import less_signature, starts_with_particle
from coscout.records.formats.author_lists import split_authors
from coscout.spelling import fold

Fields = dict[str, str]  # any of written, name, family, given, orcid, id, organisation and unread

_ORCID_LIKE = re.compile(
    r"(?i)(?:(?:https?://)?(?:www\.)?orcid\.org/|orcid:? *)?"
    r"\b(?:\d{4}[-‐-― ]){3}\d{2,4}x?\b|\b000\d{12}[\dx]\b"
)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")
_EMAIL = re.compile(r"<[^<>@]*+@[^<>]*+>|(?<![^\s,;(])[^\s,;(@]++@[^\s,;)]++")
_NICKNAME = re.compile(r"^(\w+) \(\w+\)(?= \w)")
# What stands in brackets or after a dash or "at" is an aside.
_PIECE = re.compile(
    rf"(?P<orcid>{_ORCID_LIKE.pattern.removeprefix('(?i)')})"
    r"|[(\[](?P<aside>[^()\[\]]*+)[)\]]|(?P<dash> (?:[-–—]|at) )|[;|\n\t]|: | [/+] ",
    re.IGNORECASE,
)
_AND = re.compile(r",? (?:and|und|&) |(?<=\w)/(?=\w+\.? \w)")
_PLACE = re.compile(
    r"(?i)\b(?:univ\w*+(?![.\- ]*Prof)|college|hosp(?:ital\w*)?|h[oô]pital|"
    r"inst(?:itut\w+)?|cent(?:re|er)|school|"
    r"\w*[ck]lini(?:cs?|k|kum)|dept|department|faculty|laborator\w+|foundation|nhs|ltd|gmbh)\b"
)
_SUBJECT = re.compile(
    r"(?i)\w(?:ology|iatry|ography|(?:atr|net|mat|nom|hys|aed|ist)ics)\b|\b(?:medicine|sciences?|"
    r"surgery|health|studies|research|engineering|chemistry|nursing|care|diseases?|unit)\b"
)
_JOBS = frozenset(
    """acting adjunct applicant assistant associate candidate chair chairman chairperson chief
    clinical co consultant dean deputy director doctoral emerita emeritus expert external fellow
    full head honorary i independent internal investigator junior lay lead lecturer manager member
    nurse observer officer panel phd physician pi post postdoc postdoctoral president principal
    prof professor reader referee research researcher reviewer scientist secretary senior staff
    student vice visiting""".split()  # noqa: SIM905
)
_ALSO_NAMES = frozenset(
    {"co", "dean", "head", "i", "junior", "lay", "pi", "post", "reader", "senior"}
)
_NOBODY = re.compile(r"(?i)\W*(?:n/a|(?-i:NA|na)|none|tb[acd]|et al|yes|no)?\W*")


def people_in(text: str, *, row: bool = False) -> list[Fields]:
    """Each name, id or ORCID, with the organisation and the ORCID that follow it.

    In a `row` of several cells, a number may come first and a name may be cut in two.

    >>> people_in("Dr Cy Dunn (Univ Leeds); Quill, Ada")
    [{'name': 'Cy Dunn', 'organisation': 'Univ Leeds'}, {'name': 'Quill, Ada'}]
    """
    text = _EMAIL.sub(";", _BULLET.sub("", text.strip()))
    pieces = [(kind, piece) for kind, piece in _pieces(text) if not is_nobody(piece)]
    if row and len(pieces) > 1 and pieces[0][1].isdecimal():
        del pieces[0]
    people: list[Fields] = [{}]
    for kind, piece in pieces:
        last = people[-1]
        named = not last.keys().isdisjoint(("name", "id"))
        if kind == "orcid":
            people += [{}] * ("orcid" in last)
            people[-1]["orcid"] = piece
        elif _is_job(piece):
            continue
        elif kind == "aside" or (row and named and _is_affiliation(piece)):
            if not _PLACE.search(last.get("organisation", "")):
                last["organisation"] = piece
        elif row and _is_family_name(last) and not _is_code(piece):
            people[-1] = {"name": f"{last['name']}, {piece}"}
        elif row and named and " " not in piece and not _is_code(piece):
            last.setdefault("organisation", piece)
        else:
            people += [{}] * named
            people[-1].update(_who(piece))
    if not people[0].keys() - {"organisation"}:  # what cannot be understood is still listed
        return [_who(pieces[0][1])] if pieces else []
    if len(people) == 1 and people[0].keys() == {"name"} and not re.search(r"[;\n]\s*\S", text):
        people[0]["written"] = text.strip(' ,;"')
    return people


def is_nobody(text: str) -> bool:
    return bool(_NOBODY.fullmatch(text))


def looks_like_name(text: str) -> bool:
    """Whether the text has the form of a full name, and is no job, subject or organisation."""
    words = [
        word
        for word in text.replace(",", " ").split()
        if not (word.islower() and starts_with_particle(word))
    ]
    shaped = all(re.fullmatch(r"(?:[^\W\d_]|[.'’‐-])+", word) for word in words)
    capitals = not any(word.islower() for word in words)
    return (
        1 < len(words) < 6 and shaped and capitals and not (_is_job(text) or _is_affiliation(text))
    )


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """The text's parts in order, each an "orcid", an "aside" or "plain"."""
    text, start, aside = _NICKNAME.sub(r"\1", text), 0, False
    for mark in [*_PIECE.finditer(text), None]:
        before = text[start : mark.start() if mark else None].strip(' ,"')
        yield from [("aside", before)] if aside else _at_commas(before)
        if mark is None:
            return
        start, aside = mark.end(), bool(mark["dash"])
        if orcid := _ORCID_LIKE.search(mark[0]):
            yield "orcid", orcid[0]
        if mark["aside"]:
            yield "aside", _ORCID_LIKE.sub("", mark["aside"]).strip(" ,;")


def _at_commas(text: str) -> Iterator[tuple[str, str]]:
    """The names in a text, and what it then says of the last one's job and place."""
    parts = re.sub(r"^(?:and|&) ", "", text).split(",")
    told = (at for at, part in enumerate(parts) if at and (_is_job(part) or _is_affiliation(part)))
    cut = next(told, len(parts))
    names = ",".join(parts[:cut])
    for part in [names] if _is_affiliation(less_signature(names)) else _AND.split(names):
        bare = less_signature(part)
        # One comma may stand within a name, as in "García López, Ana María".
        yield from (
            ("plain", name) for name in (split_authors(bare) if bare.count(",") > 1 else [bare])
        )
    yield "aside", ",".join(part for part in parts[cut:] if not _is_job(part)).strip()


def _who(text: str) -> Fields:
    """One word may be a name or an id. Whoever looks it up tries the id first."""
    if _is_code(text):
        return {"id": text}
    return {"name": text} if re.search("[ ,]", text) else {"name": text, "id": text}


def _is_family_name(person: Fields) -> bool:
    """Whether all that is known of someone is "Berg" or "van Berg"."""
    words = person.get("name", "").split()
    return person.keys() - {"id"} == {"name"} and all(map(starts_with_particle, words[:-1]))


def _is_code(text: str) -> bool:
    return not re.search("[ ,]", text) and bool(re.search(r"\d", text))


def _is_job(text: str) -> bool:
    """Whether the text is a job or a role, and could not be a name such as "Dean" or "Head, I"."""
    words = fold(re.split(" (?:of|in|for) ", text)[0]).split()
    is_name = _ALSO_NAMES.issuperset(words) and not re.search(r"PI|Co-| of ", text)
    return _JOBS.issuperset(words) and not is_name


def _is_affiliation(text: str) -> bool:
    return bool(_PLACE.search(text) or _SUBJECT.search(text))
