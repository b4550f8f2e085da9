"""A span of years, and how it is written."""

Years = tuple[int, int]


def span(years: Years) -> str:
    """The first and the last year, or the only one.

    >>> span((2008, 2010)), span((2008, 2008))
    ('2008–2010', '2008')
    """
    return "–".join(map(str, dict.fromkeys(years)))
