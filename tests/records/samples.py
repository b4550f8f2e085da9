"""The same three papers, written as each database writes them."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import wrap
from xml.sax.saxutils import escape

ORCID = "0000-0002-1825-0097"
OSLO = "Department of Cardiology, University of Oslo, Oslo, Norway"
LYON = "Institute of Imaging, University of Lyon, Lyon, France"


@dataclass(frozen=True)
class Author:
    family: str
    given: str
    addresses: tuple = ()
    orcid: str = ""

    @property
    def full(self):
        return f"{self.family}, {self.given}"

    @property
    def initials(self):
        return "".join(word[0] for word in self.given.split())

    @property
    def dotted(self):
        return f"{self.family} {'.'.join(self.initials)}."


@dataclass(frozen=True)
class Paper:
    number: int
    year: int
    title: str
    authors: tuple
    abstract: str = "Stents, we find, stay open; mostly."
    venue: str = "Heart Letters"

    @property
    def doi(self):
        return f"10.5555/heart.{self.number}"

    @property
    def pmid(self):
        return str(30_000_000 + self.number)

    @property
    def ut(self):
        return f"WOS:{self.number:015}"

    @property
    def eid(self):
        return f"2-s2.0-{85_000_000_000 + self.number}"

    @property
    def addresses(self):
        """Each address with its authors."""
        places = dict.fromkeys(place for author in self.authors for place in author.addresses)
        return {place: [a for a in self.authors if place in a.addresses] for place in places}


MULLER = Author("Müller", "Jörg Peter", (OSLO, LYON), ORCID)
BERG = Author("van den Berg", "Anna", (LYON,))
PAPERS = (
    Paper(
        1, 2018, 'The "open" stent, and why it closes', (MULLER, BERG, Author("Li", "Xin", (OSLO,)))
    ),
    Paper(2, 2019, "Plaque & calcium in the young: a survey of what is known so far", (BERG,)),
    Paper(
        3, 2021, "Late thrombosis after early discharge", (Author("O'Neil", "Sam", (OSLO,)), MULLER)
    ),
)


def sheet(rows, above=""):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return above + text.getvalue()


def wos_fields(paper):
    addresses = [
        f"[{'; '.join(a.full for a in at)}] {place}." for place, at in paper.addresses.items()
    ]
    return {
        "PT": ["J"],
        "AU": [f"{a.family}, {a.initials}" for a in paper.authors],
        "AF": [a.full for a in paper.authors],
        "TI": [paper.title],
        "SO": [paper.venue],
        "DT": ["Article"],
        "AB": [paper.abstract],
        "C1": addresses,
        "OI": ["; ".join(f"{a.family}, Jorg/{a.orcid}" for a in paper.authors if a.orcid)],
        "CR": ["Doe J, 2001, HEART, V1, P2, DOI 10.5555/OLD.1", "Roe R, 1999, SOME BOOK"],
        "PY": [str(paper.year)],
        "DI": [paper.doi],
        "PM": [paper.pmid],
        "UT": [paper.ut],
    }


def wos_text(papers):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for paper in papers:
        for tag, values in wos_fields(paper).items():
            if any(values):
                parts = (
                    wrap(values[0], 30, break_on_hyphens=False, break_long_words=False)
                    if tag in ("TI", "OI")
                    else values
                )
                lines.append(f"{tag} " + "\n   ".join(parts))
        lines += ["ER", ""]
    return "\n".join([*lines, "EF"])


def wos_tab(papers):
    rows = [["; ".join(values) for values in wos_fields(paper).values()] for paper in papers]
    return "\t".join(wos_fields(papers[0])) + "\n" + "".join("\t".join(r) + "\t\n" for r in rows)


def wos_excel(papers):
    headings = (
        "Publication Type|Authors|Author Full Names|Article Title|Source Title|Document Type|"
        "Abstract|Addresses|ORCIDs|Cited References|Publication Year|DOI|Pubmed Id|"
        "UT (Unique WOS ID)"
    )
    cells = (map("; ".join, wos_fields(paper).values()) for paper in papers)
    return sheet([dict(zip(headings.split("|"), row, strict=True)) for row in cells])


def entry(key, fields):
    body = "".join(f"{name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@article{{{key},\n{body}}}\n\n".replace("&", r"\&")


def bibtex_fields(paper):
    names = " and ".join(a.full for a in paper.authors)
    return {
        "Author": names,
        "Title": paper.title,
        "Journal": paper.venue,
        "Year": paper.year,
        "DOI": paper.doi,
    }


def wos_bibtex(papers):
    return "".join(
        entry(
            f" {paper.ut}",
            bibtex_fields(paper)
            | {
                "Author": "\n   ".join(wrap(bibtex_fields(paper)["Author"], 12)),
                "Affiliation": "\n   ".join(
                    f"{'; '.join(a.full for a in at)}, {place}."
                    for place, at in paper.addresses.items()
                ),
                "ORCID-Numbers": "\n".join(f"{a.full}/{a.orcid}" for a in paper.authors if a.orcid),
                "Unique-ID": paper.ut,
            },
        )
        for paper in papers
    )


def bibtex(papers):
    text = "".join(entry("same", bibtex_fields(paper)) for paper in papers)
    return text.replace("ü", r"{\"u}").replace("ö", r"\"{o}")


def ris(papers):
    lines = []
    for paper in papers:
        lines += ["TY  - JOUR", *(f"AU  - {a.full}" for a in paper.authors), f"TI  - {paper.title}"]
        lines += [f"AD  - {place}" for place in paper.addresses]
        lines += [f"T2  - {paper.venue}", f"PY  - {paper.year}", f"DO  - {paper.doi}", "ER  - ", ""]
    return "\n".join(lines)


def medline(papers):
    lines = []
    for paper in papers:
        fields = [("PMID", paper.pmid), ("OWN", "NLM"), ("DP", f"{paper.year} Feb")]
        fields += [("TI", paper.title), ("LID", f"{paper.doi} [doi]"), ("AB", paper.abstract)]
        for a in paper.authors:
            fields += [("FAU", a.full), ("AU", f"{a.family} {a.initials}")]
            fields += [("AUID", f"ORCID: {a.orcid}")] * bool(a.orcid)
            fields += [("AD", f"{place}.") for place in a.addresses]
        fields += [("PT", "Journal Article"), ("JT", paper.venue), ("SO", "Heart Lett.")]
        lines += [f"{tag:4}- " + " \n      ".join(wrap(value, 40)) for tag, value in fields] + [""]
    return "\n".join(lines)


def pubmed_article(paper):
    authors = "".join(
        f"<Author><LastName>{a.family}</LastName><ForeName>{a.given}</ForeName>"
        + f'<Identifier Source="ORCID">{a.orcid}</Identifier>' * bool(a.orcid)
        + "".join(
            f"<AffiliationInfo><Affiliation>{p}.</Affiliation></AffiliationInfo>"
            for p in a.addresses
        )
        + "</Author>\n"
        for a in paper.authors
    )
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{paper.pmid}</PMID><Article><Journal>\n'
        f"<JournalIssue><PubDate><Year>{paper.year}</Year></PubDate></JournalIssue>"
        f"<Title>{paper.venue}</Title></Journal><ArticleTitle>{escape(paper.title)}</ArticleTitle>\n"
        f"<Abstract><AbstractText>{paper.abstract}</AbstractText></Abstract>\n"
        f"<AuthorList>{authors}</AuthorList></Article></MedlineCitation><PubmedData><ArticleIdList>"
        f'<ArticleId IdType="doi">{paper.doi}</ArticleId></ArticleIdList></PubmedData>'
        "</PubmedArticle>\n"
    )


def pubmed_set(body):
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{body}</PubmedArticleSet>\n'


def pubmed_xml(papers):
    return pubmed_set("".join(map(pubmed_article, papers)))


def table(columns, above=""):
    """A writer of CSV, from each heading's function of a paper."""
    return lambda papers: sheet(
        [{name: cell(p) for name, cell in columns.items()} for p in papers], above
    )


def joined(between, part):
    return lambda paper: between.join(map(part, paper.authors))


def basics(title, year, venue, doi="DOI"):
    return {
        title: lambda p: p.title,
        year: lambda p: p.year,
        venue: lambda p: p.venue,
        doi: lambda p: p.doi,
    }


def scopus_id(author):
    return str(7_000_000_000 + len(author.full))


SCOPUS = basics("Title", "Year", "Source title") | {
    "Affiliations": lambda p: "; ".join(p.addresses),
    "EID": lambda p: p.eid,
}
scopus_2015 = table(
    {"Authors": joined(", ", lambda a: f"{a.family}, {'.'.join(a.initials)}.")}
    | {
        "Authors with affiliations": joined(
            "; ", lambda a: ", ".join((a.family, f"{a.initials[0]}.", *a.addresses))
        )
    }
    | SCOPUS
)
scopus_2022 = table(
    {
        "Authors": joined(", ", lambda a: a.dotted),
        "Author(s) ID": joined("", lambda a: f"{scopus_id(a)};"),
    }
    | {
        "Authors with affiliations": joined(
            "; ", lambda a: ", ".join((a.family, f"{a.initials[0]}.", *a.addresses))
        )
    }
    | SCOPUS
)
scopus_2024 = table(
    {
        "Authors": joined("; ", lambda a: a.dotted),
        "Author full names": joined("; ", lambda a: f"{a.full} ({scopus_id(a)})"),
    }
    | {"Authors with affiliations": joined("; ", lambda a: ", ".join((a.dotted, *a.addresses)))}
    | SCOPUS
)
pubmed_csv = table(
    {
        "PMID": lambda p: p.pmid,
        "Authors": lambda p: ", ".join(f"{a.family} {a.initials}" for a in p.authors) + ".",
    }
    | basics("Title", "Publication Year", "Journal/Book")
)
embase = table(
    basics("Title", "Publication Year", "Source title")
    | {
        "Author Names": joined(", ", lambda a: a.dotted),
        "Author Addresses": lambda p: " , ".join(
            f"({'; '.join(a.dotted for a in at)}) {place}." for place, at in p.addresses.items()
        ),
        "PUI": lambda p: f"L{p.number}",
    },
    above="SEARCH QUERY,stent:ti\n-----\n\n",
)
lens = table(
    {
        "Lens ID": lambda p: f"000-000-000-000-{p.number:03}",
        "Author/s": joined("; ", lambda a: f"{a.given} {a.family}"),
    }
    | basics("Title", "Publication Year", "Source Title")
)
dimensions = table(
    {"Publication ID": lambda p: f"pub.{p.number}", "Authors": joined("; ", lambda a: a.full)}
    | {"Authors (Raw Affiliation)": joined("; ", lambda a: f"{a.full} ({'; '.join(a.addresses)})")}
    | basics("Title", "PubYear", "Source title"),
    above='"About the data: Exported on Jan 01, 2025."\n',
)
openalex_csv = table(
    {"id": lambda p: f"https://openalex.org/W{p.number}"}
    | {"authorships.author.display_name": joined("|", lambda a: f"{a.given} {a.family}")}
    | basics("display_name", "publication_year", "primary_location.source.display_name", "doi")
)
own_sheet = table({"Authors": joined("; ", lambda a: a.full)} | basics("Title", "Year", "Journal"))


def own_long_sheet(papers):
    columns = basics("title", "year", "journal")
    return sheet(
        [
            {name: cell(paper) for name, cell in columns.items()}
            | {"author": a.full, "affiliation": place, "orcid": a.orcid}
            for paper in papers
            for a in paper.authors
            for place in a.addresses
        ]
    )


def work(paper):
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{paper.doi}",
        "title": paper.title,
        "publication_year": paper.year,
        "primary_location": {"source": {"display_name": paper.venue}},
        "authorships": [
            {
                "author": {"id": f"https://openalex.org/A{scopus_id(a)}"},
                "raw_author_name": f"{a.given} {a.family}",
                "raw_orcid": a.orcid and f"https://orcid.org/{a.orcid}",
                "raw_affiliation_strings": a.addresses,
            }
            for a in paper.authors
        ],
    }


def plain(paper):
    authors = [
        {"name": a.full, "orcid": a.orcid, "affiliations": a.addresses} for a in paper.authors
    ]
    return {
        "doi": paper.doi,
        "year": paper.year,
        "title": paper.title,
        "venue": paper.venue,
        "authors": authors,
    }


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@dataclass(frozen=True)
class Sample:
    write: Callable
    holds: str  # any of: names (given names in full), links (to addresses), orcids


SAMPLES = {
    "wos text": Sample(wos_text, "names links orcids"),
    "wos tab": Sample(wos_tab, "names links orcids"),
    "wos excel": Sample(wos_excel, "names links orcids"),
    "wos bibtex": Sample(wos_bibtex, "names links orcids"),
    "bibtex": Sample(bibtex, "names"),
    "ris": Sample(ris, "names"),
    "medline": Sample(medline, "names links orcids"),
    "pubmed xml": Sample(pubmed_xml, "names links orcids"),
    "pubmed csv": Sample(pubmed_csv, ""),
    "scopus 2015": Sample(scopus_2015, "links"),
    "scopus 2022": Sample(scopus_2022, "links"),
    "scopus 2024": Sample(scopus_2024, "names links"),
    "embase": Sample(embase, "links"),
    "lens": Sample(lens, "names"),
    "dimensions": Sample(dimensions, "names links"),
    "openalex csv": Sample(openalex_csv, "names"),
    "openalex lines": Sample(lambda papers: json_lines(map(work, papers)), "names links orcids"),
    "openalex array": Sample(
        lambda papers: json.dumps([*map(work, papers)], indent=1), "names links orcids"
    ),
    "openalex page": Sample(
        lambda papers: json.dumps({"meta": {}, "results": [*map(work, papers)]}),
        "names links orcids",
    ),
    "json lines": Sample(lambda papers: json_lines(map(plain, papers)), "names links orcids"),
    "own sheet": Sample(own_sheet, "names"),
    "own long sheet": Sample(own_long_sheet, "names links orcids"),
}
