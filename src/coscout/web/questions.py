"""Questions as they stand in an address, so that every view can be shared."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, model_validator

from coscout.corpus import Filters
from coscout.web.context import RequestContext

LONGEST_LIST = 500_000  # characters: a list travels in an address, which browsers limit

Who = Annotated[str, Field(max_length=500, description="A name, an ORCID or an id.")]
Text = Annotated[str, Field(max_length=100_000)]
People = Annotated[
    str, Field(max_length=LONGEST_LIST, description="People, one a line, or a sheet's text.")
]


class Question(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, asked: dict[str, object]) -> dict[str, object]:
        """A form sends its empty boxes too."""
        filled: dict[str, object] = {}
        for name, value in asked.items():
            if isinstance(value, list):
                filled[name] = [each for each in value if each.strip()]
            elif not isinstance(value, str) or value.strip():
                filled[name] = value
        return filled


class Narrowed(Question):
    """A question with filters on who may be in the answer."""

    country: list[Who] = []
    organisation: list[Who] = []
    elsewhere: bool = Field(False, description="Not at the asking person's organisation.")
    since: int | None = Field(None, ge=0, le=9999, description="Has a paper since this year.")
    stage: Literal["early", "mid", "senior"] | None = None
    roster: People = ""
    without: list[Who] = Field([], description="People to leave out.")

    @property
    def narrowings(self) -> int:
        return sum(bool(getattr(self, name)) for name in Narrowed.model_fields)

    def filters(self, context: RequestContext) -> Filters:
        return Filters(
            countries=_items(self.country),
            organisations=_items(self.organisation),
            other_organisation=self.elsewhere,
            roster=context.file_of("your list", self.roster) if self.roster else None,
            active_since=self.since,
            stage=self.stage,
            exclude=_items(self.without),
        )


def _items(boxes: list[str]) -> list[str]:
    """One box may hold several, between semicolons. Commas belong to names."""
    return [item.strip() for box in boxes for item in box.split(";") if item.strip()]
