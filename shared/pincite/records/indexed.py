"""Whether the index holds what the document records say that it does."""

from collections.abc import Sequence

from pincite.models.versions import DocumentRecord
from pincite.ports.index import Filter
from pincite.ports.services import Services
from pincite.records.documents import get_records

VERSIONS_PER_COUNT = 200


def missing_from_index(
    services: Services, embedder: str, records: Sequence[DocumentRecord]
) -> list[DocumentRecord]:
    """The documents whose searchable version has chunks missing from the index."""
    wanted = {(r.id, v.number): v.chunk_count or 0 for r in records if (v := r.searchable(embedder))}
    keys, short = list(wanted), []
    for start in range(0, len(keys), VERSIONS_PER_COUNT):
        batch = keys[start : start + VERSIONS_PER_COUNT]
        counts = services.index(embedder).term_counts([], Filter(frozenset(batch)), batch).versions
        short += [key for key in batch if counts[key].chunks < wanted[key]]
    # Read again: a version that was replaced and purged meanwhile is no loss.
    fresh = get_records(services.catalog, [id for id, _ in short]) if short else {}
    return [fresh[id] for id, number in short if id in fresh and fresh[id].serves(number)]
