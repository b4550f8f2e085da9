"""Response models that several endpoints share. Only declared fields are sent."""

from pydantic import BaseModel


class PersonName(BaseModel):
    author_id: str
    name: str


class PersonPlace(PersonName):
    organisation: str | None
    country: str | None


class Career(BaseModel):
    papers: int
    first_year: int
    last_year: int


class Person(Career, PersonPlace):
    orcid: str | None


class Year(BaseModel):
    year: int
    papers: int


class Paper(BaseModel):
    paper_id: str
    title: str | None
    year: int
    doi: str | None
    pmid: str | None
