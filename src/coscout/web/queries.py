"""Query parameters. An address holds all of a page's input, so every view can be shared."""

from typing import Annotated

from pydantic import BaseModel, Field, model_validator

from coscout import Filters
from coscout.choices import Stage
from coscout.web.context import RequestContext

LONGEST_TEXT = 100_000
LONGEST_LIST = 500_000  # characters: a list travels in an address, which browsers limit

Who = Annotated[str, Field(max_length=500, description="A name, an ORCID or an id.")]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
People = Annotated[
    str,
    Field(
        max_length=LONGEST_LIST,
        description="People, one a line, a sheet's text, or a kept list's name.",
    ),
]


class QueryParameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, asked: dict[str, object]) -> dict[str, object]:
        """Drop the empty boxes that a form sends too."""
        filled: dict[str, object] = {}
        for name, value in asked.items():
            if isinstance(value, list):
                filled[name] = [each for each in value if str(each).strip()]
            elif not isinstance(value, str) or value.strip():
                filled[name] = value
        return filled


class FilterQuery(QueryParameters):
    """The filters on who may be in a result."""

    country: list[Who] = []
    organisation: list[Who] = []
    elsewhere: bool = Field(False, description="Not at the asking person's organisation.")
    since: int | None = Field(None, ge=0, le=9999, description="Has a paper since this year.")
    stage: Stage | None = None
    roster: People = ""
    without: list[Who] = Field([], description="People to leave out.")

    @property
    def filter_count(self) -> int:
        return sum(bool(getattr(self, name)) for name in FilterQuery.model_fields)

    def filters(self, context: RequestContext) -> Filters:
        return Filters(
            countries=split_boxes(self.country),
            organisations=split_boxes(self.organisation),
            other_organisation=self.elsewhere,
            roster=context.list_of("your list", self.roster) if self.roster else None,
            active_since=self.since,
            stage=self.stage,
            exclude=split_boxes(self.without),
        )


def split_boxes(boxes: list[str]) -> list[str]:
    """Split each box at its semicolons. Commas belong to names."""
    return [item.strip() for box in boxes for item in box.split(";") if item.strip()]
