"""PubMed and OpenAlex as real HTTP servers on loopback, with their ceilings, budgets and faults.

Importing this module switches fetching off for the whole test run, child processes included. Only
the fixtures `pubmed` and `openalex` switch it on again, each for its own server:

    def test_something(pubmed, tmp_path):
        pubmed.papers += made_up_papers(500)     # all match "coronary", 2008-2013
        pubmed.faults["efetch"] = [Reply("", 500), None]  # for the next requests; None is no fault
"""

import fnmatch
import json
import lzma
import os
import random
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest
from anyascii import anyascii

os.environ["COSCOUT_PUBMED_URL"] = os.environ["COSCOUT_OPENALEX_URL"] = "off"
for _secret in ("NCBI_API_KEY", "NCBI_EMAIL", "OPENALEX_API_KEY"):
    os.environ.pop(_secret, None)

KEY = "0123secret4567"


@dataclass(frozen=True)
class Author:
    family: str
    given: str
    orcid: str = ""
    affiliation: str = "Department of Cardiology, Larchmere University, Leeds, UK."  # a line each
    profile: str = ""  # OpenAlex's id, as "A5001"


@dataclass
class Paper:
    number: int  # its PMID, and the digits of its OpenAlex id
    year: int = 2010
    title: str = "Coronary stents"
    authors: tuple = (Author("Ashby", "Anna"), Author("Böll", "Bruno"))
    entered: date = date(2010, 6, 1)
    is_book: bool = False
    abstract: str = ""
    mesh: tuple = ()
    venue: str = "Heart Letters"
    revised: date | None = None
    is_retracted: bool = False

    @property
    def doi(self):
        return f"10.5555/hl.{self.number}"


def made_up_papers(count, first=1000, topic="Coronary"):
    """Papers of 2008-2013 by overlapping teams, enough to build a project from."""
    rng = random.Random(first)
    heads, tails = ["Ash", "Bro", "Cal", "Dun", "Fen", "Hol"], ["by", "ford", "wick", "ley", "ton"]
    givens = ["Anna", "Bruno", "Chloé", "David", "Elif", "Farid"]
    people = [Author(head + tail, given) for given in givens for head in heads for tail in tails]
    subjects = ["stents", "calcium", "bypass grafts", "plaque", "flow reserve"]
    papers = []
    for number in range(first, first + count):
        year, near = rng.randint(2008, 2013), rng.randrange(len(people))
        team = tuple(people[(near + step) % len(people)] for step in rng.sample(range(12), 3))
        title = f"{topic} {subjects[near * len(subjects) // len(people)]} in cohort {number}"
        entered = date(year, 1, 1) + timedelta(rng.randrange(365))
        papers.append(Paper(number, year, title, team, entered))
    return papers


ORCID = "0000-0002-1825-0097"
JANE = Author("Harlow", "Jane")
NAMESAKE = Author("Harlow", "Jane", affiliation="Soil Science, Kyoto University, Kyoto, Japan.")
BO, CY, DI, ED = (Author(family, "Kim") for family in ("Booth", "Cyprian", "Dixon", "Edgar"))
SOIL = Author("Tanaka", "Ren", affiliation=NAMESAKE.affiliation)


def around_jane():
    """Jane writes with Bo, Bo with Cy, and Cy with Di. Papers 4 and 5 are by another Jane."""
    bylines = [
        *[(JANE, BO), (JANE, BO), (replace(JANE, orcid=ORCID), BO)],
        *[(NAMESAKE, SOIL)] * 2,
        (Author("Harlow", "John"), ED),
        *[(BO, CY), (BO, CY), (CY, DI), (ED, Author("Far", "Away"))],
    ]
    titles = {4: "Soil fungi", 5: "Soil mites", 8: "Gout in the heart"}
    return [
        Paper(n, 2010 + n % 3, f"{titles.get(n, 'Coronary stents')} in cohort {n}", authors)
        for n, authors in enumerate(bylines, 1)
    ]


def papers_in(corpus, last_year):
    """Those of a benchmark corpus whose ids are PMIDs, without its author ids and labels."""

    def author(name, affiliations=(), **_):
        family, _, given = name.partition(", ")
        return Author(family, given, affiliation="\n".join(affiliations))

    with lzma.open(corpus, "rt", encoding="utf-8") as lines:
        return [
            Paper(
                *(int(row["id"]), row["year"], row.get("title", "")),
                authors=tuple(author(**each) for each in row["authors"]),
                entered=date(row["year"], 6, 1),
                abstract=row.get("abstract", ""),
                mesh=tuple(row.get("keywords", ())),
                venue=row.get("venue", ""),
            )
            for row in map(json.loads, lines)
            if row["year"] <= last_year
        ]


@dataclass
class Reply:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs_up: bool = False  # after half of the body


class Clock:
    """Time that passes only when the client sleeps, so that pauses cost a test nothing."""

    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Server:
    """`faults[kind]` lists what the next requests get: a Reply, or a function of the true one."""

    def __init__(self, clock=time.monotonic):
        self.papers = []
        self.faults = defaultdict(list)
        self.requests = []  # (kind, parameters)
        self.addresses = []
        self.too_fast = 0
        self.polices_pace = True
        self.clock = clock
        self._times = []

    def asked(self, kind):
        return [parameters for each, parameters in self.requests if each == kind]

    def respond(self, address, form, headers):
        url = urlsplit(address)
        kind, parameters = self.kind(url.path), dict(parse_qsl(url.query)) | form
        self.requests.append((kind, parameters))
        self.addresses.append(address)
        fault = self.faults[kind].pop(0) if self.faults[kind] else None
        if isinstance(fault, Reply):
            return fault
        reply = self.answer(kind, url, parameters, headers)
        return fault(reply) if fault else reply

    def exceeds(self, rate):
        self._times = [*(then for then in self._times if then > self.clock() - 1), self.clock()]
        exceeded = self.polices_pace and len(self._times) > rate
        self.too_fast += exceeded
        return exceeded


class PubMed(Server):
    variable = "COSCOUT_PUBMED_URL"

    def __init__(self, clock=time.monotonic):
        super().__init__(clock)
        self.withdrawn = set()  # still found, but never delivered
        self.knows_uid_ranges = True
        self.blocks_us = False
        self._by_family = None

    def index(self):
        """Make searches of many papers quick. The papers must not change after this."""
        self._by_family = defaultdict(list)
        for paper in self.papers:
            for family in {_plain(author.family) for author in paper.authors}:
                self._by_family[family].append(paper)
        self._numbers = cache(self._numbers)

    def kind(self, path):
        return path.strip("/").removesuffix(".fcgi")

    def answer(self, kind, url, parameters, headers):
        key = parameters.get("api_key")
        if self.blocks_us:
            page = "https://misuse.ncbi.nlm.nih.gov/error/abuse.shtml"
            return Reply("<html>The document has moved</html>", 302, {"Location": page})
        if key not in (None, KEY):
            return Reply(json.dumps({"error": "API key invalid", "api-key": key}), 400)
        if self.exceeds(10 if key else 3):
            return Reply(json.dumps({"error": "API rate limit exceeded", "api-key": key}), 429)
        if len(url.query) > 2000:
            return Reply("", 414)
        return self._search(parameters) if kind == "esearch" else self._fetch(parameters)

    def _search(self, parameters):
        start = int(parameters.get("retstart", 0))
        if start > 9998:
            return Reply("<eSearchResult><ERROR>'retstart' is too large</ERROR></eSearchResult>")
        tokens, unknown = re.split(r"([()]|\bAND\b|\bOR\b|\bNOT\b)", parameters["term"]), []
        hits = self._evaluate([token.strip() for token in tokens if token.strip()], unknown)
        papers = [paper for paper in self.papers if paper.number in hits]
        if {"datetype", "mindate", "maxdate"} <= parameters.keys():
            low, high = (
                date(*map(int, parameters[end].split("/"))) for end in ("mindate", "maxdate")
            )
            revision = parameters["datetype"] == "mdat"
            papers = [p for p in papers if low <= ((revision and p.revised) or p.entered) <= high]
        by_year = parameters.get("sort") == "pub_date"
        hits = [number for _, number in sorted({(by_year * p.year, p.number) for p in papers})]
        page = hits[::-1][start : min(start + int(parameters.get("retmax", 20)), 9999)]
        return Reply(
            f"<eSearchResult><Count>{len(hits)}</Count><RetMax>{len(page)}</RetMax><IdList>"
            + "".join(f"<Id>{number}</Id>" for number in page)
            + "</IdList><ErrorList>"
            + "".join(f"<PhraseNotFound>{escape(phrase)}</PhraseNotFound>" for phrase in unknown)
            + "</ErrorList></eSearchResult>"
        )

    def _evaluate(self, tokens, unknown):
        """From left to right, as PubMed does."""
        hits, join = set(), set.union
        while tokens and (token := tokens.pop(0)) != ")":
            if token in ("AND", "OR", "NOT"):
                join = {"AND": set.intersection, "OR": set.union, "NOT": set.difference}[token]
            elif token == "(":
                hits = join(hits, self._evaluate(tokens, unknown))
            elif uid := re.fullmatch(r"(\d+)\[uid\]", token):
                hits = join(hits, {int(uid[1])})
            elif numbers := self._numbers(token):
                hits = join(hits, numbers)
            else:
                token, matches = self._without_unknown(token, lambda paper: False)
                unknown.append(token)
                hits = join(hits, {paper.number for paper in self.papers if matches(paper)})
        return hits

    def _numbers(self, token):
        name = self._by_family and re.fullmatch(r"([^,]+)(?:, .*\[fau| \w*\[au)\]", token)
        papers, matches = self._by_family[name[1]] if name else self.papers, self._matcher(token)
        return {paper.number for paper in papers if matches(paper)}

    def _without_unknown(self, token, matches):
        """An unknown family name is dropped, and so is the end of an unknown DOI."""
        if name := re.fullmatch(r"(.+) (\w{1,2})\[au\]", token):
            if not self._numbers(f"{name[1]} [au]"):
                initial = name[2].lower()
                return name[1], lambda p: any(
                    _plain(a.given).startswith(initial) for a in p.authors
                )
        elif token.endswith("[aid]"):
            return token, lambda paper: token.startswith(f'"{paper.doi}-')
        return token, matches

    def _matcher(self, token):
        text, _, tag = token.lower().replace('"', "").rstrip("]").partition("[")
        if tag in ("dp", "uid"):
            low, high = map(int, text.split(":"))
            if tag == "dp":
                return lambda paper: low <= paper.year <= high
            return lambda paper: low <= paper.number <= high or not self.knows_uid_ranges
        if tag == "aid":
            return lambda paper: paper.doi == text
        of_author = {
            "au": lambda a: _plain(f"{a.family} {re.sub('[^A-Z]', '', a.given)}").startswith(text),
            "fau": lambda a: _plain(f"{a.family}, {a.given}").startswith(text),
            "auid": lambda a: text == f"orcid {a.orcid}".lower(),
            "ad": lambda a: text in a.affiliation.lower(),
        }.get(tag)
        if of_author:
            return lambda paper: any(map(of_author, paper.authors))
        return lambda paper: text in " ".join([paper.title, paper.abstract, *paper.mesh]).lower()

    def _fetch(self, parameters):
        wanted = set(map(int, parameters["id"].split(","))) - self.withdrawn
        return Reply(
            '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n'
            "<PubmedArticleSet>\n"
            + "".join(_article(paper) for paper in self.papers if paper.number in wanted)
            + "</PubmedArticleSet>"
        )


def _plain(text):
    return anyascii(text).lower().replace(".", "")


def _tags(path, *texts):
    """An element for each text that is not empty, within those that the path names."""
    names = path.split("/")
    opening, closing = "><".join(names), "></".join(reversed(names))
    return "".join(f"<{opening}>{escape(text)}</{closing}>" for text in texts if text)


def _article(paper):
    authors = "".join(
        f"<Author>{_tags('LastName', author.family)}{_tags('ForeName', author.given)}"
        + (f'<Identifier Source="ORCID">{author.orcid}</Identifier>' if author.orcid else "")
        + _tags("AffiliationInfo/Affiliation", *author.affiliation.split("\n"))
        + "</Author>"
        for author in paper.authors
    )
    pmid = f'<PMID Version="1">{paper.number}</PMID>'
    when = f"<PubDate><Year>{paper.year}</Year></PubDate>"
    work = f"<ArticleTitle>{escape(paper.title)}</ArticleTitle><AuthorList>{authors}</AuthorList>"
    if paper.is_book:
        return (
            f"<PubmedBookArticle><BookDocument>{pmid}<Book><BookTitle>Hearts</BookTitle>{when}"
            f"</Book>{work}</BookDocument></PubmedBookArticle>\n"
        )
    revised = f"{paper.revised or paper.entered:<Year>%Y</Year><Month>%m</Month><Day>%d</Day>}"
    kinds = _tags("PublicationType", "Retracted Publication" * paper.is_retracted)
    return (
        f'<PubmedArticle><MedlineCitation Status="MEDLINE">\n{pmid}'
        f"<DateRevised>{revised}</DateRevised><Article><Journal>"
        f"<JournalIssue>{when}</JournalIssue>{_tags('Title', paper.venue)}</Journal>{work}"
        f"{_tags('Abstract/AbstractText', paper.abstract)}"
        f"<PublicationTypeList>{kinds}</PublicationTypeList>"
        f'<ELocationID EIdType="doi">{paper.doi.upper()}</ELocationID></Article>'
        f"<MeshHeadingList>{_tags('MeshHeading/DescriptorName', *paper.mesh)}</MeshHeadingList>"
        f'<CommentsCorrectionsList><CommentsCorrections RefType="CommentIn">'
        f"<PMID>{paper.number + 1}</PMID></CommentsCorrections></CommentsCorrectionsList>"
        "</MedlineCitation></PubmedArticle>\n"
    )


class OpenAlex(Server):
    variable = "COSCOUT_OPENALEX_URL"

    def __init__(self, clock=time.monotonic):
        super().__init__(clock)
        self.credits = 10_000  # a search costs 10, a filter 1 and a single work nothing
        self.cursor_era = "a"  # changing it expires all cursors
        self.citation_era = 0  # changing it reorders a search that has no `sort`
        self.is_new_account = False  # which may make 100 searches in five minutes
        self.deepest = 10_000  # result that page numbers reach
        self._allowance, self._refilled = 100.0, clock()

    def kind(self, path):
        return "list" if path == "/works" else "single"

    def answer(self, kind, url, parameters, headers):
        key = parameters.get("api_key") or headers.get("Authorization", "").removeprefix("Bearer ")
        clauses = [each.partition(":")[::2] for each in parameters.get("filter", "").split(",")]
        clauses += [each for each in parameters.items() if each[0].startswith("search")]
        searched = " ".join(value for name, value in clauses if "search" in name)
        cost = 0 if kind == "single" else 10 if searched else 1
        intricate = len(re.findall(r" (?:AND|OR|NOT) ", searched)) > 5
        if key not in ("", KEY):
            return _refusal(401, f"The key {key} is invalid")
        if not key and parameters.get("cursor", "*") != "*":
            return _refusal(401, "A cursor beyond the first page takes a free API key")
        if self.exceeds((2 if key else 1) if intricate else (100 if key else 10)):
            return _refusal(429, "Slow down, or use a free API key", {"Retry-After": "1"})
        if cost > self.credits:
            limits = {"X-RateLimit-Remaining": self.credits, "X-RateLimit-Reset": 30_000}
            return _refusal(429, "Insufficient budget", limits | {"Retry-After": 30_000})
        if searched and self.is_new_account and self._exceeds_allowance():
            return _refusal(429, "New accounts are paced at first", {"Retry-After": "3"})
        if len(url.query) > 8190:
            return _refusal(400, "Your request URL is over the 8190-byte limit")
        self.credits -= cost
        if kind == "list":
            return self._list([clause for clause in clauses if clause[0]], parameters)
        found = [paper for paper in self.papers if url.path == f"/works/W{paper.number}"]
        return Reply(json.dumps(_work(found[0], parameters))) if found else _refusal(404, "Gone")

    def _exceeds_allowance(self):
        self._allowance = min(100, self._allowance + (self.clock() - self._refilled) / 3)
        self._refilled, exceeded = self.clock(), self._allowance < 1
        self._allowance -= not exceeded
        self.too_fast += exceeded
        return exceeded

    def _list(self, clauses, parameters):
        size, cursor = int(parameters.get("per_page", 25)), parameters.get("cursor")
        start = (int(parameters.get("page", 1)) - 1) * size
        matchers = [self._matcher(*clause) for clause in clauses]
        if None in matchers or size > 100:
            return _refusal(400, "Invalid filter")
        if start + size > self.deepest or (cursor and start):
            return _refusal(400, "Invalid page")
        if cursor not in (None, "*") and not cursor.startswith(self.cursor_era):
            return _refusal(400, "Invalid cursor value")

        def place(paper):
            if parameters.get("sort", "").startswith("publication_date"):
                return f"{paper.entered} {paper.number:09}"
            return f"{hash((paper.number, self.citation_era)) % 10**9:09}"

        hits = sorted((p for p in self.papers if all(m(p) for m in matchers)), key=place)
        hits = hits[::-1] if parameters.get("sort", "").endswith(":desc") else hits
        rest = hits[start:] if cursor in (None, "*") else [p for p in hits if place(p) > cursor[1:]]
        page = rest[:size]
        following = f"{self.cursor_era}{place(page[-1])}" if page and cursor else None
        meta = {"count": len(hits), "next_cursor": following}
        return Reply(
            json.dumps({"meta": meta, "results": [_work(p, parameters, 100) for p in page]})
        )

    def _matcher(self, name, value):
        phrases = [phrase.strip('"*').lower() for phrase in value.replace("~1", "").split(" OR ")]
        if name == "from_publication_date":
            return lambda paper: str(paper.entered) >= value
        if name == "is_retracted":
            return lambda paper: paper.is_retracted
        if name == "doi" and len(dois := set(value.split("|"))) <= 100:
            return lambda paper: paper.doi in dois
        if name == "publication_year":
            low, high = map(int, value.split("-"))
            return lambda paper: low <= paper.year <= high
        if name == "ids.openalex" and len(ids := set(value.split("|"))) <= 100:
            return lambda paper: f"W{paper.number}" in ids
        if name == "search.title_and_abstract.exact":
            return _text_matcher(value, lambda word: word)
        if name == "search.title_and_abstract" and "*" not in value:
            return _text_matcher(value, lambda word: word.removesuffix("s"))
        of_author = {
            "authorships.author.orcid": lambda a: a.orcid == value,
            "authorships.author.id": lambda a: a.profile == value,
            "raw_author_name.search": lambda a: _plain(f"{a.given} {a.family}") in phrases,
            "raw_affiliation_strings.search": lambda a: phrases[0] in a.affiliation.lower(),
        }.get(name)
        return of_author and (lambda paper: any(map(of_author, paper.authors)))


def _text_matcher(query, stem):
    """NOT binds tightest, then AND, which is also implied, then OR."""
    tokens = re.findall(r'"[^"]*"|[()]|[^\s()]+', query)

    def matches(paper):
        words, left = [stem(word) for word in paper.title.lower().split()], tokens.copy()

        def group():
            alternatives, negated = [True], False
            while left and (token := left.pop(0)) != ")":
                if token == "OR":
                    alternatives.append(True)
                elif token not in ("AND", "NOT"):
                    terms = map(stem, token.strip('"').lower().split())
                    found = (
                        group() if token == "(" else all(fnmatch.filter(words, t) for t in terms)
                    )
                    alternatives[-1] &= found != negated
                negated = token == "NOT"
            return any(alternatives)

        return group()

    return matches


def _refusal(status, message, headers=None):
    return Reply(json.dumps({"error": "Refused", "message": message}), status, headers or {})


def _work(paper, parameters, most_authors=None):
    authorships = [
        {
            "author_position": "last" if place == len(paper.authors) else "middle",
            "author": {
                "id": f"https://openalex.org/{author.profile}" if author.profile else None,
                "orcid": author.orcid or None,
            },
            "raw_author_name": f"{author.given} {author.family}",
            "raw_affiliation_strings": [author.affiliation],
        }
        for place, author in enumerate(paper.authors[:most_authors], 1)
    ]
    work = {
        "title": paper.title,
        "doi": f"https://doi.org/{paper.doi}",
        "publication_date": str(paper.entered),
        "id": f"https://openalex.org/W{paper.number}",
        "publication_year": paper.year,
        "type": "article",
        "is_retracted": paper.is_retracted,
        "authorships": authorships,
    }
    return {name: work[name] for name in work if name in parameters["select"].split(",")}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client was killed
            super().handle()

    def do_GET(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.command == "POST" and not form:
            return
        reply = self.server.service.respond(self.path, dict(parse_qsl(form)), self.headers)
        body = reply.body.encode()
        self.send_response(reply.status)
        for name, value in (reply.headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.hangs_up else body)
        self.close_connection = reply.hangs_up

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving(service):
    """Run a service, and point this process and its children at it."""
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        server.service = service
        service.url = f"http://127.0.0.1:{server.server_port}/"
        patch.setenv(service.variable, service.url)
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()


@contextmanager
def serving_without_pauses(kind):
    from coscout.download import service

    clock = Clock()
    with pytest.MonkeyPatch.context() as patch, serving(kind(clock)) as server:
        patch.setattr(service, "monotonic", clock)
        patch.setattr(service, "sleep", clock.sleep)
        patch.setattr(service, "_turns", {})
        yield server


@pytest.fixture
def pubmed():
    """For a client in this process. For another process use `with serving(PubMed())`."""
    with serving_without_pauses(PubMed) as server:
        yield server


@pytest.fixture
def openalex():
    with serving_without_pauses(OpenAlex) as server:
        yield server
