"""The error that a user can do something about."""

from numbers import Integral

_LARGEST = 2**31 - 1


class CoscoutError(Exception):
    """A mistake in a request or its input. The message names the cause and says what to do."""


class Damaged(CoscoutError):
    """Something that a project stored cannot be read back."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"The project is damaged ({what}). `coscout build --retrain` makes it anew from the "
            "sources that it keeps; ids and corrections stay."
        )


def whole_number(value: object, what: str, least: int = 1, most: int = _LARGEST) -> int:
    """`value` as an int, or an error that starts with `what`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    unbounded = most == _LARGEST and not (isinstance(value, int) and value > most)
    limits = f"{least} or more" if unbounded else f"from {least} to {most:,}"
    raise CoscoutError(f"{what} must be a whole number, {limits}, not {value!r}.")
