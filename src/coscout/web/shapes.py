"""The shapes of JSON answers that several pages share. Only what is declared is sent."""

from pydantic import BaseModel


class Named(BaseModel):
    author_id: str
    name: str


class Placed(Named):
    organisation: str | None
    country: str | None


class Person(Placed):
    orcid: str | None
    papers: int
    first_year: int
    last_year: int


class Paper(BaseModel):
    paper_id: str
    title: str | None
    year: int
    doi: str | None
    pmid: str | None
