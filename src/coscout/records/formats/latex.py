"""LaTeX in BibTeX fields, as plain text."""

import re
from functools import cache, lru_cache
from typing import Any

_ESCAPED = re.compile(r"\\([&%_#$])")
# One command with its argument, as \"{o}, \"o, \c{c}, \v c or \ss.
_COMMAND = re.compile(
    r"\\(?:[\"'`^~=.] ?(?:\{\\?\w\}|\\[ij]\b ?|\w)|"
    r"[bcdHkruv](?: ?\{\\?\w\}| \w)|[A-Za-z]+ ?|[^A-Za-z])"
)


def plain_text(latex: str) -> str:
    if "\\" in latex:
        latex = _COMMAND.sub(lambda command: _converted(command[0]), _ESCAPED.sub(r"\1", latex))
    return latex.replace("{", "").replace("}", "").replace("~", " ")


@lru_cache(4096)
def _converted(command: str) -> str:
    """The converter is slow, so it sees each command once and never the text around it."""
    try:
        return str(_converter().latex_to_text(command.rstrip()))
    except (IndexError, KeyError, TypeError, ValueError, AttributeError):
        return ""  # a command such as \href, here without its arguments


@cache
def _converter() -> Any:
    import logging

    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    return LatexNodes2Text()
