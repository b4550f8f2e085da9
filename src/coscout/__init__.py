"""Who is who in a research field, who will write with whom, and who should."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coscout.corpus import AmbiguousName, Filters
    from coscout.download import fetch_openalex, fetch_pubmed
    from coscout.errors import CoscoutError
    from coscout.network import link_features
    from coscout.project import Project
    from coscout.records import inspect

# Loaded on first use, so that the command starts without Polars or Numba.
_HOMES = {
    "AmbiguousName": "corpus",
    "CoscoutError": "errors",
    "Filters": "corpus",
    "Project": "project",
    "fetch_openalex": "download",
    "fetch_pubmed": "download",
    "inspect": "records",
    "link_features": "network",
}

__all__ = [
    "AmbiguousName",
    "CoscoutError",
    "Filters",
    "Project",
    "fetch_openalex",
    "fetch_pubmed",
    "inspect",
    "link_features",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'coscout' has no attribute {name!r}")
    return getattr(import_module(f"coscout.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
