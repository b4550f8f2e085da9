"""Normalising one family name or given name, so that its spellings compare equal."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import polars as pl
from anyascii import anyascii

from coscout.spelling import rewritten

_KNOWN = tomllib.loads((files("coscout.names") / "names.toml").read_text("utf-8"))
LEADING_PARTICLES = frozenset(_KNOWN["particles"].split())
PARTICLES = LEADING_PARTICLES.union(_KNOWN["inner_particles"].split())
_EAST_ASIAN = frozenset(_KNOWN["east_asian_families"].split())

_PINYIN = re.compile(
    r"(?:[zcs]h|[bpmfdtnlgkhrzcsw])(?:a(?:ng|[nio])?|e(?:ng|[ni])?|o(?:ng|u)|[iu])|[bpmfw]o|"
    r"(?:[zcs]h|[dtnlgkhrzcs])u(?:a(?:ng|[ni])?|[nio])|[bpmdtnljqx]i(?:a(?:ng|[no])|[aeun]|ng|ong)|"
    r"[jqx]i|[jqxyl][uv](?:an|[en])?|y(?:a(?:ng|[no])?|e|i(?:ng|n)?|ong|ou)|a(?:ng|[nio])|e[nr]|ou"
)
# A syllable in any romanisation of Chinese or Korean.
_SYLLABLE = re.compile(r"[^aeiouy]{0,3}[aeiouy]{1,3}(?:ng|[nkmlhprw])?")
_WORD = re.compile(r"[A-Za-z]+\.?")
_LONE_LETTER = re.compile(r"\b\w\b")
_ASIDE = re.compile(r"\(.*?\)|\".*?\"|['`]")
_SAME_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("(?<=[aou])e(?=.)", ""),
        ("ph", "f"),
        ("(?<=[ct])h", ""),
        ("c", "k"),
        ("y", "i"),
        (r"(.)\1", r"\1"),
        ("(?<=a)h$", ""),
    )
]
_UMLAUT = re.compile("(?<=[aou])e(?=.)|(?<=a)a(?=.)")
_ABBREVIATIONS = frozenset(("ch", "chr", "kh", "ph", "sh", "th", "wm", "zh"))
_SECOND_LETTERS = 4  # enough to tell middle names apart, and to take Chris for Christopher
NO_SECOND_NAME = "-"


class Family(NamedTuple):
    """`head` and `tail` are the first and last part of a double name, less its particles."""

    head: str
    tail: str | None
    east_asian: bool


class Given(NamedTuple):
    """`first` and `second` are null where the byline has only an initial, or nothing."""

    initial: str
    first: str | None
    second: str | None
    second_initial: str | None
    third_initial: str | None
    joined: str | None  # the first two names as one word, as "Anne-Marie" is sometimes written


def read_family(folded: str) -> Family:
    """Normalise a folded family name: Mueller equals Muller, and "van der Berg" equals "Berg".

    >>> read_family("de la mueller lopez")
    Family(head='muller', tail='lopez', east_asian=False)
    """
    words = folded.split()
    if is_east_asian(folded):
        return Family(folded, None, True)
    parts = [word for word in words if word not in PARTICLES and len(word) > 1] or words[-1:]
    if len(parts) < 2 or parts[0] in ("mc", "mac") or words[0] == "o":
        prefix = "o" if words[:1] == ["o"] and len(words) > 1 else ""
        return Family(_UMLAUT.sub("", prefix + "".join(parts)), None, False)
    return Family(_UMLAUT.sub("", parts[0]), _UMLAUT.sub("", parts[-1]), False)


def is_east_asian(family: str) -> bool:
    return family in _EAST_ASIAN or bool(_PINYIN.fullmatch(family))


def respell(family: str) -> str:
    """A folded family name as one word, with "ue" and "u" for "ü" (and so on) made equal."""
    return family if is_east_asian(family) else _UMLAUT.sub("", family.replace(" ", ""))


def respell_all(families: pl.Series) -> pl.Series:
    """`respell` for a column of single words."""
    return rewritten(families, "[aou]e|aa", lambda some: pl.Series(map(respell, some.to_list())))


def compact(folded: pl.Expr) -> pl.Expr:
    return folded.str.replace_all(" ", "", literal=True)


def read_given(words: list[str], east_asian: bool) -> Given:
    """Normalise `given_words`: Cheng Hu, Cheng-Hu and Chenghu are one name."""
    if not words:
        return Given("", None, None, None, None, None)
    initials = [*(word[0] for word in words), None, None]
    if len(words) > 2 and words[2] == initials[1]:  # Web of Science doubles some: "Sam C. C."
        initials[2] = None
    first, second = (word if len(word) > 1 else None for word in [*words, ""][:2])
    if east_asian and first:
        if second and _SYLLABLE.fullmatch(first) and _SYLLABLE.fullmatch(second):
            return Given(first[0], first + second, None, second[0], None, None)
        if len(words) == 1 and (syllables := _second_syllables(first)):
            second_initial = syllables[0] if len(syllables) == 1 else None
            return Given(first[0], first, None, second_initial, None, None)
        if not second and set(_second_syllables(first)) - {NO_SECOND_NAME}:
            # In "Rao, Mala V" the second initial may be the V, or that of the second syllable.
            return Given(first[0], first, None, None, initials[1], None)
        if _SYLLABLE.fullmatch(first):
            second = second and sound(second)[:_SECOND_LETTERS]
            return Given(first[0], first, second, initials[1], initials[2], None)
    joined = sound(first + second) if first and second else None
    first, second = (word and sound(word) for word in (first, second))
    return Given(
        words[0][0], first, second and second[:_SECOND_LETTERS], initials[1], initials[2], joined
    )


@lru_cache(1 << 16)
def sound(name: str) -> str:
    """A given name without what transliterations and spellings differ in: Jürg, Juerg, Jurg."""
    for pattern, replacement in _SAME_SOUNDS:
        name = pattern.sub(replacement, name)
    return name


def given_words(written: str, east_asian: bool = False, in_capitals: bool = False) -> list[str]:
    """The given names and single initials in lower case. The flags describe the family name.

    >>> given_words("Jürgen (Joe) WK")
    ['jurgen', 'w', 'k']
    """
    plain = written if written.isascii() else _romanised(written)
    words: list[str] = []
    for at, token in enumerate(_WORD.findall(_ASIDE.sub("", plain))):
        letters = token.rstrip(".")
        word = letters.lower()
        if at and len(word) > 1 and word in PARTICLES and not (east_asian or letters.isupper()):
            continue
        if east_asian and len(word) > 1 and _PINYIN.fullmatch(word) and not token.endswith("."):
            words.append(word)
        elif letters.istitle() and (word in _ABBREVIATIONS or token in ("Ya.", "Ye.", "Yu.")):
            words.append(word[0])
        elif are_initials(letters, in_capitals):
            words += word
        else:
            words.append(word)
    # Web of Science sometimes takes a name in capitals for initials: "G. L. E. N. N."
    run = "".join(words)
    return [run] if len(run) == len(words) > 4 else words


def _romanised(written: str) -> str:
    """An initial stays one letter, though "Ю" is written "Yu"."""
    return anyascii(
        _LONE_LETTER.sub(lambda m: anyascii(m[0])[:1] if m[0].isupper() else m[0], written)
    )


def are_initials(letters: str, in_capitals: bool = False) -> bool:
    """Whether a word is initials: "JW", or "JAN" unless the family name is in capitals too."""
    if not re.search("[aeiouy]", letters, re.IGNORECASE):
        return len(letters) < 5
    if not letters.isupper() or len(letters) > 4:
        return False
    sayable = re.search("[AEIOUY]", letters[1:]) is not None
    return len(letters) < 3 or not sayable or (len(letters) == 3 and not in_capitals)


def _second_syllables(name: str) -> list[str]:
    """How the second syllable may start, if the name is one or two syllables of pinyin."""
    if _PINYIN.fullmatch(name):
        return [NO_SECOND_NAME]
    return [
        name[cut]
        for cut in range(2, len(name) - 1)
        if _PINYIN.fullmatch(name, 0, cut) and _PINYIN.fullmatch(name, cut)
    ]


COMMON_FAMILIES = frozenset(read_family(name).head for name in _KNOWN["common_families"].split())
