"""Each database's sheet as data. A new layout is one more entry of `VENDORS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from coscout.records.formats import ovid, sheet_rows
from coscout.records.formats.sheet_rows import Cells
from coscout.records.staging import Row


@dataclass(frozen=True)
class Vendor:
    """`columns` gives each field's possible headings, the best first, parted by " | ".

    A field named as a staging table's column is copied; `finish` adds to and overrides those.
    """

    name: str
    marks: str  # headings, any of which only this vendor has
    columns: Mapping[str, str]
    finish: Callable[[Cells], Row] | None = sheet_rows.plain_row  # None: rows are read together
    authors: tuple[str, ...] = ("authors",)  # fields, one of which a sheet must have


_USUAL = {
    "authors": "Authors", "title": "Title", "year": "Year", "abstract": "Abstract", "doi": "DOI",
    "pmid": "PMID | PubMed ID", "keywords": "Keywords",
}  # fmt: skip
_WOS_HEADINGS = {
    "UT": "UT (Unique WOS ID) | UT (Unique ID)", "DI": "DOI", "PM": "Pubmed Id",
    "PY": "Publication Year", "EA": "Early Access Date", "EY": "Early Access Year",
    "TI": "Article Title", "AB": "Abstract", "SO": "Source Title", "DT": "Document Type",
    "DE": "Author Keywords", "ID": "Keywords Plus", "CR": "Cited References",
    "CA": "Group Authors", "GP": "Book Group Authors", "AU": "Authors", "AF": "Author Full Names",
    "C3": "Affiliations", "TC": "Times Cited, WoS Core | Times Cited, All Databases",
    "C1": "Addresses", "RP": "Reprint Addresses", "EM": "Email Addresses", "OI": "ORCIDs",
    "RI": "Researcher Ids",
}  # fmt: skip

WOS_TAB = Vendor(
    "Web of Science table",
    "PT | UT | AU | AF",
    {tag: tag for tag in _WOS_HEADINGS},
    None,
    ("AU", "AF"),
)
# In English, Chinese, Japanese and Russian, the languages of its interface.
SCOPUS = Vendor(
    "Scopus CSV",
    "EID | Author(s) ID | Author Ids | Authors with affiliations | Art. No. | 来源出版物名称 | "
    "出版物名 | Название источника",
    {
        "authors": "Authors | 作者 | 著者名 | 著者 | Авторы | Автор(ы) | 作者關鍵字",
        "full_names": "Author full names | 作者全名 | 著者フルネーム | Полные имена авторов",
        "author_ids": "Author(s) ID | Author Ids | 作者 ID | 著者ID | Идентификатор автора(ов)",
        "linked": "Authors with affiliations | 带归属机构的作者 | 作者(包含机构) | "
        "作者(包含单位) | 著者 + 所属機関 | Авторы организаций",
        "addresses": "Affiliations | 归属机构 | 機構 | 著者所属機関名 | 所属機関 | Организации",
        "contact": "Correspondence Address | 通讯地址 | 連絡先住所 | Адрес для корреспонденции",
        "title": "Title | Titles | Document title | 文献标题 | 标题 | 書名 | タイトル | "
        "文献タイトル | Название документа | Название",
        "year": "Year | 年份 | 出版年 | Год",
        "venue": "Source title | 来源出版物名称 | 出版物名 | Название источника",
        "doi": "DOI", "pmid": "PubMed ID | Идентификатор PubMed", "source_id": "EID",
        "link": "Link | 链接 | 連結 | リンク | Ссылка",
        "abstract": "Abstract | 摘要 | 抄録 | Краткое описание",
        "keywords": "Author Keywords | 作者关键字 | 著者キーワード | Ключевые слова автора",
        "index": "Index Keywords | 索引关键字 | 索引キーワード | Ключевые слова указателя",
        "references": "References | 参考文献 | Пристатейные ссылки",
        "types": "Document Type | 文献类型 | 文献タイプ | Тип документа",
        "citations": "Cited by | 施引文献 | 被引用数 | Цитирования",
    },
    sheet_rows.scopus_row,
    ("authors", "full_names"),
)  # fmt: skip
VENDORS = (
    Vendor(
        "Ovid table",
        "ORN | VN | FA",
        {tag: tag for tag in ovid.TAGS} | {"year": "YR | DP | SO"},
        sheet_rows.ovid_row,
        ("AU", "FA"),
    ),
    WOS_TAB,
    Vendor(
        "Web of Science Excel",
        "UT (Unique WOS ID) | UT (Unique ID) | Keywords Plus | Reprint Addresses | "
        "Times Cited, WoS Core | Times Cited, All Databases | Book Group Authors",
        _WOS_HEADINGS,
        None,
        ("AU", "AF"),
    ),
    SCOPUS,
    Vendor(
        "PubMed CSV",
        "Journal/Book | NIHMS ID",
        {
            "authors": "Authors", "title": "Title", "year": "Publication Year",
            "venue": "Journal/Book", "doi": "DOI", "pmid": "PMID",
        },
        sheet_rows.pubmed_row,
    ),
    Vendor(
        "Embase table",
        "PUI | Medline PMID | Embase Accession ID | Embase Link | Emtree Medical Index Terms",
        {
            "authors": "Author Names", "addresses": "Author Addresses", "title": "Title",
            "year": "Publication Year | Date of Publication", "venue": "Source title",
            "doi": "DOI", "pmid": "Medline PMID", "source_id": "PUI", "abstract": "Abstract",
            "types": "Publication Type", "keywords": "Author Keywords",
            "index": "Emtree Medical Index Terms (Major Focus)",
            "contact": "Correspondence Address",
            "drugs": "Emtree Drug Index Terms (Major Focus)",
        },
        sheet_rows.embase_row,
    ),
    Vendor(
        "Lens CSV",
        "Lens ID",
        {
            "authors": "Author/s", "title": "Title", "year": "Publication Year | Date Published",
            "venue": "Source Title", "doi": "DOI", "pmid": "PMID", "source_id": "Lens ID",
            "abstract": "Abstract", "types": "Publication Type", "keywords": "Keywords",
            "mesh": "MeSH Terms", "references": "References", "citations": "Citing Works Count",
        },
        sheet_rows.lens_row,
    ),
    Vendor(
        "Dimensions table",
        "Authors (Raw Affiliation) | Authors Affiliations | Dimensions URL | "
        "Source title/Anthology title",
        {
            "authors": "Authors", "title": "Title", "year": "PubYear | Publication Year",
            "linked": "Authors (Raw Affiliation)", "matched": "Authors Affiliations",
            "addresses": "Authors Affiliations - Name of Research organization | "
            "Research Organizations - standardized",
            "countries": "Authors Affiliations - Country of Research organization | "
            "Country of standardized research organization",
            "contact": "Corresponding Authors | Corresponding Author",
            "references": "Cited references",
            "venue": "Source title | Source title/Anthology title", "doi": "DOI", "pmid": "PMID",
            "source_id": "Publication ID", "abstract": "Abstract", "mesh": "MeSH terms",
            "types": "Document Type | Publication Type", "citations": "Times cited",
        },
        sheet_rows.dimensions_row,
    ),
    Vendor(
        "OpenAlex CSV",
        "authorships.author.display_name | authorships.raw_author_name | authorships.author.id | "
        "primary_location.source.display_name | Work ID",
        {
            "authors": "authorships.author.display_name | Author | Authors",
            "raw_names": "authorships.raw_author_name",
            "author_ids": "authorships.author.id | Author IDs",
            "inferred_orcids": "authorships.author.orcid | ORCID | ORCIDs",
            "addresses": "authorships.raw_affiliation_strings | "
            "authorships.institutions.display_name | Institution",
            "title": "title | display_name", "year": "publication_year | Year | publication_date",
            "venue": "primary_location.source.display_name | Source", "doi": "doi",
            "pmid": "ids.pmid | PMID | PubMed ID", "source_id": "id | Work ID",
            "abstract": "abstract", "types": "type", "retracted": "is_retracted | Retracted",
            "keywords": "keywords.display_name | Keyword", "references": "referenced_works",
            "citations": "cited_by_count | Citation count",
            "corresponding": "authorships.is_corresponding",
            "author_types": "authorships.author.type",
        },
        sheet_rows.openalex_row,
        ("authors", "raw_names"),
    ),
    Vendor(
        "Covidence CSV",
        "Covidence #",
        _USUAL | {"year": "Published Year", "venue": "Journal"},
    ),
    Vendor(
        "RefWorks table",
        "Authors, Primary",
        _USUAL | {
            "authors": "Authors, Primary", "title": "Title Primary", "year": "Pub Year",
            "venue": "Periodical Full | Periodical Abbrev", "types": "Reference Type",
            "addresses": "Author/Address", "link": "Links | URL",
        },
    ),
    Vendor(
        "Cochrane CSV",
        "CENTRAL ID | Cochrane Review ID",
        _USUAL | {"authors": "Author(s)", "venue": "Source", "types": "Publication Type"},
    ),
    Vendor(
        "EBSCO CSV",
        "Doctype | docTypes | shortDBName",
        _USUAL | {
            "authors": "Author | Authors | contributors", "title": "Article Title | title",
            "year": "Publication Date | Year | coverDate", "venue": "Journal Title | source",
            "types": "Doctype | docTypes", "keywords": "Keywords | Subjects",
        },
    ),
    Vendor(
        "ProQuest table",
        "StoreId | digitalObjectIdentifier",
        _USUAL | {
            "year": "year | pubdate", "venue": "pubtitle", "doi": "digitalObjectIdentifier",
            "types": "documentType | ArticleType", "addresses": "AuthorAffiliation",
            "keywords": "identifierKeywords | subjectTerms",
        },
    ),
    Vendor(
        "IEEE Xplore CSV",
        "IEEE Terms | Date Added To Xplore",
        _USUAL | {
            "title": "Document Title", "year": "Publication Year", "venue": "Publication Title",
            "affiliations": "Author Affiliations", "keywords": "Author Keywords",
            "types": "Document Identifier", "citations": "Article Citation Count",
        },
    ),
    Vendor(
        "SpringerLink CSV",
        "Item DOI",
        {
            "authors": "Authors", "title": "Item Title", "year": "Publication Year",
            "venue": "Publication Title", "doi": "Item DOI", "types": "Content Type",
        },
        sheet_rows.springer_row,
    ),
    Vendor(
        "Publish or Perish CSV",
        "GSRank",
        _USUAL | {"venue": "Source", "types": "Type", "citations": "Cites"},
        sheet_rows.publish_or_perish_row,
    ),
)  # fmt: skip
