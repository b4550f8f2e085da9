"""The choices that a project was built with."""

from dataclasses import dataclass, field

from coscout.choices import Method
from coscout.errors import CoscoutError
from coscout.identity import METHODS


@dataclass(frozen=True)
class Settings:
    """The choices that a project was built with."""

    identity: Method = "learned"
    max_authors: int | None = 100  # a paper with more makes no links; None lifts the limit
    types: list[str] = field(default_factory=list)  # document types to keep; empty keeps all
    keep_retracted: bool = False
    keep_errata: bool = False
    aliases: dict[str, str] = field(default_factory=dict)  # spelling: organisation
    registry: str = ""  # the project's file of a registry that was loaded; empty for the shipped
    synthetic: bool = False  # the demo's papers, which are never mixed with real ones

    def __post_init__(self) -> None:
        if self.identity not in METHODS:
            raise CoscoutError(
                f"The identity is one of {', '.join(METHODS)}, not {self.identity!r}."
            )
        if self.max_authors is not None and self.max_authors < 2:
            raise CoscoutError("The limit on authors per paper must be 2 or more, or 0 for none.")
