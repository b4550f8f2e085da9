"""The word lists that lie beside this file."""

import tomllib
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from numpy.random import Generator


@cache
def lexicon(name: str) -> dict[str, Any]:
    """The contents of `name`.toml."""
    return tomllib.loads((files("coscout.demo") / f"{name}.toml").read_text(encoding="utf-8"))


def words(listed: str) -> list[str]:
    """The words of a list split at spaces, in which "_" is a space and "-" alone is nothing."""
    return ["" if word == "-" else word.replace("_", " ") for word in listed.split()]


def combine_parts(rng: Generator, *parts: str) -> list[str]:
    """Every word made of one part from each list, shuffled."""
    coined = sorted({"".join(chosen) for chosen in product(*map(words, parts))})
    rng.shuffle(coined)
    return coined
