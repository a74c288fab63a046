"""Loading the pages behind retrieved passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pincite.citations.evidence.passages import LoadedPassage
from pincite.errors import GoneError, NotFoundError
from pincite.models.chunks import Source
from pincite.ports.stores import Files
from pincite.records.version_files import PAGES_PER_BLOCK, VersionFiles, in_parallel
from pincite.records.version_tables import tables_on
from pincite.search.product_focus import ProductFocus


def _product_of(source: Source, products: Sequence[ProductFocus]) -> str:
    """The product that the passage belongs to, which a catalogue's rows seldom repeat."""
    own = (each for each in products if each.distance(source) == 0 and not each.needs_review)
    return ", ".join(name for each in own for name in each.names)


def load_passages(
    files: Files, sources: Sequence[Source], products: Sequence[ProductFocus] = ()
) -> list[LoadedPassage]:
    """Passages in one block of pages load in turn, to share the cache. Different blocks load in parallel."""
    groups: dict[tuple[str, int], list[Source]] = {}
    for source in sources:
        block = ((source.page_number or 1) - 1) // PAGES_PER_BLOCK
        groups.setdefault((source.document_id, block), []).append(source)
    loading = in_parallel(partial(_load, files), list(groups.values()))
    loaded = {passage.source.id: passage for passages in loading for passage in passages}
    return [replace(loaded[source.id], product=_product_of(source, products)) for source in sources]


def _load(files: Files, sources: list[Source]) -> list[LoadedPassage]:
    version = VersionFiles(files, sources[0].document_id, sources[0].version)
    try:
        passages = []
        for source in sources:
            pages = version.pages_between(source.start_position, source.end_position)
            passages.append(LoadedPassage(source, version.map(), pages, tables_on(version, pages)))
        return passages
    except NotFoundError as error:
        raise GoneError(f"{sources[0].filename} was removed during the answer: ask again.") from error


def with_owners(passage: LoadedPassage, owners: Sequence[Sequence[str]]) -> LoadedPassage:
    """`owners` holds the name and aliases of each product that is listed on the passage's page."""
    sole = ", ".join(owners[0]) if len(owners) == 1 else ""
    return replace(passage, product=passage.product or sole, owners=[names[0] for names in owners])
