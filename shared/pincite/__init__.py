"""Answers about long documents that cite the exact page."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pincite.chunking.chunker import chunk_pages as chunk_pages
    from pincite.errors import PinciteError as PinciteError
    from pincite.library.local import Pincite as Pincite
    from pincite.library.remote.client import RemotePincite as RemotePincite
    from pincite.locations.mentions import extract_page_numbers as extract_page_numbers
    from pincite.locations.page_map import build_page_mapping as build_page_mapping
    from pincite.locations.page_map import format_page_reference as format_page_reference
    from pincite.locations.page_map import page_for_position as page_for_position
    from pincite.models.answers import Answer as Answer
    from pincite.models.answers import Claim as Claim
    from pincite.models.chunks import Chunk as Chunk
    from pincite.models.chunks import Source as Source
    from pincite.models.citations import Citation as Citation
    from pincite.models.comparisons import Change as Change
    from pincite.models.comparisons import Comparison as Comparison
    from pincite.models.documents import Document as Document
    from pincite.models.pages import Page as Page
    from pincite.models.products import Product as Product
    from pincite.models.tabulations import Tabulation as Tabulation
    from pincite.reports.files import save_answer as save_answer
    from pincite.reports.files import save_comparison as save_comparison
    from pincite.reports.files import save_tables as save_tables
    from pincite.reports.files import save_tabulation as save_tabulation

# Loaded on first use, so that `pincite --help` and each Lambda import only what they need.
_EXPORTS = {
    "Answer": "models.answers",
    "Change": "models.comparisons",
    "Chunk": "models.chunks",
    "Citation": "models.citations",
    "Claim": "models.answers",
    "Comparison": "models.comparisons",
    "Document": "models.documents",
    "Page": "models.pages",
    "Pincite": "library.local",
    "PinciteError": "errors",
    "Product": "models.products",
    "RemotePincite": "library.remote.client",
    "Source": "models.chunks",
    "Tabulation": "models.tabulations",
    "build_page_mapping": "locations.page_map",
    "chunk_pages": "chunking.chunker",
    "extract_page_numbers": "locations.mentions",
    "format_page_reference": "locations.page_map",
    "page_for_position": "locations.page_map",
    "save_answer": "reports.files",
    "save_comparison": "reports.files",
    "save_tables": "reports.files",
    "save_tabulation": "reports.files",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'pincite' has no attribute {name!r}")
    return getattr(import_module(f"pincite.{_EXPORTS[name]}"), name)
