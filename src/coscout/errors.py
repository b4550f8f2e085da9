"""The error that a user can do something about."""

from collections.abc import Mapping, Sequence
from enum import Enum
from numbers import Integral

_LARGEST = 2**31 - 1


class Remedy(Enum):
    """A way out of an error that each interface words for itself. The values are for Python."""

    BUILD = "Make one with `build(...)`, or name another folder."
    OTHER_FOLDER = "Name a new or empty folder."
    RETRAIN = "`build(retrain=True)` remakes it from its sources; ids and corrections stay."
    ADD_AGAIN = "Give that file to `build` again, or take it out with `remove`."
    SOURCES = "`sources()` lists them."
    INSPECT = "`coscout.inspect` tells what became of each record."
    FETCH_PUBMED = "`coscout.fetch_pubmed(pmids=FILE)` gets the full records."
    FETCH_OPENALEX = "`coscout.fetch_openalex` gets all that OpenAlex has."
    SEARCH = "`search` lists them all."
    ORGANISATIONS = "`organisations()` lists those of the project."
    PAPERS = "`person` lists their papers."
    CORRECTIONS = "`corrections()` lists them."
    WINDOWS = "Choose other years with `t1` and `t2`, or add papers."
    CUTOFF = "Choose another `cutoff`, or add papers."
    MAX_AUTHORS = "Set `max_authors` lower."
    IN_PIECES = "`coscout.network.link_feature_blocks` gives more of them, in pieces."


class CoscoutError(Exception):
    """A mistake in a request or its input. The message names the cause and says what to do."""

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return self.advised({remedy: remedy.value for remedy in Remedy})

    def advised(self, advice: Mapping[Remedy, str]) -> str:
        """The cause, followed by an interface's own words for the remedy."""
        return f"{self.cause} {advice[self.remedy]}" if self.remedy else self.cause


class Damaged(CoscoutError):
    """Something that a project stored cannot be read back."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The project is damaged ({what}).", Remedy.RETRAIN)


def whole_number(value: object, what: str, least: int = 1, most: int = _LARGEST) -> int:
    """`value` as an int, or an error that starts with `what`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    unbounded = most == _LARGEST and not (isinstance(value, int) and value > most)
    limits = f"{least} or more" if unbounded else f"from {least} to {most:,}"
    raise CoscoutError(f"{what} must be a whole number, {limits}, not {value!r}.")


def as_tuple(texts: Sequence[str] | None) -> tuple[str, ...]:
    """An argument that takes several texts, of which one may be given bare."""
    return (texts,) if isinstance(texts, str) else tuple(texts or ())
