"""OpenAlex works. Its author ids and profile ORCIDs are inferred: evidence, not fact."""

import re

from coscout.names.parse import parse_name
from coscout.records.cleaning.document_types import RETRACTED
from coscout.records.formats.json_fields import Malformed, Object, child, children, text, texts
from coscout.records.staging import PART, Row, items

LISTED_AUTHORS = 100  # where lists of works cut a byline, without saying so
ORGANISATION = "organization"
NOT_PEOPLE = (ORGANISATION, "software-agent")  # types of author

_PLACEHOLDERS = frozenset({"A9999999999", "A5317838346"})
_ID = re.compile(r"(?:https?://openalex\.org/)?([AW]\d+)")


def work_id(link: str | None) -> str | None:
    match = _ID.fullmatch(link or "")
    return f"openalex:{match[1]}" if match else None


def references(links: list[str]) -> str:
    return items(links).replace("https://openalex.org/", "openalex:")


def author_id(link: str | None) -> str | None:
    match = _ID.fullmatch(link or "")
    return match[1] if match and match[1] not in _PLACEHOLDERS else None


def family_first(name: str | None) -> str | None:
    """Where given names come first, the capitals in "Wei LI" are no initials."""
    if not name or "," in name or name.count(" ") > 1 or not name[-2:].isupper():
        return name
    return str(parse_name(name, given_first=True))


def work(record: Object) -> Row:
    authorships = children(record, "authorships")
    unfinished = (
        len(authorships) == LISTED_AUTHORS and authorships[-1].get("author_position") != "last"
    )
    groups = [_written(each) for each in authorships if _type(each) == ORGANISATION]
    authorships = [each for each in authorships if _type(each) not in NOT_PEOPLE]
    profiles = [child(each, "author") for each in authorships]
    return {
        "source_id": work_id(text(record, "id")),
        "doi": text(record, "doi"),
        "pmid": text(child(record, "ids"), "pmid"),
        "year": text(record, "publication_year") or text(record, "publication_date"),
        "citations": text(record, "cited_by_count"),
        "title": text(record, "title") or text(record, "display_name"),
        "abstract": _abstract(child(record, "abstract_inverted_index")),
        "venue": text(child(child(record, "primary_location"), "source"), "display_name"),
        "types": items([text(record, "type"), RETRACTED if record.get("is_retracted") else None]),
        "keywords": items(text(each, "display_name") for each in children(record, "keywords")),
        "mesh": items(
            dict.fromkeys(text(each, "descriptor_name") for each in children(record, "mesh"))
        ),
        "references": references(texts(record, "referenced_works")),
        "names": items(family_first(_written(each)) for each in authorships),
        "groups": items(groups),
        "orcids": items(text(each, "raw_orcid") for each in authorships),
        "corresponding_marks": items(
            "yes" if each.get("is_corresponding") else None for each in authorships
        ),
        "openalex_ids": items(author_id(text(profile, "id")) for profile in profiles),
        "inferred_orcids": items(text(profile, "orcid") for profile in profiles),
        "affiliations": items(items(_addresses(each), PART) for each in authorships),
        "organisations": items(item for each in authorships for item in _ror_ids(each)),
        "cut": "yes" if unfinished or record.get("is_authors_truncated") else None,
    }


def _type(authorship: Object) -> object:
    return child(authorship, "author").get("type") or authorship.get("author_type")


def _written(authorship: Object) -> str | None:
    """The profile may be the wrong person's, so the paper's own spelling comes first."""
    return text(authorship, "raw_author_name") or text(child(authorship, "author"), "display_name")


def _addresses(authorship: Object) -> list[str | None]:
    written = texts(authorship, "raw_affiliation_strings") or texts(
        authorship, "raw_affiliation_string"
    )
    return [*written] or [
        text(each, "display_name") for each in children(authorship, "institutions")
    ]


def _ror_ids(authorship: Object) -> list[str]:
    """Each id with the address that OpenAlex took it from, where it says which."""
    institutions = children(authorship, "institutions")
    rors = {text(each, "id"): ror for each in institutions if (ror := text(each, "ror"))}
    tied = [
        f"{rors[found]}{PART}{text(each, 'raw_affiliation_string')}"
        for each in children(authorship, "affiliations")
        for found in texts(each, "institution_ids")
        if found in rors
    ]
    return tied or list(rors.values())


def _abstract(places: Object) -> str:
    try:
        words = {place: word for word, found in places.items() for place in found}
        return " ".join([words[place] for place in sorted(words)])
    except TypeError:
        raise Malformed(
            '"abstract_inverted_index" must give a list of places for each word'
        ) from None
