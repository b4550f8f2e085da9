"""NCBI's E-utilities: esearch and efetch, whose errors may arrive under HTTP 200."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar, cast

import httpx
from lxml import etree

from coscout.download.service import Provider, Refused, Service, TransientError, explanation
from coscout.errors import CoscoutError

T = TypeVar("T")

PUBMED = Provider(
    "PubMed",
    "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/",
    "COSCOUT_PUBMED_URL",
    "NCBI_API_KEY",
    "https://account.ncbi.nlm.nih.gov/settings/",
)
CEILING = 9999  # no search lists more, however it is paged

_BAD_KEY = re.compile(r"(?i)api[ _-]?key (?:is )?invalid|invalid api[ _-]?key")
_BAD_QUERY = re.compile(r"(?i)invalid query|empty term|syntax")
_NO_RECORDS = re.compile(r"(?i)id list is empty|empty (?:id list|result)")
_OWN_DOIS = etree.XPath(
    "*/Article/ELocationID[@EIdType='doi']/text() | */ArticleIdList/ArticleId[@IdType='doi']/text()"
)


@dataclass(frozen=True)
class Found:
    count: int
    pmids: set[str]
    ignored: list[str]  # the phrases and field tags that PubMed does not know


class Eutils(Service):
    def __init__(self) -> None:
        super().__init__(PUBMED, rate=10 if PUBMED.key() else 3)

    def search(
        self, term: str, most: int = 0, entered: tuple[date, date] | None = None, **options: str
    ) -> Found:
        """The number of hits and up to `most` of them, among those that `entered` PubMed then.

        `options` are further parameters of esearch, such as `sort` or another `datetype`.
        """
        form = {"term": term, "retmax": str(most)}
        if entered:
            first, last = (f"{day:%Y/%m/%d}" for day in entered)
            form |= {"datetype": "edat", "mindate": first, "maxdate": last}
        return self._post("esearch.fcgi", form | options, self._found)

    def records(self, pmids: Sequence[str]) -> dict[str, bytes]:
        """The XML of those articles and books that PubMed delivers."""
        records = self._post("efetch.fcgi", {"id": ",".join(pmids)}, self._records)
        return {pmid: records[pmid] for pmid in pmids if pmid in records}

    def _post(self, tool: str, form: dict[str, str], read: Callable[[httpx.Response], T]) -> T:
        # In a form the key stays out of the address, which httpx and proxies log.
        sender = {"tool": "coscout", "email": os.environ.get("NCBI_EMAIL"), "api_key": self._key}
        data = {"db": "pubmed", "retmode": "xml"} | form | {k: v for k, v in sender.items() if v}
        return self.ask(lambda client: client.post(tool, data=data), read)

    def _found(self, response: httpx.Response) -> Found:
        root = _parse(response)
        if root is None or not (count := root.findtext("Count", "")).isdecimal():
            raise self._failure(response)
        unknown = root.findall("ErrorList/*") + root.findall("WarningList/QuotedPhraseNotFound")
        return Found(
            int(count),
            {id_.text.strip() for id_ in root.iterfind("IdList/Id") if id_.text},
            [self.quote(phrase.text or "") for phrase in unknown],
        )

    def _records(self, response: httpx.Response) -> dict[str, bytes]:
        root = _parse(response)
        if root is None or not str(root.tag).endswith("ArticleSet"):
            if _NO_RECORDS.search(_complaint(response)):
                return {}
            raise self._failure(response)
        return {
            pmid.strip(): etree.tostring(record, encoding="utf-8", with_tail=False)
            for record in root
            if (
                pmid := record.findtext("MedlineCitation/PMID")
                or record.findtext("BookDocument/PMID")
            )
        }

    def _failure(self, response: httpx.Response) -> Exception:
        """Even HTTP 400 may only be a passing failure of the back end."""
        if response.headers.get("Location", "").partition("//")[2].startswith("misuse.ncbi."):
            return CoscoutError(
                "NCBI has blocked this network's address for too many requests, which may be "
                "those of others who share it. Trying again will not help. Ask "
                "info@ncbi.nlm.nih.gov to lift the block. What has arrived is kept."
            )
        complaint = _complaint(response)
        if _BAD_KEY.search(complaint):
            return self.bad_key()
        if _BAD_QUERY.search(complaint):
            return Refused(f"PubMed refuses the query ({self.quote(complaint)}). Correct it.")
        return TransientError(complaint)


def dois_of(record: bytes) -> set[str]:
    """A record's own DOIs in lower case, without those of its references."""
    found = cast(list[str], _OWN_DOIS(etree.fromstring(record)))
    return {doi.strip().lower() for doi in found}


def _parse(response: httpx.Response) -> etree._Element | None:
    """The reply's root, or None if it is an error, cut off or not XML."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(response.content, parser)
    except etree.XMLSyntaxError:
        return None
    etree.strip_tags(root, etree.Entity)  # a batch has no DTD that could define them
    return root if response.is_success and root.find("ERROR") is None else None


def _complaint(response: httpx.Response) -> str:
    if said := explanation(response):
        return said
    return "a cut-off or foreign reply" if response.is_success else f"HTTP {response.status_code}"
