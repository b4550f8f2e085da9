"""From a query to export files, which `records` reads like any other."""

from coscout.download.completeness import Download
from coscout.download.openalex import count_openalex, fetch_openalex
from coscout.download.pubmed import NCBI_NOTICE, count_pubmed, fetch_pubmed
from coscout.download.service import BudgetSpent

__all__ = [
    "NCBI_NOTICE",
    "BudgetSpent",
    "Download",
    "count_openalex",
    "count_pubmed",
    "fetch_openalex",
    "fetch_pubmed",
]
