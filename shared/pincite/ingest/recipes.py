"""Which settings a new version is processed with."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from pincite.models.chunks import Strategy
from pincite.models.documents import DocumentOptions
from pincite.models.versions import DocumentRecord, Recipe
from pincite.ports.services import Services
from pincite.reading.file_formats import format_of
from pincite.records import embedders
from pincite.records.documents import all_records
from pincite.records.rules import load_rulebook
from pincite.search.terms import TERMS_VERSION
from pincite.settings.ingest import DEFAULT_TABLE_SIZE

# The longest table that each family of embedders reads whole, with room for its title and header.
_TABLE_SIZES = {"minilm": 1000, "onnx:": 1000, "openai:": 1800, "bedrock:cohere": 1800}


def make_recipe(services: Services, name: str, options: DocumentOptions, embedder: str) -> Recipe:
    supplied = options.model_dump_json(include={"parts", "regions"}, exclude_defaults=True)
    digest = hashlib.sha256(supplied.encode()).hexdigest()[:16]
    return _current(services, name, embedder, options.strategy, digest)


def refreshed(services: Services, name: str, recipe: Recipe, embedder: str) -> Recipe:
    """The recipe that the same document and options would get today."""
    return _current(
        services, name, embedder, recipe.strategy if recipe.own_strategy else None, recipe.options_digest
    )


def is_outdated(services: Services, record: DocumentRecord, embedder: str) -> bool:
    version = record.processing or record.live
    return version is not None and (
        version.recipe != refreshed(services, record.name, version.recipe, embedder)
        or version.attachment_readers != reader_versions(version.attachment_readers)
    )


def reader_versions(names: Iterable[str]) -> dict[str, int]:
    """Today's version of the reader for each of these files or suffixes, by its format's first suffix."""
    return {each.suffixes[0]: each.version for each in map(format_of, names) if each}


def _current(services: Services, name: str, embedder: str, strategy: Strategy | None, digest: str) -> Recipe:
    settings = services.settings
    file_format = format_of(name)
    readers = (
        services.ocr if file_format and file_format.has_pictures else None,
        services.layout if file_format and not file_format.reader else None,
    )
    suited = next(
        (size for family, size in _TABLE_SIZES.items() if embedder.startswith(family)), DEFAULT_TABLE_SIZE
    )
    return Recipe(
        strategy=strategy or settings.strategy,
        own_strategy=strategy is not None,
        chunk_size=settings.chunk_size,
        chunk_overlap=settings.chunk_overlap,
        cross_pages=settings.cross_pages,
        table_size=settings.table_size or suited,
        reader="+".join(reader.name for reader in readers if reader),
        embedder=embedder,
        options_digest=digest,
        reading_version=file_format.version if file_format else 1,
        terms_version=TERMS_VERSION,
    )


def ingest_embedder(services: Services) -> str:
    """The embedder of new versions. A library with nothing in its index takes the configured one."""
    while True:
        state = embedders.load_state(services.catalog)
        wanted = embedders.configured_name(services)
        if state is None:
            load_rulebook(services)  # after this, a lost catalog could not be told from a new one
            state = embedders.EmbedderState(embedders.initial_name(services))
        elif wanted and wanted != state.target and _holds_nothing(services):
            state = replace(state, active=wanted, building=None)
        else:
            embedders.require_match(services, state)
            return state.target
        if embedders.swap_state(services.catalog, state):
            return state.target


def _holds_nothing(services: Services) -> bool:
    return not any(record.live or record.processing for record in all_records(services.catalog))
