"""Splitting a written name into family name, given names and suffix."""

import re
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from coscout.names.normalise import LEADING_PARTICLES, are_initials

_SUFFIX = r"(?:[JS]n?r|JR|SR|II|III|IV|2nd|3rd|[4-9]th)\.?"
_IS_SUFFIX = re.compile(_SUFFIX)
_INITIAL = re.compile(r"[A-Z]\.?")
_TITLE = (
    r"(?:(?:Assoc(?:iate)?|Ass(?:is)?t|Assistant|Adj(?:unct)?|Emerit(?:us|a)|Univ|apl|Jun|A)"
    r"(?:\.? |\.?-|\.|/))?Prof(?:essor)?|Dra?|Doctor|Mrs?|Ms|Mx|Miss|Sir|Dame|Priv\.?-Doz|Dipl"
)
# After a title, as in "Dr. rer. nat." and "Dr.-Ing.".
_FACULTY = r"(?:med|dent|vet|rer|nat|pol|phil|sc|techn|habil|mult|em|ir|Ing|h\. ?c)\."
_TITLES = re.compile(
    rf"(?:PD (?=Dr))?(?:(?:{_TITLE})(?:\.[ -]?| )(?:{_FACULTY} ?|med )*)+(?=\S)", re.IGNORECASE
)
_DEGREE = re.compile(
    r"Ph\.? ?D\.?|PHD|D\.?Phil\.?|MPhil|M\.P\.H\.|MPH|[MD]\.?Sc\.?|MBBS|MBChB|PharmD|FMedSci|"
    r"[FM]RC[A-Z]{1,3}|FRCPath|FRCPsych|FRACP|FAC[CPS]|FESC|FAHA"
)
# These may be initials.
_SHORT_DEGREE = r"M\.? ?D\.?|MS|RN|BSc|MBA"
_ANY_DEGREE = re.compile(rf", ?(?:{_DEGREE.pattern}|{_SHORT_DEGREE})(?=[,;]| and |$)")
_LAST_DEGREE = re.compile(
    rf"[ ,/-]\(?(?:(?P<plain>{_DEGREE.pattern})|{_SHORT_DEGREE}|"
    r"[OCM]BE|FRSE?|DDS|DVM|(?<=, )[MB]A)\)?$"
)
# The family name comes first: up to a space, a compound one, half of four characters, or one.
_EAST_ASIAN = re.compile(
    r"(?=[一-鿿々가-힣 ]+,?$)(?:(\w{1,4}) (\w{1,4})|"
    r"(欧阳|歐陽|司马|司馬|诸葛|諸葛|上官|司徒|皇甫|夏侯|令狐|慕容|\w\w(?=\w\w)|\w)(\w\w?)),?"
)
_LONGEST_SIGNATURE = 200
_AFFIX = re.compile(rf"(?i)(?:{_TITLE}|{_SUFFIX}|{_DEGREE.pattern}|{_SHORT_DEGREE})\.?")
# Words that no person's name holds, and words that name a group only within a longer phrase.
_GROUP = (
    r"(?i-u)\b(?:groups?|grp|consortium|consortia|investigators|collaborat\w+|committee|network|"
    r"initiative|society|association|organi[sz]ation|university|institutes?|task force|trialists|"
    r"working party|foundation|federation|department|ministry|centers for|council (?:of|on|for))\b"
)
_GROUP_PHRASE = r"(?i-u)\b(?:study|trial|team|project|panel|board|registry|cohort|program(?:me)?)\b"
_NOBODY = r"(?i)^\W*(?:anonymous|anon|unknown|n/a|na|null|none|no authors?(?: name)?(?: \w+)?|)\W*$"
_OTHERS = r"(?i)^\W*(?:(?:and )?others|et\W+al)\W*$"


class Name(NamedTuple):
    family: str
    given: str | None = None
    suffix: str | None = None

    def __str__(self) -> str:
        return f"{self.family}, {self.given}" if self.given else self.family


def parse_name(text: str, *, given_first: bool = False) -> Name:
    """Split "Berg, Jan van den", "Jan van den Berg" or "van den Berg JA Jr", keeping the spelling.

    `given_first` says that a name without a comma is known to end in the family name, so that
    "Wei LI" is not taken for a family name with two initials.

    >>> parse_name("Smith JA Jr")
    Name(family='Smith', given='JA', suffix='Jr')
    """
    text = " ".join(text.split())
    if not text.isascii() and (whole := _EAST_ASIAN.fullmatch(text)):
        return Name(*filter(None, whole.groups()))
    if (titles := _TITLES.match(text)) and re.match(r"\S+,? \S", text[titles.end() :]):
        text = text[titles.end() :]
    parts = [part.strip() for part in text.split(",") if part.strip()]
    parts[1:] = [part for part in parts[1:] if not _DEGREE.fullmatch(part)]
    if not parts:
        return Name("")
    suffix = _take_suffix(parts)
    if len(parts) == 1 and not text.endswith(","):
        return _without_comma(parts[0].split(), suffix, given_first)
    family, after_family = _less_suffix(parts[0].split())
    given, after_given = _less_suffix(parts[1].split() if len(parts) > 1 else [])
    # Web of Science misplaces middle initials: "Kozlov, Serguei, V" and "V. Kozlov, Serguei".
    given += [part for part in parts[2:3] if _INITIAL.fullmatch(part)]
    if given and len(family) > 1 and family[0].endswith(".") and _INITIAL.fullmatch(family[0]):
        given.append(family.pop(0))
    return Name(" ".join(family), " ".join(given) or None, suffix or after_given or after_family)


def _take_suffix(parts: list[str]) -> str | None:
    """From "Smith, John, Jr" or "Smith, Jr, John". In "Ivanov, IV" the capitals are initials."""
    for at in reversed(range(1, len(parts))):
        if _IS_SUFFIX.fullmatch(parts[at]) and (len(parts) > 2 or not parts[at].isupper()):
            return parts.pop(at)
    return None


def _less_suffix(words: list[str]) -> tuple[list[str], str | None]:
    if len(words) > 1 and _IS_SUFFIX.fullmatch(words[-1]):
        return words[:-1], words[-1]
    return words, None


def _without_comma(words: list[str], suffix: str | None, given_first: bool) -> Name:
    # "Ivanov IV" and "de Vries JR" end in initials.
    one_name = len(words) < 3 or starts_with_particle(words[0])
    if suffix is None and not (one_name and words[-1].isupper()):
        words, suffix = _less_suffix(words)
    cut = len(words)
    while cut > 1 and _is_initials(words[cut - 1], bare=not given_first and cut == len(words)):
        cut -= 1
    if cut < len(words) and not _is_initials(words[0], bare=False):
        return Name(" ".join(words[:cut]), " ".join(words[cut:]), suffix)
    inner = range(1, len(words) - 1)
    cut = next((at for at in inner if starts_with_particle(words[at])), len(words) - 1)
    return Name(" ".join(words[cut:]), " ".join(words[:cut]) or None, suffix)


@lru_cache(1 << 14)
def _is_initials(word: str, bare: bool) -> bool:
    """Initials are "J", "J.A." and "J.-p.", and with `bare` also "JA"."""
    runs = [run for run in re.split(r"[.\-]", word) if run]
    letters = "".join(runs)
    if not word[0].isupper() or not letters.isalpha():
        return False
    if max(map(len, runs)) <= (2 if word.endswith(".") and len(runs) > 1 else 1):
        return True
    return bare and word.isupper() and are_initials(letters)


def continues_name(text: str) -> bool:
    """Whether the text is only initials or a suffix, and so belongs to the name before it."""
    return all(_IS_SUFFIX.fullmatch(word) or _is_initials(word, bare=True) for word in text.split())


def less_degrees(byline: str) -> str:
    """Where a byline has a plain degree, its "MD" and "MS" are degrees too, and not initials."""
    return _ANY_DEGREE.sub("", byline) if _DEGREE.search(byline) else byline


def less_signature(text: str) -> str:
    """A name without the titles before it and the degrees after it.

    Letters that may be initials stay unless a full name is left without them.

    >>> less_signature("Prof. Dr. med. Ada Quill, M.D., Ph.D."), less_signature("Quill MD")
    ('Ada Quill', 'Quill MD')
    """
    text = " ".join(text.split())
    if titles := _TITLES.match(text):
        text = text[titles.end() :]
    elif (given := text.find(", ") + 2) > 1 and (titles := _TITLES.match(text, given)):
        text = text[:given] + text[titles.end() :]
    while len(text) < _LONGEST_SIGNATURE and (degree := _LAST_DEGREE.search(text)):
        rest = text[: degree.start()].rstrip(" ,")
        if not degree["plain"] and sum(not starts_with_particle(word) for word in rest.split()) < 2:
            break
        text = rest
    return text


def starts_with_particle(text: str) -> bool:
    return text.partition(" ")[0].lower() in LEADING_PARTICLES


def is_affix(word: str) -> bool:
    """Whether a word, in any letter case, can be a title, a suffix or a degree."""
    return bool(_AFFIX.fullmatch(word))


def split_names(written: pl.Series) -> pl.DataFrame:
    """`parse_name` for a column of tidy names. Plain "Family, Given" needs no call each."""
    halves = written.str.splitn(", ", 2).struct.rename_fields(["family", "given"]).struct.unnest()
    plain = written.str.contains(r"^[^,]*[^, ], [^,]+$") & ~written.str.contains(
        rf" {_SUFFIX}(?:,|$)|^(?:(?i:{_TITLE}|PD)[. ]|[A-Z]\. )|, (?:{_DEGREE.pattern})$"
    )
    names = halves.with_columns(suffix=pl.lit(None, pl.String))
    rows = (~plain).arg_true()
    if not len(rows):
        return names
    others = written.gather(rows).to_list()
    parsed = {name: parse_name(name) for name in set(others)}
    columns = zip(*(parsed[name] for name in others), strict=True)
    return pl.DataFrame(
        column.scatter(rows, pl.Series(values, dtype=pl.String))
        for column, values in zip(names, columns, strict=True)
    )


def is_group(written: pl.Expr) -> pl.Expr:
    phrase = written.str.contains(r"^[^, ]+ [^,]+ [^,]+$") & written.str.contains(_GROUP_PHRASE)
    return written.str.contains(_GROUP) | phrase


def is_placeholder(written: pl.Expr) -> pl.Expr:
    """Whether a name is "[Anonymous]" or the like."""
    return written.str.contains(_NOBODY)


def is_others(written: pl.Expr) -> pl.Expr:
    """Whether a name is "et al.", which marks a shortened byline."""
    return written.str.contains(_OTHERS)
